package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jitvm/jitvm/vmiface"
)

// A machine runs one program on one thread. It is its runtime's Host, and its own Compiler.
type machine struct {
	rt        *vmiface.Runtime
	thread    *vmiface.Thread
	program   *vmiface.Class // whose methods are the functions
	array     *vmiface.Class
	threshold int // the calls and loop turns after which a function is compiled; 0 for never
	heat      map[*vmiface.Method]int
}

func newMachine(functions []function, config vmiface.Config) (m *machine, err error) {
	m = &machine{heat: map[*vmiface.Method]int{}}
	if m.rt, err = vmiface.New(m, config); err != nil {
		return nil, err
	}
	if m.thread, err = m.rt.NewThread(0); err == nil {
		err = m.thread.Run(context.Background(), func() error { return m.define(functions) })
	}
	if err != nil {
		return nil, errors.Join(err, m.rt.Close())
	}
	return m, nil
}

func (m *machine) define(functions []function) (err error) {
	program := vmiface.ClassDef{Name: "toy"}
	for _, f := range functions {
		program.Methods = append(program.Methods, vmiface.MethodDef{
			Name: f.name, Access: vmiface.Static, Code: f.code, MaxLocals: f.registers,
			Params: slices.Repeat([]vmiface.Kind{vmiface.Word}, f.params), Result: vmiface.Word,
		})
	}
	if m.program, err = m.thread.DefineClass(program); err == nil {
		m.array, err = m.thread.DefineClass(vmiface.ClassDef{Name: "array", ArrayOf: vmiface.Word})
	}
	return err
}

// call runs a function until it ends or ctx does.
func (m *machine) call(ctx context.Context, name string, args ...vmiface.Value) (int64, error) {
	f := m.program.Method(name, "")
	if f == nil {
		return 0, fmt.Errorf("no function is named %q", name)
	}
	var result vmiface.Value
	err := m.thread.Run(ctx, func() (err error) {
		result, err = m.thread.Invoke(f, args...)
		return err
	})
	return result.Long(), err
}

// NewException turns each fault into an error that ends the call, since the language cannot catch anything.
func (m *machine) NewException(t *vmiface.Thread, fault vmiface.Fault) (vmiface.Ref, error) {
	return vmiface.Null, fmt.Errorf("%v: %w", t.Position().Method, fault)
}

// warm counts a use of a function, and compiles it once it is hot. Its next call then reaches the machine code.
func (m *machine) warm(f *vmiface.Method) (err error) {
	if m.heat[f]++; m.heat[f] == m.threshold {
		_, err = m.rt.Compile(m, vmiface.Request{Method: f})
	}
	return err
}

// cool sends all functions back to the interpreter, and frees their code.
func (m *machine) cool() error {
	clear(m.heat)
	for _, code := range m.rt.InstalledCode() {
		code.Retire("cooled")
	}
	return m.rt.Reclaim(nil)
}
