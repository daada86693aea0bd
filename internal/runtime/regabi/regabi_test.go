package regabi

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errRefused = errors.New("refused")

func signature[F any](t *testing.T) Signature {
	s, ok := SignatureOf(reflect.TypeFor[F]())
	require.True(t, ok)
	return s
}

// moveStack grows the goroutine's stack, and collects from the bottom of it.
func moveStack(depth int) byte {
	var padding [1024]byte
	if depth == 0 {
		runtime.GC()
		return 0
	}
	padding[depth] = moveStack(depth - 1)
	return padding[depth/2]
}

// relay returns a function that reaches f through Make, Registers and Func.Call, on a stack that moves in between.
func relay[F any](t *testing.T, f F) F {
	s := signature[F](t)
	callee := FuncOf(s, reflect.ValueOf(f))
	return Make[F](s, func(r *Registers, done func()) error {
		moveStack(64)
		kept := make([]Pointer, len(s.Results.Pointers))
		err := callee.Call(r, kept)
		runtime.GC()
		if err == nil && done != nil {
			done()
		}
		runtime.KeepAlive(kept)
		return err
	})
}

// Were this to fail, everything else would pass by way of reflect, and only be slow.
func TestTheConventionHolds(t *testing.T) {
	assert.Equal(t, runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64", conventionHolds())
}

func TestLayOut(t *testing.T) {
	l := signature[func(int8, float32, string, []int, float64, error, *int)](t).Params
	assert.Equal(t, []int{0, 0, 1, 3, 1, 6, 8}, l.First)
	assert.Equal(t, []int{1, 3, 7, 8}, l.Pointers)

	for of, most := range map[reflect.Type]int{reflect.TypeFor[int](): MaxInts, reflect.TypeFor[float32](): MaxFloats} {
		_, fits := LayOut(slices.Repeat([]reflect.Type{of}, most))
		assert.True(t, fits, of)
		_, fits = LayOut(slices.Repeat([]reflect.Type{of}, most+1))
		assert.False(t, fits, of)
	}
}

func TestEveryRegisterCarriesItsWord(t *testing.T) {
	reverse := relay(t, func(a, b, c, d, e, f, g, h, i int, j, k, l, m, n, o, p, q float64) (
		_, _, _, _, _, _, _, _, _ int, _, _, _, _, _, _, _, _ float64,
	) {
		return i, h, g, f, e, d, c, b, a, q, p, o, n, m, l, k, j
	})
	a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q := reverse(1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18)
	assert.Equal(t, []int{9, 8, 7, 6, 5, 4, 3, 2, 1}, []int{a, b, c, d, e, f, g, h, i})
	assert.Equal(t, []float64{18, 17, 16, 15, 14, 13, 12, 11}, []float64{j, k, l, m, n, o, p, q})
}

func TestNarrowNumbers(t *testing.T) {
	b, f, i := relay(t, func(i int8, f float32, b bool) (bool, float32, int8) { return !b, -f, -i })(-5, 1.5, false)
	assert.True(t, b)
	assert.Equal(t, float32(-1.5), f)
	assert.Equal(t, int8(5), i)
}

// On either target a slice finds two registers left or fewer, which narrow numbers then get. The others lie packed on the stack.
func TestArgumentsOnTheStack(t *testing.T) {
	show := func(a, b string, c []int, d any, e []int, f string, g []int, h int8, x float32, i bool, j int16, k int8, l int32) int {
		assert.Equal(t, "a b [3] 4 [5] f [7] -8 0.5 true -10 11 12\n", fmt.Sprintln(a, b, c, d, e, f, g, h, x, i, j, k, l))
		return len(a) + int(l)
	}
	assert.Equal(t, 13, relay(t, show)("a", "b", []int{3}, 4, []int{5}, "f", []int{7}, -8, 0.5, true, -10, 11, 12))
	skip := func(a, b, c, d string, e []int, f int8, g string, h int16, i int8, j int32) bool {
		return assert.Equal(t, "a b c d [5] -6 g 8 9 10\n", fmt.Sprintln(a, b, c, d, e, f, g, h, i, j))
	}
	assert.True(t, relay(t, skip)("a", "b", "c", "d", []int{5}, -6, "g", 8, 9, 10))
}

func TestWhatFallsBackOnReflect(t *testing.T) {
	manyPointers := relay(t, func(a, b, c, d, e, f, g, h, i, j *int) int { return *a + *j })
	assert.Equal(t, 3, manyPointers(new(1), nil, nil, nil, nil, nil, nil, nil, nil, new(2)))
	text, number := relay(t, func(s string, n int) (string, *int) { return strings.Repeat(s, n), &n })("ab", 3)
	assert.Equal(t, "ababab", text)
	assert.Equal(t, 3, *number)
}

func TestAFailureGivesZerosOrAPanic(t *testing.T) {
	i, f, err := relay(t, func(i int, f float64) (int, float64, error) { return i, f, errRefused })(1, 2)
	assert.Equal(t, errRefused, err)
	assert.Zero(t, i)
	assert.Zero(t, f)
	text, err := relay(t, func() (string, error) { return "text", errRefused })()
	assert.Equal(t, errRefused, err)
	assert.Empty(t, text)

	refuse := func(*Registers, func()) error { return errRefused }
	assert.PanicsWithValue(t, errRefused, Make[func()](signature[func()](t), refuse))
	assert.PanicsWithValue(t, errRefused, func() { Make[func() string](signature[func() string](t), refuse)() })
}

func TestArgumentsLiveUntilTheCallEnds(t *testing.T) {
	type object [100]int
	type nine = func(_, _, _, _, _, _, _, _, _ *object)
	var watched []weak.Pointer[object]
	fresh := func() *object {
		o := new(object)
		watched = append(watched, weak.Make(o))
		return o
	}
	alive := func() (n int) {
		moveStack(64)
		for _, w := range watched {
			if w.Value() != nil {
				n++
			}
		}
		return n
	}
	during := 0
	Make[nine](signature[nine](t), func(*Registers, func()) error {
		during = alive()
		return nil
	})(fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh())
	assert.Equal(t, 9, during)
	assert.Zero(t, alive())

	type nineHeld = func(_, _, _, _, _, _, _, _, _ any)
	Make[nineHeld](signature[nineHeld](t), func(*Registers, func()) error {
		during = alive()
		return nil
	})(fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh(), fresh())
	assert.Equal(t, 9, during)
	assert.Zero(t, alive())
}

func TestACallAllocatesNothing(t *testing.T) {
	if !conventionHolds() {
		t.Skip("calls go through reflect here")
	}
	s := signature[func(string, float64) (float64, error)](t)
	callee := FuncOf(s, reflect.ValueOf(func(s string, f float64) (float64, error) { return f * float64(len(s)), nil }))
	scale := Make[func(string, float64) (float64, error)](s, func(r *Registers, _ func()) error { return callee.Call(r, nil) })
	var got float64
	assert.Zero(t, testing.AllocsPerRun(100, func() { got, _ = scale("abc", 0.5) }))
	assert.Equal(t, 1.5, got)
}

func TestBits(t *testing.T) {
	for v, want := range map[any]uint64{
		int8(-1): math.MaxUint64, uint8(255): 255, true: 1, false: 0, float32(1): 0x3f800000, 1.0: 0x3ff << 52,
	} {
		assert.Equal(t, want, Bits(reflect.ValueOf(v)), v)
	}
}
