package classfile

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/jitvm/jitvm/bytecode"
)

const (
	maxArgumentSlots = 255
	maxCodeLength    = 65535
	previewMinor     = 65535
	releaseOffset    = 44 // from a release of Java to its major version
)

// The major versions of the releases that changed the format.
const (
	java5  = 49
	java6  = 50
	java7  = 51
	java8  = 52
	java9  = 53
	java11 = 55
	java12 = 56
	java17 = 61
)

// VersionError reports a class file that may be sound but whose version Parse does not read.
type VersionError struct{ Major, Minor int }

func (e *VersionError) Error() string {
	if e.Major > MaxVersion {
		return fmt.Sprintf("class file version %d.%d (Java %d) is newer than the newest supported, %d (Java %d)",
			e.Major, e.Minor, e.Major-releaseOffset, MaxVersion, MaxVersion-releaseOffset)
	}
	return fmt.Sprintf("class file version %d.%d does not exist", e.Major, e.Minor)
}

// Preview returns the release of Java whose preview features the class uses, or 0 if it uses none.
func (c *Class) Preview() (release int) {
	if c.Major < java12 || c.Minor != previewMinor {
		return 0
	}
	return c.Major - releaseOffset
}

type parser struct {
	reader
	class   *Class
	pool    Pool
	checked []textForm // by pool index: the forms that a text has been checked against
	trusted bool

	// A class has many small parts, which are cut from these.
	codes      []Code
	attributes Attributes
}

// Parse reads a class file. The result and its strings refer to data, which must not change afterwards.
func Parse(data []byte) (*Class, error) { return parse(data, false) }

// ParseTrusted is Parse for a file of the class library. It takes the names and descriptors to be well formed.
func ParseTrusted(data []byte) (*Class, error) { return parse(data, true) }

func parse(data []byte, trusted bool) (*Class, error) {
	c := new(Class)
	p := parser{reader: reader{data: data}, class: c, trusted: trusted}
	if m := p.u4(); m != magic {
		p.fail("not a class file: it starts with %#08x", m)
	}
	c.Minor, c.Major = p.u2(), p.u2()
	// From Java 12 on, the only other minor version is the one that marks preview features.
	supported := c.Major >= MinVersion && c.Major <= MaxVersion && (c.Major < java12 || c.Minor == 0 || c.Minor == previewMinor)
	if p.err == nil && !supported {
		return nil, &VersionError{c.Major, c.Minor}
	}
	p.readPool()
	c.Pool = p.pool
	p.readHeader()
	c.Fields = p.readMembers("field", p.readField)
	c.Methods = p.readMembers("method", p.readMethod)
	c.Attributes = p.readAttributes(p.readClassAttribute)
	if p.pos != len(data) {
		p.fail("%d extra bytes at the end of the class file", len(data)-p.pos)
	}
	for i, entry := range p.pool.entries {
		if (entry.tag == TagDynamic || entry.tag == TagInvokeDynamic) && int(entry.a) >= len(c.Bootstraps) {
			p.fail("constant %d names bootstrap method %d of %d", i, entry.a, len(c.Bootstraps))
		}
	}
	if p.err != nil {
		return nil, p.err
	}
	return c, nil
}

// expect returns i after checking that it is the index of an entry of the given kind.
func (p *parser) expect(i int, tag Tag) int {
	if p.pool.Tag(i) != tag {
		p.fail("constant %d should be of kind %v", i, tag)
	}
	return i
}

func (p *parser) readText(tag Tag) string { return p.pool.Text(p.expect(p.u2(), tag)) }

func (p *parser) readOptionalText(tag Tag) string {
	if i := p.u2(); i != 0 {
		return p.pool.Text(p.expect(i, tag))
	}
	return ""
}

func (p *parser) readClassNames() []string {
	names := make([]string, p.count(2))
	for i := range names {
		names[i] = p.readText(TagClass)
	}
	return names
}

func (p *parser) readHeader() {
	c := p.class
	c.Access = Access(p.u2())
	c.Name = p.readText(TagClass)
	c.Super = p.readOptionalText(TagClass)
	c.Interfaces = p.readClassNames()
	if c.Major < java9 {
		c.Access &^= Module
	}
	if c.Access.Has(Interface) && c.Major < java6 {
		c.Access |= Abstract // early compilers left it out
	}
	switch a := c.Access; {
	case a.Has(Module):
	case a.Has(Abstract) && a.Has(Final), a.Has(Interface) && !a.Has(Abstract):
		p.fail("illegal class modifiers %#x", uint16(a))
	case (c.Super == "") != (c.Name == "java/lang/Object"), a.Has(Interface) && c.Super != "java/lang/Object":
		p.fail("illegal superclass %q", c.Super)
	}
	seen := make(map[string]bool)
	for _, name := range append([]string{c.Name, c.Super}, c.Interfaces...) {
		if strings.HasPrefix(name, "[") {
			p.fail("the array type %s cannot be declared or extended", name)
		}
	}
	for _, name := range c.Interfaces {
		if seen[name] {
			p.fail("duplicate interface %s", name)
		}
		seen[name] = true
	}
}

