package vm

import (
	"fmt"
	"runtime"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/jit"
	"github.com/jitvm/jitvm/internal/tiering"
	"github.com/jitvm/jitvm/vmiface"
)

// defaultCompiler returns the built-in compiler, or nil if there is none for this platform.
func defaultCompiler() vmiface.Compiler {
	if _, ok := asm.Host(); !ok || runtime.GOOS != "linux" {
		return nil
	}
	return jit.New()
}

// newPolicy returns nil if nothing is to be compiled.
func (v *VM) newPolicy() *tiering.Policy {
	c := &v.config
	if c.mode == Interpreted || c.compiler == nil {
		return nil
	}
	return tiering.New(tiering.Config{
		Compiler: c.compiler, Prepare: v.prelink, Crowded: c.runtime.CodeBudget != 0,
		Eager: c.mode == Compiled || c.stress&StressCompile != 0, WarmUp: c.mode == Tiered,
		StressDeopt: c.stress&StressDeopt != 0, StressEvict: c.stress&StressEvict != 0,
		Unavailable: func(err error) {
			if c.natives.Stderr != nil {
				fmt.Fprintf(c.natives.Stderr, "warning: all code is interpreted: %v\n", err)
			}
		},
	})
}
