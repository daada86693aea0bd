// Package outline works out what defining a class needs to know of its file, and what is the same in every VM. An outline
// never changes, so it can be made ahead of its use, and any number of VMs can share it.
package outline

import (
	"slices"
	"sync"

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

	// Declared is nil for methods that the runtime refuses.
	Declared *vmiface.Declarations
	Options  Options

	HasNatives bool
	// SetsStatics says that it has a static initialiser, or a field with a constant value.
	SetsStatics bool

	rewritten map[string]bool
}

// Options say how a class is defined.
type Options struct {
	// Privileged has the VM heed the JDK's own annotations.
	Privileged bool
	Hidden     bool
}

// spareDefs are buffers for what vmiface.Declare copies.
var spareDefs = sync.Pool{New: func() any { return new([]vmiface.MethodDef) }}

// Of outlines a file.
func Of(file *classfile.Class, options Options) *Class {
	c := &Class{File: file, Fields: NewIndex(file.Fields), Methods: NewIndex(file.Methods), Options: options, rewritten: rewrittenStatics(file)}
	c.HasNatives = slices.ContainsFunc(file.Methods, func(m classfile.Member) bool { return m.Access.Has(classfile.Native) })
	_, hasInitializer := c.Methods.Find(KeyOf("<clinit>", "()V"))
	c.SetsStatics = hasInitializer || slices.ContainsFunc(file.Fields, func(f classfile.Member) bool { return f.ConstantValue != 0 })
	defs := spareDefs.Get().(*[]vmiface.MethodDef)
	*defs = c.AppendMethodDefs((*defs)[:0])
	c.Declared, _ = vmiface.Declare(*defs) // a loader gives the runtime the definitions, to throw the error
	clear(*defs)
	spareDefs.Put(defs)
	return c
}

// AppendMethodDefs appends the definitions of the methods, with no natives.
func (c *Class) AppendMethodDefs(defs []vmiface.MethodDef) []vmiface.MethodDef {
	first := len(defs)
	defs = append(defs, make([]vmiface.MethodDef, len(c.File.Methods))...)
	kinds := make([]vmiface.Kind, 0, 3*len(c.File.Methods)) // of all the methods, in a row
	for i := range c.File.Methods {
		def, m := &defs[first+i], &c.File.Methods[i]
		def.Name, def.Descriptor, def.Access = m.Name, m.Descriptor, vmiface.Access(m.Access)
		kinds = describeTypes(def, m, kinds)
		if c.Options.Privileged {
			def.Traits = AnnotatedTraits(c.File, m)
		}
		if c.Options.Hidden {
			def.Traits |= vmiface.Hidden
		}
		if m.Code != nil {
			describeCode(def, m.Code)
		}
	}
	return defs
}

// describeTypes appends the kinds of a method's parameters to kinds, where def then refers to them.
func describeTypes(def *vmiface.MethodDef, m *classfile.Member, kinds []vmiface.Kind) []vmiface.Kind {
	start := len(kinds)
	if !m.Access.Has(classfile.Static) {
		kinds = append(kinds, vmiface.Reference)
	}
	for descriptor := range classfile.Types(m.Descriptor) {
		kinds = append(kinds, KindOf(descriptor))
	}
	end := len(kinds) - 1
	def.Params, def.Result = kinds[start:end:end], kinds[end]
	return kinds[:end]
}

func describeCode(def *vmiface.MethodDef, code *classfile.Code) {
	def.Code, def.MaxLocals, def.MaxStack = code.Bytes, code.MaxLocals, code.MaxStack
	def.Handlers = slices.Grow(def.Handlers, len(code.Handlers))
	for _, h := range code.Handlers {
		def.Handlers = append(def.Handlers, vmiface.Handler(h))
	}
}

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
