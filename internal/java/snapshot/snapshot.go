// Package snapshot saves what a JDK's start leaves in the heap, and restores it in another VM, which then need not run most
// of that start.
//
// # The idea
//
// A snapshot is logical: classes by name, and objects as lists of field values, so it does not depend on where anything
// lay. It has the static fields of the classes that were initialised, all that those reach, and the table of modules.
// Restoring makes the objects at once, and gives a class its fields in place of running its initialiser, when something first
// uses it. The library's first and third phases then run as ever, and only the second, which builds the modules, is left out.
//
// # What may differ between VMs
//
//   - The classes in [personal] hold a VM's properties, streams, threads or seeds. They are not saved, and each VM
//     initialises them itself. Capture fails if a saved class still leads to such a thing.
//   - A saved class may have read a property. A VM that sets one which such a class names cannot use the snapshot.
//   - Identity hashes come from addresses, so hash tables whose keys are not all strings are mended.
package snapshot

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/vmiface"
)

// A Snapshot is read-only, so any number of VMs may share it.
type Snapshot struct {
	Classes []class
	Objects []object // by index, less one
	Statics []statics
	Modules []module

	BootLayer, UnnamedBootModule index
	// ClassPath is the one that the system class loader has, or "". Domains are by its elements.
	ClassPath string
	Domains   []index
	// Tables are the hash tables that the library must build again. Go can mend the IdentityTables, whose keys all have
	// their identity hashes.
	Tables, IdentityTables []index
	// Properties are the names that saved classes may have asked for. One that ends in a dot is a prefix.
	Properties []string
}

// An index stands for a reference, and is 0 for null.
type index uint32

// A class is one that has instances in the snapshot, or whose mirror is there.
type class struct {
	Name      string
	Primitive vmiface.Kind
	// Layout is a checksum of the offsets of an instance's fields, which the library keeps in its own fields for Unsafe.
	Layout uint32
}

type form uint8

const (
	instanceForm form = iota
	arrayForm
	mirrorForm // of Class
	stringForm
	internedForm
)

type object struct {
	Form  form
	Class int
	// Values are an instance's fields, in the order of instanceFields, or an array's elements.
	Values []vmiface.Value
	Text   string
}

// statics are the values of a class's staticFields.
type statics struct {
	Class  string
	Values []vmiface.Value
	// Eager says that the class has no initialiser, in whose place it could get them.
	Eager bool
}

type module struct {
	Object, Loader          index
	Name, Version, Location string
	Open                    bool
	Packages                []string
	Grants                  []grant
}

// A grant is a loader.Grant.
type grant struct {
	Package string
	Other   index
	Reads   bool
	ToAll   bool
}

// Fits returns why a VM with these properties cannot use the snapshot, or nil.
func (s *Snapshot) Fits(properties map[string]string) error {
	for name := range properties {
		asked := func(known string) bool {
			return name == known || strings.HasSuffix(known, ".") && strings.HasPrefix(name, known)
		}
		if name != classPathProperty && slices.ContainsFunc(s.Properties, asked) {
			return fmt.Errorf("the property %s changes how the library starts", name)
		}
	}
	return nil
}

func instanceFields(c *vmiface.Class) (fields []*vmiface.Field) {
	for ; c != nil; c = c.Super() {
		for _, f := range c.Fields() {
			if !f.Access().Has(vmiface.Static) {
				fields = append(fields, f)
			}
		}
	}
	return fields
}

func layoutOf(fields []*vmiface.Field) uint32 {
	var offsets []byte
	for _, f := range fields {
		offsets = append(offsets, byte(f.Kind()), byte(f.Offset()), byte(f.Offset()>>8))
	}
	return crc32.ChecksumIEEE(offsets)
}
