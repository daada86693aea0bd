//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"math/rand/v2"
	"testing"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/layout"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

func TestCompiledFramesKeepWhatTheirSitesName(t *testing.T) {
	for _, c := range []struct {
		name  string
		site  *CallSite
		place asm.Operand
		want  bool
	}{
		{"stack, no site", nil, word(2), true},
		{"register, no site", nil, asm.R5, true},
		{"stack, named", &CallSite{Site: Site{Refs: []Location{onStack(2)}}}, word(2), true},
		{"register, named", &CallSite{Site: Site{Refs: []Location{inReg(asm.R5)}}}, asm.R5, true},
		{"stack, not named", &CallSite{}, word(2), false},
		{"register, not named", &CallSite{}, asm.R5, false},
	} {
		var atBreak func()
		inRig(t, Config{Break: func(*Thread, Breakpoint) { atBreak() }}, func(r *rig) {
			object, survives := r.watched()
			var got bool
			atBreak = func() { got = survives() }
			r.eval(func(e *Emitter) {
				if slot, ok := c.place.(asm.Mem); ok {
					e.Store(asm.U64, slot, asm.R0)
				} else {
					e.Mov(asm.W64, asm.R5, asm.R0)
				}
				e.Mov(asm.W64, asm.R0, asm.Imm(0))
				e.CallRoutine(routine.DebugBreak, c.site)
			}, object.Value())
			r.Equal(c.want, got, c.name)
			r.False(survives(), c.name)
		})
	}
}

func TestEachKindOfRootKeepsAnObjectUntilItLetsGo(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		static := r.class(ClassDef{Name: "Statics", Fields: []FieldDef{{Name: "f", Kind: Reference, Access: Static}}}).Field("f")
		m := r.interpreted(kinds{Reference}, Void, nil)
		for name, hold := range map[string]func(Ref) (release func()){
			"handle": func(o Ref) func() { return r.t.NewHandle(o).Free },
			"saved": func(o Ref) func() {
				mark := r.t.Mark()
				r.NoError(r.t.Save(o))
				return func() { r.t.Release(mark) }
			},
			"static": func(o Ref) func() {
				static.Set(r.t, Null, o.Value())
				return func() { static.Set(r.t, Null, 0) }
			},
			"pending": func(o Ref) func() { _ = r.t.Throw(o); return func() { r.t.Catch() } },
			"thread":  func(o Ref) func() { r.t.SetObject(o); return func() { r.t.SetObject(Null) } },
			"monitor": func(o Ref) func() {
				r.NoError(r.t.Enter(o))
				return func() { r.NoError(r.t.Exit(o)) }
			},
			"frame": func(o Ref) func() {
				f := must(r.t.PushFrame(m, []Value{o.Value()}))
				return func() { r.t.PopFrame(f) }
			},
			"code": func(o Ref) func() {
				c := translate(request(m), func(*Emitter) {})
				c.Roots = []Ref{o}
				code := must(r.rt.Install(request(m), c))
				return func() { code.Retire("test"); r.NoError(r.rt.Reclaim(r.t)) }
			},
		} {
			object, survives := r.watched()
			release := hold(object)
			r.churn()
			r.True(survives(), name)
			release()
			r.False(survives(), name)
		}
	})
}

// churn allocates until a minor cycle has ended.
func (r *rig) churn() {
	for before := r.rt.Stats().MinorCollections; r.rt.Stats().MinorCollections == before; {
		must(r.t.AllocateArray(r.arrays[Byte], 100_000))
	}
}

func TestVerifyHeapFindsAMissingBarrier(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		old := r.newArray(Reference, 1)
		r.t.Collect()
		*At[Ref](old, layout.ArrayElements) = r.new(r.object)
		r.ErrorContains(r.t.VerifyHeap(), "a barrier is missing")
		r.t.Barrier(old, layout.ArrayElements)
		r.NoError(r.t.VerifyHeap())
	})
}

