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

func TestANativeMayReplaceItself(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		var methods []*Method
		later := func(*Thread, []Value) (Value, error) { return 2, nil }
		first := func(*Thread, []Value) (Value, error) { return 1, methods[0].ReplaceNative(later) }
		methods = r.class(ClassDef{Name: "Lazy", Methods: []MethodDef{
			{Name: "native", Access: Static | Native, Result: Int, Native: first},
			{Name: "abstract", Access: Abstract, Params: kinds{Reference}},
		}}).Methods()
		r.Equal([]Value{1, 2, 2}, []Value{r.call(methods[0]), r.call(methods[0]), r.call(methods[0])})
		r.Error(methods[0].ReplaceNative(nil))
		r.Error(methods[1].ReplaceNative(later))
	})
}
