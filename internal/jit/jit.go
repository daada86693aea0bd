// Package jit is the optimizing compiler. A method goes through four stages, each a package of its own:
//
//	frontend  bytecode to SSA form, with inlining and speculation
//	opt       a table of passes
//	regalloc  registers and stack slots
//	codegen   machine code, and the tables that the runtime reads frames by
package jit

import (
	"fmt"
	"io"
	"time"

	"github.com/jitvm/jitvm/internal/jit/codegen"
	"github.com/jitvm/jitvm/internal/jit/frontend"
	"github.com/jitvm/jitvm/internal/jit/opt"
	"github.com/jitvm/jitvm/internal/jit/regalloc"
	"github.com/jitvm/jitvm/internal/jit/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// maxTime stops a method for which a pass is far slower than its size suggests.
const maxTime = 10 * time.Second

// A Compiler is the optimizing compiler. The zero value is ready, and serves any number of goroutines.
type Compiler struct {
	// Check has the IR checked after each pass, and the register allocation at the end.
	Check bool
	// Observe, if it is set, sees the function as it was built and after each pass.
	Observe func(pass string, f *ssa.Func)
}

// New returns a compiler that checks its own work in a build with the tag jitcheck.
func New() vmiface.Compiler { return Compiler{Check: alwaysCheck} }

// Explain compiles a method and prints the IR as it was built and after each pass that changed it.
func Explain(req vmiface.Request, w io.Writer) (*vmiface.Compilation, error) {
	var last string
	return Compiler{Check: true, Observe: func(pass string, f *ssa.Func) {
		if text := f.String(); text != last {
			fmt.Fprintf(w, "-- %s\n%s", pass, text)
			last = text
		}
	}}.Compile(req)
}

// Compile implements vmiface.Compiler.
func (c Compiler) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	start := time.Now()
	f, err := frontend.Build(req)
	if err != nil {
		return nil, err
	}
	defer f.Arena.Release()
	err = opt.Optimize(f, func(pass string) error {
		if time.Since(start) > maxTime {
			return fmt.Errorf("%w: more than %v by the end of the pass %s", vmiface.ErrDeclined, maxTime, pass)
		}
		return c.after(pass, f)
	})
	if err != nil {
		return nil, err
	}
	target := codegen.NewTarget(f)
	program := regalloc.Allocate(f, target)
	if c.Check {
		if err := program.Check(target); err != nil {
			return nil, fmt.Errorf("after register allocation: %w", err)
		}
	}
	return codegen.Generate(program, target)
}

func (c Compiler) after(pass string, f *ssa.Func) error {
	if c.Observe != nil {
		c.Observe(pass, f)
	}
	if c.Check {
		if err := f.Check(); err != nil {
			return fmt.Errorf("after %s: %w", pass, err)
		}
	}
	return nil
}
