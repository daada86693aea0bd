package loader

import (
	"github.com/jitvm/jitvm/internal/bootstrap"
	"github.com/jitvm/jitvm/internal/classfile"
	"github.com/jitvm/jitvm/internal/classpath"
	"github.com/jitvm/jitvm/vmiface"
)

const bootstrapError = "java/lang/BootstrapMethodError"

// callSite identifies an invokedynamic instruction, or all that name one pool entry if no program can tell them apart.
type callSite struct {
	index  int
	method *vmiface.Method
	pc     int
}

func (k *Class) linkDynamic(t *vmiface.Thread, m *vmiface.Method, pc, index int) (vmiface.Link, error) {
	site := callSite{index, m, pc}
	if bootstrap.Shareable(k.File, index) {
		site = callSite{index: index}
	}
	k.sitesMu.Lock()
	known := k.sites[site]
	k.sitesMu.Unlock()
	if known != nil {
		return known.outcome(t, k.registry())
	}
	if t == nil {
		return vmiface.Link{}, errNeedsThread
	}
	link, err := k.linkCallSite(t, index)
	return k.registry().settle(t, link, err, func(r *resolution) *resolution {
		k.sitesMu.Lock()
		defer k.sitesMu.Unlock()
		if k.sites == nil {
			k.sites = map[callSite]*resolution{}
		}
		if k.sites[site] == nil {
			k.sites[site] = r
		}
		return k.sites[site]
	})
}

// linkCallSite runs the bootstrap method only where the VM cannot do that method's work itself.
func (k *Class) linkCallSite(t *vmiface.Thread, index int) (vmiface.Link, error) {
	r := k.registry()
	data, err := bootstrap.Spin(k.File, index, int(r.spun.Add(1)))
	if err == nil {
		return k.defineSpun(t, index, data)
	}
	if r.linker == nil {
		return vmiface.Link{}, r.Throw(t, bootstrapError, err.Error())
	}
	m, err := r.linker.CallSite(t, k.class, index)
	if err != nil {
		return vmiface.Link{}, err
	}
	return vmiface.Link{Class: m.Class(), Method: m}, nil
}

// IsScaffolding reports whether a member only serves the call site that its class was spun for. Reflection does not
// show it, since the lambda classes that HotSpot makes have nothing static.
func (k *Class) IsScaffolding(m *classfile.Member) bool {
	return k.caller != nil && m.Access.Has(classfile.Static)
}

// defineSpun defines the hidden class whose static method stands for a call site.
func (k *Class) defineSpun(t *vmiface.Thread, index int, data []byte) (vmiface.Link, error) {
	if err := k.resolveStaticArgs(t, index); err != nil {
		return vmiface.Link{}, err
	}
	spun, err := k.Loader.parse(t, classpath.File{Data: data, Origin: k.Origin})
	if err != nil {
		return vmiface.Link{}, err
	}
	spun.Hidden, spun.caller = true, k.actor()
	def, err := spun.prepare(t)
	if err != nil {
		return vmiface.Link{}, err
	}
	c, err := spun.define(t, def)
	if err != nil {
		return vmiface.Link{}, err
	}
	// A bootstrap method would have initialised it, and a compiler can then fold its static field.
	if err := t.Initialize(c); err != nil {
		return vmiface.Link{}, err
	}
	return vmiface.Link{Class: c, Method: spun.method(bootstrap.Target, k.File.Pool.Descriptor(index))}, nil
}

// resolveStaticArgs makes a missing class or method fail the call site, as it does when a bootstrap method is given its
// arguments, and not a later call of the spun code.
func (k *Class) resolveStaticArgs(t *vmiface.Thread, index int) error {
	constants := k.File.Pool
	for _, arg := range k.File.Bootstraps[constants.Dynamic(index).Bootstrap].Args {
		var err error
		switch constants.Tag(arg) {
		case classfile.TagClass:
			_, err = k.resolve(t, arg)
		case classfile.TagMethodHandle:
			_, err = k.resolve(t, constants.Handle(arg).Index)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
