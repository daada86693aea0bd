//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"testing"

	. "github.com/jitvm/jitvm/vmiface"
)

func TestRuntimesShareDeclarationsButNotNatives(t *testing.T) {
	code := []byte{1, 2}
	declared := must(Declare([]MethodDef{
		{Name: "native", Access: Static | Native, Params: kinds{Long}, Result: Int},
		{Name: "replaced", Access: Static, Result: Int, Code: code, MaxLocals: 3},
	}))
	for _, natives := range []int{2, 1} {
		inRig(t, Config{}, func(r *rig) {
			methods := r.class(ClassDef{Name: "Shared", Declared: declared, NativeOf: func(position int) NativeFunc {
				if position >= natives {
					return nil
				}
				return func(*Thread, []Value) (Value, error) { return Value(10*natives + position), nil }
			}}).Methods()
			r.Equal(Value(10*natives), r.call(methods[0], 0, 0))
			if natives == 2 {
				r.Equal(Value(21), r.call(methods[1]))
				r.Nil(methods[1].Bytecode())
			} else {
				r.Equal(code, methods[1].Bytecode())
				r.Equal(3, methods[1].MaxLocals())
			}
		})
	}
}
