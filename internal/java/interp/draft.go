package interp

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/vmiface"
)

// Constants is the part of a vmiface.Pool that needs no runtime.
type Constants interface {
	Entry(index int) vmiface.PoolEntry
}

// A Source is a method's bytecode, with all else that its translation depends on.
type Source struct {
	Code                []byte
	Handlers            []bytecode.Handler
	MaxLocals, MaxStack int
	Result              vmiface.Kind
	Constants           Constants
	Synchronized        bool
	// SetsFinals marks the constructor of a class that has final instance fields.
	SetsFinals bool

	finalize *vmiface.Method // in the constructor of an Object that has finalizers
}

func sourceOf(m *vmiface.Method) Source {
	s := Source{
		Code: m.Bytecode(), Handlers: make([]bytecode.Handler, len(m.Handlers())), MaxLocals: m.MaxLocals(), MaxStack: m.MaxStack(),
		Result: m.Result(), Constants: m.Class().Pool(), Synchronized: m.Access().Has(vmiface.Synchronized),
		SetsFinals: !storesStayInOrder && m.Name() == "<init>" && slices.ContainsFunc(m.Class().Fields(), isFinalInstanceField),
	}
	for i, h := range m.Handlers() {
		s.Handlers[i] = bytecode.Handler(h)
	}
	if finalize, register := finalization(m); register != nil {
		s.finalize = finalize
	}
	return s
}

func isFinalInstanceField(f *vmiface.Field) bool {
	return f.Access().Has(vmiface.Final) && !f.Access().Has(vmiface.Static)
}

// A Draft is a translation that belongs to no runtime: where an instruction will have an address, it has a distance from one
// of the bases. It never changes, so it can be made ahead of its use, and any number of runtimes can install it.
type Draft struct {
	instrs   []instr
	entries  []uint32 // see code.entries
	profiled []int32  // the positions that have counts
	sites    int
}

// A Drafter is a vmiface.Pool that may have translations of its class's methods.
type Drafter interface {
	// Draft returns nil for a method that is to be translated as usual.
	Draft(m *vmiface.Method) *Draft
}

// NewDraft translates a method for interpreters that have a Policy. It returns nil for bytecode that cannot be run.
func NewDraft(source Source) *Draft {
	t := translators.Get().(*translator)
	defer t.release()
	d, err := t.translateMethod(source, true)
	if err != nil {
		return nil
	}
	d.instrs = slices.Clone(d.instrs)
	return &d
}

// translators keeps the buffers of one translation for the next.
var translators = sync.Pool{New: func() any { return new(translator) }}

func (t *translator) release() {
	t.Source = Source{} // which would keep its class loaded
	translators.Put(t)
}

// A base is what the k of a drafted instruction counts from.
type base uint8

const (
	noBase base = iota
	headerBase
	methodCountsBase
	siteCountsBase
	bases
)

var baseOf = [1 << 8]base{
	opGoto: headerBase, opLoop: headerBase,
	opCountCall: methodCountsBase, opCountLoop: methodCountsBase,
	opCount: siteCountsBase, opSee: siteCountsBase, opSeeCall: siteCountsBase,
}

// install makes a draft the method's code.
func (m *method) install(d *Draft) (*code, error) {
	if m.profiled {
		if _, err := m.StartProfile(d.profiled); err != nil {
			return nil, err
		}
	}
	header, err := m.place(d.instrs, 0)
	return &code{header, d.entries, make([]atomic.Pointer[vmiface.Link], d.sites)}, err
}

// place copies drafted instructions into the class's metadata. Their jumps count from header or, if that is 0, from the first.
func (m *method) place(drafted []instr, header address) (address, error) {
	reserved, err := m.Class().Reserve(len(drafted) * int(instrSize))
	if err != nil {
		return 0, err
	}
	at := address(reserved)
	if header == 0 {
		header = at
	}
	from := [bases]address{headerBase: header}
	if m.profiled {
		from[methodCountsBase] = addressOf(m.Profile().MethodCounts)
		from[siteCountsBase] = addressOfFirst(m.Profile().Sites())
	}
	placed := at.instrs(len(drafted))
	copy(placed, drafted)
	for i := range placed {
		in := &placed[i]
		if in.op != opCountCase {
			in.k += uint64(from[baseOf[in.op]])
			continue
		}
		counts, err := m.StartCases(int(in.a), int(in.b))
		if err != nil {
			return 0, err
		}
		in.op, in.k = opCount, uint64(addressOf(&counts[in.k]))
	}
	return at, nil
}
