package interp

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// A method is what the interpreter keeps beside a vmiface.Method.
type method struct {
	*vmiface.Method
	profiled bool
	code     atomic.Pointer[code]
	// Most methods need their body only once, so it is kept only for those that a collection or a resumption has met.
	kept atomic.Pointer[body]

	mu     lock.Mutex[lock.Table] // held while translating, which has no sync point
	detour map[int]*instr
}

// code is a method's translation.
type code struct {
	header address
	// entries has, for each position at which the frame has the JVM's form, the index from header of its first instruction.
	// It has 0 for the others.
	entries []uint32
	links   []atomic.Pointer[vmiface.Link] // by site
}

func (c *code) entry(pc int) *instr { return c.header.instr().skip(c.entries[pc]) }

func (m *method) body() (*body, error) {
	if b := m.kept.Load(); b != nil {
		return b, nil
	}
	b := new(body)
	if err := b.decode(sourceOf(m.Method)); err != nil {
		return nil, err
	}
	b.liveness = sync.OnceValue(func() *bytecode.Live { return bytecode.Liveness(b.instrs, b.Handlers, b.MaxLocals) })
	m.kept.Store(b)
	return b, nil
}

// translated returns the method's code, and from then on lets the inner loop call it.
func (m *method) translated() (*code, error) {
	if c := m.code.Load(); c != nil {
		return c, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.code.Load(); c != nil {
		return c, nil
	}
	c, err := m.translate()
	if err != nil {
		return nil, err
	}
	m.code.Store(c)
	atomic.StoreUint64(address(m.Address()).u64(layout.MethodHostWord), uint64(c.header))
	return c, nil
}

func (m *method) translate() (*code, error) {
	if pool, ok := m.Class().Pool().(Drafter); ok && m.profiled {
		if d := pool.Draft(m.Method); d != nil {
			return m.install(d)
		}
	}
	t := translators.Get().(*translator)
	defer t.release()
	d, err := t.translateMethod(sourceOf(m.Method), m.profiled)
	if err != nil {
		return nil, err
	}
	return m.install(&d)
}

// entry returns where a frame that has the JVM's form goes on at pc.
func (m *method) entry(pc int) (*instr, error) {
	c, err := m.translated()
	if err != nil {
		return nil, err
	}
	if uint(pc) < uint(len(c.entries)) && c.entries[pc] != 0 {
		return c.entry(pc), nil
	}
	b, i, err := m.instrAt(pc)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if known := m.detour[pc]; known != nil {
		return known, nil
	}
	first, err := translateDetour(m, b, c, i)
	if err != nil {
		return nil, err
	}
	if m.detour == nil {
		m.detour = map[int]*instr{}
	}
	m.detour[pc] = first
	return first, nil
}

func (m *method) instrAt(pc int) (*body, int, error) {
	b, err := m.body()
	if err != nil {
		return nil, 0, err
	}
	i, found := b.find(pc)
	if !found {
		return nil, 0, fmt.Errorf("no reachable instruction is at %d", pc)
	}
	return b, i, nil
}
