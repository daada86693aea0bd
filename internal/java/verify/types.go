package verify

import (
	"fmt"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A vtype is the type of one slot: a kind in the low bits, and above them a position or an index of verifier.classes.
type vtype uint32

const (
	top vtype = iota // unusable
	intType
	floatType
	longType
	doubleType
	half // the second slot of a long or a double
	returnAddress
	uninitializedThis
	uninitialized // by the new at a position
	null
	reference

	kindBits = 4
)

// The reference types that instructions name by themselves. The arrays are in the order of newarray's codes.
const (
	objectType = reference | iota<<kindBits
	throwableType
	stringType
	booleanArray
	charArray
	floatArray
	doubleArray
	byteArray
	shortArray
	intArray
	longArray
)

var knownClasses = [...]string{
	"java/lang/Object", "java/lang/Throwable", "java/lang/String", "[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J",
}

var knownTypes = func() map[string]vtype {
	types := map[string]vtype{}
	for i, name := range knownClasses {
		types[name] = reference.with(i)
	}
	return types
}()

func (t vtype) with(index int) vtype { return t | vtype(index)<<kindBits }
func (t vtype) kind() vtype          { return t & (1<<kindBits - 1) }
func (t vtype) index() int           { return int(t >> kindBits) }
func (t vtype) isWide() bool         { return t == longType || t == doubleType }

// isObject tells whether t is null or a reference whose constructor has run.
func (t vtype) isObject() bool { return t.kind() == null || t.kind() == reference }

// isReference includes objects whose constructor has not run.
func (t vtype) isReference() bool {
	return t.isObject() || t.kind() == uninitialized || t.kind() == uninitializedThis
}

func appendSlots(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, half)
	}
	return append(slots, t)
}

// A namedClass is a class or an array type, which is loaded only if its name does not settle a question.
type namedClass struct {
	name    string
	loaded  Class
	element vtype // of an array, once asked for
}

func (v *verifier) named(name string) vtype {
	t, ok := knownTypes[name]
	if ok {
		return t
	}
	t, ok = v.byName[name]
	if !ok {
		t = reference.with(len(v.classes))
		v.byName[name] = t
		v.classes = append(v.classes, namedClass{name: name})
	}
	return t
}

// typeOf returns the type of a loaded class. A hidden one gets a type that no name finds.
func (v *verifier) typeOf(c Class) vtype {
	t := reference.with(len(v.classes))
	if c.Hidden() {
		v.classes = append(v.classes, namedClass{name: c.File().Name})
	} else {
		t = v.named(c.File().Name)
	}
	v.classes[t.index()].loaded = c
	return t
}

func (v *verifier) nameOf(t vtype) string { return v.classes[t.index()].name }

func (v *verifier) isArray(t vtype) bool { return t.kind() == reference && v.nameOf(t)[0] == '[' }

// elementOf returns the type that a load from an array gives.
func (v *verifier) elementOf(array vtype) vtype {
	if v.classes[array.index()].element == top {
		element, _ := v.parseType(v.nameOf(array)[1:])
		v.classes[array.index()].element = element
	}
	return v.classes[array.index()].element
}

func (v *verifier) arrayOf(element vtype) vtype {
	if c := v.classes[element.index()].loaded; c != nil && c.Hidden() {
		element = objectType
	}
	return v.named("[" + classfile.Descriptor(v.nameOf(element)))
}

func (v *verifier) dimensions(t vtype) int {
	name := v.nameOf(t)
	return len(name) - len(strings.TrimLeft(name, "["))
}

// parseType reads the first type of a descriptor that the class file's parser has checked. Void is top.
func (v *verifier) parseType(descriptor string) (t vtype, rest string) {
	switch descriptor[0] {
	case 'V':
		t = top
	case 'J':
		t = longType
	case 'F':
		t = floatType
	case 'D':
		t = doubleType
	case 'L':
		name, rest, _ := strings.Cut(descriptor[1:], ";")
		return v.named(name), rest
	case '[':
		end := 1
		for descriptor[end] == '[' {
			end++
		}
		if descriptor[end] == 'L' {
			end = strings.IndexByte(descriptor, ';')
		}
		return v.named(descriptor[:end+1]), descriptor[end+1:]
	default:
		t = intType
	}
	return t, descriptor[1:]
}

type signature struct {
	from, to int32 // the parameters, in verifier.params
	result   vtype
}

func (v *verifier) paramsOf(s signature) []vtype { return v.params[s.from:s.to] }

func (v *verifier) parseSignature(descriptor string) (s signature) {
	s.from = int32(len(v.params))
	rest := descriptor[1:]
	for rest[0] != ')' {
		var param vtype
		param, rest = v.parseType(rest)
		v.params = append(v.params, param)
	}
	s.to = int32(len(v.params))
	s.result, _ = v.parseType(rest[1:])
	return s
}

// An entry is what has been worked out about a constant. The result of a Class or a field is its type.
type entry struct {
	signature
	known      bool
	protection protection
}

func (v *verifier) entry(index int) *entry {
	e := &v.entries[index]
	pool := &v.file.Pool
	if e.known {
		return e
	}
	e.known = true
	isSpun := v.actor != v.class
	switch descriptor := pool.Descriptor(index); {
	case descriptor == "":
		e.result = v.classNamed(pool.Text(index))
	case isSpun && pool.Ref(index).Class == v.file.Name && descriptor == classfile.Descriptor(v.file.Name):
		e.result = v.self // a field in which a spun class keeps its one instance
	case descriptor[0] == '(':
		e.signature = v.parseSignature(descriptor)
	default:
		e.result, _ = v.parseType(descriptor)
	}
	return e
}

// classNamed returns what a Class constant means.
func (v *verifier) classNamed(name string) vtype {
	switch name {
	case v.file.Name:
		return v.self
	case v.nameOf(v.actorType):
		return v.actorType
	}
	return v.named(name)
}

func (v *verifier) describe(t vtype) string {
	switch t.kind() {
	case reference:
		return "'" + v.nameOf(t) + "'"
	case uninitialized:
		return fmt.Sprintf("the uninitialized object of offset %d", t.index())
	}
	return [...]string{
		top: "an unusable value", intType: "int", floatType: "float", longType: "long", doubleType: "double",
		half: "half of a long or double", returnAddress: "a return address", uninitializedThis: "uninitialized this", null: "null",
	}[t.kind()]
}
