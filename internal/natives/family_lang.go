package natives

import "github.com/jitvm/jitvm/vmiface"

// langFamily has the natives of java.lang and of what the class library needs to boot.
func (l *Library) langFamily(class, method string) vmiface.NativeFunc {
	switch class {
	case "java/lang/CharacterData":
		return characterDataNative(method)
	case "java/lang/Class":
		return l.classNative(method)
	case "java/lang/Double", "java/lang/Float":
		return floatBitsNative(method)
	case "java/lang/FloatText":
		return l.floatTextNative(method)
	case "java/lang/NullPointerException", "java/lang/StackTraceElement", "java/lang/Throwable":
		return l.throwableNative(method)
	case "java/lang/Object":
		return l.objectNative(method)
	case "java/lang/ProcessEnvironment", "jdk/internal/util/SystemProps$Raw":
		return l.environmentNative(method)
	case "java/lang/Runtime", "java/lang/Shutdown":
		return l.runtimeNative(method)
	case "java/lang/StrictMath":
		return strictMathNative(method)
	case "java/lang/String":
		return l.stringNative(method)
	case "java/lang/System":
		return l.systemNative(method)
	case threadClass:
		return l.threadNative(method)
	}
	return nil
}
