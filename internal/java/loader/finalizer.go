package loader

import (
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// RegisterFinalizer is a method that Object gets on a JDK, and that neither bytecode nor reflection sees. An object becomes
// finalizable when Object's constructor completes on it (JLS 12.6.1). So whoever executes that constructor calls this too,
// if the object's class overrides finalize.
var RegisterFinalizer = classfile.Member{Name: "registerFinalizer", Descriptor: "()V", Access: classfile.Private | classfile.Native}

// addFinalization follows the description of the methods that Object declares.
func (k *Class) addFinalization(def *vmiface.ClassDef) {
	native := k.registry().natives(objectClass, RegisterFinalizer)
	if native == nil {
		return
	}
	// The constructor is empty. It returns with the object on its stack, where that counts as live.
	i, _ := k.outline.Methods.Find(outline.KeyOf("<init>", "()V"))
	def.Methods[i].Code = []byte{byte(bytecode.Aload0), byte(bytecode.Return)}
	def.Methods[i].MaxStack = 1
	def.Methods = append(def.Methods, vmiface.MethodDef{
		Name: RegisterFinalizer.Name, Descriptor: RegisterFinalizer.Descriptor, Access: vmiface.Private | vmiface.Native,
		Params: []vmiface.Kind{vmiface.Reference}, Result: vmiface.Void, Traits: vmiface.Hidden, Native: native,
	})
}
