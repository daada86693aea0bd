package verify

import (
	"slices"

	"github.com/jitvm/jitvm/bytecode"
)

// The first tag of each form of frame in a StackMapTable attribute (section 4.7.4).
const (
	sameLocalsOneItem = 64
	firstReserved     = 128
	oneItemExtended   = 247
	sameExtended      = 251 // the three below it chop locals, and the three above append them
	fullFrame         = 255
)

type stackMapReader struct {
	*method
	data []byte
}

// readStackMaps returns the declared frames by instruction, or nothing if there are none. They share their locals.
func (m *method) readStackMaps() []*frame {
	r := stackMapReader{method: m}
	found := false
	for _, a := range m.code.Attributes() {
		if a.Name == "StackMapTable" {
			if found {
				m.malformed("Multiple StackMapTable attributes")
			}
			r.data = a.Data
			found = true
		}
	}
	if !found {
		return nil
	}
	count := r.u2()
	m.stackMaps = append(m.stackMaps[:0], make([]frame, min(count, len(m.instrs))+1)...)
	m.mapAt = append(m.mapAt[:0], make([]*frame, len(m.instrs))...)
	frames, declared := m.stackMaps, m.mapAt
	frames[0] = frame{locals: m.keep(m.locals), unready: m.unready}
	pc := -1
	for n := 0; n < count && m.err == nil; n++ {
		f, delta := r.frame(&frames[n])
		pc += delta + 1
		switch i := m.at(pc); {
		case i < 0 || i == len(m.instrs):
			m.fail("StackMapTable error: bad offset %d", pc)
		case len(f.locals) > m.code.MaxLocals || len(f.stack) > m.code.MaxStack:
			m.malformed("StackMapTable format error: the frame at %d is larger than the method's", pc)
		default:
			declared[i] = &frames[n+1]
			frames[n+1] = f
		}
	}
	if len(r.data) > 0 {
		m.malformed("StackMapTable format error: wrong attribute size")
	}
	return declared
}

func (r *stackMapReader) u1() int {
	if len(r.data) == 0 {
		r.malformed("StackMapTable format error: the attribute ends early")
		return 0
	}
	b := r.data[0]
	r.data = r.data[1:]
	return int(b)
}

func (r *stackMapReader) u2() int { return r.u1()<<8 | r.u1() }

// frame reads a frame, which the attribute gives as a change to the previous one. It lies delta+1 bytes after that.
func (r *stackMapReader) frame(previous *frame) (f frame, delta int) {
	f = frame{locals: previous.locals, unready: previous.unready}
	tag := r.u1()
	switch {
	case tag < sameLocalsOneItem:
		return f, tag
	case tag < firstReserved:
		f.stack = r.types(nil, 1)
		return f, tag - sameLocalsOneItem
	case tag < oneItemExtended:
		r.malformed("StackMapTable format error: reserved frame type %d", tag)
		return f, 0
	}
	delta = r.u2()
	switch {
	case tag == oneItemExtended:
		f.stack = r.types(nil, 1)
	case tag <= sameExtended:
		f.locals = r.chop(f.locals, sameExtended-tag)
	case tag < fullFrame:
		r.store(len(f.locals))
		f.locals = r.types(slices.Clip(f.locals), tag-sameExtended)
	default:
		f.locals = r.types(nil, r.u2())
		f.stack = r.types(nil, r.u2())
	}
	r.spend(len(f.locals))
	f.unready = slices.Contains(f.locals, uninitializedThis) || slices.Contains(f.stack, uninitializedThis)
	return f, delta
}

func (r *stackMapReader) chop(locals []vtype, n int) []vtype {
	for range n {
		if len(locals) == 0 {
			r.malformed("StackMapTable format error: bad chop")
			break
		}
		if locals[len(locals)-1] == half {
			locals = locals[:len(locals)-1]
		}
		locals = locals[:len(locals)-1]
	}
	return locals
}

// types appends n types to slots.
func (r *stackMapReader) types(slots []vtype, n int) []vtype {
	plain := [...]vtype{top, intType, floatType, doubleType, longType, null, uninitializedThis}
	const objectTag, uninitializedTag = 7, 8
	slots = slices.Grow(slots, min(n, len(r.data)))
	for ; n > 0 && r.err == nil; n-- {
		switch tag := r.u1(); {
		case tag < len(plain):
			slots = appendSlots(slots, plain[tag])
		case tag == objectTag:
			slots = append(slots, r.classAt(r.u2()))
		case tag == uninitializedTag:
			pc := r.u2()
			if i := r.at(pc); i < 0 || i == len(r.instrs) || r.instrs[i].Op != bytecode.New {
				r.malformed("StackMapTable format error: there is no new at %d", pc)
			}
			slots = append(slots, uninitialized.with(pc))
		default:
			r.malformed("StackMapTable format error: bad verification type %d", tag)
		}
	}
	return slots
}