// Each thread hangs new nodes, which hold arrays of growing lengths, into an old table and an old holder.
func TestInlinedAllocationAndBarriersSurviveStress(t *testing.T) {
	const slots, rounds, threads = 2 * layout.ArrayCardedLength, 20_000, 3
	inRig(t, Config{StressCollector: true, MaxHeap: 64 << 20}, func(r *rig) {
		node := r.class(ClassDef{Name: "Node", Super: r.object, Fields: []FieldDef{{Name: "data", Kind: Reference}}})
		data := node.Field("data")
		fill := r.compiled(kinds{Reference, Reference}, Void, func(e *Emitter) {
			const table, holder, i, length, array, fresh, temp = asm.R0, asm.R1, asm.R2, asm.R3, asm.R4, asm.R5, asm.R6
			live := func(regs ...asm.Reg) *CallSite {
				site := &CallSite{Site: Site{Refs: []Location{inReg(table), inReg(holder)}}}
				for _, reg := range regs {
					site.Refs = append(site.Refs, inReg(reg))
				}
				return site
			}
			loop := e.NewLabel()
			e.Mov(asm.W32, i, asm.Imm(0))
			e.Bind(loop)
			e.And(asm.W32, length, i, asm.Imm(slots-1))
			e.NewArray(array, r.arrays[Short], length, temp, live())
			e.New(fresh, node, live(array))
			e.Store(asm.U64, asm.At(fresh, data.Offset()), array)
			element := asm.Mem{Base: table, Index: length, Shift: 3, Disp: layout.ArrayElements}
			e.Store(asm.U64, element, fresh)
			e.ElementBarrier(element)
			e.NewArrayOf(array, r.arrays[Int], 3, live())
			e.Store(asm.U32, asm.At(array, layout.ArrayElements), i)
			e.Store(asm.U64, asm.At(holder, data.Offset()), array)
			e.Barrier(holder)
			e.SyncPoint(live())
			e.Add(asm.W32, i, i, asm.Imm(1))
			e.Branch(asm.W32, asm.Lt, i, asm.Imm(rounds), loop)
		})
		var checks []func()
		for range threads {
			table, holder := r.newArray(Reference, slots), r.new(node)
			join := r.spawn(t.Context(), func(t *Thread) error { _, err := t.Invoke(fill, table.Value(), holder.Value()); return err })
			checks = append(checks, func() {
				r.NoError(join())
				r.NoError(r.t.VerifyHeap())
				for i, each := range Elements[Ref](table) {
					r.Equal(i, data.Get(each).Ref().Length())
				}
				r.Equal([]int32{rounds - 1, 0, 0}, Elements[int32](data.Get(holder).Ref()))
			})
		}
		for _, check := range checks {
			check()
		}
		r.Positive(r.rt.Stats().MinorCollections)
	})
}

func TestAFullHeapIsAnExceptionThatCanBeCaught(t *testing.T) {
	inRig(t, Config{MaxHeap: 4 << 20}, func(r *rig) {
		hoard := r.compiled(nil, Void, func(e *Emitter) {
			loop := e.NewLabel()
			e.Mov(asm.W64, asm.R1, asm.Imm(0))
			e.Bind(loop)
			e.NewArrayOf(asm.R0, r.arrays[Reference], 1, &CallSite{Site: Site{Refs: []Location{inReg(asm.R1)}}})
			e.Store(asm.U64, asm.At(asm.R0, layout.ArrayElements), asm.R1)
			e.Mov(asm.W64, asm.R1, asm.R0)
			e.Jump(loop)
		})
		for range 2 {
			r.raises(Fault{Kind: OutOfMemory}, hoard)
			r.Equal(1<<20, must(r.t.AllocateArray(r.arrays[Byte], 1<<20)).Length())
		}
	})
}

func TestHandlesMadeAndFreedBetweenMinorCyclesKeepTheirObjects(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		random, handles := rand.New(rand.NewPCG(1, 1)), map[int]*Handle{}
		for round := range 400 {
			if n := random.IntN(30); handles[n] != nil {
				r.Equal(n, int(Elements[int32](handles[n].Ref())[0]))
				handles[n].Free()
				delete(handles, n)
			} else {
				handles[n] = r.t.NewHandle(must(r.t.AllocateArray(r.arrays[Int], 10_000)))
				Elements[int32](handles[n].Ref())[0] = int32(n)
			}
			if round%10 == 0 {
				r.churn()
			}
		}
	})
}

func TestShortThreadsDoNotPileUpPages(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		for range 1000 {
			var other *Thread
			r.NoError(r.spawn(t.Context(), func(t *Thread) error { other = t; return errorOf(t.Allocate(r.object)) })())
			r.t.Blocking(func() { r.NoError(other.Close()) })
		}
		r.Less(r.rt.Stats().HeapCommitted, int64(8<<20))
	})
}
