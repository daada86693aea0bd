package vm_test

import (
	"context"
	"math"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/vm"
	"github.com/stretchr/testify/assert"
)

func TestCallsOfNumbersAndObjectsAllocateNothing(t *testing.T) {
	testprog.NeedCompiler(t)
	v, ctx := newAPI(t), t.Context()
	text := must(bind[func(int) (*vm.Object, error)](t, v, "java.lang.String.valueOf")(12345))
	isDigit := bind[func(uint16) (bool, error)](t, v, "java.lang.Character.isDigit")
	rotate := bind[func(context.Context, int64, int) (int64, error)](t, v, "java.lang.Long.rotateLeft")
	abs := bind[func(float32) (float32, error)](t, v, "java.lang.Math.abs")
	charAt := bind[func(*vm.Object, int8) (rune, error)](t, v, "java.lang.String.charAt")
	equals := bind[func(context.Context, *vm.Object, any) (bool, error)](t, v, "java.lang.String.equals")
	compare := bind[func(int8, int8) (int64, error)](t, v, "java.lang.Integer.compare")
	wide := must(bind[func() (*vm.Object, error)](t, v, "p.Wide.new")())
	mixed := bind[func(context.Context, *vm.Object, bool, int8, int64, float64, any, vm.Instance) (int64, error)](t, v, "p.Wide.mixed")
	present := bind[func(_ context.Context, _ *vm.Object, _, _, _, _, _, _ any) (int, error)](t, v, "p.Wide.present")
	for name, right := range map[string]func() bool{
		"boolean":   func() bool { return must(isDigit('7')) && !must(isDigit('x')) },
		"mixed":     func() bool { return must(rotate(ctx, math.MinInt64, 1)) == 1 },
		"float":     func() bool { return must(abs(-1.5)) == 1.5 },
		"instance":  func() bool { return must(charAt(text, 1)) == '2' },
		"interface": func() bool { return must(equals(ctx, text, text)) && !must(equals(ctx, text, nil)) },
		"six":       func() bool { return must(mixed(ctx, wide, true, 2, 3, 4, text, wide)) == 123411 },
		"six held": func() bool {
			return must(present(ctx, wide, text, nil, text, (*vm.Object)(nil), text, text)) == 0b101011
		},
		"lazy": func() bool {
			return must(vm.Lazy[func(context.Context, *vm.Object) (int, error)](ctx, vm.Owner(text), "java.lang.String", "length", "()I")(ctx, text)) == 5
		},
		"negative": func() bool { return must(compare(-1, 1)) == -1 },
	} {
		assert.True(t, right(), name)
		assert.Zero(t, testing.AllocsPerRun(100, func() { right() }), name)
	}
	assert.True(t, must(equals(ctx, text, "12345")), "an interface may hold what has to be converted")
	assert.Equal(t, 0b100011, must(present(ctx, wide, 1, nil, nil, nil, text, "f")))
	_, err := present(ctx, wide, nil, text, nil, nil, nil, nil)
	assert.ErrorContains(t, err, "cannot pass a java.lang.String as p.Wide")
}

// A function remembers the classes of its last arguments, and the method that those led to.
func TestAFunctionFollowsTheClassesOfItsArguments(t *testing.T) {
	inEachMode(t, func(t *testing.T, v *vm.VM) {
		text := must(bind[func(int) (*vm.Object, error)](t, v, "java.lang.String.valueOf")(7))
		number := must(bind[func(int) (*vm.Object, error)](t, v, "java.lang.Integer.valueOf")(7))
		foreign := must(bind[func(int) (*vm.Object, error)](t, newAPI(t), "java.lang.String.valueOf")(7))
		hash := bind[func(any) (int, error)](t, v, "java.lang.Object.hashCode")
		length := bind[func(*vm.Object) (int, error)](t, v, "java.lang.String.length")
		type holder struct {
			name string
			*vm.Object
		}
		for range 2 {
			for _, c := range []struct {
				receiver any
				want     int
			}{{text, '7'}, {text, '7'}, {number, 7}, {"8", '8'}, {number, 7}, {&holder{"", text}, '7'}, {&holder{"", text}, '7'}} {
				assert.Equal(t, c.want, must(hash(c.receiver)))
			}
			for wrong, why := range map[*vm.Object]string{nil: "receiver is nil", number: "cannot pass", foreign: "another VM"} {
				assert.Equal(t, 1, must(length(text)))
				_, err := length(wrong)
				assert.ErrorContains(t, err, why)
			}
		}
		assert.Equal(t, 1, must(length(text)))
		text.Release()
		_, err := length(text)
		assert.ErrorContains(t, err, "released")
	})
}

// A thread goes on watching a context after the call, so the end of that may reach it in any later one.
func TestTheEndOfAContextSparesOtherCalls(t *testing.T) {
	v := newAPI(t)
	add := bind[func(context.Context, int, int) (int, error)](t, v, "p.Api.add")
	fold := bind[func(context.Context, int, func(int, int) int) (int, error)](t, v, "p.Api.fold")
	sleep := bind[func(context.Context, int64) error](t, v, "java.lang.Thread.sleep(long)")
	ended, end := context.WithCancel(t.Context())
	assert.Equal(t, 3, must(add(ended, 1, 2)))
	assert.Equal(t, 55, must(fold(context.Background(), 10, func(sum, i int) int {
		end()
		time.Sleep(time.Millisecond) // for the watch to act
		return sum + i
	})))
	_, err := add(ended, 1, 2)
	assert.ErrorIs(t, err, context.Canceled)

	for range 200 {
		earlier, endEarlier := context.WithCancel(t.Context())
		assert.Equal(t, 3, must(add(earlier, 1, 2)))
		later, endLater := context.WithTimeout(t.Context(), 100*time.Microsecond)
		endEarlier()
		assert.ErrorIs(t, sleep(later, 60_000), context.DeadlineExceeded)
		endLater()
	}
	assert.NoError(t, v.TaintReason())
}

func TestResultsOutlastGosCollector(t *testing.T) {
	v := newAPI(t)
	repeat := bind[func(string, int) (string, error)](t, v, "java.lang.String.repeat")
	var callers sync.WaitGroup
	for _, word := range []string{"ab", "größe", ""} {
		callers.Go(func() {
			for n := range 2000 {
				if n%200 == 0 {
					runtime.GC()
				}
				assert.Equal(t, strings.Repeat(word, n%50), must(repeat(word, n%50)))
			}
		})
	}
	callers.Wait()
}
