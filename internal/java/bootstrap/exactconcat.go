package bootstrap

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// A JDK can concatenate with no builder, and so with one array and no copy: its helper first adds up the length and finds the
// coder, which share a long, and then fills an array of that size from the end.

// ConcatHelper is the JDK's class for that. It is not public, but a class that was spun for a concatenation may use it.
const ConcatHelper = "java/lang/StringConcatHelper"

// A piece is a text of the recipe, which may be empty, and the value after it.
type piece struct {
	prefix     string
	descriptor string
	push       func()
}

func (s *site) concatExactly(c *classfile.CodeBuilder, parts []part) {
	helper := func(name, descriptor string) { c.Member(bytecode.Invokestatic, ConcatHelper, name, descriptor) }
	free := 0 // the first local that is not in use
	for _, param := range s.params {
		free += bytecode.Slots(param)
	}
	var pieces []piece
	prefix := ""
	for _, p := range parts {
		if p.push == nil {
			prefix = p.text
			continue
		}
		// The value is pushed twice, so it is converted first, and only once.
		local, descriptor := free, toHelperType(c, p.push())
		free += bytecode.Slots(descriptor)
		c.Local(storeOf(descriptor), local)
		pieces = append(pieces, piece{prefix, descriptor, func() { c.Load(descriptor, local) }})
		prefix = ""
	}
	if suffix := prefix; suffix != "" {
		pieces = append(pieces, piece{"", stringType, func() { c.String(suffix) }})
	}

	helper("initialCoder", "()J")
	for _, p := range pieces {
		if p.prefix != "" {
			c.String(p.prefix)
			helper("mix", "(J"+stringType+")J")
		}
		p.push()
		helper("mix", "(J"+p.descriptor+")J")
	}
	c.Op(bytecode.Dup2)
	helper("newArray", "(J)[B")
	c.Local(bytecode.Astore, free)
	for i := len(pieces) - 1; i >= 0; i-- {
		c.Local(bytecode.Aload, free)
		pieces[i].push()
		c.String(pieces[i].prefix)
		helper("prepend", "(J[B"+pieces[i].descriptor+stringType+")J")
	}
	c.Local(bytecode.Aload, free).Op(bytecode.DupX2, bytecode.Pop)
	helper("newString", "([BJ)"+stringType)
}

// toHelperType converts the value on the stack to a type that the helper takes, and returns that.
func toHelperType(c *classfile.CodeBuilder, descriptor string) string {
	switch {
	case descriptor == "B" || descriptor == "S":
		return "I"
	case descriptor == "F" || descriptor == "D":
		c.Member(bytecode.Invokestatic, stringClass, "valueOf", "("+descriptor+")"+stringType)
	case isReference(descriptor):
		c.Member(bytecode.Invokestatic, ConcatHelper, "stringOf", "("+objectType+")"+stringType)
	default:
		return descriptor
	}
	return stringType
}

func storeOf(descriptor string) bytecode.Op {
	switch descriptor {
	case stringType:
		return bytecode.Astore
	case "J":
		return bytecode.Lstore
	}
	return bytecode.Istore
}