func (p *parser) readMembers(kind string, read func(*Member)) []Member {
	members := make([]Member, p.count(8))
	if kind == "method" {
		p.attributes = make(Attributes, len(members)) // most have one
		p.codes = make([]Code, len(members))
	}
	for i := 0; i < len(members) && p.err == nil; i++ {
		m := &members[i]
		m.Access = Access(p.u2())
		read(m)
		if bits.OnesCount16(uint16(m.Access&(Public|Private|Protected))) > 1 {
			p.failModifiers(m)
		}
		if p.err != nil && p.err != errTruncated {
			p.err = fmt.Errorf("%s %s: %w", kind, m.Name, p.err)
		}
	}
	if !p.trusted {
		p.checkDistinct(kind, members)
	}
	return members
}

func (p *parser) checkDistinct(kind string, members []Member) {
	seen := make(map[[2]string]bool, len(members))
	for i := range members {
		key := [2]string{members[i].Name, members[i].Descriptor}
		if seen[key] {
			p.fail("%s %s: declared twice", kind, members[i].Name)
		}
		seen[key] = true
	}
}

func (p *parser) failModifiers(m *Member) { p.fail("illegal modifiers %#x", uint16(m.Access)) }

func (p *parser) readField(m *Member) {
	m.Name, m.Descriptor = p.text(p.u2(), fieldNameForm), p.text(p.u2(), fieldDescriptorForm)
	const constant = Public | Static | Final
	if m.Access.Has(Final) && m.Access.Has(Volatile) || p.class.Access.Has(Interface) && m.Access&constant != constant {
		p.failModifiers(m)
	}
	m.Attributes = p.readAttributes(func(name string) bool {
		if name != "ConstantValue" || !m.Access.Has(Static) {
			return false
		}
		m.ConstantValue = p.expect(p.u2(), constantTag(m.Descriptor))
		return true
	})
}

// constantTag returns the kind of constant that can initialise a field, or one that no entry has.
func constantTag(descriptor string) Tag {
	switch descriptor {
	case "Z", "B", "C", "S", "I":
		return TagInteger
	case "J":
		return TagLong
	case "F":
		return TagFloat
	case "D":
		return TagDouble
	case "Ljava/lang/String;":
		return TagString
	}
	return ^Tag(0)
}

func (p *parser) readMethod(m *Member) {
	m.Name, m.Descriptor = p.text(p.u2(), methodNameForm), p.text(p.u2(), methodDescriptorForm)
	p.checkMethodModifiers(m)
	m.Attributes = p.readAttributes(func(name string) bool {
		if name == "Code" {
			m.Code = p.readCode()
		}
		return name == "Code"
	})
	if p.trusted {
		return
	}
	slots, _ := ArgumentSlots(m.Descriptor)
	if !m.Access.Has(Static) {
		slots++
	}
	switch bodiless := m.Access.Has(Abstract | Native); {
	case slots > maxArgumentSlots:
		p.fail("too many arguments")
	case bodiless && m.Code != nil:
		p.fail("an abstract or native method has code")
	case !bodiless && m.Code == nil:
		p.fail("no code, though the method is neither abstract nor native")
	case m.Code != nil && slots > m.Code.MaxLocals:
		p.fail("the arguments do not fit in %d locals", m.Code.MaxLocals)
	}
}

func (p *parser) checkMethodModifiers(m *Member) {
	a := m.Access
	inInterface := p.class.Access.Has(Interface)
	var illegal bool
	switch {
	case m.Name == "<clinit>":
		illegal = p.class.Major >= java7 && (!a.Has(Static) || m.Descriptor != "()V")
		m.Access = Static
	case m.Name == "<init>":
		illegal = inInterface || a.Has(Static|Final|Synchronized|Native|Abstract) || !strings.HasSuffix(m.Descriptor, ")V")
	case inInterface && p.class.Major < java8:
		illegal = !a.Has(Public) || !a.Has(Abstract) || a.Has(Static|Final|Native)
	default:
		badIfAbstract := a.Has(Private | Static | Final | Native)
		badInInterface := !a.Has(Public|Private) || a.Has(Final|Synchronized|Native)
		illegal = a.Has(Abstract) && badIfAbstract || inInterface && badInInterface
	}
	if illegal {
		p.failModifiers(m)
	}
}

