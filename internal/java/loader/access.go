package loader

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jitvm/jitvm/internal/java/bootstrap"
	"github.com/jitvm/jitvm/vmiface"
)

// Access control follows section 5.4.4 of the JVM specification.

func (k *Class) samePackage(other *Class) bool { return k.Loader == other.Loader && k.pkg == other.pkg }

func (k *Class) canAccess(c *vmiface.Class) bool {
	c = baseOf(c)
	if k.unchecked || k.samePackage(Of(c)) || k.isHelpedBy(c.Name()) {
		return true
	}
	if !c.Access().Has(vmiface.Public) {
		return false
	}
	isPrimitive := c.Kind() != vmiface.Reference
	return isPrimitive || k.module.barrier(Of(c).module, Of(c).pkg) == ""
}

func (k *Class) isHelpedBy(name string) bool { return k.concatenates && name == bootstrap.ConcatHelper }

// moduleComplaint says why k cannot access a public class.
func (k *Class) moduleComplaint(c *vmiface.Class) string {
	return fmt.Sprintf("class %s (in %v) cannot access class %s (in %v) because %s",
		dotted(k.actor().File.Name), k.module, Name(c), Of(c).module, k.module.barrier(Of(c).module, Of(c).pkg))
}

// actor returns the class whose rights k's code has.
func (k *Class) actor() *Class {
	if k.caller != nil {
		return k.caller
	}
	return k
}

// canAccessMember reports whether k may use a member of owner through a reference that names the class named.
func (k *Class) canAccessMember(t *vmiface.Thread, named, owner *vmiface.Class, access vmiface.Access) (bool, error) {
	actor := k.actor()
	switch {
	case access.Has(vmiface.Public) || k.unchecked || owner == k.class || owner == actor.class || k.isHelpedBy(owner.Name()):
		return true, nil
	case access.Has(vmiface.Private):
		mine, err := actor.NestHost(t)
		if err != nil {
			return false, err
		}
		theirs, err := Of(owner).NestHost(t)
		return mine == theirs, err
	case actor.samePackage(Of(owner)):
		return true, nil
	}
	self := actor.class
	if !access.Has(vmiface.Protected) || !self.IsSubtypeOf(owner) {
		return false, nil
	}
	// A protected instance member must be reached through the user's own line of classes, and not through a sibling.
	return access.Has(vmiface.Static) || named.IsSubtypeOf(self) || self.IsSubtypeOf(named), nil
}

// NestHost returns the host of the class's nest, which is a group of classes that share their private members. A class
// whose claim to another's nest does not hold is its own host.
func (k *Class) NestHost(t *vmiface.Thread) (*vmiface.Class, error) {
	k = k.actor()
	if k.File.NestHost == "" && k.nestHost.Load() == nil {
		return k.class, nil
	}
	if k.nestHost.Load() == nil {
		host := k
		c, err := k.Loader.Find(t, k.File.NestHost)
		switch {
		case errors.Is(err, vmiface.ErrThrown) && isInstance(t, t.Pending(), linkageError):
			t.Catch()
		case err != nil:
			return nil, err
		case c != nil && k.samePackage(Of(c)) && slices.Contains(Of(c).File.NestMembers, k.File.Name):
			host = Of(c)
		}
		k.nestHost.CompareAndSwap(nil, host)
	}
	return k.nestHost.Load().class, nil
}

// modifiers returns the words with which HotSpot's messages describe a member that cannot be accessed.
func modifiers(access vmiface.Access) (words string) {
	if access.Has(vmiface.Abstract) {
		words = "abstract "
	}
	switch {
	case access.Has(vmiface.Protected):
		words += "protected "
	case access.Has(vmiface.Private):
		words += "private "
	}
	return words
}
