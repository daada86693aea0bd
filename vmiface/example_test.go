//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// dividers is a language whose methods divide their argument by each of their bytes in turn.
type dividers struct{}

func (dividers) Interpret(t *vmiface.Thread, m *vmiface.Method, args []vmiface.Value) (vmiface.Value, error) {
	x := args[0].Int()
	for _, divisor := range m.Bytecode() {
		x /= int32(divisor)
	}
	return vmiface.IntValue(x), nil
}

func (dividers) NewException(_ *vmiface.Thread, f vmiface.Fault) (vmiface.Ref, error) {
	return vmiface.Null, f
}

func (dividers) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	e := vmiface.NewEmitter(req)
	e.Prologue(0, true)
	for _, divisor := range req.Method.Bytecode() {
		e.Mov(asm.W32, asm.R1, asm.Imm(divisor))
		e.CallRoutine(routine.Div32, nil)
	}
	e.Return()
	return e.Finish()
}

// onThread runs a function on the only thread of a new runtime.
func onThread(run func(*vmiface.Thread) error) {
	rt, err := vmiface.New(dividers{}, vmiface.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	t, err := rt.NewThread(0)
	if err == nil {
		err = t.Run(context.Background(), func() error { return run(t) })
	}
	if err != nil {
		log.Fatal(err)
	}
}

// One method, called in both modes.
func Example() {
	onThread(func(t *vmiface.Thread) error {
		class, err := t.DefineClass(vmiface.ClassDef{Name: "Time", Methods: []vmiface.MethodDef{{
			Name: "days", Access: vmiface.Static, Params: []vmiface.Kind{vmiface.Int}, Result: vmiface.Int, Code: []byte{60, 60, 24},
		}}})
		if err != nil {
			return err
		}
		days := class.Method("days", "")
		result, err := t.Invoke(days, vmiface.IntValue(1_000_000))
		fmt.Println(days.IsCompiled(), result.Int(), err)

		if _, err := t.Runtime().Compile(dividers{}, vmiface.Request{Method: days}); err != nil {
			return err
		}
		result, err = t.Invoke(days, vmiface.IntValue(1_000_000))
		fmt.Println(days.IsCompiled(), result.Int(), err)
		return nil
	})
	// Output:
	// false 11 <nil>
	// true 11 <nil>
}

// An object lives until the end of the scope that made it, unless a handle keeps it longer.
func ExampleThread_NewHandle() {
	onThread(func(t *vmiface.Thread) error {
		ints, err := t.DefineClass(vmiface.ClassDef{Name: "int[]", ArrayOf: vmiface.Int})
		if err != nil {
			return err
		}
		scope := t.Mark()
		array, err := t.NewArray(ints, 3)
		if err != nil {
			return err
		}
		copy(vmiface.Elements[int32](array), []int32{2, 3, 5})
		handle := t.NewHandle(array)
		defer handle.Free()
		t.Release(scope)

		t.Collect()
		fmt.Println(vmiface.Elements[int32](handle.Ref()))
		return nil
	})
	// Output: [2 3 5]
}
