// Package outline works out what defining a class needs to know of its file, and what is the same in every VM. An outline
// never changes, so it can be made ahead of its use, and any number of VMs can share it.
package outline

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/vmiface"
)

// StrictFinals is the first class file version in which only an initialiser may write a final field.
const StrictFinals = 53

// A Class is the outline of a class file.
type Class struct {
	File            *classfile.Class
	Fields, Methods Index

	kinds      []vmiface.Kind // of all the methods' parameters, in a row
	signatures []signature    // by method
	rewritten  map[string]bool
}

type signature struct {
	end    uint32 // of its parameters in kinds
	result vmiface.Kind
	traits vmiface.Traits
}

// Of outlines a file. Only if that may be the JDK's own is it searched for the annotations that speak to the VM.
func Of(file *classfile.Class, annotated bool) *Class {
	c := &Class{
		File: file, Fields: NewIndex(file.Fields), Methods: NewIndex(file.Methods), rewritten: rewrittenStatics(file),
		kinds: make([]vmiface.Kind, 0, 3*len(file.Methods)), signatures: make([]signature, len(file.Methods)),
	}
	for i := range file.Methods {
		m, s := &file.Methods[i], &c.signatures[i]
		if !m.Access.Has(classfile.Static) {
			c.kinds = append(c.kinds, vmiface.Reference)
		}
		for descriptor := range classfile.Types(m.Descriptor) {
			c.kinds = append(c.kinds, KindOf(descriptor))
		}
		end := len(c.kinds) - 1
		s.end, s.result = uint32(end), c.kinds[end]
		c.kinds = c.kinds[:end]
		if annotated {
			s.traits = AnnotatedTraits(file, m)
		}
	}
	return c
}

// Signature returns the kinds of a method's parameters, with the receiver, and that of its result.
func (c *Class) Signature(method int) (params []vmiface.Kind, result vmiface.Kind) {
	var start uint32
	if method > 0 {
		start = c.signatures[method-1].end
	}
	s := c.signatures[method]
	return c.kinds[start:s.end:s.end], s.result
}

// Traits returns the AnnotatedTraits of a method.
func (c *Class) Traits(method int) vmiface.Traits { return c.signatures[method].traits }

// IsRewritten reports whether an old class may write a static field outside its initialiser.
func (c *Class) IsRewritten(field string) bool { return c.rewritten[field] }

// rewrittenStatics looks at every byte, which spares decoding and errs on the safe side.
func rewrittenStatics(file *classfile.Class) (names map[string]bool) {
	if file.Major >= StrictFinals {
		return nil
	}
	for _, m := range file.Methods {
		if m.Code == nil || m.Name == "<clinit>" {
			continue
		}
		for code := m.Code.Bytes; len(code) >= 3; code = code[1:] {
			if bytecode.Op(code[0]) != bytecode.Putstatic {
				continue
			}
			if names == nil {
				names = map[string]bool{}
			}
			names[file.Pool.Name(int(code[1])<<8|int(code[2]))] = true
		}
	}
	return names
}

// Entry is vmiface.Pool's.
func (c *Class) Entry(index int) vmiface.PoolEntry {
	constants := &c.File.Pool
	entry := vmiface.PoolEntry{Tag: vmiface.Tag(constants.Tag(index)), Text: constants.Descriptor(index)}
	if entry.Text == "" {
		entry.Text, entry.Value = constants.Text(index), vmiface.Value(constants.Bits(index))
	}
	return entry
}

// KindOf returns the kind of the type that a well-formed descriptor describes.
func KindOf(descriptor string) vmiface.Kind {
	switch descriptor {
	case "V":
		return vmiface.Void
	case "Z":
		return vmiface.Boolean
	case "B":
		return vmiface.Byte
	case "C":
		return vmiface.Char
	case "S":
		return vmiface.Short
	case "I":
		return vmiface.Int
	case "F":
		return vmiface.Float
	case "J":
		return vmiface.Long
	case "D":
		return vmiface.Double
	}
	return vmiface.Reference
}
