package vm_test

import (
	"context"
	"errors"
	"math"
	"os"
	"sync"
	"testing"

	"github.com/jitvm/jitvm/vm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const apiJar = "../testdata/embedding.jar"

// newAPI starts a VM that has the classes p.Api and Runaway.
func newAPI(t testing.TB, options ...vm.Option) *vm.VM {
	t.Helper()
	v, err := vm.New(append([]vm.Option{vm.WithClassPath(apiJar)}, options...)...)
	require.NoError(t, err)
	t.Cleanup(func() {
		failed := v.Stats().Failed
		assert.NoError(t, v.Close())
		assert.Zero(t, failed, "the compiler failed")
	})
	return v
}

// inEachMode runs a test interpreted, compiled, and with the collector under stress.
func inEachMode(t *testing.T, test func(*testing.T, *vm.VM)) {
	t.Run("interp", func(t *testing.T) { test(t, newAPI(t, vm.WithMode(vm.Interpreted))) })
	t.Run("compiled", func(t *testing.T) { test(t, newAPI(t, vm.WithMode(vm.Compiled))) })
	t.Run("stress", func(t *testing.T) { test(t, newAPI(t, vm.WithStress(vm.StressGC))) })
}

func bind[F any](t testing.TB, v *vm.VM, name string) F {
	t.Helper()
	f, err := vm.Func[F](v, name)
	require.NoError(t, err)
	return f
}

// must returns a call's result, and panics at its error.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func failure[T any](_ T, err error) error { return err }

func TestPrimitives(t *testing.T) {
	inEachMode(t, func(t *testing.T, v *vm.VM) {
		all := bind[func(bool, byte, uint16, int16, int32, int64, float32, float64) (string, error)](t, v, "p.Api.all")
		assert.Equal(t, "true -1 € -2 -3 -9223372036854775808 0.1 -0.0", must(all(true, 255, '€', -2, -3, math.MinInt64, 0.1, math.Copysign(0, -1))))

		add := bind[func(int, int) (int, error)](t, v, "p.Api.add")
		assert.Equal(t, math.MinInt32, must(add(math.MaxInt32, 1)))
		assert.EqualError(t, failure(add(1, 1<<31)), "argument 2: 2147483648 does not fit in a Java int")

		type celsius int16
		assert.Equal(t, -5.0, must(bind[func(celsius, int8) (float64, error)](t, v, "p.Api.add")(-2, -3)))
		assert.Equal(t, 25.0, must(bind[func(float64, float64) (float64, error)](t, v, "p.Api.hypot2")(3, 4)))
		assert.Equal(t, 25.0, must(bind[func(int, float32) (float64, error)](t, v, "p.Api.hypot2")(3, 4)))
		assert.Equal(t, int64(1002003), must(bind[func(int64, int64, int64) (int64, error)](t, v, "p.Api.triple")(1, 2, 3)))
		assert.Equal(t, 1<<40, must(bind[func(int, int, int) (int, error)](t, v, "p.Api.triple")(0, 0, 1<<40)))
		assert.NoError(t, bind[func(int, int) error](t, v, "p.Api.add")(1, 2))
	})
}

func which[T any](t *testing.T, v *vm.VM) string {
	var zero T
	return must(bind[func(T) (string, error)](t, v, "p.Api.which")(zero))
}

func TestOverloadsAreChosenByGoTypes(t *testing.T) {
	v := newAPI(t)
	assert.Equal(t, "int", which[int](t, v))
	assert.Equal(t, "int", which[int16](t, v))
	assert.Equal(t, "long", which[int64](t, v))
	assert.Equal(t, "double", which[float32](t, v))
	assert.Equal(t, "CharSequence", which[string](t, v))
	assert.Equal(t, "byte[]", which[[]byte](t, v))
	assert.Equal(t, "Object", which[bool](t, v))
	assert.Equal(t, "Object", which[[]string](t, v))
	assert.Equal(t, "Object", which[*vm.Object](t, v))

	type either = func(*vm.Object) (string, error)
	assert.EqualError(t, failure(vm.Func[either](v, "p.Api.either")), "p.Api.either is ambiguous for func(*vm.Object) (string, error); "+
		"add the parameters to the name: static java.lang.String either(Runnable), static java.lang.String either(Api$Counter)")
	for _, name := range []string{"p.Api.either(Runnable)", "p/Api.either( java.lang.Runnable )", "p.Api::either(Ljava/lang/Runnable;)"} {
		assert.Equal(t, "Runnable", must(bind[either](t, v, name)(nil)))
	}
}

func TestFuncNamesTheCauseOfItsError(t *testing.T) {
	v := newAPI(t)
	type action = func() error
	for want, err := range map[string]error{
		"int: not a function":                                     failure(vm.Func[int](v, "p.Api.add")),
		"the last result must be an error":                        failure(vm.Func[func(int, int) int](v, "p.Api.add")),
		"no Java type corresponds to uint64":                      failure(vm.Func[func(uint64) error](v, "p.Api.add")),
		"there is static int add(int,int)":                        failure(vm.Func[func(int64, int64) error](v, "p.Api.add")),
		"no method p.Api.add suits func(int, int) (int16, error)": failure(vm.Func[func(int, int) (int16, error)](v, "p.Api.add")),
		"class p.Api has no method sub":                           failure(vm.Func[action](v, "p.Api.sub")),
		"class p.Nope is not on the class path":                   failure(vm.Func[action](v, "p.Nope.f")),
		"is not in the embedded core library":                     failure(vm.Func[action](v, "java.util.HashMap.new")),
		"is not of the form Class.method":                         failure(vm.Func[action](v, "add")),
		"class java.lang.Number is abstract":                      failure(vm.Func[action](v, "java.lang.Number.new")),
		"static field java.lang.String GREETING does not suit":    failure(vm.Func[func() (int, error)](v, "p.Api.GREETING")),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestStringsAndSlices(t *testing.T) {
	inEachMode(t, func(t *testing.T, v *vm.VM) {
		assert.Equal(t, "grüß 😀", must(bind[func() (string, error)](t, v, "p.Api.GREETING")()))
		assert.Equal(t, 4, must(bind[func(string) (int, error)](t, v, "java.lang.String.length")("a\x00😀")))
		assert.Equal(t, []string{"a", "ü"}, must(bind[func(string, string) ([]string, error)](t, v, "java.lang.String.split")("a,ü", ",")))
		assert.Equal(t, [][]int{{1, 3}, {2, 4}}, must(bind[func([][]int32) ([][]int, error)](t, v, "p.Api.transpose")([][]int32{{1, 2}, {3, 4}})))

		show := bind[func(...any) (string, error)](t, v, "p.Api.show")
		assert.Equal(t, "[1, 2.5, true, x, null, [1, 2], [a]]", must(show(1, 2.5, true, "x", nil, []byte{1, 2}, []any{"a"})))
		assert.Equal(t, "[]", must(show()))
		assert.EqualError(t, failure(show(struct{}{})), "argument 1: cannot pass a struct {} as java.lang.Object")

		narrow, wide := []int32{3, 1, 2}, []int{3, 1, 2}
		require.NoError(t, bind[func([]int32) error](t, v, "java.util.Arrays.sort")(narrow))
		require.NoError(t, bind[func([]int) error](t, v, "java.util.Arrays.sort")(wide))
		assert.Equal(t, []int32{1, 2, 3}, narrow)
		assert.Equal(t, []int{1, 2, 3}, wide)
	})
}

func TestVariableArgumentsAndRunes(t *testing.T) {
	v := newAPI(t)
	assert.Equal(t, "7 a 2.5", must(bind[func(string, int, string, float64) (string, error)](t, v, "String.format")("%d %s %.1f", 7, "a", 2.5)))
	assert.Equal(t, "%", must(bind[func(string) (string, error)](t, v, "String.format")("%%")))
	assert.Equal(t, int64(1<<40+6), must(bind[func(int, int64, int) (int64, error)](t, v, "p.Api.sum")(1, 1<<40, 5)))

	replace := bind[func(string, rune, rune) (string, error)](t, v, "String.replace")
	assert.Equal(t, "cafe", must(replace("café", 'é', 'e')))
	assert.EqualError(t, failure(replace("", '😀', 'e')), "argument 2: U+1F600 does not fit in a Java char")
}

func TestASliceThatContainsItself(t *testing.T) {
	endless := []any{nil}
	endless[0] = endless
	assert.ErrorContains(t, failure(bind[func(any) (any, error)](t, newAPI(t), "p.Api.identity")(endless)), "nested too deeply")
}

func TestValuesOfGenericMethods(t *testing.T) {
	v := newAPI(t)
	identity := bind[func(any) (any, error)](t, v, "p.Api.identity")
	for _, value := range []any{nil, true, int8(-1), uint16(65535), int16(-2), int32(3), int64(4), float32(5), 6.0, "7"} {
		assert.Equal(t, value, must(identity(value)))
	}
	toInt := bind[func(any) (int, error)](t, v, "p.Api.identity")
	assert.Equal(t, 5, must(toInt(int16(5))))
	assert.EqualError(t, failure(toInt("5")), "cannot take a java.lang.String as int")
	assert.EqualError(t, failure(toInt(5.0)), "cannot take a Java double as int")
	assert.EqualError(t, failure(toInt(nil)), "cannot take null as int")
}

func TestObjects(t *testing.T) {
	inEachMode(t, func(t *testing.T, v *vm.VM) {
		add := bind[func(*vm.Object, int) (int64, error)](t, v, "p.Api.Counter.add")
		counter := must(bind[func(int64) (*vm.Object, error)](t, v, "p.Api.Counter.new")(40))
		doubler := must(bind[func() (*vm.Object, error)](t, v, "p.Api$Doubler.new")())
		require.NoError(t, bind[func() error](t, v, "java.lang.System.gc")())
		assert.Equal(t, int64(42), must(add(counter, 2)))
		assert.Equal(t, int64(4), must(add(doubler, 2)))
		assert.Equal(t, 4, must(bind[func(*vm.Object) (int, error)](t, v, "p.Api.Doubler.total")(doubler)))
		assert.Equal(t, "p.Api$Counter", counter.Class())
		assert.Equal(t, "Counter 42", counter.String())

		identity := bind[func(any) (*vm.Object, error)](t, v, "p.Api.identity")
		assert.True(t, counter.Same(must(identity(counter))))
		assert.False(t, counter.Same(doubler))
		assert.Nil(t, must(identity(nil)))

		assert.EqualError(t, failure(add(nil, 1)), "the receiver is nil")
		assert.EqualError(t, failure(add(must(identity("text")), 1)), "argument 1: cannot pass a java.lang.String as p.Api$Counter")
		assert.ErrorContains(t, failure(bind[func(any) (any, error)](t, newAPI(t), "p.Api.identity")(counter)), "belongs to another VM")
		counter.Release()
		assert.ErrorContains(t, failure(add(counter, 1)), "has been released")
	})
}

func TestDroppedObjectsLeaveTheHeap(t *testing.T) {
	allocate := bind[func(int) (*vm.Object, error)](t, newAPI(t, vm.WithMaxHeap(32<<20)), "p.Api.allocate")
	for range 500 {
		require.NoError(t, failure(allocate(256<<10)))
	}
}

func TestExceptions(t *testing.T) {
	inEachMode(t, func(t *testing.T, v *vm.VM) {
		e, ok := errors.AsType[*vm.Exception](bind[func(string) error](t, v, "p.Api.fail")("no"))
		require.True(t, ok)
		assert.Equal(t, "java.lang.IllegalStateException: no\n\tat p.Api.fail(Api.java:54)\n"+
			"Caused by: java.lang.ArithmeticException: inner\n\tat p.Api.fail(Api.java:54)\n", e.Trace())
		assert.Equal(t, "java.lang.ArithmeticException", e.Cause.Class)
		assert.Equal(t, "no", must(bind[func(*vm.Object) (string, error)](t, v, "java.lang.Throwable.getMessage")(e.Object)))
	})
}

func TestCallsFromManyGoroutines(t *testing.T) {
	const goroutines, calls = 100, 200
	v := newAPI(t)
	counter := must(bind[func() (*vm.Object, error)](t, v, "p.Api.Counter.new")())
	add := bind[func(context.Context, *vm.Object, int) (int, error)](t, v, "p.Api.Counter.add")
	hash, shared := bind[func([]int) (int, error)](t, v, "java.util.Arrays.hashCode"), []int{1, 2}
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			for range calls {
				assert.NoError(t, failure(add(t.Context(), counter, 1)))
				assert.Equal(t, 994, must(hash(shared)))
			}
		})
	}
	all.Wait()
	assert.Equal(t, goroutines*calls, must(add(t.Context(), counter, 0)))
}

