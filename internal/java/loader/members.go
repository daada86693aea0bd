package loader

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

func (k *Class) describeMembers(def *vmiface.ClassDef) {
	file := k.File
	if k.outline == nil {
		k.outline = outline.Of(file, k.privileged)
	}
	k.resolved = make([]atomic.Pointer[resolution], file.Pool.Len())
	def.Fields = make([]vmiface.FieldDef, len(file.Fields))
	def.Methods = takeMethodDefs(len(file.Methods))
	trusted := k.countsOnFinalFields()
	for i := range file.Fields {
		f := &file.Fields[i]
		def.Fields[i] = vmiface.FieldDef{Name: f.Name, Descriptor: f.Descriptor, Kind: KindOf(f.Descriptor), Access: vmiface.Access(f.Access)}
		if k.caller == nil && k.outline.IsRewritten(f.Name) {
			continue
		}
		def.Fields[i].Traits = k.fieldTraits(f, trusted)
		if k.privileged {
			def.Fields[i].Traits |= outline.AnnotatedTraits(file, f)
		}
	}
	if k.Loader.IsBoot() {
		k.adaptLibraryClass(def)
	}
	for i := range file.Methods {
		k.describeMethod(&def.Methods[i], i)
	}
	if k.Loader.IsBoot() && def.Name == objectClass {
		k.addFinalization(def)
	}
}

// spareMethodDefs has what takeMethodDefs returns, once the runtime has copied it. It is a third of what a class allocates.
var spareMethodDefs = sync.Pool{New: func() any { return new([]vmiface.MethodDef) }}

func takeMethodDefs(n int) []vmiface.MethodDef {
	return slices.Grow(*spareMethodDefs.Get().(*[]vmiface.MethodDef), n)[:n]
}

func returnMethodDefs(defs []vmiface.MethodDef) {
	clear(defs)
	defs = defs[:0]
	spareMethodDefs.Put(&defs)
}

// adaptLibraryClass gives a class of the class library what only the VM knows about it.
func (k *Class) adaptLibraryClass(def *vmiface.ClassDef) {
	named := func(name string) int {
		return slices.IndexFunc(def.Fields, func(f vmiface.FieldDef) bool { return f.Name == name })
	}
	for _, f := range injectedFields(def.Name) {
		if named(f.Name) < 0 {
			def.Fields = append(def.Fields, f)
		}
	}
	def.Strength = referenceStrength(def.Name)
	if def.Name == "java/lang/ref/Reference" {
		def.Fields[named("referent")].Strength = vmiface.Weak
	}
}

// fieldTraits says how far a compiler may rely on a field's value. Final is not enough for an instance field, because
// reflection can write it, except in a hidden class or a record, or if the class is trusted: see countsOnFinalFields.
func (k *Class) fieldTraits(f *classfile.Member, trusted bool) vmiface.Traits {
	is := func(class, field string) bool { return trusted && k.File.Name == class && f.Name == field }
	isRecord := k.File.Super == "java/lang/Record" && k.File.Major >= outline.StrictFinals
	switch {
	case is("java/lang/invoke/CallSite", "target"):
		return vmiface.Seldom
	case is("java/lang/invoke/MemberName", "method"), is("java/lang/invoke/LambdaForm", "vmentry"):
		return vmiface.Stable // whatever replaces its value does the same
	case is(stringClass, "hash"):
		return vmiface.Stable
	case !f.Access.Has(classfile.Final):
		return 0
	case is("java/lang/System", "in"), is("java/lang/System", "out"), is("java/lang/System", "err"):
		return 0 // System.setOut and its like write these
	case is(stringClass, "value"):
		return vmiface.Constant | vmiface.Stable
	case f.Access.Has(classfile.Static), trusted, k.Hidden, isRecord:
		return vmiface.Constant
	}
	return 0
}

// countsOnFinalFields reports whether this is one of the library's classes that are fast only if their final instance
// fields fold to constants.
func (k *Class) countsOnFinalFields() bool {
	if !k.Loader.IsBoot() {
		return false
	}
	switch k.pkg {
	case "java/lang", "java/lang/invoke", "sun/invoke", "jdk/internal/reflect":
		return true
	case "java/util/concurrent/atomic":
		return strings.HasSuffix(k.File.Name, "UpdaterImpl")
	}
	return false
}

// operand returns the two-byte index that follows the opcode at the start of code.
func operand(code []byte) int { return int(code[1])<<8 | int(code[2]) }

func (k *Class) describeMethod(def *vmiface.MethodDef, index int) {
	m := &k.File.Methods[index]
	def.Name, def.Descriptor, def.Access = m.Name, m.Descriptor, vmiface.Access(m.Access)
	def.Params, def.Result = k.outline.Signature(index)
	if k.privileged {
		def.Traits = k.outline.Traits(index)
	}
	if k.Hidden {
		def.Traits |= vmiface.Hidden
	}
	if m.Access.Has(classfile.Native) {
		def.Native = k.bindNative(*m, index)
	}
	if m.Code == nil {
		return
	}
	def.Native = k.replacement(m)
	if def.Native != nil {
		return
	}
	def.Code, def.MaxLocals, def.MaxStack = m.Code.Bytes, m.Code.MaxLocals, m.Code.MaxStack
	def.Handlers = slices.Grow(def.Handlers, len(m.Code.Handlers))
	for _, h := range m.Code.Handlers {
		def.Handlers = append(def.Handlers, vmiface.Handler(h))
	}
}
