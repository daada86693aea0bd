package stack

import (
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// maxTraceDepth is HotSpot's limit on the frames of a stack trace.
const maxTraceDepth = 1024

// An entry is a frame in a trace: a method's index in the upper half, and one more than the position in the lower. Names
// and lines are looked up only if somebody asks for them.
type entry uint64

// belowHidden marks a first entry that is not where the exception arose.
const belowHidden entry = 1 << 31

func newEntry(at vmiface.Position) entry { return entry(at.Method.Index())<<32 | entry(at.PC+1) }

func (e entry) position(env bind.Env) vmiface.Position {
	return vmiface.Position{Method: env.Thread().Runtime().Method(uint32(e >> 32)), PC: int(e&(belowHidden-1)) - 1}
}

// newTrace is bind.NewArray without its search for the array's class, which every exception would pay for.
func newTrace(env bind.Env, entries []entry) (bind.Object, error) {
	trace, err := bind.Rooted(env.Thread().NewArray(env.Classes().Primitive(vmiface.Long).Array(), len(entries)))
	copy(entriesOf(trace), entries)
	return trace, err
}

// entriesOf views a trace, which Java code holds as a long[].
func entriesOf(trace bind.Object) []entry { return bind.ArrayOf[entry](trace).Elements() }

// newBacktrace returns what a Throwable holds of the caller's own stack. That is a trace or, if one of its classes could be
// unloaded, an Object[] of the trace and the mirrors that prevent it.
func newBacktrace(env bind.Env, entries []entry) (bind.Object, error) {
	trace, err := newTrace(env, entries)
	if err != nil {
		return bind.Null, err
	}
	parts := append(make([]bind.Object, 0, 8), trace)
	var last *vmiface.Group
	for _, e := range entries {
		if c := e.position(env).Method.Class(); c.Group() != nil && c.Group() != last {
			parts = append(parts, bind.Mirror(c))
			last = c.Group()
		}
	}
	if len(parts) == 1 {
		return trace, nil
	}
	backtrace, err := env.MakeObjects("java/lang/Object", len(parts))
	if err != nil {
		return bind.Null, err
	}
	for i, part := range parts {
		backtrace.Set(env, i, part)
	}
	return backtrace.Object, nil
}

// backtraceEntries views a backtrace, which may be null.
func backtraceEntries(env bind.Env, backtrace bind.Object) []entry {
	if !backtrace.IsNull() && env.ClassOf(backtrace).ElementKind() == vmiface.Reference {
		return entriesOf(bind.ObjectsOf(backtrace).At(env, 0))
	}
	return entriesOf(backtrace)
}

func isHidden(at vmiface.Position) bool { return at.Method.Traits().Has(vmiface.Hidden) }

func (n *Natives) traceElement() bind.Table {
	return bind.Table{
		"initStackTraceElements": bind.OneOf(
			func(env bind.Env, elements bind.Objects, throwable bind.Object) error { // JDK 17
				return n.describeTrace(env, elements, n.backtrace.Get(env, throwable))
			},
			func(env bind.Env, elements bind.Objects, trace bind.Object, _ int32) error {
				return n.describeTrace(env, elements, trace)
			}),
		"initStackTraceElement": func(env bind.Env, element, frameInfo bind.Object) error {
			return n.describe(env, element, n.frame.position.Get(env, frameInfo))
		},
	}
}

// describeTrace fills in the elements of a StackTraceElement[].
func (n *Natives) describeTrace(env bind.Env, elements bind.Objects, trace bind.Object) error {
	entries := backtraceEntries(env, trace)
	for i := range min(elements.Len(), len(entries)) {
		err := env.Scope(func() error { return n.describe(env, elements.At(env, i), entries[i]) })
		if err != nil {
			return err
		}
	}
	return nil
}

// elementFields are those of a StackTraceElement.
type elementFields struct {
	class, loaderName, module, version, className, method, file bind.Field[bind.Object]
	line                                                        bind.Field[int32]
}

func (f *elementFields) setNames() {
	f.class.Name, f.loaderName.Name, f.module.Name, f.version.Name = "declaringClassObject", "classLoaderName", "moduleName", "moduleVersion"
	f.className.Name, f.method.Name, f.file.Name, f.line.Name = "declaringClass", "methodName", "fileName", "lineNumber"
}

// A source is what a StackTraceElement says of its frame.
type source struct {
	module, version, className, method, file bind.Object
	line                                     int32
}

func sourceOf(strings *literals, at vmiface.Position) source {
	const nativeLine = -2
	line := loader.Line(at)
	if at.Method.Access().Has(vmiface.Native) {
		line = nativeLine
	}
	c := at.Method.Class()
	k := loader.Of(c)
	return source{
		module: strings.of(k.Module().Name), version: strings.of(k.Module().Version),
		className: strings.of(loader.Name(c)), method: strings.of(at.Method.Name()),
		file: strings.of(k.File.SourceFile), line: int32(line),
	}
}

// describe fills in a StackTraceElement.
func (n *Natives) describe(env bind.Env, element bind.Object, e entry) error {
	s, err := n.sources.get(env, e, sourceOf)
	if err != nil {
		return err
	}
	f, c := &n.element, e.position(env).Method.Class()
	f.class.Set(env, element, bind.Mirror(c))
	f.className.Set(env, element, s.className)
	f.method.Set(env, element, s.method)
	f.file.Set(env, element, s.file)
	f.line.Set(env, element, s.line)
	if classLoader := env.Root(loader.Of(c).Loader.Object()); !classLoader.IsNull() {
		f.loaderName.Set(env, element, n.loaderName.Get(env, classLoader))
	}
	f.module.Set(env, element, s.module)
	if !s.version.IsNull() { // the embedded core has no such field
		f.version.Set(env, element, s.version)
	}
	return nil
}
