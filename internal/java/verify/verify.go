// Package verify checks the bytecode of a class, as section 4.10 of the JVM specification says, so that the interpreter
// and the compiler can trust the type of every local and operand.
//
// The verifier runs a method on types in place of values. One function, step, gives the effect of an instruction on a
// frame of types. The hard part is a join, where several paths meet, and two drivers deal with it:
//   - check makes one pass. The class file declares the frame at each join, as a stack map, and each path must fit it.
//   - infer serves classes that are too old to have stack maps. It merges the paths' frames until none changes.
//
// As in every JVM, an interface type promises nothing: whoever calls through one tests the receiver.
package verify

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// The first class file versions with class constants, stack maps, and method bodies in interfaces.
const (
	java5 = 49
	java6 = 50
	java8 = 52
)

// A class may take baseWork steps, and workPerByte more for each byte of code; a step compares or copies one slot. One
// method's frames may hold maxStoredSlots. That keeps the cost of any input in line with its size.
const (
	baseWork       = 1 << 26
	workPerByte    = 1 << 10
	maxStoredSlots = 1 << 25
)

// A Class is a loaded class. Two are the same class if they are ==.
type Class interface {
	File() *classfile.Class
	// Super returns nil for java.lang.Object.
	Super() Class
	// SamePackage tells whether other has this class's loader and package.
	SamePackage(other Class) bool
	// Hidden tells whether the class's name means it only in Class constants, and another class in descriptors.
	Hidden() bool
	// Load returns the class that this class's loader has under a name.
	Load(name string) (Class, error)
}

// An Error is what Java calls a VerifyError, or a ClassFormatError if it is Malformed.
type Error struct {
	Method    string // as in "p.Main.run(I)V"
	PC        int
	Reason    string
	Malformed bool
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s, in %s at offset %d", e.Reason, e.Method, e.PC)
}

// Check verifies every method of c. Its error is an *Error, or one that Load returned.
func Check(c Class) error {
	v := newVerifier(c, c.File().Major)
	defer v.release()
	if v.version < java6 {
		return v.methods((*method).infer)
	}
	err := v.methods((*method).check)
	if _, invalid := errors.AsType[*Error](err); invalid && v.version == java6 {
		return v.methods((*method).infer) // stack maps were optional in that one version
	}
	return err
}

// CheckSpun verifies a class that the VM made for a call site, out of names that the site's class chose. It has no
// stack maps whatever its version, and may use invokespecial as caller would.
func CheckSpun(c, caller Class) error {
	v := newVerifier(c, classfile.MaxVersion)
	defer v.release()
	v.actorType = v.typeOf(caller)
	v.actor = caller
	return v.methods((*method).infer)
}

// A verifier holds what the methods of one class share.
type verifier struct {
	class   Class
	file    *classfile.Class
	version int
	work    int // the steps that are left

	actor           Class // whose rights the code has
	self, actorType vtype
	classes         []namedClass // by a reference type's index
	byName          map[string]vtype
	entries         []entry // by pool index
	params          []vtype // the signatures' parameters, end to end
}

func newVerifier(c Class, version int) *verifier {
	file := c.File()
	v := idleVerifiers.Get().(*verifier)
	v.class, v.actor, v.file, v.version, v.work = c, c, file, version, baseWork
	v.byName = make(map[string]vtype, file.Pool.Len()/8)
	v.entries = append(v.entries, make([]entry, file.Pool.Len())...)
	for _, name := range knownClasses {
		v.classes = append(v.classes, namedClass{name: name})
	}
	v.self = v.typeOf(c)
	v.actorType = v.self
	return v
}

// release keeps only the buffers.
func (v *verifier) release() {
	clear(v.classes)
	*v = verifier{classes: v.classes[:0], entries: v.entries[:0], params: v.params[:0]}
	idleVerifiers.Put(v)
}

// These let one class reuse the buffers of the last.
var (
	idleVerifiers = sync.Pool{New: func() any { return new(verifier) }}
	idleMethods   = sync.Pool{New: func() any { return new(method) }}
)

