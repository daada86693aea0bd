package vmiface

import (
	"fmt"

	"github.com/jitvm/jitvm/layout"
)

// Declarations are the methods of a class, as far as they are the same in every runtime. They never change, so a Host can make
// them ahead of the class's definition, and its runtimes can share them.
type Declarations struct {
	methods   []declaration
	codeBytes int
}

// A declaration has first what a call reads.
type declaration struct {
	access    Access
	traits    Traits
	result    Kind
	argSlots  int
	frameSize int
	code      []byte

	name, descriptor    string
	params              []Kind
	handlers            []Handler
	maxLocals, maxStack int
}

// Declare checks the definitions of methods, and copies all of them but Native: see ClassDef.NativeOf.
func Declare(defs []MethodDef) (*Declarations, error) {
	all := &Declarations{methods: make([]declaration, len(defs))}
	for i := range defs {
		def, d := &defs[i], &all.methods[i]
		// A literal would be built on the stack, and then copied.
		d.name, d.descriptor, d.access, d.traits = def.Name, def.Descriptor, def.Access, def.Traits
		d.params, d.result, d.code, d.handlers = def.Params, def.Result, def.Code, def.Handlers
		for _, k := range d.params {
			d.argSlots += k.Slots()
		}
		if d.argSlots > layout.MaxArgs {
			return nil, fmt.Errorf("method %s has %d argument slots: the limit is %d", d.name, d.argSlots, layout.MaxArgs)
		}
		d.setFrame(def.MaxLocals, def.MaxStack)
		all.codeBytes += len(d.code)
	}
	return all, nil
}

func (d *declaration) setFrame(locals, stack int) {
	d.maxLocals, d.maxStack = max(locals, d.argSlots), stack
	d.frameSize = layout.FrameSizeWithSyncObject + (d.maxLocals+d.maxStack)*layout.WordSize
}

// withoutCode returns the declaration of a native that runs in place of the method's code.
func (d declaration) withoutCode() *declaration {
	d.code, d.handlers = nil, nil
	d.setFrame(0, 0)
	return &d
}
