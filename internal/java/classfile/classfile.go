// Package classfile reads and writes JVM class files.
//
// Parse checks the format, so that no accessor of its result can panic; it does not verify bytecode. Text comes back
// as UTF-8 in which an unpaired surrogate keeps its three-byte form: see UTF16.
package classfile

import "github.com/jitvm/jitvm/bytecode"

// The major versions that Parse accepts: Java 1.1 to Java 25.
const (
	MinVersion = 45
	MaxVersion = 69
)

const magic = 0xCAFEBABE

// Access holds the flags of a class or a member.
type Access uint16

// The access flags. Some bits mean different things in classes, fields and methods.
const (
	Public       Access = 0x0001
	Private      Access = 0x0002
	Protected    Access = 0x0004
	Static       Access = 0x0008
	Final        Access = 0x0010
	Super        Access = 0x0020
	Synchronized Access = 0x0020
	Volatile     Access = 0x0040
	Bridge       Access = 0x0040
	Transient    Access = 0x0080
	Varargs      Access = 0x0080
	Native       Access = 0x0100
	Interface    Access = 0x0200
	Abstract     Access = 0x0400
	Strict       Access = 0x0800
	Synthetic    Access = 0x1000
	Annotation   Access = 0x2000
	Enum         Access = 0x4000
	Module       Access = 0x8000
)

// Has tells whether any of flags is set.
func (a Access) Has(flags Access) bool { return a&flags != 0 }

// Class is a parsed class file. Names are in internal form, such as "java/lang/Object".
type Class struct {
	Major, Minor int
	Pool         Pool
	Access       Access
	Name         string
	Super        string // empty in java/lang/Object
	Interfaces   []string
	Fields       []Member
	Methods      []Member
	Attributes   Attributes

	SourceFile          string
	NestHost            string
	NestMembers         []string
	PermittedSubclasses []string // nil unless the class is sealed
	InnerClasses        []InnerClass
	EnclosingMethod     *Ref // its Name is empty if the class lies in an initialiser
	Bootstraps          []Bootstrap
}

// Member is a field or a method.
type Member struct {
	Access           Access
	Name, Descriptor string
	Attributes       Attributes
	ConstantValue    int   // the pool index of a static field's initial value, or 0
	Code             *Code // nil in a field, an abstract method and a native method
}

// Code is the body of a method.
type Code struct {
	MaxStack, MaxLocals int
	Bytes               []byte
	Handlers            []bytecode.Handler

	// The attributes stay as the file has them, since few are ever read.
	attributes []byte
	pool       *Pool
}

// Attributes returns the attributes of the body.
func (c *Code) Attributes() Attributes {
	return c.appendAttributes(make(Attributes, 0, 4)) // which stays off Go's heap once this is inlined
}

func (c *Code) appendAttributes(attributes Attributes) Attributes {
	r := reader{data: c.attributes}
	for range r.u2() {
		attributes = append(attributes, Attribute{Name: c.pool.Text(r.u2()), Data: r.bytes(int(r.u4()))})
	}
	return attributes
}

// InnerClass is an entry of the InnerClasses attribute. Outer is empty unless the class is a member, and SimpleName if
// it is anonymous.
type InnerClass struct {
	Name, Outer, SimpleName string
	Access                  Access
}

// Bootstrap is an entry of the BootstrapMethods attribute.
type Bootstrap struct {
	Method Handle
	Args   []int // pool indexes
}

// Attribute is an attribute as the file has it.
type Attribute struct {
	Name string
	Data []byte
}

// Attributes lists every attribute of a class, a member or a method body, the ones that Parse understands included.
type Attributes []Attribute

// Find returns the data of the first attribute with the given name.
func (as Attributes) Find(name string) (data []byte, ok bool) {
	for _, a := range as {
		if a.Name == name {
			return a.Data, true
		}
	}
	return nil, false
}

// Line returns the source line of the instruction at pc, or -1 if the file does not say.
func (c *Code) Line(pc int) int {
	line := -1
	best := -1
	for _, a := range c.Attributes() {
		if a.Name != "LineNumberTable" {
			continue
		}
		r := reader{data: a.Data}
		for range r.count(4) {
			if start, number := r.u2(), r.u2(); start == pc {
				return number
			} else if start < pc && start >= best {
				line, best = number, start
			}
		}
	}
	return line
}
