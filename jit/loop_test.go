package jit_test

import (
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/jitvm/jitvm/jit"
)

// These loops have the shapes that the optimizer counts and vectorizes. Each is compared with the same loop in Go.

type comparison = func(b *jit.Builder, x, y jit.Value) jit.Value

// checkCounting sums a counter that goes from first to limit, for pairs of those which lie around each of some numbers.
func checkCounting[T int32 | uint32 | int64 | uint64](t *testing.T, test comparison, holds func(x, y T) bool, step int64, around ...T) {
	sum := compile(t, func(b *jit.Func[func(first, limit T) T]) {
		i, sum := b.Var(b.Param(0)), b.Var(b.Const(T(0)))
		b.While(func() jit.Value { return test(b.Builder, i.Get(), b.Param(1)) }, func() {
			sum.Set(b.Add(sum.Get(), b.Xor(i.Get(), b.Const(T(5)))))
			i.Set(b.Add(i.Get(), b.Const(T(step))))
		})
		b.Return(b.Add(sum.Get(), i.Get()))
	})
	const maxTrips = 20_000
	for _, middle := range around {
		for _, trips := range []int64{-1, 0, 1, 2, 33, 8190, 8191, 8192, 17_000} {
			first, limit := middle-T(trips/2*step), middle+T((trips-trips/2)*step)
			want, i, n := T(0), first, 0
			for ; holds(i, limit) && n < maxTrips; n++ {
				want += i ^ 5
				i += T(step)
			}
			if n < maxTrips {
				assert.Equal(t, want+i, sum(first, limit), "from %d to %d by %d", first, limit, step)
			}
		}
	}
}

func checkCountingOf[T int32 | uint32 | int64 | uint64](t *testing.T, around ...T) {
	for _, step := range []int64{1, 3} {
		checkCounting(t, (*jit.Builder).Less, func(x, y T) bool { return x < y }, step, around...)
		checkCounting(t, (*jit.Builder).GreaterEqual, func(x, y T) bool { return x >= y }, -step, around...)
		checkCounting(t, (*jit.Builder).NotEqual, func(x, y T) bool { return x != y }, step, around...)
		checkCounting(t, (*jit.Builder).NotEqual, func(x, y T) bool { return x != y }, -step, around...)
	}
}

func TestCountersOfEveryTypeAndTest(t *testing.T) {
	checkCountingOf[int32](t, 0, math.MaxInt32, math.MaxInt32-8500)
	checkCountingOf[uint32](t, 0, math.MaxInt32, math.MaxUint32-8500)
	checkCountingOf[int64](t, 0, math.MaxInt32, math.MaxInt64, math.MaxInt64-8500)
	checkCountingOf[uint64](t, 0, math.MaxInt64, math.MaxUint64-8500)
}

// eachIndex builds a loop with an int64 counter, which is no Range.
func eachIndex(b *jit.Builder, n jit.Value, body func(i jit.Value)) {
	i := b.Var(b.Int64(0))
	b.While(func() jit.Value { return b.Less(i.Get(), n) }, func() {
		body(i.Get())
		i.Set(b.Add(i.Get(), b.Int64(1)))
	})
}

var loopBuilders = map[string]func(*jit.Builder, jit.Value, func(jit.Value)){"Range": (*jit.Builder).Range, "While": eachIndex}

func numbersUpTo(n int) []int32 {
	numbers := make([]int32, n)
	for i := range numbers {
		numbers[i] = int32(i*i*7919 - 1000)
	}
	return numbers
}

func TestLoopsOverSlicesThatOverlapOrEndEarly(t *testing.T) {
	for name, loop := range loopBuilders {
		triple := compile(t, func(b *jit.Func[func(to, from []int32) error]) {
			to, from := b.Param(0), b.Param(1)
			loop(b.Builder, b.Len(from), func(i jit.Value) { b.SetIndex(to, i, b.Mul(b.Index(from, i), b.Int32(3))) })
			b.Return()
		})
		const start, length = 40, 300
		for apart := -start; apart <= start; apart++ {
			for _, room := range []int{length, 100, 0} {
				got := numbersUpTo(length + 2*start)
				want := slices.Clone(got)
				for i := range room {
					want[start+apart+i] = want[start+i] * 3
				}
				err := triple(got[start+apart:][:room], got[start:][:length])
				assert.Equal(t, want, got, "%s, %d apart", name, apart)
				assert.Equal(t, room < length, err != nil, name)
			}
		}
	}
}

func TestALoopThatNarrowsIntoItsOwnSource(t *testing.T) {
	for name, loop := range loopBuilders {
		narrow := compile(t, func(b *jit.Func[func(to []byte, from []int32) error]) {
			to, from := b.Param(0), b.Param(1)
			loop(b.Builder, b.Len(from), func(i jit.Value) { b.SetIndex(to, i, b.Convert(b.Index(from, i), jit.Uint8)) })
			b.Return()
		})
		const length = 100
		bytesOf := func(numbers []int32) []byte {
			return unsafe.Slice((*byte)(unsafe.Pointer(&numbers[0])), 4*len(numbers))
		}
		for _, at := range []int{0, 5, 40, 4*length - 1, 4 * length} {
			got, want := numbersUpTo(2*length), numbersUpTo(2*length)
			for i := range length {
				bytesOf(want)[at+i] = byte(want[i])
			}
			assert.NoError(t, narrow(bytesOf(got)[at:], got[:length]))
			assert.Equal(t, want, got, "%s, at %d", name, at)
		}
	}
}

func TestAConditionalCountOfBytes(t *testing.T) {
	for name, loop := range loopBuilders {
		count := compile(t, func(b *jit.Func[func(text string) (int32, error)]) {
			text, n := b.Param(0), b.Var(b.Int32(0))
			loop(b.Builder, b.Len(text), func(i jit.Value) {
				b.If(b.GreaterEqual(b.Index(text, i), b.Const(byte(200))), func() { n.Set(b.Add(n.Get(), b.Int32(1))) })
			})
			b.Return(n.Get())
		})
		text := make([]byte, 256*70)
		for i := range text {
			text[i] = byte(i)
		}
		assert.EqualValues(t, 56*70, must(count(string(text))), name)
		assert.EqualValues(t, 3, must(count(string(text[:203]))), name)
	}
}
