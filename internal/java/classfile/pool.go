package classfile

import (
	"fmt"

	"github.com/jitvm/jitvm/bytecode"
)

// Tag is the kind of a constant pool entry. It is 0 where there is no entry.
type Tag uint8

// The kinds of entry.
const (
	TagUTF8            Tag = 1
	TagInteger         Tag = 3
	TagFloat           Tag = 4
	TagLong            Tag = 5
	TagDouble          Tag = 6
	TagClass           Tag = 7
	TagString          Tag = 8
	TagField           Tag = 9
	TagMethod          Tag = 10
	TagInterfaceMethod Tag = 11
	TagNameAndType     Tag = 12
	TagMethodHandle    Tag = 15
	TagMethodType      Tag = 16
	TagDynamic         Tag = 17
	TagInvokeDynamic   Tag = 18
	TagModule          Tag = 19
	TagPackage         Tag = 20
)

var tagNames = [...]string{
	TagUTF8: "Utf8", TagInteger: "Integer", TagFloat: "Float", TagLong: "Long", TagDouble: "Double", TagClass: "Class",
	TagString: "String", TagField: "Fieldref", TagMethod: "Methodref", TagInterfaceMethod: "InterfaceMethodref",
	TagNameAndType: "NameAndType", TagMethodHandle: "MethodHandle", TagMethodType: "MethodType", TagDynamic: "Dynamic",
	TagInvokeDynamic: "InvokeDynamic", TagModule: "Module", TagPackage: "Package",
}

func (t Tag) String() string {
	if int(t) < len(tagNames) && tagNames[t] != "" {
		return tagNames[t]
	}
	return fmt.Sprintf("tag %d", uint8(t))
}

// Loadable tells whether ldc or a bootstrap's arguments may name an entry of this kind.
func (t Tag) Loadable() bool {
	switch t {
	case TagInteger, TagFloat, TagLong, TagDouble, TagClass, TagString, TagMethodHandle, TagMethodType, TagDynamic:
		return true
	}
	return false
}

// isRef tells whether an entry of this kind names a field or a method.
func (t Tag) isRef() bool { return t == TagField || t == TagMethod || t == TagInterfaceMethod }

// RefKind says what a method handle does.
type RefKind uint8

// The kinds of method handle.
const (
	RefGetField RefKind = 1 + iota
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// IsField tells whether a handle of this kind reads or writes a field. The JVM specification numbers those first.
func (k RefKind) IsField() bool { return k <= RefPutStatic }

// Op returns the instruction that a handle of this kind stands for.
func (k RefKind) Op() bytecode.Op { return refOps[k] }

var refOps = [...]bytecode.Op{
	RefGetField:         bytecode.Getfield,
	RefGetStatic:        bytecode.Getstatic,
	RefPutField:         bytecode.Putfield,
	RefPutStatic:        bytecode.Putstatic,
	RefInvokeVirtual:    bytecode.Invokevirtual,
	RefInvokeStatic:     bytecode.Invokestatic,
	RefInvokeSpecial:    bytecode.Invokespecial,
	RefNewInvokeSpecial: bytecode.Invokespecial,
	RefInvokeInterface:  bytecode.Invokeinterface,
}

// Ref names a field or a method.
type Ref struct {
	Class, Name, Descriptor string
	Interface               bool // it is an InterfaceMethodref
}

// Handle is a method handle constant.
type Handle struct {
	Kind RefKind
	Ref
	Index int // the Ref's place in the pool that it was read from
}

// Dynamic is a call site or a dynamically computed constant.
type Dynamic struct {
	Bootstrap        int // an index of Class.Bootstraps
	Name, Descriptor string
}

// Pool is a constant pool. An accessor returns the zero value for an index at which there is no entry of its kind.
type Pool struct {
	entries []constant
	texts   string // the start of the class file, or a copy of it in which the texts are decoded
}

// A constant has no pointer and fits a word, since pools are the bulk of what stays of a loaded class. For most tags, a
// and b are indexes. A Utf8 has its length in a and its place among the texts in b. A number's bits are in b, and go on
// in the b of the unusable entry that follows a Long or a Double.
type constant struct {
	tag Tag
	a   uint16
	b   uint32
}

// Len returns one more than the highest index.
func (p *Pool) Len() int { return len(p.entries) }

// Tag returns the kind of entry i.
func (p *Pool) Tag(i int) Tag { return p.at(i).tag }

// Bits returns the bits of an Integer, a Float, a Long or a Double, zero-extended.
func (p *Pool) Bits(i int) uint64 {
	switch c := p.at(i); c.tag {
	case TagInteger, TagFloat:
		return uint64(c.b)
	case TagLong, TagDouble:
		return uint64(c.b)<<32 | uint64(p.at(i+1).b)
	}
	return 0
}

// Text returns the text of a Utf8, or the text to which a Class, a String or a MethodType refers.
func (p *Pool) Text(i int) string {
	c := p.at(i)
	switch c.tag {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		c = p.at(int(c.a))
	}
	if c.tag != TagUTF8 {
		return ""
	}
	return p.texts[c.b:][:c.a]
}

// Ref returns a Fieldref, a Methodref or an InterfaceMethodref.
func (p *Pool) Ref(i int) Ref {
	c := p.at(i)
	if !c.tag.isRef() {
		return Ref{}
	}
	name, descriptor := p.nameAndType(int(c.b))
	return Ref{p.Text(int(c.a)), name, descriptor, c.tag == TagInterfaceMethod}
}

// RefClass returns the index of the Class that a Fieldref, a Methodref or an InterfaceMethodref names.
func (p *Pool) RefClass(i int) int {
	if c := p.at(i); c.tag.isRef() {
		return int(c.a)
	}
	return 0
}

// Handle returns a MethodHandle.
func (p *Pool) Handle(i int) Handle {
	if c := p.at(i); c.tag == TagMethodHandle {
		return Handle{RefKind(c.a), p.Ref(int(c.b)), int(c.b)}
	}
	return Handle{}
}

// Dynamic returns a Dynamic or an InvokeDynamic.
func (p *Pool) Dynamic(i int) Dynamic {
	c := p.at(i)
	if c.tag != TagDynamic && c.tag != TagInvokeDynamic {
		return Dynamic{}
	}
	name, descriptor := p.nameAndType(int(c.b))
	return Dynamic{int(c.a), name, descriptor}
}

// Name returns the name of a field, a method, a call site or a dynamically computed constant.
func (p *Pool) Name(i int) string { return p.Text(int(p.typeOf(i).a)) }

// Descriptor returns the descriptor of a field, a method, a call site or a dynamically computed constant.
func (p *Pool) Descriptor(i int) string { return p.Text(int(p.typeOf(i).b)) }

// typeOf returns the NameAndType to which entry i refers.
func (p *Pool) typeOf(i int) constant {
	if c := p.at(i); c.tag.isRef() || c.tag == TagDynamic || c.tag == TagInvokeDynamic {
		return p.at(int(c.b))
	}
	return constant{}
}

func (p *Pool) at(i int) constant {
	if uint(i) < uint(len(p.entries)) {
		return p.entries[i]
	}
	return constant{}
}

func (p *Pool) nameAndType(i int) (name, descriptor string) {
	c := p.at(i)
	return p.Text(int(c.a)), p.Text(int(c.b))
}
