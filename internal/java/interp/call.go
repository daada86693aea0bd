package interp

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/vmiface"
)

// call makes a call whose target the inner loop cannot find, because it is not linked yet or fails.
func (r *runner) call(in *instr, f address, link *vmiface.Link) (_ *instr, err error) {
	target := link.Method
	if in.op == opCall {
		target, err = r.dispatch(in, link, f.value(in.b).Ref())
	} else {
		err = r.initializeCallee(in, target)
	}
	if err != nil {
		return nil, err
	}
	return r.invoke(in, f, target)
}

// invoke makes a call that needs a sync point, or goes to anything but translated code.
func (r *runner) invoke(in *instr, f address, target *vmiface.Method) (*instr, error) {
	args := f.values(in.b, int(in.n))
	if target.Bytecode() == nil || target.IsNativeOrCompiled() && !r.shunsCodeOf(target) {
		result, err := r.t.Call(target, args)
		if err != nil {
			return nil, err
		}
		*f.value(in.a) = result
		r.noteReturn()
		return in.next(), nil
	}
	callee, err := r.t.PushFrame(target, args)
	if err != nil {
		return nil, err
	}
	*addressOf(callee).u32(returnLink) = uint32(in.address() - r.classBase())
	return r.begin(target)
}

// initializeCallee links a static call only once the class's initialiser has ended, since the inner loop does not check.
func (r *runner) initializeCallee(in *instr, target *vmiface.Method) error {
	if err := r.t.Initialize(target.Class()); err != nil {
		return err
	}
	if target.Class().IsInitialized() {
		publish(in, uint64(target.Address()))
	}
	return nil
}

// dispatch returns the method that a call with a receiver reaches.
func (r *runner) dispatch(in *instr, link *vmiface.Link, receiver vmiface.Ref) (*vmiface.Method, error) {
	m := link.Method
	if m.Access().Has(vmiface.Static) {
		if err := r.t.Initialize(m.Class()); err != nil {
			return nil, err
		}
	}
	if receiver == vmiface.Null {
		return nil, r.raise(vmiface.NullPointer)
	}
	class := r.t.Runtime().ClassOf(receiver)
	word := atomic.LoadUint64(&in.k)
	if word == 0 || link.Dispatch == vmiface.ByInterface {
		// Verification does not vouch for a receiver's interfaces.
		var named *vmiface.Class
		if bytecode.Op(r.current().Bytecode()[in.pc]) == bytecode.Invokeinterface {
			named = link.Class
		}
		if named != nil && !class.IsSubtypeOf(named) {
			return nil, r.t.Raise(vmiface.Fault{Kind: vmiface.NotImplemented, From: class, To: named})
		}
		publish(in, dispatchWord(link, named))
	}
	if link.Dispatch == vmiface.Direct {
		return m, nil
	}
	if target := class.Select(m); target != nil {
		return target, nil
	}
	return nil, r.t.Raise(vmiface.Fault{Kind: vmiface.NotImplemented, From: class, To: m.Class()})
}

// dispatchWord returns the link word of an opCall whose receiver must implement named, unless that is nil.
func dispatchWord(link *vmiface.Link, named *vmiface.Class) uint64 {
	m := link.Method
	slot := uint64(m.Slot()) << dispatchBits
	switch {
	case link.Dispatch == vmiface.ByInterface && m.Slot() >= 0:
		if named == nil {
			named = m.Class()
		}
		return callInterface | slot | uint64(m.Class().InterfaceID())<<ownerShift | uint64(named.InterfaceID())<<namedShift
	case named != nil, m.Access().Has(vmiface.Static) && !m.Class().IsInitialized():
		return 0 // each call needs a check that the inner loop does not make
	case link.Dispatch == vmiface.Virtual && m.Slot() >= 0:
		return callVirtual | slot
	}
	return callDirect | uint64(m.Address())
}

// seeCall counts the call that follows in, and makes it too if that spares linking it twice.
func (r *runner) seeCall(in *instr, f address) (*instr, error) {
	site, call := address(in.k).site(), in.next()
	if word := atomic.LoadUint64(&call.k); word != 0 && word&dispatchMask != callDirect {
		seeReceiver(in, f)
		return call, nil
	}
	var first vmiface.Link
	link, err := r.link(call, &first)
	if err != nil {
		return nil, err
	}
	if link.Dispatch == vmiface.Direct {
		site.Counts[0]++
	} else {
		seeReceiver(in, f)
	}
	return r.call(call, f, link)
}

// seeReceiver counts the receiver of a call, in the call's second counts too if the first have no place for its class.
func seeReceiver(in *instr, f address) {
	site, receiver := address(in.k).site(), f.value(in.b).Ref()
	others := site.Others
	site.See(receiver)
	if site.Others != others {
		address(in.k + siteSize).site().See(receiver)
	}
}

// called tells the policy of a call that has not begun, and hands it to the method's code if there is any by then.
func (r *runner) called(in *instr, f address) (*instr, error) {
	if r.isStepping() {
		return in.next(), nil
	}
	m := r.t.MethodOf(f.frame())
	next, err := r.config.Policy.Called(r.t, m)
	if err != nil {
		return nil, err
	}
	in.b = offset(next - 1)
	if !m.IsCompiled() {
		*address(in.k).u32(0)++ // the profile's Calls
		return in.next(), nil
	}
	link := f.unsigned(returnLink)
	r.t.PopFrame(f.frame())
	result, err := r.t.Call(m, f.values(slotAt(0), m.ArgSlots()))
	return r.finish(f.frame(), link, result, err)
}

// looped tells the policy of a jump back, and hands the frame to code for that loop if there is any.
func (r *runner) looped(in *instr, f address) (*instr, error) {
	if r.isStepping() || f.frame() == r.cleanup.frame { // compiled code would bar no handler
		return in.next(), nil
	}
	*address(in.k).u32(0)++ // the profile's BackEdges
	loop := vmiface.Request{Method: r.t.MethodOf(f.frame()), OSR: in.n != 0, PC: int(in.pc), Monitors: f.frame().Monitors()}
	next, err := r.config.Policy.Looped(r.t, loop)
	if err != nil {
		return nil, err
	}
	in.b = offset(next - 1)
	code := loop.Method.OSRCode(loop.PC, loop.Monitors)
	if !loop.OSR || code == nil || !r.t.CanEnterOSR(code) {
		return in.next(), nil
	}
	link := f.unsigned(returnLink)
	result, how, err := r.t.EnterOSR(code, f.frame())
	if how == nil {
		return r.finish(f.frame(), link, result, err)
	}
	return r.resume(*how)
}
