package loader

import (
	"errors"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/vmiface"
)

// pool is a class's vmiface.Pool.
//
// To resolve an entry is to find the class, member or object that it names. That happens when an instruction first needs
// it, and it may load classes and run Java code, so no lock is held. Threads may therefore resolve one entry at the same
// time. The first outcome to be recorded, a link or a LinkageError, is what all of them get (JVMS 5.4.3).
//
// A compiler asks through the same code with a nil thread, and gets errNeedsThread where there is work to do.
type pool struct{ *Class }

func (p pool) Entry(index int) vmiface.PoolEntry {
	if p.isAdapter() {
		return p.adapterEntry(index)
	}
	return p.outline.Entry(index)
}

func (p pool) Draft(m *vmiface.Method) *interp.Draft {
	if !p.bundled || p.registry().image == nil {
		return nil
	}
	return p.registry().image.Draft(m)
}

func (p pool) Resolve(t *vmiface.Thread, index int) (vmiface.Link, error) {
	return p.resolve(t, index)
}

func (p pool) Resolved(index int) (vmiface.Link, bool) {
	link, err := p.resolve(nil, index)
	return link, err == nil
}

func (p pool) LinkSite(t *vmiface.Thread, m *vmiface.Method, pc int) (vmiface.Link, error) {
	return p.linkSite(t, m, pc)
}

func (p pool) LinkedSite(m *vmiface.Method, pc int) (vmiface.Link, bool) {
	link, err := p.linkSite(nil, m, pc)
	return link, err == nil
}

// A resolution is the outcome of resolving an entry or a call site. The first to be recorded stands for ever.
type resolution struct {
	link    vmiface.Link
	failure *failure
}

// A failure is a LinkageError, which every later attempt throws anew.
type failure struct {
	class, message string
	cause          vmiface.Ref
}

func (k *Class) resolve(t *vmiface.Thread, index int) (vmiface.Link, error) {
	if k.File.Pool.Tag(index) == 0 && (!k.isAdapter() || k.adapterEntry(index).Tag == 0) {
		return vmiface.Link{}, k.registry().throwf(t, verifyError, "%s has no constant %d", Name(k.class), index)
	}
	if known := k.resolved.Get(uint32(index)); known != nil {
		return known.outcome(t, k.registry())
	}
	link, err := k.resolveEntry(t, index)
	return k.settle(t, link, err, func(r *resolution) *resolution { return k.resolved.Add(uint32(index), r) })
}

// settle offers the outcome of an attempt to record, which returns the outcome that stands. A failure other than a
// LinkageError, such as a full stack, is not recorded.
func (k *Class) settle(t *vmiface.Thread, link vmiface.Link, err error, record func(*resolution) *resolution) (vmiface.Link, error) {
	mine := &resolution{link: link}
	if err != nil {
		if !errors.Is(err, vmiface.ErrThrown) || !isInstance(t, t.Pending(), linkageError) {
			return vmiface.Link{}, err
		}
		mine = &resolution{failure: k.failureOf(t, t.Pending())}
	}
	first := record(mine)
	if first == mine {
		return mine.link, err
	}
	if err != nil {
		t.Catch()
	}
	return first.outcome(t, k.registry())
}

func (k *Class) failureOf(t *vmiface.Thread, exception vmiface.Ref) *failure {
	r := k.registry()
	class := r.rt.ClassOf(exception)
	for !Of(class).Loader.IsBoot() {
		class = class.Super()
	}
	f := &failure{class: class.Name()}
	if message := r.detailMessage(exception); message != vmiface.Null {
		f.message = r.GoString(message)
	}
	if cause := r.cause.Get(exception).Ref(); cause != exception && cause != vmiface.Null {
		f.cause = cause
		k.Keep(t, cause)
	}
	return f
}

func (res *resolution) outcome(t *vmiface.Thread, r *Registry) (vmiface.Link, error) {
	switch f := res.failure; {
	case f == nil:
		return res.link, nil
	case t == nil:
		return vmiface.Link{}, errNeedsThread
	default:
		defer t.Release(t.Mark())
		return vmiface.Link{}, r.throwWithCause(t, f.class, f.message, f.cause)
	}
}

func (k *Class) resolveEntry(t *vmiface.Thread, index int) (vmiface.Link, error) {
	constants := &k.File.Pool
	r := k.registry()
	number := func(kind vmiface.Kind) (vmiface.Link, error) {
		return vmiface.Link{Kind: kind, Value: vmiface.Value(constants.Bits(index))}, nil
	}
	switch tag := constants.Tag(index); tag {
	case classfile.TagInteger:
		return number(vmiface.Int)
	case classfile.TagFloat:
		return number(vmiface.Float)
	case classfile.TagLong:
		return number(vmiface.Long)
	case classfile.TagDouble:
		return number(vmiface.Double)
	case classfile.TagString:
		str, err := k.Literal(t, constants.Text(index))
		return vmiface.Link{Kind: vmiface.Reference, Value: str.Value()}, err
	case classfile.TagClass:
		return k.resolveClass(t, constants.Text(index))
	case classfile.TagField, classfile.TagMethod, classfile.TagInterfaceMethod:
		named, err := k.resolve(t, constants.RefClass(index))
		if err != nil {
			return vmiface.Link{}, err
		}
		if tag == classfile.TagField {
			return k.resolveField(t, named.Class, constants.Ref(index))
		}
		return k.resolveMethod(t, named.Class, constants.Ref(index))
	case classfile.TagMethodHandle, classfile.TagMethodType, classfile.TagDynamic:
		if r.linker == nil || t == nil {
			return vmiface.Link{}, r.throwf(t, linkageError, "%s loads a %v constant, which needs a JDK's class library", Name(k.class), tag)
		}
		return r.linker.Constant(t, k.class, index)
	default:
		return vmiface.Link{}, r.throwf(t, verifyError, "constant %d of %s is a %v, which cannot be resolved", index, Name(k.class), tag)
	}
}
