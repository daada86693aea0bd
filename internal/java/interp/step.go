package interp

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// step does an instruction at which the inner loop has stopped.
func (r *runner) step(in *instr, f address) (*instr, error) {
	var err error
	switch op := in.op; op {
	case opReturn:
		return r.leave(f, *f.value(in.b))
	case opReturnK:
		return r.leave(f, vmiface.Value(in.k))
	case opConstructed:
		return r.constructed(in, f)
	case opLoop:
		return address(in.k).instr(), r.t.Poll()
	case opRet:
		return r.ret(f, in.b)
	case opCountCall:
		return r.called(in, f)
	case opCountLoop:
		return r.looped(in, f)
	case opSee:
		address(in.k).site().See(f.value(in.b).Ref())
	case opSeeCall:
		return r.seeCall(in, f)

	case opIdiv, opIrem, opLdiv, opLrem:
		err = r.raise(vmiface.DivisionByZero)
	case opFrem:
		f.setFloat(in.a, remainder(f.float(in.b), f.float(in.c)))
	case opDrem:
		*f.f64(in.a) = remainder(*f.f64(in.b), *f.f64(in.c))
	case opD2i:
		f.setInt(in.a, saturate[int32](*f.f64(in.b), math.MaxInt32))
	case opD2l:
		*f.i64(in.a) = saturate[int64](*f.f64(in.b), math.MaxInt64)

	case opSynchronize:
		err = r.t.Synchronize(f.frame())
	case opMonitorEnter:
		err = r.t.EnterIn(f.frame(), f.value(in.b).Ref())
	case opMonitorExit:
		err = r.t.ExitIn(f.frame(), f.value(in.b).Ref())
	case opThrow:
		err = r.t.Throw(f.value(in.b).Ref())
	case opFence:
		vmiface.PublishFence()

	case opLoadByte, opLoadChar, opLoadShort, opLoad32, opLoad64, opStoreByte, opStore16, opStore32, opStore64, opStoreRef,
		opArrayLength:
		err = r.accessArray(in, f)
	default:
		return r.stepSite(in, f)
	}
	return in.next(), err
}

// remainder gives the NaN that the processor's arithmetic does, and not Go's own.
func remainder[F float32 | float64](x, y F) F {
	if rest := math.Mod(float64(x), float64(y)); !math.IsNaN(rest) {
		return F(rest)
	}
	return x / y * 0 // the quotient is infinite or NaN
}

// saturate converts NaN, or a number that is at or beyond an end of T's range.
func saturate[T int32 | int64](d float64, largest T) T {
	switch {
	case d > 0:
		return largest
	case d < 0:
		return ^largest
	}
	return 0
}

// accessArray raises an access's exception, or does a store that needs the barrier or a closer look at the classes.
func (r *runner) accessArray(in *instr, f address) error {
	array := f.value(in.b).Ref()
	rt := r.t.Runtime()
	if array == vmiface.Null {
		return r.raise(vmiface.NullPointer)
	}
	index := int(f.int(in.c))
	if index < 0 || index >= array.Length() {
		return r.t.Raise(vmiface.Fault{Kind: vmiface.ArrayIndex, Index: index, Length: array.Length()})
	}
	class := rt.ClassOf(array)
	v := *f.value(in.a)
	if in.op == opStoreRef {
		if from := rt.ClassOf(v.Ref()); class.Element() != nil && !from.IsSubtypeOf(class.Element()) {
			return r.t.Raise(vmiface.Fault{Kind: vmiface.ArrayStore, From: from})
		}
	} else if class.ElementKind() == vmiface.Byte {
		atomic.StoreUint64(&in.k, uint64(class.ID()))
	}
	r.t.Store(array, class.ElementKind(), class.ElementKind().ElementOffset(index), v)
	return nil
}

// stepSite does an instruction that refers to the constant pool.
func (r *runner) stepSite(in *instr, f address) (*instr, error) {
	var first vmiface.Link
	link, err := r.link(in, &first)
	switch {
	case err != nil:
		return nil, err
	case in.op == opCall || in.op == opCallStatic:
		return r.call(in, f, link)
	}
	return in.next(), r.useLink(in, f, link)
}

// linkedOnce stands for the link of a site that has needed it once. Most never do again, so it is not worth keeping.
var linkedOnce = new(vmiface.Link)

