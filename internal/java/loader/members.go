package loader

import (
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

func (k *Class) describeMembers(def *vmiface.ClassDef) {
	file := k.File
	options := outline.Options{Privileged: k.privileged, Hidden: k.Hidden}
	if k.outline == nil || k.outline.Options != options {
		k.outline = outline.Of(file, options)
	}
	def.Fields = make([]vmiface.FieldDef, len(file.Fields))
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
	mayReplace := kernel.HasClass(file.Name)
	if mayReplace || k.outline.HasNatives {
		def.NativeOf = func(position int) vmiface.NativeFunc { return k.nativeOf(position, mayReplace) }
	}
	isObject := k.Loader.IsBoot() && def.Name == objectClass
	if isObject || k.outline.Declared == nil {
		def.Methods = k.outline.AppendMethodDefs(nil)
	} else {
		def.Declared = k.outline.Declared
	}
	if isObject {
		k.addFinalization(def)
	}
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

// nativeOf is vmiface.ClassDef.NativeOf.
func (k *Class) nativeOf(position int, mayReplace bool) vmiface.NativeFunc {
	if position >= len(k.File.Methods) { // the VM has added it
		return nil
	}
	switch m := &k.File.Methods[position]; {
	case m.Access.Has(classfile.Native):
		return k.bindNative(position)
	case m.Code != nil && mayReplace:
		return k.replacement(m)
	}
	return nil
}
