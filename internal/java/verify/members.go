package verify

import (
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

func (m *method) accessField() {
	pool := &m.file.Pool
	index := m.in.Index
	if pool.Tag(index) != classfile.TagField {
		m.badConstant()
		return
	}
	op := m.in.Op
	t := m.entry(index).result
	owner := m.entry(pool.RefClass(index)).result
	if m.isArray(owner) {
		m.fail("Expecting reference to class: %v is an array, and has no fields", owner)
	}
	if op == bytecode.Putstatic || op == bytecode.Putfield {
		m.pop(t)
	}
	onUninitializedThis := len(m.stack) > 0 && m.stack[len(m.stack)-1] == uninitializedThis
	switch {
	case op == bytecode.Putfield && onUninitializedThis && owner == m.self && m.declared(m.class) != nil:
		m.take() // a constructor may set its class's own fields before it calls another
	case op == bytecode.Getfield || op == bytecode.Putfield:
		m.checkProtected(m.pop(owner))
	}
	if op == bytecode.Getstatic || op == bytecode.Getfield {
		m.push(t)
	}
}

// callable tells whether the current call instruction can take its constant.
func (m *method) callable() bool {
	tag := m.file.Pool.Tag(m.in.Index)
	switch m.in.Op {
	case bytecode.Invokevirtual:
		return tag == classfile.TagMethod
	case bytecode.Invokeinterface:
		return tag == classfile.TagInterfaceMethod
	case bytecode.Invokedynamic:
		return tag == classfile.TagInvokeDynamic
	}
	return tag == classfile.TagMethod || tag == classfile.TagInterfaceMethod && m.version >= java8
}

func (m *method) invoke() {
	if !m.callable() {
		m.badConstant()
		return
	}
	pool := &m.file.Pool
	op := m.in.Op
	depth := len(m.stack)
	callee := m.entry(m.in.Index)
	name := pool.Name(m.in.Index)
	for _, param := range slices.Backward(m.paramsOf(callee.signature)) {
		m.pop(param)
	}
	switch {
	case name == "<init>" && op == bytecode.Invokespecial:
		m.construct()
	case name == "<init>":
		m.fail("Illegal call to internal method: %v cannot call a constructor", op)
	case op == bytecode.Invokespecial:
		m.checkSpecial()
		m.pop(m.actorType)
	case op == bytecode.Invokevirtual:
		m.checkProtected(m.pop(m.owner()))
	case op == bytecode.Invokeinterface:
		m.pop(m.owner())
	}
	if op == bytecode.Invokeinterface || op == bytecode.Invokedynamic {
		m.checkPadding(depth - len(m.stack))
	}
	if callee.result != top {
		m.push(callee.result)
	}
}

// owner returns the class that the current instruction's field or method reference names.
func (m *method) owner() vtype { return m.entry(m.file.Pool.RefClass(m.in.Index)).result }

// checkPadding checks the two redundant bytes that end invokeinterface and invokedynamic.
func (m *method) checkPadding(slots int) {
	if m.in.Op == bytecode.Invokedynamic {
		slots = 0
	}
	if extra := m.code.Bytes[m.in.PC+3:]; int(extra[0]) != slots || extra[1] != 0 {
		m.fail("Inconsistent operands in %v: %d and %d should be %d and 0", m.in.Op, extra[0], extra[1], slots)
	}
}

// checkSpecial lets invokespecial name only the class itself, a superclass or a direct superinterface.
func (m *method) checkSpecial() {
	owner := m.owner()
	file := m.actor.File()
	switch name := m.nameOf(owner); {
	case name == file.Name || name == file.Super || slices.Contains(file.Interfaces, name):
	case !m.assignable(m.actorType, owner):
		m.fail("Bad invokespecial instruction: the current class is not assignable to %v", owner)
	case m.file.Pool.Tag(m.in.Index) == classfile.TagInterfaceMethod:
		m.fail("Bad invokespecial instruction: %v is not a direct superinterface", owner)
	}
}

// construct passes a call of a constructor, which initialises every copy of its object in the frame.
func (m *method) construct() {
	owner := m.owner()
	object := m.take()
	switch object.kind() {
	case uninitializedThis:
		if owner != m.self && m.nameOf(owner) != m.file.Super {
			m.fail("Bad <init> method call: %v is neither this class nor its superclass", owner)
		}
		m.replace(object, m.self)
		m.unready = false
		m.changed = true
	case uninitialized:
		if class := m.classAt(m.instrs[m.at(object.index())].Index); class != owner {
			m.fail("Call to wrong <init> method: the object is a %v, not a %v", class, owner)
		}
		m.checkProtected(owner)
		m.replace(object, owner)
	default:
		m.badOperand(object, "an uninitialized object")
	}
}

// protection says whether a member is a protected one that a superclass of another package declares.
type protection uint8

const (
	unasked protection = iota
	open
	restricted
)

// checkProtected allows such a member only on an object of the current class, as section 4.10.1.8 says.
func (m *method) checkProtected(object vtype) {
	if object == m.actorType || object == null || m.err != nil {
		return
	}
	e := m.entry(m.in.Index)
	if e.protection == unasked {
		e.protection = m.findProtection()
	}
	switch {
	case e.protection == open:
	case m.isArray(object) && m.owner() == objectType && m.file.Pool.Name(m.in.Index) == "clone": // an array's is public
	case object == objectType || !m.assignable(object, m.actorType):
		m.fail("Bad access to protected data in %v: %v is not assignable to %v", m.in.Op, object, m.actorType)
	}
}

func (m *method) findProtection() protection {
	name := m.nameOf(m.owner())
	c := m.actor.Super()
	for c != nil && c.File().Name != name {
		m.spend(1)
		c = c.Super()
	}
	for ; c != nil; c = c.Super() {
		if member := m.declared(c); member != nil {
			if member.Access.Has(classfile.Protected) && !m.actor.SamePackage(c) {
				return restricted
			}
			break
		}
	}
	return open
}

// declared returns c's own declaration of the current instruction's field or method, or nil.
func (m *method) declared(c Class) *classfile.Member {
	ref := m.file.Pool.Ref(m.in.Index)
	members := c.File().Fields
	if ref.Descriptor[0] == '(' {
		members = c.File().Methods
	}
	m.spend(len(members))
	for i := range members {
		if members[i].Name == ref.Name && members[i].Descriptor == ref.Descriptor {
			return &members[i]
		}
	}
	return nil
}
