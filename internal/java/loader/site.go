package loader

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// linkSite resolves an instruction's operand, and makes the checks that the JVM specification lists as the
// instruction's linking exceptions.
func (k *Class) linkSite(t *vmiface.Thread, m *vmiface.Method, pc int) (vmiface.Link, error) {
	r := k.registry()
	code := m.Bytecode()[pc:]
	op := bytecode.Op(code[0])
	index := 0
	switch {
	case op == bytecode.Newarray && len(code) >= 2 && newarrayKind(code[1]) != vmiface.Void:
		return vmiface.Link{Class: r.Primitive(newarrayKind(code[1])).Array()}, nil
	case op == bytecode.Ldc && len(code) >= 2:
		index = int(code[1])
	case len(code) >= 3:
		index = operand(code)
	}
	if k.isAdapter() {
		return k.resolve(t, index)
	}
	if !k.suits(op, index) {
		return vmiface.Link{}, r.throwf(t, verifyError, "%v at %d of '%s' cannot take constant %d", op, pc, Signature(m), index)
	}
	if op == bytecode.Invokedynamic {
		return k.linkDynamic(t, m, pc, index)
	}
	link, err := k.resolve(t, index)
	if err != nil {
		return vmiface.Link{}, err
	}
	switch op {
	case bytecode.New:
		if link.Class.Access().Has(vmiface.Abstract | vmiface.Interface) {
			err = r.Throw(t, "java/lang/InstantiationError", Name(link.Class))
		}
	case bytecode.Anewarray:
		array, err := r.ArrayOf(t, link.Class)
		return vmiface.Link{Class: array}, err
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		err = k.checkFieldSite(t, m, op, link)
	case bytecode.Invokevirtual, bytecode.Invokeinterface, bytecode.Invokestatic, bytecode.Invokespecial:
		if declared := PolymorphicMethod(link.Class, k.File.Pool.Name(index)); declared != nil {
			err = k.checkCallSite(t, op, vmiface.Link{Method: declared})
			break
		}
		err = k.checkCallSite(t, op, link)
		if err == nil && op == bytecode.Invokespecial {
			link.Dispatch = vmiface.Direct
			link.Method, err = k.selectSpecial(t, link.Class, link.Method)
		}
	}
	return link, err
}

// newarrayKind returns the kind that newarray's operand stands for, or Void.
func newarrayKind(code byte) vmiface.Kind {
	const (
		first   = 4          // the operand for boolean
		letters = "ZCFDBSIJ" // the descriptors from there on
	)
	code -= first
	if int(code) < len(letters) {
		return KindOf(letters[code : code+1])
	}
	return vmiface.Void
}

// suits reports whether an instruction can take the pool entry at index.
func (k *Class) suits(op bytecode.Op, index int) bool {
	constants := &k.File.Pool
	tag := constants.Tag(index)
	wide := tag == classfile.TagLong || tag == classfile.TagDouble ||
		tag == classfile.TagDynamic && bytecode.Slots(constants.Descriptor(index)) == 2
	switch op {
	case bytecode.Ldc, bytecode.LdcW:
		return tag.Loadable() && !wide
	case bytecode.Ldc2W:
		return wide
	case bytecode.New, bytecode.Anewarray, bytecode.Multianewarray, bytecode.Checkcast, bytecode.Instanceof:
		return tag == classfile.TagClass
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return tag == classfile.TagField
	case bytecode.Invokevirtual:
		return tag == classfile.TagMethod && constants.Name(index) != "<init>"
	case bytecode.Invokeinterface:
		return tag == classfile.TagInterfaceMethod && constants.Name(index) != "<init>"
	case bytecode.Invokestatic, bytecode.Invokespecial:
		return tag == classfile.TagMethod || tag == classfile.TagInterfaceMethod
	}
	return op == bytecode.Invokedynamic && tag == classfile.TagInvokeDynamic
}

func (k *Class) checkFieldSite(t *vmiface.Thread, m *vmiface.Method, op bytecode.Op, link vmiface.Link) error {
	r := k.registry()
	f := link.Field
	initializer := "<init>"
	sort := "non-static"
	static := op == bytecode.Getstatic || op == bytecode.Putstatic
	if static {
		sort, initializer = "static", "<clinit>"
	}
	switch {
	case f.Access().Has(vmiface.Static) != static:
		return r.throwf(t, incompatibleChange, "Expected %s field %s.%s", sort, Name(link.Class), f.Name())
	case op == bytecode.Getstatic || op == bytecode.Getfield || !f.Access().Has(vmiface.Final):
		return nil
	case f.Class() != k.class:
		return r.throwf(t, illegalAccess, "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
			sort, Name(link.Class), f.Name(), Name(k.class))
	case m.Name() != initializer && k.File.Major >= outline.StrictFinals:
		return r.throwf(t, illegalAccess, "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
			sort, Name(link.Class), f.Name(), m.Name(), initializer)
	}
	return nil
}

func (k *Class) checkCallSite(t *vmiface.Thread, op bytecode.Op, link vmiface.Link) error {
	if link.Method.Access().Has(vmiface.Static) == (op == bytecode.Invokestatic) {
		return nil
	}
	complaint := "Expected instance not static"
	switch op {
	case bytecode.Invokestatic:
		complaint = "Expected static"
	case bytecode.Invokevirtual:
		complaint = "Expecting non-static"
	}
	return k.registry().throwf(t, incompatibleChange, "%s method '%s'", complaint, Signature(link.Method))
}

// selectSpecial returns the method that invokespecial calls. A call of a superclass's method starts its search at the
// direct superclass, whichever class it names.
func (k *Class) selectSpecial(t *vmiface.Thread, named *vmiface.Class, m *vmiface.Method) (*vmiface.Method, error) {
	if self := k.actor().class; m.Name() != "<init>" && !named.IsInterface() && named != self && self.IsSubtypeOf(named) {
		named = self.Super()
		for s := named; s != nil; s = s.Super() {
			if found := Of(s).method(m.Name(), m.Descriptor()); found != nil && !found.Access().Has(vmiface.Static) {
				m = found
				break
			}
		}
	}
	if m.Class().IsInterface() && m.Class() != named {
		defaults, abstract := mostSpecific(named, keyOf(m))
		if len(defaults) > 1 {
			return nil, k.registry().Throw(t, incompatibleChange, conflictMessage(defaults))
		}
		m = abstract
		if len(defaults) == 1 {
			m = defaults[0]
		}
	}
	if m.Access().Has(vmiface.Abstract) {
		return nil, k.registry().throwf(t, abstractMethod, "'%s'", signatureOf(Name(named)+"."+m.Name(), m.Descriptor()))
	}
	return m, nil
}
