package frontend

import (
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// anyElement builds a getter or a setter of java.lang.reflect.Array, and reports whether m is one. It leaves to the native
// method what has to be converted or boxed, and what fails.
func (b *builder) anyElement(m *vmiface.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	isGet, isSet := strings.HasPrefix(m.Name(), "get") && len(args) == 2, strings.HasPrefix(m.Name(), "set") && len(args) == 3
	if !isGet && !isSet {
		return nil, false
	}
	array, index, kind := args[0], args[1], m.Result()
	if isSet {
		kind = m.Params()[2]
	}
	var refused, done []path
	holds := func(cond ssa.Cond, x, y *ssa.Value) bool {
		yes, no := b.split(cond, x, y, 0.9)
		b.follow(no)
		b.collect(&refused, nil)
		return b.follow(yes)
	}
	ofClass := func(kind vmiface.Kind, offset int) *ssa.Value { return b.classField(b.classOf(array), kind, offset) }
	switch {
	case !holds(ssa.Ne, array, b.Object(vmiface.Null)):
	case !holds(ssa.Ge, ofClass(vmiface.Byte, layout.ClassShape), b.Int(layout.ShapeReferenceArray)):
	case !holds(ssa.Eq, ofClass(vmiface.Byte, layout.ClassElementKind), b.Int(int(kind))):
	case !holds(ssa.Below, index, b.block.Op(ssa.Length, ssa.Int, array)):
	case isGet:
		b.collect(&done, b.load(ssa.LoadElem, accessedAs(kind), 0, array, index))
	case kind == vmiface.Reference && !holds(ssa.Ne, b.fitsElement(args[2], ofClass(vmiface.Int, layout.ClassElementClass)), b.Int(0)):
	default:
		b.block.Append(b.NewValue(ssa.StoreElem, ssa.Void, array, index, b.narrow(kind, args[2]))).Kind = accessedAs(kind)
		b.collect(&done, nil)
	}
	b.join(refused)
	if b.block != nil {
		b.collect(&done, b.callMethod(m, args))
	}
	return b.joinValues(done), true
}

// accessedAs returns the kind that the instructions use for an element, which the optimizer tells accesses apart by.
func accessedAs(kind vmiface.Kind) vmiface.Kind {
	if kind == vmiface.Boolean {
		return vmiface.Byte
	}
	return kind
}

// fitsElement gives 1 if a reference is null or an instance of the class with an id.
func (b *builder) fitsElement(object, id *ssa.Value) *ssa.Value {
	return b.unlessNull(object, b.Int(1), func() *ssa.Value { return b.set(ssa.Subtype, b.classOf(object), id) })
}
