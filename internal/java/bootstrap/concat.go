package bootstrap

import (
	"strings"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
)

// What a concatenation recipe has in place of an operand and of a static argument.
const (
	operandTag  = "\x01"
	constantTag = "\x02"
)

const (
	builder     = "java/lang/StringBuilder"
	builderType = "Ljava/lang/StringBuilder;"
	// charsPerValue is a guess at the length of a value's text, which spares most builders from growing.
	charsPerValue = 12
)

func (s *site) makeConcat() { s.concat(strings.Repeat(operandTag, len(s.params))) }

func (s *site) makeConcatWithConstants() { s.concat(s.textArg(classfile.TagString)) }

// A part of a recipe is a text, or else a value. push returns the type of what it has pushed.
type part struct {
	text string
	push func() (descriptor string)
}

// concat writes a Target that joins the parts of a recipe.
func (s *site) concat(recipe string) {
	if n := strings.Count(recipe, operandTag); n != len(s.params) || !isReference(s.result) {
		s.fail("a recipe with %d operands does not suit %s", n, s.Descriptor)
		return
	}
	c := s.begin()
	parts := s.partsOf(c, recipe)
	if s.resolver.HasConcatHelper() {
		s.concatExactly(c, parts)
	} else {
		newBuilder(c, len(recipe)+charsPerValue*len(s.params))
		for _, p := range parts {
			if p.push == nil {
				appendText(c, p.text)
			} else {
				appendValue(c, p.push())
			}
		}
		finishBuilder(c)
	}
	s.convert(c, stringType, s.result)
	c.Return(s.result)
}

func (s *site) partsOf(c *classfile.CodeBuilder, recipe string) (parts []part) {
	slots, operands := locals(s.params, 0), 0
	for recipe != "" {
		var p part
		switch recipe[:1] {
		case operandTag:
			param, slot := s.params[operands], slots[operands]
			operands++
			p.push = func() string {
				c.Load(param, slot)
				return param
			}
		case constantTag:
			index := s.anyArg()
			p.push = func() string { return s.pushConstant(c, index) }
		default:
			p.text = recipe
			if end := strings.IndexAny(recipe, operandTag+constantTag); end >= 0 {
				p.text = recipe[:end]
			}
		}
		parts = append(parts, p)
		recipe = recipe[max(1, len(p.text)):]
	}
	return parts
}

// pushConstant pushes an entry of the caller's pool and returns its type.
func (s *site) pushConstant(c *classfile.CodeBuilder, index int) string {
	pool := s.caller.Pool
	switch tag := pool.Tag(index); tag {
	case classfile.TagString:
		c.String(pool.Text(index))
		return stringType
	case classfile.TagClass:
		c.Type(bytecode.Ldc, pool.Text(index))
	case classfile.TagInteger:
		c.Indexed(bytecode.Ldc, s.Number(tag, pool.Bits(index)))
		return "I"
	case classfile.TagFloat:
		c.Indexed(bytecode.Ldc, s.Number(tag, pool.Bits(index)))
		return "F"
	case classfile.TagLong:
		c.Indexed(bytecode.Ldc2W, s.Number(tag, pool.Bits(index)))
		return "J"
	case classfile.TagDouble:
		c.Indexed(bytecode.Ldc2W, s.Number(tag, pool.Bits(index)))
		return "D"
	default:
		s.fail("cannot concatenate a constant of kind %v", tag)
	}
	return objectType
}

func newBuilder(c *classfile.CodeBuilder, capacity int) {
	c.Type(bytecode.New, builder).Op(bytecode.Dup).Int(int32(capacity)).Member(bytecode.Invokespecial, builder, "<init>", "(I)V")
}

func appendText(c *classfile.CodeBuilder, text string) {
	if units := classfile.UTF16(text); len(units) == 1 {
		appendValue(c.Int(int32(units[0])), "C")
	} else {
		appendValue(c.String(text), stringType)
	}
}

func appendValue(c *classfile.CodeBuilder, descriptor string) {
	switch {
	case descriptor == "B" || descriptor == "S":
		descriptor = "I"
	case isReference(descriptor) && descriptor != stringType:
		descriptor = objectType
	}
	c.Member(bytecode.Invokevirtual, builder, "append", "("+descriptor+")"+builderType)
}

func finishBuilder(c *classfile.CodeBuilder) *classfile.CodeBuilder {
	return c.Member(bytecode.Invokevirtual, builder, "toString", "()"+stringType)
}
