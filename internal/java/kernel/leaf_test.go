//go:build linux && (amd64 || arm64)

package kernel_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
)

// A bench calls leaves directly, in a VM that only interprets, so that the methods themselves run as bytecode.
type bench struct {
	*vm.VM
	thread  *vmiface.Thread
	cache   *codecache.Cache
	gate    *stubs.Gate
	context *stubs.Context
	classes map[string]*vmiface.Class
}

type noUpcalls struct{ stubs.Handler }

func newBench(t *testing.T, home *jdk.Home) *bench {
	v, err := vm.New(vm.WithJDK(home.Dir), vm.WithMode(vm.Interpreted))
	require.NoError(t, err)
	b := &bench{VM: v, classes: map[string]*vmiface.Class{}}
	for _, name := range []string{"byte[]", "char[]", "int[]", "long[]", aesCrypt} {
		b.class(t, name)
	}
	for name := range stateWords {
		b.class(t, digests+name)
	}
	b.thread, err = v.Runtime().NewThread(0)
	require.NoError(t, err)
	for _, other := range v.Runtime().Threads() { // the library needs a current Thread to make its exceptions
		if other.Object() != vmiface.Null {
			b.thread.SetObject(other.Object())
		}
	}
	b.cache, err = codecache.New(1 << 20)
	require.NoError(t, err)
	b.gate, err = stubs.NewGate(b.cache)
	require.NoError(t, err)
	b.context, err = stubs.NewContext(256<<10, noUpcalls{})
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, errors.Join(b.context.Close(), b.cache.Close(), b.thread.Close(), v.Close()))
	})
	return b
}

func (b *bench) class(t *testing.T, name string) *vmiface.Class {
	if b.classes[name] == nil {
		class, err := b.Class(t.Context(), strings.ReplaceAll(name, "/", "."))
		require.NoError(t, err)
		b.classes[name] = class
	}
	return b.classes[name]
}

// entry returns code that calls a leaf with the interpreter's slots.
func (b *bench) entry(t *testing.T, m *vmiface.Method, leaf kernel.Leaf) asm.Addr {
	arch, _ := asm.Host()
	a := asm.New(arch)
	m.Signature().EmitLoadArgs(a, asm.At(stubs.SlotsReg, 0))
	a.Mov(asm.W64, asm.Tmp, asm.Imm(leaf.Address))
	a.JumpTo(asm.Tmp)
	_, at, err := stubs.Publish(b.cache, a)
	require.NoError(t, err)
	return at
}

// A heapCopy is the arguments of a call, in the VM's heap.
type heapCopy struct {
	slots []vmiface.Value
	made  map[argument]vmiface.Ref
	// watched is the memory that the two runs must leave alike.
	watched [][]byte
}

func (b *bench) copyIn(t *testing.T, c call) *heapCopy {
	h := &heapCopy{made: map[argument]vmiface.Ref{}}
	for _, arg := range c.args {
		h.slots = append(h.slots, b.value(t, h, arg))
		switch arg.(type) {
		case int64, address:
			h.slots = append(h.slots, 0)
		}
	}
	return h
}

func (b *bench) value(t *testing.T, h *heapCopy, arg argument) vmiface.Value {
	if ref, ok := h.made[arg]; ok {
		return ref.Value()
	}
	switch arg := arg.(type) {
	case int:
		return vmiface.IntValue(int32(arg))
	case int64:
		return vmiface.Value(arg)
	case address:
		return b.value(t, h, arg.array) + layout.ArrayElements
	case *array:
		class := b.classes[arg.element+"[]"]
		ref, err := b.thread.NewArray(class, len(arg.bytes)/class.ElementKind().Size())
		require.NoError(t, err)
		elements := mem.Slice[byte](mem.Addr(ref).Add(layout.ArrayElements), len(arg.bytes))
		copy(elements, arg.bytes)
		h.made[arg], h.watched = ref, append(h.watched, elements[:len(elements)-arg.unwatched])
		return ref.Value()
	case *object:
		ref, err := b.thread.New(b.classes[arg.class])
		require.NoError(t, err)
		for _, name := range slices.Sorted(maps.Keys(arg.fields)) {
			class := b.classes[arg.class]
			for class.Field(name) == nil {
				class = class.Super()
			}
			field := class.Field(name)
			field.Set(b.thread, ref, b.value(t, h, arg.fields[name]))
			if field.Kind() == vmiface.Int {
				h.watched = append(h.watched, mem.Slice[byte](mem.Addr(ref).Add(field.Offset()), 4))
			}
		}
		return ref.Value()
	}
	return vmiface.Null.Value()
}

