package vm

import (
	"reflect"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/runtime/regabi"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// A function that reflect makes allocates at each call, and takes many times as long as a small method does. So where the
// arguments and the result are numbers, strings or objects, the function takes them straight from the registers of Go's
// calling convention, by a plan that is made once.

const maxDirectSlots = 32

// A crossing says how a value passes between a register and a slot.
type crossing uint8

const (
	crossNothing  crossing = iota
	crossSigned            // a signed integer, or a byte as Java's
	crossUnsigned          // a bool or an unsigned integer
	crossFloat             // to the same width
	crossString            // as a copy
	crossHandle            // an *Object, or a pointer to a struct that starts with one
	crossAny               // an empty interface, which mostly holds a handle
	crossInstance          // any other interface, likewise
)

// A directCopy is an argument whose bits are right as they are.
type directCopy struct {
	mask   uint64 // the Go type's bits
	offset uint16 // in the Registers
	slot   uint8
}

// A directNumber is a signed integer that changes its width.
type directNumber struct {
	param  int
	offset int // in the Registers
	slot   uint8
	isInt  bool  // in Java, where it may be too wide for that
	unused uint8 // the bits of the register above the Go type's
}

// A directReference is any other argument.
type directReference struct {
	crossing
	param int
	word  int // the first of its Ints
	// These are offsets in the Registers: of that word, and of the one that may point to an Object.
	offset, pointer int
	slot            uint8

	// What has been passed before, and so needs no check. Only the pool's first thread uses these.
	class    *vmiface.Class
	heldType uint64 // the first word of an interface that held a handle
}

type directCall struct {
	*call
	signature        regabi.Signature
	copies           []directCopy
	numbers          []*directNumber
	strings, objects []*directReference
	interfaces       []*directReference // those of the objects that are
	slots            int
	returns          crossing
	// aboveResult is how many bits of its register a number that is returned leaves unused.
	aboveResult      uint8
	returnsReference bool

	isStatic bool
	// Only the pool's first thread uses these. target is what its last call reached, and repeats says that arguments of the same
	// classes would reach that again.
	target  *vmiface.Method
	repeats bool
}

// direct returns a function that uses no reflection, or the zero Value if a type needs that.
func (c *call) direct(goType reflect.Type) reflect.Value {
	d := &directCall{call: c}
	if c.gathered != nil || !d.planResult() {
		return reflect.Value{}
	}
	var fits bool
	d.signature, fits = regabi.SignatureOf(goType)
	if !fits {
		return reflect.Value{}
	}
	for i := range c.params {
		if !d.planArgument(i) || d.slots > maxDirectSlots {
			return reflect.Value{}
		}
	}
	d.signature.KeepsResult = true
	if c.method == nil || c.method.Name() == constructor {
		return regabi.MakeValue(goType, d.signature, d.callAnywhere)
	}
	d.isStatic = c.method.Access().Has(vmiface.Static)
	return regabi.MakeValue(goType, d.signature, d.outermost())
}

func (d *directCall) firstArgument() int {
	if d.hasContext {
		return 1
	}
	return 0
}

func isIntegral(k vmiface.Kind) bool {
	return k != vmiface.Void && k != vmiface.Float && k != vmiface.Double && k != vmiface.Reference
}

// primitiveCrossing returns crossNothing unless only the width of a number changes, if anything does.
func primitiveCrossing(goType reflect.Type, java vmiface.Kind) crossing {
	switch natural := primitiveOf(goType); {
	case natural == vmiface.Float || natural == vmiface.Double:
		if natural == java {
			return crossFloat
		}
	case !isIntegral(natural) || !isIntegral(java):
	case natural == vmiface.Boolean, natural == vmiface.Char, goType.Kind() == reflect.Uint8 && java != vmiface.Byte:
		return crossUnsigned
	case java != vmiface.Char: // a rune needs a test of its own
		return crossSigned
	}
	return crossNothing
}

// planArgument reports whether an argument can cross directly.
func (d *directCall) planArgument(i int) bool {
	from, to := d.params[i], d.java.params[i]
	params, slot := &d.signature.Params, uint8(d.slots)
	offset := params.Offset(d.firstArgument() + i)
	d.slots += to.Kind().Slots()
	if to.Kind() == vmiface.Reference {
		a := &directReference{crossing: d.referenceCrossing(i), param: i, word: params.First[d.firstArgument()+i], offset: offset, slot: slot}
		d.addReference(a)
		return a.crossing != crossNothing
	}
	how, unused := primitiveCrossing(from, to.Kind()), uint8(64-8*min(from.Size(), 8))
	if how == crossSigned && int(from.Size()) != 4*to.Kind().Slots() {
		d.numbers = append(d.numbers, &directNumber{param: i, offset: offset, slot: slot, isInt: to.Kind() != vmiface.Long, unused: unused})
	} else {
		d.copies = append(d.copies, directCopy{^uint64(0) >> unused, uint16(offset), slot})
	}
	return how != crossNothing
}

func (d *directCall) addReference(a *directReference) {
	switch a.crossing {
	case crossString:
		d.strings = append(d.strings, a)
	case crossHandle:
		a.pointer = a.offset
		d.objects = append(d.objects, a)
	default:
		a.pointer = a.offset + layout.WordSize
		d.objects, d.interfaces = append(d.objects, a), append(d.interfaces, a)
	}
}

func (d *directCall) referenceCrossing(i int) crossing {
	switch from := d.params[i]; {
	case d.method != nil && d.method.Access().Has(vmiface.Access(classfile.Varargs)) && i == len(d.params)-1:
		return crossNothing // it may be the array or its one element
	case from == stringGoType && d.vm.classes.StringClass().IsSubtypeOf(d.java.params[i].Class):
		return crossString
	case isHandle(from):
		return crossHandle
	case from == anyType:
		return crossAny
	case from.Kind() == reflect.Interface && from.Implements(instanceType):
		return crossInstance
	}
	return crossNothing
}

func (d *directCall) planResult() bool {
	switch from := d.java.result; {
	case d.result == nil:
		return true
	case from.Kind() == vmiface.Char && isIntegral(primitiveOf(d.result)):
		d.returns = crossSigned
	case from.Kind() != vmiface.Reference:
		d.returns = primitiveCrossing(d.result, from.Kind())
	case d.result.Kind() == reflect.String && from.Class == d.vm.classes.StringClass():
		d.returns = crossString
	case isHandle(d.result):
		d.returns = crossHandle
	}
	if from := d.java.result.Kind(); isIntegral(from) && from != vmiface.Long {
		d.aboveResult = 32
	}
	d.returnsReference = d.java.result.Kind() == vmiface.Reference
	return d.returns != crossNothing
}