// link returns what an instruction of the newest frame refers to. The first time, that is put in first.
func (r *runner) link(in *instr, first *vmiface.Link) (*vmiface.Link, error) {
	m := r.current()
	slot := &m.code.Load().links[in.c]
	known := slot.Load()
	if known != nil && known != linkedOnce {
		return known, nil
	}
	mark := r.t.Mark()
	link, err := m.Class().Pool().LinkSite(r.t, m.Method, int(in.pc))
	r.t.Release(mark)
	if err != nil {
		return nil, err
	}
	if (in.op == opCall || in.op == opCallStatic) && link.Method.ArgSlots() != int(in.n) {
		return nil, r.reject(r.t, m.Method, fmt.Errorf("the call at %d passes %d slots to %v", in.pc, in.n, link.Method))
	}
	vmiface.PublishFence() // of a constant that the pool has just built
	if known == nil {
		slot.Store(linkedOnce)
		*first = link
		return first, nil
	}
	known = new(link)
	slot.Store(known)
	return known, nil
}

// useLink does an instruction other than a call, and gives it a link word if the inner loop can do it from now on.
func (r *runner) useLink(in *instr, f address, link *vmiface.Link) (err error) {
	var object vmiface.Ref
	switch in.op {
	case opLdc:
		*f.value(in.a) = link.Value
		publish(in, uint64(link.Value))
		return nil
	case opCheckcast, opInstanceof:
		return r.testClass(in, f, link.Class)
	case opNew:
		object, err = r.instantiate(in, link.Class)
	case opNewArray:
		object, err = r.t.AllocateArray(link.Class, int(f.int(in.b)))
	case opMultiNewArray:
		object, err = r.allocateArrays(link.Class, f.values(in.b, int(in.n)))
	default:
		return r.accessField(in, f, link.Field)
	}
	if err == nil {
		*f.value(in.a) = object.Value()
	}
	return err
}

// publish sets a link word. It writes only once, so that threads go on sharing the cache line.
func publish(in *instr, link uint64) {
	if atomic.LoadUint64(&in.k) != link {
		atomic.StoreUint64(&in.k, link)
	}
}

func (r *runner) testClass(in *instr, f address, wanted *vmiface.Class) error {
	publish(in, uint64(wanted.ID()))
	var class *vmiface.Class
	if object := f.value(in.b).Ref(); object != vmiface.Null {
		class = r.t.Runtime().ClassOf(object)
	}
	is := class != nil && class.IsSubtypeOf(wanted)
	if in.op == opInstanceof {
		*f.value(in.a) = vmiface.BoolValue(is)
	} else if class != nil && !is {
		return r.t.Raise(vmiface.Fault{Kind: vmiface.ClassCast, From: class, To: wanted})
	}
	return nil
}

func (r *runner) instantiate(in *instr, class *vmiface.Class) (vmiface.Ref, error) {
	if err := r.t.Initialize(class); err != nil {
		return vmiface.Null, err
	}
	if buffer := address(class.Address()).unsigned(layout.ClassBuffer); storesStayInOrder && buffer != 0 && class.IsInitialized() {
		publish(in, uint64(buffer)<<32|uint64(class.ID()))
	}
	return r.t.Allocate(class)
}

func (r *runner) allocateArrays(class *vmiface.Class, counts []vmiface.Value) (vmiface.Ref, error) {
	lengths := make([]int, len(counts))
	level := class
	for i, count := range counts {
		if level == nil || !level.IsArray() {
			return vmiface.Null, r.reject(r.t, r.current().Method, fmt.Errorf("%v has fewer than %d dimensions", class, len(counts)))
		}
		lengths[i] = int(count.Int())
		level = level.Element()
	}
	return r.t.AllocateMultiArray(class, lengths)
}

// accessField leaves later accesses to the inner loop, unless they need a fence or the class's initialiser still runs.
func (r *runner) accessField(in *instr, f address, field *vmiface.Field) error {
	holder := f.value(in.b).Ref()
	link := address(field.Offset())
	direct := !field.Access().Has(vmiface.Volatile) || loadsStayInOrder && in.op.isGet()
	if field.Access().Has(vmiface.Static) {
		class := field.Class()
		if err := r.t.Initialize(class); err != nil {
			return err
		}
		link += address(class.Mirror()) - f.ref(heapBase) // static fields lie in the Class object
		direct = direct && class.IsInitialized()
	} else if holder == vmiface.Null {
		return r.raise(vmiface.NullPointer)
	}
	if direct {
		publish(in, uint64(link))
	}
	if in.op.isGet() {
		*f.value(in.a) = field.Get(holder)
	} else {
		field.Set(r.t, holder, *f.value(in.a))
	}
	return nil
}
