package natives

import "github.com/jitvm/jitvm/vmiface"

// invokeState is the part of a Library that invokeFamily uses.
type invokeState struct{}

// invokeFamily has the natives of Unsafe, reflection and method handles.
func (l *Library) invokeFamily(class, method string) vmiface.NativeFunc {
	switch class {
	case "java/lang/reflect/Array":
		return l.arrayNative(method)
	}
	return nil
}
