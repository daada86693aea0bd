package vmiface

import (
	"fmt"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/codespace"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/stubs"
)

// Traits are promises and wishes that a Host attaches to a member.
type Traits uint8

const (
	// Hidden marks a method that stack traces leave out.
	Hidden Traits = 1 << iota
	// AlwaysInline and NeverInline are advice to a compiler.
	AlwaysInline
	NeverInline
	// Constant marks a field that never changes once its class is initialised or, if it is not static, once its object is
	// constructed.
	Constant
	// Stable marks a field that never changes once it is not zero; so do the elements of an array in it.
	Stable
	// Seldom marks a field that, once its object is constructed, changes rarely and only through [Thread.Rewrite].
	Seldom
)

// Has reports whether any of the traits is set.
func (t Traits) Has(traits Traits) bool { return t&traits != 0 }

// A FieldDef defines a field.
type FieldDef struct {
	Name       string
	Descriptor string // the Host's name for the type
	Kind       Kind
	Access     Access
	Traits     Traits
	// Strength, unless it is Strong, makes this the one reference of an instance that the collector may clear.
	Strength Strength
}

// Strength says how firmly a field holds its object.
type Strength uint8

// The strengths, as in java.lang.ref.
const (
	Strong  = Strength(view.Strong)
	Soft    = Strength(view.Soft)
	Weak    = Strength(view.Weak)
	Phantom = Strength(view.Phantom)
	// A Finalizable field is never cleared by the collector. Each collection that finds its object otherwise unreachable clears
	// the soft and weak fields that hold the object, but keeps it alive and tells Config.Cleared, maybe more than once.
	Finalizable = Strength(view.Finalizable)
)

// A Field is an instance or static field.
type Field struct {
	class            *Class
	desc             *view.Field
	name, descriptor string
	kind             Kind
	access           Access
	traits           Traits
	strength         Strength
}

// Class returns the declaring class.
func (f *Field) Class() *Class { return f.class }

// Name returns the field's name.
func (f *Field) Name() string { return f.name }

// Descriptor returns the Host's name for the field's type.
func (f *Field) Descriptor() string { return f.descriptor }

func (f *Field) String() string { return f.class.name + "." + f.name }

// Kind returns the kind of the field's values.
func (f *Field) Kind() Kind { return f.kind }

// Access returns the field's access flags.
func (f *Field) Access() Access { return f.access }

// Traits returns the field's traits.
func (f *Field) Traits() Traits { return f.traits }

// Strength returns how firmly the field holds its object.
func (f *Field) Strength() Strength { return f.strength }

// Address returns the address of the field's descriptor.
func (f *Field) Address() Addr { return Addr(mem.Of(f.desc)) }

// Offset returns the field's byte offset in an instance or, if it is static, in its class's mirror.
func (f *Field) Offset() int { return int(leased(f, f.desc.ByteOffset)) }

// WordIndex returns the index of the word that contains the field, counted like Offset.
func (f *Field) WordIndex() int { return int(leased(f, f.desc.WordIndex)) }

// Get reads the field of an object, which is ignored for a static field.
func (f *Field) Get(object Ref) Value {
	if f.access.Has(Volatile) {
		return leased(f, f.holder(object).LoadVolatile(f.kind, f.Offset()))
	}
	return leased(f, f.holder(object).Load(f.kind, f.Offset()))
}

// Set writes the field of an object, which is ignored for a static field.
func (f *Field) Set(t *Thread, object Ref, v Value) {
	if f.access.Has(Volatile) {
		t.StoreVolatile(f.holder(object), f.kind, f.Offset(), v)
	} else {
		t.Store(f.holder(object), f.kind, f.Offset(), v)
	}
}

func (f *Field) holder(object Ref) Ref {
	if f.access.Has(Static) {
		return f.class.Mirror()
	}
	return object
}

// A NativeFunc is a method written in Go. Its arguments are interpreter slots, the receiver first, and stay alive for
// the call. A narrow result must be in its kind's range.
type NativeFunc func(t *Thread, args []Value) (Value, error)

// A Handler is an entry of a method's exception table. CatchType is a pool index, or 0 for any exception.
type Handler struct{ Start, End, Target, CatchType int }