// describe makes results comparable, since the two runs have different objects.
func describe(m *vmiface.Method, c call, h *heapCopy, result vmiface.Value) string {
	switch {
	case m.Result() == vmiface.Void:
		return "done"
	case m.Result() == vmiface.Reference:
		return fmt.Sprint("argument ", slices.Index(h.slots, result))
	case c.settle != nil:
		return fmt.Sprint(c.settle(int(result.Int())))
	}
	return fmt.Sprint(result.Int())
}

func (b *bench) interpret(t *testing.T, m *vmiface.Method, c call, h *heapCopy) string {
	result, err := b.thread.Invoke(m, h.slots...)
	if errors.Is(err, vmiface.ErrThrown) {
		return b.Runtime().ClassOf(b.thread.Catch()).Name()
	}
	require.NoError(t, err)
	return describe(m, c, h, result)
}

// compare gives a leaf several tries at work that it should not refuse, since a long sweep does so whenever Go's scheduler wants
// the goroutine.
func (b *bench) compare(t *testing.T, m *vmiface.Method, entry asm.Addr, c call) {
	const tries = 10
	for range tries {
		if b.tryCompare(t, m, entry, c) {
			return
		}
		runtime.Gosched()
	}
	t.Fatalf("refuses %v", c.args)
}

// tryCompare runs the leaf, and the method if that refuses, on one copy of the arguments, and the method alone on another. It
// does so twice, for the sake of those that keep a state. It reports false if the leaf refuses what it should not.
func (b *bench) tryCompare(t *testing.T, m *vmiface.Method, entry asm.Addr, c call) bool {
	defer b.thread.Release(b.thread.Mark())
	tried, plain := b.copyIn(t, c), b.copyIn(t, c)
	for range 2 {
		var got string
		raw, _ := b.context.Call(b.gate, entry, 0, (*uint64)(&tried.slots[0]))
		refused := int64(raw) < 0 || raw == 0 && m.Result() == vmiface.Reference
		switch {
		case !refused:
			got = describe(m, c, tried, vmiface.Value(raw))
		case !c.mayRefuse:
			return false
		case m.Access().Has(vmiface.Native): // which trusts its caller
			return true
		default:
			got = b.interpret(t, m, c, tried)
		}
		if want := b.interpret(t, m, c, plain); got != want {
			t.Fatalf("gives %s, and the method %s, for %v", got, want, c.args)
		}
		if !slices.EqualFunc(tried.watched, plain.watched, bytes.Equal) {
			t.Fatalf("for %v, leaves\n%.200x, and the method\n%.200x", c.args, tried.watched, plain.watched)
		}
	}
	return true
}

// spoil makes one argument bad, or nearly so.
func spoil(d drawer, c call) call {
	c.mayRefuse = true
	i := c.firstSpoiled + d.IntN(len(c.args)-c.firstSpoiled)
	switch arg := c.args[i].(type) {
	case int:
		c.args[i] = pick(d, -1, arg+1, arg-1, arg+40, math.MaxInt32, math.MinInt32)
	case *array:
		if d.IntN(2) == 0 {
			c.args[i] = nil
		} else {
			arg.bytes = arg.bytes[:d.IntN(len(arg.bytes)+1)&^7]
			arg.unwatched = min(arg.unwatched, len(arg.bytes))
		}
	}
	return c
}

// testLeaves returns the lines for which the release has a method.
func testLeaves(t *testing.T, home *jdk.Home, cases int) (present []kernel.Line) {
	b := newBench(t, home)
	for _, line := range kernel.Lines() {
		if !line.HasLeaf {
			continue
		}
		m := b.class(t, line.Class).Method(line.Name, line.Descriptor)
		if m == nil {
			continue
		}
		present = append(present, line)
		leaf, ok := kernel.LeafOf(m)
		require.Equal(t, line.Fits, ok, "whether %v has a leaf", m)
		if !ok || m.Result() == vmiface.Double { // package elementary tests those
			continue
		}
		t.Run(fmt.Sprint(home.Release, "/", line.Class[strings.LastIndex(line.Class, "/")+1:], ".", line.Name), func(t *testing.T) {
			entry, d := b.entry(t, m, leaf), drawer{rand.New(rand.NewPCG(uint64(home.Release), 1))}
			require.NoError(t, b.thread.Run(t.Context(), func() error {
				require.NoError(t, b.thread.Initialize(m.Class()))
				require.NoError(t, b.thread.Initialize(b.classes[aesCrypt]))
				for i := range cases {
					c := d.callOf(line, home.Release)
					if i%3 == 2 && !c.trusted {
						c = spoil(d, c)
					}
					b.compare(t, m, entry, c)
				}
				return nil
			}))
		})
	}
	return present
}

func TestLeavesDoWhatTheBytecodeDoes(t *testing.T) {
	cases := 60
	if testing.Short() {
		cases = 15
	}
	testLeaves(t, testprog.JDKs(t)[0], cases)
}
