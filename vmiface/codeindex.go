package vmiface

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/codecache"
)

const (
	blockAlignment = 32
	indexLeafSpan  = 16 << 10
)

// A codeIndex finds installed code by its address with no lock, so that threads walk their stacks side by side. No two
// addresses of one cache are codecache.CounterOffset apart. Writers hold the code space's lock.
type codeIndex [codecache.CounterOffset / indexLeafSpan]atomic.Pointer[indexLeaf]

type indexLeaf [indexLeafSpan / blockAlignment]atomic.Pointer[Code]

func (x *codeIndex) leaf(at Addr) *atomic.Pointer[indexLeaf] {
	return &x[at/indexLeafSpan%Addr(len(x))]
}

func (x *codeIndex) get(at Addr) *Code {
	if leaf := x.leaf(at).Load(); leaf != nil {
		return leaf[at%indexLeafSpan/blockAlignment].Load()
	}
	return nil
}

func (x *codeIndex) set(at Addr, code *Code) {
	leaf := x.leaf(at)
	if leaf.Load() == nil {
		leaf.Store(new(indexLeaf))
	}
	leaf.Load()[at%indexLeafSpan/blockAlignment].Store(code)
}