func (p *parser) readCode() *Code {
	if len(p.codes) == 0 { // a method has had two
		p.codes = make([]Code, 1)
	}
	c := &p.codes[0]
	p.codes = p.codes[1:]
	c.MaxStack, c.MaxLocals = p.u2(), p.u2()
	length := p.u4()
	if length == 0 || length > maxCodeLength {
		p.fail("illegal code length %d", length)
	}
	c.Bytes = p.bytes(int(length))
	c.Handlers = make([]bytecode.Handler, p.count(8))
	for i := range c.Handlers {
		h := bytecode.Handler{Start: p.u2(), End: p.u2(), Target: p.u2(), CatchType: p.u2()}
		if h.Start >= h.End || h.End > len(c.Bytes) || h.Target >= len(c.Bytes) {
			p.fail("the handler at %d for %d to %d lies outside the code", h.Target, h.Start, h.End)
		}
		if h.CatchType != 0 {
			p.expect(h.CatchType, TagClass)
		}
		c.Handlers[i] = h
	}
	start := p.pos
	for range p.count(6) {
		p.expect(p.u2(), TagUTF8)
		p.bytes(int(p.u4()))
	}
	c.attributes = p.data[start:p.pos]
	c.pool = &p.class.Pool
	return c
}

// readAttributes reads a table of attributes. It offers each to parse, with the reader confined to its data; parse
// tells whether it knew the name.
func (p *parser) readAttributes(parse func(name string) bool) Attributes {
	n := p.count(6)
	if n > len(p.attributes) {
		p.attributes = make(Attributes, max(n, 4))
	}
	attributes := p.attributes[:n:n]
	p.attributes = p.attributes[n:]
	for i := 0; i < len(attributes) && p.err == nil; i++ {
		a := Attribute{Name: p.readText(TagUTF8), Data: p.bytes(int(p.u4()))}
		attributes[i] = a
		if p.err != nil {
			break
		}
		outer := p.reader
		p.reader = reader{data: a.Data}
		if parse(a.Name) {
			if _, again := attributes[:i].Find(a.Name); again {
				p.fail("more than one %s attribute", a.Name)
			}
			p.checkLength(a)
		}
		outer.err = p.err
		p.reader = outer
	}
	return attributes
}

// checkLength makes sure that reading an attribute has used all of its data, and no more.
func (p *parser) checkLength(a Attribute) {
	if p.err == errTruncated || p.err == nil && p.pos != len(a.Data) {
		p.err = fmt.Errorf("the %s attribute has the wrong length", a.Name)
	}
}

func (p *parser) readClassAttribute(name string) bool {
	switch c := p.class; {
	case name == "SourceFile":
		c.SourceFile = p.readText(TagUTF8)
	case name == "InnerClasses":
		c.InnerClasses = make([]InnerClass, p.count(8))
		for i := range c.InnerClasses {
			c.InnerClasses[i] = InnerClass{
				p.readText(TagClass), p.readOptionalText(TagClass), p.readOptionalText(TagUTF8), Access(p.u2()),
			}
		}
	case name == "EnclosingMethod" && c.Major >= java5:
		c.EnclosingMethod = &Ref{Class: p.readText(TagClass)}
		if i := p.u2(); i != 0 {
			c.EnclosingMethod.Name, c.EnclosingMethod.Descriptor = p.pool.nameAndType(p.expect(i, TagNameAndType))
		}
	case name == "BootstrapMethods" && c.Major >= java7:
		c.Bootstraps = make([]Bootstrap, p.count(4))
		for i := range c.Bootstraps {
			c.Bootstraps[i] = p.readBootstrap()
		}
	case name == "NestHost" && c.Major >= java11:
		c.NestHost = p.readText(TagClass)
	case name == "NestMembers" && c.Major >= java11:
		c.NestMembers = p.readClassNames()
	case name == "PermittedSubclasses" && c.Major >= java17:
		c.PermittedSubclasses = p.readClassNames()
	default:
		return false
	}
	return true
}

func (p *parser) readBootstrap() Bootstrap {
	b := Bootstrap{Method: p.pool.Handle(p.expect(p.u2(), TagMethodHandle)), Args: make([]int, p.count(2))}
	for i := range b.Args {
		b.Args[i] = p.u2()
		if !p.pool.Tag(b.Args[i]).Loadable() {
			p.fail("constant %d cannot be a bootstrap argument", b.Args[i])
		}
	}
	return b
}
