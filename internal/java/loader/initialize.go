package loader

import (
	"errors"
	"slices"

	"github.com/jitvm/jitvm/vmiface"
)

const initializerError = "java/lang/ExceptionInInitializerError"

// needsInitializer reports whether initialising the class would do anything. If not, it starts out initialised, and no
// code ever tests for that.
func (k *Class) needsInitializer(def *vmiface.ClassDef) bool {
	if k.outline.SetsStatics {
		return true
	}
	return !def.Access.Has(vmiface.Interface) && len(initializedFirst(def.Super, def.Interfaces)) > 0
}

// initializedFirst lists, in order, the supertypes that are yet to be initialised before a class that has them.
func initializedFirst(super *vmiface.Class, interfaces []*vmiface.Class) (order []*vmiface.Class) {
	if super != nil && !super.IsInitialized() {
		order = append(order, super)
	}
	if len(interfaces) == 0 {
		return order
	}
	seen := map[*vmiface.Class]bool{}
	var visit func([]*vmiface.Class)
	visit = func(interfaces []*vmiface.Class) {
		for _, iface := range interfaces {
			if seen[iface] {
				continue
			}
			seen[iface] = true
			visit(iface.Interfaces())
			if !iface.IsInitialized() && slices.ContainsFunc(iface.Methods(), isInstanceMethodWithBody) {
				order = append(order, iface)
			}
		}
	}
	visit(interfaces)
	return order
}

func isInstanceMethodWithBody(m *vmiface.Method) bool {
	return !m.Access().Has(vmiface.Abstract | vmiface.Static)
}

// initialize is steps 6 to 11 of section 5.5 of the JVM specification. The runtime does the locking around them.
func (k *Class) initialize(t *vmiface.Thread, c *vmiface.Class) error {
	err := k.runInitializers(t, c)
	if !errors.Is(err, vmiface.ErrThrown) {
		return err
	}
	k.noteFailure(t)
	if isInstance(t, t.Pending(), "java/lang/Error") {
		return err
	}
	cause, err := catch(t)
	if err != nil {
		return err
	}
	wrapper, err := k.registry().construct(t, initializerError, "(Ljava/lang/Throwable;)V", cause.Value())
	if err != nil {
		return err
	}
	return t.Throw(wrapper)
}

// runInitializers sets the constant fields, initialises the supertypes, and runs <clinit>.
func (k *Class) runInitializers(t *vmiface.Thread, c *vmiface.Class) error {
	if err := k.setConstants(t); err != nil {
		return err
	}
	if !c.IsInterface() {
		for _, super := range initializedFirst(c.Super(), c.Interfaces()) {
			if err := t.Initialize(super); err != nil {
				return err
			}
		}
	}
	if preset := k.registry().presets[c.Name()]; preset != nil && k.Loader.IsBoot() {
		preset(t, c)
		return nil
	}
	clinit := k.method("<clinit>", "()V")
	if clinit == nil {
		return nil
	}
	_, err := t.Invoke(clinit)
	return err
}

func (k *Class) setConstants(t *vmiface.Thread) error {
	for i, f := range k.File.Fields {
		if f.ConstantValue == 0 {
			continue
		}
		constant, err := k.resolve(t, f.ConstantValue)
		if err != nil {
			return err
		}
		k.class.Fields()[i].Set(t, vmiface.Null, constant.Value)
	}
	return nil
}

// noteFailure keeps a description of the pending exception, which later uses of the class give as their cause.
func (k *Class) noteFailure(t *vmiface.Thread) {
	r := k.registry()
	text := "Exception " + Name(r.rt.ClassOf(t.Pending()))
	if message := r.detailMessage(t.Pending()); message != vmiface.Null {
		text += ": " + r.GoString(message)
	}
	if thread := t.Object(); thread != vmiface.Null {
		if name := FindField(r.rt.ClassOf(thread), "name", stringType); name != nil && name.Get(thread) != 0 {
			text += ` [in thread "` + r.GoString(name.Get(thread).Ref()) + `"]`
		}
	}
	k.failure.Store(&text)
}

func (k *Class) newFailedClassError(t *vmiface.Thread) (exception vmiface.Ref, err error) {
	r := k.registry()
	cause := vmiface.Null
	if text := k.failure.Load(); text != nil {
		cause, err = r.NewThrowable(t, initializerError, *text)
		if err != nil {
			return vmiface.Null, err
		}
	}
	return r.newWithCause(t, noClassDefFound, "Could not initialize class "+Name(k.class), cause)
}
