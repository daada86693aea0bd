package loader

import "github.com/jitvm/jitvm/vmiface"

// injectedFields returns the fields that the VM adds to a class of the class library, unless the class declares them.
// They follow the declared ones in Class.Fields, and neither bytecode nor reflection sees them.
func injectedFields(class string) []vmiface.FieldDef {
	reference := func(name string) vmiface.FieldDef {
		return vmiface.FieldDef{Name: name, Descriptor: "Ljava/lang/Object;", Kind: vmiface.Reference, Access: vmiface.Private}
	}
	long := func(name string, access vmiface.Access) vmiface.FieldDef {
		return vmiface.FieldDef{Name: name, Descriptor: "J", Kind: vmiface.Long, Access: vmiface.Private | access}
	}
	switch class {
	case classClass:
		return []vmiface.FieldDef{
			reference("protectionDomain"), reference("signers"),
			// Compiled code reads these in place of calling a native method.
			{Name: "modifiers", Descriptor: "I", Kind: vmiface.Int, Access: vmiface.Private, Traits: vmiface.Stable},
			{Name: "vmHidden", Descriptor: "Z", Kind: vmiface.Boolean, Access: vmiface.Private, Traits: vmiface.Stable},
			{Name: "arrayClass", Descriptor: "Ljava/lang/Class;", Kind: vmiface.Reference, Access: vmiface.Private, Traits: vmiface.Stable},
		}
	case classLoaderClass:
		return []vmiface.FieldDef{reference(anchorField)}
	case "java/lang/Thread":
		return []vmiface.FieldDef{long("vmPermit", vmiface.Volatile), reference("vmScopedValueCache")}
	case "java/lang/StackFrameInfo":
		return []vmiface.FieldDef{long("vmPosition", 0)}
	}
	return nil
}

// referenceStrength returns how firmly the instances of a class of the class library hold their referent, or Strong if
// the class leaves that to its superclass.
func referenceStrength(class string) vmiface.Strength {
	switch class {
	case "java/lang/ref/SoftReference":
		return vmiface.Soft
	case "java/lang/ref/PhantomReference":
		return vmiface.Phantom
	case "java/lang/ref/FinalReference":
		return vmiface.Finalizable
	}
	return vmiface.Strong
}
