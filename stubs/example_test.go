//go:build linux && (amd64 || arm64)

package stubs_test

import (
	"fmt"
	"log"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/stubs"
)

type oracle struct{}

func (oracle) Upcall(n stubs.Upcall) stubs.Resumption {
	fmt.Println("Go serves upcall", n)
	return stubs.Resumption{Result: 40}
}

// Machine code, with no runtime around it, asks Go for a number and adds its own argument.
func Example() {
	cache, err := codecache.New(codecache.DefaultBudget)
	if err != nil {
		log.Fatal(err)
	}
	defer cache.Close()
	gate, err := stubs.NewGate(cache)
	if err != nil {
		log.Fatal(err)
	}
	context, err := stubs.NewContext(64<<10, oracle{})
	if err != nil {
		log.Fatal(err)
	}
	defer context.Close()

	arch, _ := asm.Host()
	a := asm.New(arch)
	ask, argument := a.NewLabel(), asm.At(asm.SP, 0)
	a.Enter(16)
	a.Load(asm.U64, asm.R0, asm.At(stubs.SlotsReg, 0))
	a.Store(asm.U64, argument, asm.R0) // no register survives a call
	a.CallLabel(ask)
	a.Add(asm.W64, asm.R0, asm.R0, argument)
	a.Leave(16)
	a.Ret()
	a.Bind(ask)
	gate.EmitUpcall(a, 7)
	_, code, err := stubs.Publish(cache, a)
	if err != nil {
		log.Fatal(err)
	}

	result, _ := context.Call(gate, code, 0, new(uint64(2)))
	fmt.Println(result)
	// Output:
	// Go serves upcall 7
	// 42
}
