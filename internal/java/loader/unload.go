package loader

import (
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/vmiface"
)

// Unloading follows section 12.7 of the Java language specification: a class goes when its defining loader does.
//
// Each ClassLoader but the JDK's built-in ones has a vmiface.Group. The object holds the group's anchor, and the group keeps the
// object, so the two die together. A hidden class has a group of its own, unless it asks to be tied to its loader. What the VM
// makes for a class, such as its arrays and the classes of its call sites, joins that class's group.
//
// A pool reaches another loader's class only by a name that its own loader has recorded. So it is enough that a loader keeps
// each class that it records, and that a hidden class keeps its loader.

// Keep keeps an object alive for as long as the class is. It may be null.
func (k *Class) Keep(t *vmiface.Thread, object vmiface.Ref) { t.Keep(k.group, object) }

// makeMortal gives a new loader a group, whose anchor is saved.
func (l *Loader) makeMortal(t *vmiface.Thread) (err error) {
	l.group, err = t.NewGroup()
	if err != nil {
		return t.RaiseIfMetadataFull(err)
	}
	t.Keep(l.group, l.object)
	l.registry.mortal.Store(l.group, l)
	return nil
}

// leaveLoader gives a hidden class a group of its own, whose anchor is saved.
func (k *Class) leaveLoader(t *vmiface.Thread) (err error) {
	k.group, err = t.NewGroup()
	if err != nil {
		return t.RaiseIfMetadataFull(err)
	}
	k.Keep(t, k.Loader.group.Anchor())
	return nil
}

// forget drops an unloaded loader from the tables that all share. The world is stopped.
func (r *Registry) forget(e vmiface.Event) {
	found, ok := r.mortal.LoadAndDelete(e.Group)
	if !ok {
		return
	}
	l := found.(*Loader)
	r.javaLoaders.CompareAndDelete(l.object, l)
	l.forgetConstraints()
	l.forgetModules()
}

// footprint estimates what the Java side keeps of a class on Go's heap: its file, both as it came and parsed, the outcomes
// of resolution, and the interpreter's tables. The constants come from heap profiles.
func (k *Class) footprint() int {
	const perConstant, perMethod = 24, 256
	file := k.File
	members := (len(file.Fields) + len(file.Methods)) * mem.SizeOf[classfile.Member]()
	bytes := 0
	if !k.Loader.IsBoot() || k.Hidden { // the library's files stay where they are
		bytes += k.fileSize
	}
	return bytes + mem.SizeOf[Class]() + mem.SizeOf[classfile.Class]() + members + file.Pool.Len()*perConstant + len(file.Methods)*perMethod
}
