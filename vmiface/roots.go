package vmiface

import (
	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/stubs"
)

// markRoots runs with the world stopped. What a dormant thread refers to stays marked for the rest of the epoch.
func (rt *Runtime) markRoots(m *heap.Marker) {
	rt.markGroupRoots(m)
	rt.handles.mark(m)
	anew := m.Epoch() != rt.scannedIn
	rt.scannedIn = m.Epoch()
	for t := range rt.world.Scan(anew) {
		t.markRoots(m)
	}
}

func (t *Thread) markRoots(m *heap.Marker) {
	m.Mark(t.v.PendingException)
	m.Mark(t.v.JavaThread)
	for _, r := range mem.Slice[mem.Addr](t.v.SavedRefs, int(t.v.SavedRefsIndex)) {
		m.Mark(r)
	}
	t.monitors.VisitRoots(m.Mark)
	mayUnload := t.rt.groups.mayUnload(m)
	for f := range t.walk {
		if mayUnload {
			t.markFrameGroups(m, f)
		}
		if f.code == nil {
			t.markInterpreted(m, f.record)
		} else {
			markCompiled(m, f)
		}
	}
}

// markInterpreted filters even live slots, because nothing says which of them hold references.
func (t *Thread) markInterpreted(m *heap.Marker, f *Frame) {
	method, slots := t.MethodOf(f), f.Slots()
	if mapper := t.rt.mapper; mapper != nil && !method.hasNative() {
		mapper.LiveSlots(method, f.PC(), func(slot int) { m.MarkMaybe(uint64(slots[slot])) })
		return
	}
	for _, v := range slots {
		m.MarkMaybe(uint64(v))
	}
}

// markCompiled is exact for a frame with a site. In any other, each word that could be a reference counts as one.
func markCompiled(m *heap.Marker, f *walkedFrame) {
	if f.site == nil {
		for _, word := range mem.Slice[uint64](mem.Addr(f.sp), f.code.block.FrameSize/layout.WordSize) {
			m.MarkMaybe(word)
		}
		if f.saved {
			arch, _ := asm.Host()
			for i := range arch.Regs() {
				m.MarkMaybe(*stubs.SavedReg(f.sp, asm.R0+asm.Reg(i)))
			}
		}
		return
	}
	for _, at := range f.site.Refs {
		if at.Tag == Tagged {
			m.MarkTagged(uint64(f.read(at)))
		} else {
			m.Mark(mem.Addr(f.read(at)))
		}
	}
}