func TestCallsOfNumericMethodsAllocateNothing(t *testing.T) {
	v := newAPI(t, vm.WithMode(vm.Compiled))
	type adder func(int32, int32) (int32, error)
	plain, cancellable := bind[adder](t, v, "p.Api.add"), bind[func(context.Context, int, int) (int, error)](t, v, "p.Api.add")
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		must(plain(1, 2))
		must(cancellable(t.Context(), 1, 2))
	}))
}

func TestClassPathOnAFileSystem(t *testing.T) {
	v, err := vm.New(vm.WithClassPathFS(os.DirFS("../testdata"), "*"))
	require.NoError(t, err)
	defer v.Close()
	assert.Equal(t, "3\n", must(v.Eval(t.Context(), "p.Api.add", "1", "0x2")))
}

func TestEval(t *testing.T) {
	v := newAPI(t)
	for want, call := range map[string][]string{
		"int\n":                       {"p.Api.which", "1"},
		"long\n":                      {"p.Api.which", "3000000000"},
		"double\n":                    {"p.Api.which", "1.5"},
		"CharSequence\n":              {"p.Api.which", "one"},
		"[1, 2, 0]\n":                 {"java.util.Arrays.copyOf", "1, 2", "3"},
		"true 1 x 3 4 5 6.0 7.0E10\n": {"p.Api.all", "true", "1", "x", "3", "04", "5L", "6", "7e10"},
		"":                            {"java.lang.System.gc"},
	} {
		assert.Equal(t, want, must(v.Eval(t.Context(), call[0], call[1:]...)))
	}
	assert.ErrorContains(t, failure(v.Eval(t.Context(), "p.Api.add", "1", "two")), "there is static int add(int,int)")
}