// A MethodDef defines a method. One with neither Code nor Native is abstract.
type MethodDef struct {
	Name       string
	Descriptor string // the Host's name for the type
	Access     Access
	Traits     Traits
	Params     []Kind // with the receiver, if there is one
	Result     Kind

	Code     []byte
	Handlers []Handler
	// An interpreted frame has MaxLocals slots, which start with the arguments, and then MaxStack more.
	MaxLocals, MaxStack int

	Native NativeFunc
}

// A Method is a method, a constructor or a static initialiser.
type Method struct {
	*declaration
	class  *Class
	desc   *view.Method
	native atomic.Pointer[NativeFunc] // nil unless the method is written in Go

	profile    atomic.Pointer[Profile]
	mode       codespace.Mode[*Code]
	slot       int32
	overridden bool // guarded by the runtime's hierarchy lock
}

func (rt *Runtime) methodAt(descriptor mem.Addr) *Method {
	return rt.methods.Get(mem.At[view.Method](descriptor).Index)
}

// Method returns the method with the given [Method.Index].
func (rt *Runtime) Method(index uint32) *Method { return rt.methods.Get(index) }

// Class returns the declaring class.
func (m *Method) Class() *Class { return m.class }

// Name returns the method's name.
func (m *Method) Name() string { return m.name }

// Descriptor returns the Host's name for the method's type.
func (m *Method) Descriptor() string { return m.descriptor }

func (m *Method) String() string { return m.class.name + "." + m.name + m.descriptor }

// Access returns the method's access flags.
func (m *Method) Access() Access { return m.access }

// Traits returns the method's traits.
func (m *Method) Traits() Traits { return m.traits }

// Params returns the kinds of the parameters, the receiver included.
func (m *Method) Params() []Kind { return m.params }

// Result returns the kind of the result.
func (m *Method) Result() Kind { return m.result }

// ArgSlots returns the interpreter slots that the arguments take.
func (m *Method) ArgSlots() int { return m.argSlots }

// Index returns a small number that is unique to the method, for tables that a Host keeps beside it.
func (m *Method) Index() uint32 { return leased(m, m.desc.Index) }

// Address returns the address of the method's descriptor.
func (m *Method) Address() Addr { return Addr(mem.Of(m.desc)) }

// ClassAddress returns the address of the declaring class's descriptor.
func (m *Method) ClassAddress() Addr { return Addr(leased(m, m.desc.Class)) }

// Slot returns the method's slot in the virtual table or its interface's table, and -1 if it has none.
func (m *Method) Slot() int { return int(m.slot) }

func (m *Method) hasNative() bool { return m.native.Load() != nil }

// ReplaceNative gives another function to a method that was defined with one, for the calls that begin from now on. So a Host
// can leave the search for a native to its first call. Any thread may call it.
func (m *Method) ReplaceNative(native NativeFunc) error {
	if native == nil || !m.hasNative() {
		return fmt.Errorf("method %v can neither gain nor lose a native", m)
	}
	m.native.Store(&native)
	return nil
}

// Bytecode returns the method's code, or nil. The caller must not change it.
func (m *Method) Bytecode() []byte { return m.code }

// BytecodeSize returns the length of Bytecode.
func (m *Method) BytecodeSize() int { return len(m.code) }

// Handlers returns the exception table, or nil.
func (m *Method) Handlers() []Handler { return m.handlers }

// MaxLocals returns the number of local variable slots.
func (m *Method) MaxLocals() int { return m.maxLocals }

// MaxStack returns the number of operand stack slots.
func (m *Method) MaxStack() int { return m.maxStack }

// IsCompiled reports whether the method is in compiled mode.
func (m *Method) IsCompiled() bool { return m.EntryStub() != 0 }

// Signature returns what decides where the arguments travel, and so which stubs the method uses.
func (m *Method) Signature() stubs.Signature { return SignatureOf(m.params, m.result) }

// SignatureOf returns the signature of a method or routine with these parameters and this result.
func SignatureOf(params []Kind, result Kind) stubs.Signature {
	letters := make([]byte, 0, 16)
	for _, k := range params {
		letters = append(letters, kinds[k].letter)
	}
	return stubs.Signature(append(letters, ':', kinds[result].letter))
}

// catchesAt reports whether any handler covers pc.
func (m *Method) catchesAt(pc int) bool {
	for _, h := range m.handlers {
		if h.Start <= pc && pc < h.End {
			return true
		}
	}
	return false
}