// methods runs a driver on each method that has code, up to the first error.
func (v *verifier) methods(run func(*method)) error {
	m := idleMethods.Get().(*method)
	defer func() {
		m.reset(nil, nil)
		idleMethods.Put(m)
	}()
	for i := range v.file.Methods {
		if member := &v.file.Methods[i]; member.Code != nil {
			m.reset(v, member)
			m.begin()
			if m.err == nil {
				run(m)
			}
			if m.err != nil {
				return m.err
			}
		}
	}
	return nil
}

// A method is the state of one method's verification. Its first error is sticky.
type method struct {
	*verifier
	member *classfile.Member
	code   *classfile.Code
	result vtype // top if there is none
	instrs []bytecode.Instr
	index  []int32     // by position: one more than the index of the instruction that starts there, or 0
	covers [][]handler // by instruction; empty if the method has no handlers

	stackMaps []frame
	mapAt     []*frame // by instruction: its stack map, or nil

	frame
	in      *bytecode.Instr
	changed bool     // the locals have, since the handlers last saw them
	thrown  [1]vtype // the stack at a handler
	stored  int      // the slots that have been kept, against maxStoredSlots
	err     error
}

// reset keeps only the buffers.
func (m *method) reset(v *verifier, member *classfile.Member) {
	*m = method{
		verifier: v, member: member, instrs: m.instrs, index: m.index[:0], covers: m.covers[:0],
		stackMaps: m.stackMaps[:0], mapAt: m.mapAt[:0],
		frame: frame{locals: m.locals[:0], stack: m.stack[:0]},
	}
}

// begin decodes the method and sets up the frame with which it starts.
func (m *method) begin() {
	member := m.member
	m.code = member.Code
	m.work += workPerByte * len(m.code.Bytes)
	var err error
	m.instrs, err = bytecode.DecodeInto(m.instrs, m.code.Bytes)
	if bad, ok := errors.AsType[*bytecode.DecodeError](err); ok {
		m.in = &bytecode.Instr{PC: bad.PC}
		m.fail("Bad instruction %v: %v", bad.Op, bad.Err)
		return
	}
	m.index = append(m.index, make([]int32, len(m.code.Bytes)+1)...)
	for i := range m.instrs {
		m.index[m.instrs[i].PC] = int32(i + 1)
	}
	m.index[len(m.code.Bytes)] = int32(len(m.instrs) + 1)
	m.findCovers()

	switch {
	case member.Access.Has(classfile.Static):
	case member.Name == "<init>" && m.class.Super() != nil:
		m.locals = append(m.locals, uninitializedThis)
		m.unready = true
	default:
		m.locals = append(m.locals, m.self)
	}
	signature := m.parseSignature(member.Descriptor)
	for _, param := range m.paramsOf(signature) {
		m.locals = appendSlots(m.locals, param)
	}
	m.result = signature.result
}

// at returns the index of the instruction at pc, the number of instructions at the end of the code, and -1 elsewhere.
func (m *method) at(pc int) int {
	if pc >= len(m.index) {
		return -1
	}
	return int(m.index[pc]) - 1
}

func (m *method) name() string {
	return strings.ReplaceAll(m.file.Name, "/", ".") + "." + m.member.Name + m.member.Descriptor
}

func (m *method) fail(format string, args ...any) { m.report(false, format, args) }

func (m *method) malformed(format string, args ...any) { m.report(true, format, args) }

func (m *method) report(malformed bool, format string, args []any) {
	if m.err != nil {
		return
	}
	for i, arg := range args {
		if t, ok := arg.(vtype); ok {
			args[i] = m.describe(t)
		}
	}
	e := &Error{Method: m.name(), Reason: fmt.Sprintf(format, args...), Malformed: malformed}
	if m.in != nil {
		e.PC = m.in.PC
	}
	m.err = e
}

// spend charges steps to the class's budget of work.
func (m *method) spend(steps int) {
	m.work -= steps
	if m.work < 0 {
		m.fail("The code is too complex to verify")
	}
}

// keep returns a copy of slots that may outlive the current instruction.
func (m *method) keep(slots []vtype) []vtype {
	m.store(len(slots))
	return append([]vtype(nil), slots...)
}

// store charges for memory that lasts until the method's end, measured in slots.
func (m *method) store(slots int) {
	m.spend(slots)
	m.stored += slots
	if m.stored > maxStoredSlots {
		m.fail("The code is too complex to verify")
	}
}
