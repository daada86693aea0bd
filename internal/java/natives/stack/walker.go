package stack

import (
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// A StackWalker reads a copy of the stack in batches. The copy is a trace whose first element is the index of the next
// entry to read. Java code holds its address as a long, the walk's anchor. The native that made the copy keeps it rooted,
// since the whole walk happens inside that native's call of doStackWalk.
type anchor uint64

// A batch is the part of an array that is to be filled with frames.
type batch struct {
	frames     bind.Objects
	start, end int32
}

// showHidden is the bit of a walk's mode that asks for hidden frames.
const showHidden = 0x20

func (n *Natives) walker() bind.Table {
	return bind.Table{
		"callStackWalk":    bind.OneOf(n.walk17, n.walk21, n.walk25),
		"fetchStackFrames": bind.OneOf(n.fetch17, n.fetch25),
	}
}

func (n *Natives) walk17(env bind.Env, walker bind.Object, mode int64, skip, size, start int32, frames bind.Objects) (bind.Object, error) {
	return n.walk(env, walker, mode&showHidden != 0, skip, batch{frames, start, start + size})
}

// walk21 ignores a continuation and its scope, since there are none.
func (n *Natives) walk21(env bind.Env, walker bind.Object, mode int64, skip int32, _, _ bind.Object, size, start int32, frames bind.Objects) (bind.Object, error) {
	return n.walk17(env, walker, mode, skip, size, start, frames)
}

func (n *Natives) walk25(env bind.Env, walker bind.Object, mode, skip int32, _, _ bind.Object, end, start int32, frames bind.Objects) (bind.Object, error) {
	return n.walk(env, walker, mode&showHidden != 0, skip, batch{frames, start, end})
}

// fetch17 returns the index after the last frame that it fetched. JDK 21 has the same.
func (n *Natives) fetch17(env bind.Env, _ bind.Object, _ int64, from anchor, size, start int32, frames bind.Objects) (int32, error) {
	return n.fill(env, from, batch{frames, start, start + size})
}

// fetch25 returns the number of frames that it fetched.
func (n *Natives) fetch25(env bind.Env, _ bind.Object, _ int32, from anchor, _, end, start int32, frames bind.Objects) (int32, error) {
	filled, err := n.fill(env, from, batch{frames, start, end})
	return filled - start, err
}

// walk copies the stack, less the walker's own frames, and hands the first batch to the walker.
func (n *Natives) walk(env bind.Env, walker bind.Object, withHidden bool, skip int32, first batch) (bind.Object, error) {
	class, err := env.Class(walkerClass)
	if err != nil {
		return bind.Null, err
	}
	entries := []entry{1}
	for at := range env.Thread().Stack {
		c := at.Method.Class()
		own := len(entries) == 1 && (c.IsSubtypeOf(class) || c.Name() == "java/lang/StackWalker")
		if !own && (withHidden || !isHidden(at)) {
			entries = append(entries, newEntry(at))
		}
	}
	trace, err := newTrace(env, entries)
	if err != nil {
		return bind.Null, err
	}
	from := anchor(trace.Ref())
	end, err := n.fill(env, from, first)
	if err != nil {
		return bind.Null, err
	}
	result, err := env.CallDeclared(class, walker, "doStackWalk", "(JIIII)Ljava/lang/Object;", from, skip, end-first.start, first.start, end)
	return result.Object(), err
}

// fill returns the index after the last element that it filled.
func (n *Natives) fill(env bind.Env, from anchor, b batch) (int32, error) {
	entries := entriesOf(env.Root(vmiface.Ref(from)))
	next := &entries[0]
	classesOnly := env.ClassOf(b.frames.Object).Element().Name() == "java/lang/Class"
	i := int(b.start)
	for ; i < int(b.end) && int(*next) < len(entries); i++ {
		at := entries[*next].position(env)
		if classesOnly {
			b.frames.Set(env, i, bind.Mirror(at.Method.Class()))
		} else if err := n.fillFrameInfo(env, b.frames.At(env, i), at); err != nil {
			return 0, err
		}
		*next++
	}
	return int32(i), nil
}

// The flags of a frame's method, beyond its access flags. They are those of MemberName.
const (
	isMethod        = 0x10000
	isConstructor   = 0x20000
	callerSensitive = 0x100000
	hiddenMethod    = 0x400000
)

// frameFields are those of a StackFrameInfo, and of the object that has its method's flags, name and type.
type frameFields struct {
	member, holder, name, descriptor bind.Field[bind.Object]
	flags, bci                       bind.Field[int32]
	position                         bind.Field[entry]
}

func (f *frameFields) setNames() {
	f.member.Name, f.holder.Name, f.name.Name, f.descriptor.Name = "memberName", "clazz", "name", "type"
	f.flags.Name, f.bci.Name, f.position.Name = "flags", "bci", "vmPosition"
}

// A callee is what a StackFrameInfo says of its method.
type callee struct {
	name, descriptor bind.Object
	flags            int32
}

func calleeOf(strings *literals, at vmiface.Position) callee {
	m := at.Method
	flags := int32(m.Access()) | isMethod
	if m.Name() == "<init>" {
		flags = int32(m.Access()) | isConstructor
	}
	if loader.IsCallerSensitive(m) {
		flags |= callerSensitive
	}
	return callee{strings.of(m.Name()), strings.of(m.Descriptor()), flags}
}

// fillFrameInfo describes a frame in a StackFrameInfo or, from JDK 25 on, a ClassFrameInfo.
func (n *Natives) fillFrameInfo(env bind.Env, info bind.Object, at vmiface.Position) error {
	method, err := n.callees.get(env, newEntry(at), calleeOf)
	if err != nil {
		return err
	}
	f, flags, holder := &n.frame, method.flags, bind.Mirror(at.Method.Class())
	member := info
	if n.release >= 25 {
		if isHidden(at) {
			flags |= hiddenMethod
		}
		flags |= f.flags.Get(env, info)
		if env.ClassOf(info).Name() == "java/lang/ClassFrameInfo" {
			f.flags.Set(env, info, flags)
			bind.Set(env, info, "classOrMemberName", holder)
			return nil
		}
		resolved, err := env.Allocate("java/lang/invoke/ResolvedMethodName")
		if err != nil {
			return err
		}
		bind.Set(env, resolved, "vmholder", holder)
		bind.Set(env, info, "classOrMemberName", resolved)
	} else {
		member = f.member.Get(env, info)
		f.holder.Set(env, member, holder)
	}
	f.flags.Set(env, member, flags)
	f.name.Set(env, member, method.name)
	f.descriptor.Set(env, member, method.descriptor)
	f.bci.Set(env, info, int32(max(at.PC, 0)))
	f.position.Set(env, info, newEntry(at))
	return nil
}
