package natives

import (
	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/internal/npe"
	"github.com/jitvm/jitvm/vmiface"
)

// maxTraceDepth is HotSpot's limit on the frames of a stack trace.
const maxTraceDepth = 1024

type throwableFields struct{ backtrace, depth *vmiface.Field }

func (f *throwableFields) slots() []fieldSlot {
	return []fieldSlot{{"backtrace", &f.backtrace}, {"depth", &f.depth}}
}

// A traceEntry is an element of the long[] in Throwable.backtrace: a method's index in the upper half, and one more than
// the position in the lower. Names and lines are looked up only if somebody asks for the trace.
type traceEntry uint64

// belowHidden marks a first entry that is not where the exception arose.
const belowHidden traceEntry = 1 << 31

func newTraceEntry(at vmiface.Position) traceEntry {
	return traceEntry(at.Method.Index())<<32 | traceEntry(at.PC+1)
}

func (l *Library) position(e traceEntry) vmiface.Position {
	return vmiface.Position{Method: l.rt.Method(uint32(e >> 32)), PC: int(e&(belowHidden-1)) - 1}
}

func (l *Library) backtrace(throwable vmiface.Ref) []traceEntry {
	array := l.throwable.backtrace.Get(throwable).Ref()
	if array == vmiface.Null {
		return nil
	}
	return vmiface.Elements[traceEntry](array)
}

func (l *Library) throwableNative(method string) vmiface.NativeFunc {
	switch method {
	case "fillInStackTrace(I)Ljava/lang/Throwable;":
		return l.fillInStackTrace
	case "initStackTraceElements([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V":
		return l.initStackTraceElements
	case "getExtendedNPEMessage()Ljava/lang/String;":
		return l.getExtendedNPEMessage
	}
	return nil
}

func (l *Library) fillInStackTrace(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	throwable := args[0].Ref()
	class := l.rt.ClassOf(throwable)
	entries := make([]traceEntry, 0, 32)
	// The newest frames are the throwable's own: first those of fillInStackTrace, then its constructors.
	own := []string{"fillInStackTrace", "<init>"}
	var mark traceEntry
	for at := range t.Stack {
		for len(own) > 0 && (at.Method.Name() != own[0] || !class.IsSubtypeOf(at.Method.Class())) {
			own = own[1:]
		}
		switch {
		case len(own) > 0:
		case at.Method.Traits().Has(vmiface.Hidden):
			mark = belowHidden
		default:
			entries = append(entries, newTraceEntry(at)|mark)
		}
		if len(entries) == maxTraceDepth {
			break
		}
	}
	array, err := t.AllocateArray(l.classes.Primitive(vmiface.Long).Array(), len(entries))
	if err != nil {
		return 0, err
	}
	copy(vmiface.Elements[traceEntry](array), entries)
	l.throwable.backtrace.Set(t, throwable, array.Value())
	l.throwable.depth.Set(t, throwable, vmiface.IntValue(int32(len(entries))))
	return args[0], nil
}

func (l *Library) initStackTraceElements(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	const nativeLine = -2
	var classObject, module, class, method, file, line *vmiface.Field
	if err := l.bindFields(t, "java/lang/StackTraceElement", []fieldSlot{
		{"declaringClassObject", &classObject}, {"moduleName", &module}, {"declaringClass", &class},
		{"methodName", &method}, {"fileName", &file}, {"lineNumber", &line},
	}); err != nil {
		return 0, err
	}
	elements, entries := vmiface.Elements[vmiface.Ref](args[0].Ref()), l.backtrace(args[1].Ref())
	for i, element := range elements[:min(len(elements), len(entries))] {
		at := l.position(entries[i])
		c := at.Method.Class()
		moduleName, lineNumber := "", loader.Line(at)
		if loader.Of(c).Loader.IsBoot() {
			moduleName = "java.base"
		}
		if at.Method.Access().Has(vmiface.Native) {
			lineNumber = nativeLine
		}
		classObject.Set(t, element, mirror(c))
		line.Set(t, element, vmiface.IntValue(int32(lineNumber)))
		texts := [...]string{moduleName, loader.Name(c), at.Method.Name(), loader.Of(c).File.SourceFile}
		for j, field := range [...]*vmiface.Field{module, class, method, file} {
			text, err := l.literal(t, texts[j])
			if err != nil {
				return 0, err
			}
			field.Set(t, element, text.Value())
		}
	}
	return 0, nil
}

func (l *Library) getExtendedNPEMessage(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
	entries := l.backtrace(args[0].Ref())
	if len(entries) == 0 || entries[0]&belowHidden != 0 {
		return vmiface.Null.Value(), nil
	}
	at := l.position(entries[0])
	message := npe.Message(loader.Of(at.Method.Class()).File.Pool, loader.Declaration(at.Method), at.PC)
	if message == "" {
		return vmiface.Null.Value(), nil
	}
	return reference(l.classes.NewString(t, message))
}
