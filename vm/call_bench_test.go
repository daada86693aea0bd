//go:build cgo

package vm_test

import (
	"context"
	"testing"

	"github.com/jitvm/jitvm/internal/dev/cgobench"
	"github.com/jitvm/jitvm/vm"
)

// BenchmarkCall reports calls between Go and compiled Java as multiples of a cgo call too.
func BenchmarkCall(b *testing.B) {
	measure := func(name string, call func()) { b.Run(name, func(b *testing.B) { cgobench.Compare(b, call) }) }
	v, ctx := newAPI(b, vm.WithMode(vm.Compiled)), b.Context()
	add := bind[func(int32, int32) (int32, error)](b, v, "p.Api.add")
	addUntil := bind[func(context.Context, int32, int32) (int32, error)](b, v, "p.Api.add")
	rotate := bind[func(int64, int32) (int64, error)](b, v, "java.lang.Long.rotateLeft")
	length := bind[func(string) (int, error)](b, v, "java.lang.String.length")
	isDigit := bind[func(uint16) (bool, error)](b, v, "java.lang.Character.isDigit")
	size := bind[func(*vm.Object) (int, error)](b, v, "java.lang.String.length")
	matches := bind[func(*vm.Object, int, *vm.Object, int, int) (bool, error)](b, v, "java.lang.String.regionMatches")
	trim := bind[func(string) (string, error)](b, v, "java.lang.String.trim")
	text := must(bind[func(int) (*vm.Object, error)](b, v, "java.lang.String.valueOf")(12345))
	trimUntil := bind[func(context.Context, string) (string, error)](b, v, "java.lang.String.trim")
	wide := must(bind[func() (*vm.Object, error)](b, v, "p.Wide.new")())
	mixed := bind[func(context.Context, *vm.Object, bool, int, int64, float64, *vm.Object, *vm.Object) (int64, error)](b, v, "p.Wide.mixed")
	mixedAlone := bind[func(*vm.Object, bool, int, int64, float64, *vm.Object, *vm.Object) (int64, error)](b, v, "p.Wide.mixed")
	present := bind[func(_ context.Context, _, _, _, _, _, _, _ *vm.Object) (int, error)](b, v, "p.Wide.present")
	presentAny := bind[func(_ context.Context, _ *vm.Object, _, _, _, _, _, _ any) (int, error)](b, v, "p.Wide.present")
	type mixedByInterface = func(context.Context, *vm.Object, bool, int, int64, float64, any, vm.Instance) (int64, error)
	apply := bind[func(*vm.Object, int, int) (int, error)](b, v, "java.util.function.IntBinaryOperator.applyAsInt")
	sum := must(v.Implement("java.util.function.IntBinaryOperator", func(x, y int) int { return x + y }))

	measure("add", func() { must(add(1, 2)) })
	measure("add-with-context", func() { must(addUntil(ctx, 1, 2)) })
	measure("mixed-types", func() { must(rotate(1, 2)) })
	measure("boolean", func() { must(isDigit('7')) })
	measure("instance", func() { must(size(text)) })
	measure("five-with-objects", func() { must(matches(text, 0, text, 0, 0)) })
	measure("six", func() { must(mixedAlone(wide, true, 1, 2, 3, text, wide)) })
	measure("six-with-context", func() { must(mixed(ctx, wide, true, 1, 2, 3, text, wide)) })
	measure("six-objects-with-context", func() { must(present(ctx, wide, text, wide, text, text, text, text)) })
	measure("six-interfaces-with-context", func() { must(presentAny(ctx, wide, text, wide, text, text, text, text)) })
	measure("as-generated", func() {
		must(vm.Lazy[func(context.Context, *vm.Object, int) (uint16, error)](ctx, vm.Owner(text), "java.lang.String", "charAt", "(I)C")(ctx, text, 1))
	})
	measure("six-as-generated", func() {
		must(vm.Lazy[mixedByInterface](ctx, vm.Owner(wide), "p.Wide", "mixed", "(ZIJDLjava/lang/Object;Lp/Wide;)J")(ctx, wide, true, 1, 2, 3, text, wide))
	})
	measure("string-to-string-with-context", func() { must(trimUntil(ctx, "hello")) })
	measure("string-to-string", func() { must(trim("hello")) })
	measure("string", func() { must(length("hello")) })
	measure("there-and-back", func() { must(apply(sum, 1, 2)) })
}
