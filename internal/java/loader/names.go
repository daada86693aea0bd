package loader

import (
	"fmt"
	"strings"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// descriptors has the letter of each kind that is a primitive type, by kind.
var descriptors = [vmiface.Reference]string{
	vmiface.Void: "V", vmiface.Boolean: "Z", vmiface.Byte: "B", vmiface.Char: "C", vmiface.Short: "S", vmiface.Int: "I",
	vmiface.Float: "F", vmiface.Long: "J", vmiface.Double: "D",
}

// KindOf returns the kind of the type that a well-formed descriptor describes.
func KindOf(descriptor string) vmiface.Kind { return outline.KindOf(descriptor) }

// Descriptor returns the descriptor of a class, an array class or a primitive type.
func Descriptor(c *vmiface.Class) string {
	if c.Kind() != vmiface.Reference {
		return descriptors[c.Kind()]
	}
	return classfile.Descriptor(c.Name())
}

// Name returns a class's name as Class.getName does: "java.lang.String", "[I" or "int".
func Name(c *vmiface.Class) string {
	name := dotted(c.Name())
	base := baseOf(c)
	if !Of(base).Hidden {
		return name
	}
	suffix := fmt.Sprintf("/0x%016x", base.ID())
	if c.IsArray() {
		return strings.TrimSuffix(name, ";") + suffix + ";"
	}
	return name + suffix
}

// TypeName returns the described type as Java source has it, such as "java.lang.String[]".
func TypeName(descriptor string) string {
	base := strings.TrimLeft(descriptor, "[")
	name := dotted(classfile.ClassName(base))
	if kind := KindOf(base); kind != vmiface.Reference {
		name = kind.String()
	}
	return name + strings.Repeat("[]", len(descriptor)-len(base))
}

// Signature returns a method as HotSpot's messages have it, such as "int p.Main.f(long, java.lang.String)".
func Signature(m *vmiface.Method) string {
	return signatureOf(Name(m.Class())+"."+m.Name(), m.Descriptor())
}

func signatureOf(name, descriptor string) string {
	params, result, _ := bytecode.ParseMethod(descriptor) // the parser has checked it
	for i, param := range params {
		params[i] = TypeName(param)
	}
	return fmt.Sprintf("%s %s(%s)", TypeName(result), name, strings.Join(params, ", "))
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

func packageOf(name string) string { return name[:max(0, strings.LastIndexByte(name, '/'))] }

// baseOf returns the innermost element type of an array class, and any other class itself.
func baseOf(c *vmiface.Class) *vmiface.Class {
	for c.IsArray() {
		c = c.Element()
	}
	return c
}

func kindOfClass(c *vmiface.Class) string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Access().Has(vmiface.Abstract) && !c.IsArray():
		return "abstract class"
	}
	return "class"
}

// whereabouts says where two classes come from, in the words that end HotSpot's messages.
func whereabouts(a, b *vmiface.Class) string {
	return whereaboutsOf(Name(a), Of(a).module, Name(b), Of(b).module)
}

func whereaboutsOf(a string, aModule *Module, b string, bModule *Module) string {
	if aModule == bModule {
		return fmt.Sprintf("(%s and %s are in %s)", a, b, aModule.whereabouts())
	}
	return fmt.Sprintf("(%s is in %s; %s is in %s)", a, aModule.whereabouts(), b, bModule.whereabouts())
}

// IsJDKName reports whether a class's name lies among the JDK's.
func IsJDKName(name string) bool {
	root, _, _ := strings.Cut(name, "/")
	return root == "java" || root == "javax" || root == "jdk" || root == "sun" || strings.HasPrefix(name, "com/sun/")
}
