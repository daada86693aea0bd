package classfile

import (
	"bytes"
	"encoding/binary"
	"strings"

	"github.com/jitvm/jitvm/bytecode"
)

func (p *parser) readPool() {
	n := p.u2()
	const smallestEntry = 3
	if !p.has(max(n-1, 0) * smallestEntry) {
		return
	}
	entries := make([]constant, n)
	p.readConstants(entries)
	if p.err != nil {
		clear(entries)
	}
	p.pool = Pool{entries, p.readTexts(entries)}
	if p.trusted {
		return
	}
	p.checked = make([]textForm, n)
	for i := range entries {
		p.checkIndexes(&entries[i])
	}
	for i := 0; i < n && p.err == nil; i++ {
		p.checkMeaning(i)
	}
}

// readConstants is where parsing takes longest, so it keeps its position to itself.
func (p *parser) readConstants(entries []constant) {
	rest := p.data[p.pos:]
	for i := 1; i < len(entries); i++ {
		// The longest fixed part of an entry has fewer bytes than the shortest entry and what follows the pool.
		const longest = 9
		if len(rest) < longest {
			p.err = errTruncated
			return
		}
		c := constant{tag: Tag(rest[0]), a: binary.BigEndian.Uint16(rest[1:])}
		size := 5
		switch c.tag {
		case TagUTF8:
			c.b = uint32(len(p.data) - len(rest) + 3)
			size = 3 + int(c.a)
		case TagField, TagMethod, TagInterfaceMethod, TagNameAndType, TagDynamic, TagInvokeDynamic:
			c.b = uint32(binary.BigEndian.Uint16(rest[3:]))
		case TagClass, TagString, TagMethodType, TagModule, TagPackage:
			size = 3
		case TagInteger, TagFloat:
			c.a, c.b = 0, binary.BigEndian.Uint32(rest[1:])
		case TagLong, TagDouble:
			if i+1 == len(entries) {
				p.fail("the last constant needs two slots")
				return
			}
			entries[i] = constant{tag: c.tag, b: binary.BigEndian.Uint32(rest[1:])}
			i++
			c, size = constant{b: binary.BigEndian.Uint32(rest[5:])}, longest
		case TagMethodHandle:
			c.a, c.b = uint16(rest[1]), uint32(binary.BigEndian.Uint16(rest[2:]))
			size = 4
		default:
			p.fail("constant %d has the unknown %v", i, c.tag)
			return
		}
		if size > len(rest) {
			p.err = errTruncated
			return
		}
		entries[i], rest = c, rest[size:]
	}
	p.pos = len(p.data) - len(rest)
}

// readTexts returns the file up to the end of its pool, with every Utf8 decoded in its place. No text grows by that, and in
// most files none changes.
func (p *parser) readTexts(entries []constant) string {
	texts, copied := p.data[:p.pos], false
	for i := range entries {
		c := &entries[i]
		if c.tag != TagUTF8 || isPlainASCII(p.data[c.b:], int(c.a)) {
			continue
		}
		text, ok := fromModifiedUTF8(alias(p.data[c.b:][:c.a]))
		if !ok {
			p.fail("constant %d is not modified UTF-8", i)
		}
		if !copied {
			texts, copied = bytes.Clone(texts), true
		}
		c.a = uint16(copy(texts[c.b:], text))
	}
	return alias(texts)
}

// isPlainASCII reports whether each of the first n bytes is from 1 to 127. It may say no near the end of data.
func isPlainASCII(data []byte, n int) bool {
	// A byte is in that range if neither it nor it less one has the top bit. A borrow comes only from a byte that fails.
	const ones, topBits = 0x0101010101010101, 0x8080808080808080
	if n+8 > len(data) {
		return false
	}
	var failed uint64
	for ; n >= 8; data, n = data[8:], n-8 {
		word := binary.LittleEndian.Uint64(data)
		failed |= word | (word - ones)
	}
	word := binary.LittleEndian.Uint64(data)
	failed |= (word | (word - ones)) & (1<<(8*n&63) - 1)
	return failed&topBits == 0
}

func (p *parser) checkIndexes(c *constant) {
	switch c.tag {
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		p.expect(int(c.a), TagUTF8)
	case TagField, TagMethod, TagInterfaceMethod:
		p.expect(int(c.a), TagClass)
		p.expect(int(c.b), TagNameAndType)
	case TagNameAndType:
		p.expect(int(c.a), TagUTF8)
		p.expect(int(c.b), TagUTF8)
	case TagDynamic, TagInvokeDynamic:
		p.expect(int(c.b), TagNameAndType)
	}
}

func (p *parser) checkMeaning(i int) {
	c := p.pool.at(i)
	nameAndType := p.pool.at(int(c.b))
	switch c.tag {
	case TagClass:
		p.text(int(c.a), classNameForm)
	case TagMethodType:
		p.text(int(c.a), methodDescriptorForm)
	case TagField, TagDynamic:
		p.text(int(nameAndType.a), fieldNameForm)
		p.text(int(nameAndType.b), fieldDescriptorForm)
	case TagMethod, TagInterfaceMethod, TagInvokeDynamic:
		name, descriptor := p.text(int(nameAndType.a), methodNameForm), p.text(int(nameAndType.b), methodDescriptorForm)
		if name == "<clinit>" || name == "<init>" && !strings.HasSuffix(descriptor, ")V") {
			p.fail("constant %d refers to %s%s", i, name, descriptor)
		}
	case TagMethodHandle:
		if h := p.pool.Handle(i); !h.fits(p.pool.Tag(h.Index)) {
			p.fail("constant %d is a method handle of kind %d to constant %d, which does not suit it", i, h.Kind, h.Index)
		}
	}
}

func (h Handle) fits(tag Tag) bool {
	if !h.Kind.IsField() && (h.Name == "<init>") != (h.Kind == RefNewInvokeSpecial) {
		return false
	}
	switch h.Kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		return tag == TagField
	case RefInvokeVirtual, RefNewInvokeSpecial:
		return tag == TagMethod
	case RefInvokeStatic, RefInvokeSpecial:
		return tag == TagMethod || tag == TagInterfaceMethod
	}
	return h.Kind == RefInvokeInterface && tag == TagInterfaceMethod
}

// textForm is a grammar that a Utf8 entry must follow, as a bit.
type textForm uint8

const (
	classNameForm textForm = 1 << iota
	fieldNameForm
	methodNameForm
	fieldDescriptorForm
	methodDescriptorForm
)

// text returns the Utf8 entry i. Each entry is checked once against each form, however often it is named.
func (p *parser) text(i int, form textForm) string {
	s := p.pool.Text(p.expect(i, TagUTF8))
	if p.trusted || p.err != nil || p.checked[i]&form != 0 {
		return s
	}
	p.checked[i] |= form
	var what string
	var ok bool
	switch form {
	case classNameForm:
		what = "class name"
		ok = IsClassName(s) || strings.HasPrefix(s, "[") && bytecode.IsFieldDescriptor(s)
	case fieldNameForm:
		what = "field name"
		ok = s != "" && !has(s, notInFieldName)
	case methodNameForm:
		what = "method name"
		ok = s != "" && !has(s, notInMethodName) || s == "<init>" || s == "<clinit>"
	case fieldDescriptorForm:
		what = "field descriptor"
		ok = bytecode.IsFieldDescriptor(s)
	case methodDescriptorForm:
		slots, err := ArgumentSlots(s)
		what = "method descriptor"
		ok = err == nil && slots <= maxArgumentSlots
	}
	if !ok {
		p.fail("illegal %s %q", what, s)
	}
	return s
}
