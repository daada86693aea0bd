package interp

import (
	"errors"
	"fmt"

	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
)

// A runner is the outer loop of one call from Go. Each of its steps returns one of three things:
//   - the instruction to go on with, in the thread's newest frame;
//   - an error that has reached that frame, and is still to be unwound;
//   - neither, once base is popped and result and err hold the call's outcome.
type runner struct {
	*Interpreter
	t    *vmiface.Thread
	base *vmiface.Frame // the oldest frame that this runner interprets

	result vmiface.Value
	err    error

	cleanup cleanup
}

func (r *runner) run(in *instr, err error) (vmiface.Value, error) {
	thread := address(r.t.Address())
	for {
		for err != nil {
			in, err = r.unwind(err)
		}
		if in == nil {
			return r.result, r.err
		}
		var f, callee address
		limit := thread.ref(layout.ThreadStack) + thread.ref(layout.ThreadStackSize) // PushFrame moves it
		in, f, callee = execute(in, addressOf(r.t.Frame()), thread, limit)
		r.t.SetFrame(f.frame())
		f.frame().SetPC(int(in.pc))
		if callee != 0 {
			in, err = r.invoke(in, f, r.t.Runtime().Method(*callee.u32(methodIndex)))
		} else {
			in, err = r.step(in, f)
		}
	}
}

// begin starts on a frame that has just been pushed.
func (r *runner) begin(m *vmiface.Method) (*instr, error) {
	own := r.methodOf(m)
	if own.code.Load() == nil {
		r.noteLinking()
	}
	code, err := own.translated()
	if err != nil {
		return r.abandon(err)
	}
	return code.header.instr().next(), r.t.Poll()
}

// abandon ends the newest frame, whose bytecode is at fault, without a look at its handlers.
func (r *runner) abandon(cause error) (*instr, error) {
	f := r.t.Frame()
	m := r.t.MethodOf(f)
	r.t.PopFrame(f)
	return r.finish(f, 0, 0, r.reject(r.t, m, cause))
}

// enter goes on at a position of the newest frame, which has the JVM's form.
func (r *runner) enter(pc int) (*instr, error) {
	in, err := r.current().entry(pc)
	if err != nil {
		return r.abandon(err)
	}
	return in, nil
}

func (r *runner) current() *method {
	if m := r.methods.Get(r.t.Frame().MethodIndex()); m != nil {
		return m
	}
	return r.methodOf(r.t.MethodOf(r.t.Frame()))
}

func (r *runner) resume(how vmiface.Resumption) (*instr, error) {
	r.noteReturn()
	switch how.Action {
	case vmiface.Throw:
		return nil, vmiface.ErrThrown
	case vmiface.Unwind:
		return nil, vmiface.ErrUnwinding
	case vmiface.Return:
		return r.proceed(how.Result)
	}
	return r.enter(r.t.Frame().PC())
}

// proceed goes on in the newest frame, which has the JVM's form, as if its instruction had just given a result.
func (r *runner) proceed(result vmiface.Value) (*instr, error) {
	f := r.t.Frame()
	m := r.current()
	b, i, err := m.instrAt(f.PC())
	if err == nil && !b.instrs[i].Op.FallsThrough() {
		err = fmt.Errorf("nothing returns to %v at %d", b.instrs[i].Op, f.PC())
	}
	if err != nil {
		return r.abandon(err)
	}
	if slots := b.resultSlots(i); slots > 0 {
		f.Slots()[m.MaxLocals()+b.depths[i+1]-slots] = result
	}
	return r.enter(b.instrs[i].Next)
}

// finish gives the outcome of a popped frame, which had this return link, to its caller.
func (r *runner) finish(popped *vmiface.Frame, link address, result vmiface.Value, err error) (*instr, error) {
	if popped == r.cleanup.frame {
		result, err = 0, r.endCleanup(err)
	}
	switch {
	case popped == r.base:
		r.result, r.err = result, err
		return nil, nil
	case err != nil:
		return nil, err
	}
	r.noteReturn()
	if link == 0 {
		return r.proceed(result)
	}
	call := (r.classBase() + link).instr()
	*addressOf(r.t.Frame()).value(call.a) = result
	return call.next(), nil
}

func (r *runner) classBase() address { return address(r.t.Address()).ref(layout.ThreadClassBase) }

// leave returns from the newest frame.
func (r *runner) leave(f address, result vmiface.Value) (*instr, error) {
	if !r.isBalanced(f.frame()) {
		return nil, r.raise(vmiface.IllegalMonitorState)
	}
	r.t.PopFrame(f.frame())
	return r.finish(f.frame(), f.unsigned(returnLink), result, nil)
}

// isBalanced reports whether a frame holds just what it held as its method began.
func (r *runner) isBalanced(f *vmiface.Frame) bool {
	if !r.t.MethodOf(f).Access().Has(vmiface.Synchronized) {
		return f.Monitors() == 0
	}
	return f.Monitors() == 1 && r.t.Holds(addressOf(f).value(layout.FrameSyncObject).Ref())
}

func (r *runner) raise(kind vmiface.FaultKind) error { return r.t.Raise(vmiface.Fault{Kind: kind}) }

// unwind takes an error that has reached the newest frame to a handler, or else out of that frame.
func (r *runner) unwind(err error) (*instr, error) {
	f := r.t.Frame()
	if err == vmiface.ErrThrown {
		err = r.intercept()
	}
	if err == vmiface.ErrThrown {
		m := r.t.MethodOf(f)
		if r.config.Policy != nil {
			// With no room for a profile, compiled code finds out for itself.
			if p, err := m.StartProfile(nil); err == nil {
				p.RecordTrap(f.PC(), vmiface.TrapException)
			}
		}
		var target int
		target, err = r.findHandler(m, f.PC())
		if err == nil {
			return r.catch(m, target)
		}
		if err == vmiface.ErrThrown && !r.isBalanced(f) {
			r.t.Catch()
			err = r.raise(vmiface.IllegalMonitorState)
		}
	}
	if err != vmiface.ErrThrown && errors.Is(err, vmiface.ErrUnwinding) {
		return r.cleanUp(f)
	}
	r.t.PopFrame(f)
	return r.finish(f, 0, 0, err)
}

// findHandler returns where a method catches the pending exception, or else the error that goes on.
func (r *runner) findHandler(m *vmiface.Method, pc int) (int, error) {
	for _, h := range m.Handlers() {
		if !covers(h, pc) || r.isBarred(m, h) {
			continue
		}
		if h.CatchType == 0 {
			return h.Target, nil
		}
		switch class, err := r.catchType(m.Class().Pool(), h.CatchType); {
		case err == vmiface.ErrThrown: // the linkage error takes the exception's place
		case err != nil:
			return 0, err
		case class != nil && r.t.Runtime().ClassOf(r.t.Pending()).IsSubtypeOf(class):
			return h.Target, nil
		}
	}
	return 0, vmiface.ErrThrown
}

func (r *runner) catchType(pool vmiface.Pool, index int) (*vmiface.Class, error) {
	if link, ok := pool.Resolved(index); ok {
		return link.Class, nil
	}
	defer r.t.Release(r.t.Mark())
	exception := r.t.Catch()
	if err := r.t.Save(exception); err != nil {
		return nil, err
	}
	link, err := pool.Resolve(r.t, index)
	if err == nil {
		_ = r.t.Throw(exception) // always ErrThrown
	}
	return link.Class, err
}

// catch hands the pending exception to a handler. That is a sync point, because a handler may close a loop.
func (r *runner) catch(m *vmiface.Method, target int) (*instr, error) {
	exception := r.t.Catch()
	f := r.t.Frame()
	in, err := r.current().entry(target)
	if err != nil {
		return r.abandon(err)
	}
	f.Slots()[m.MaxLocals()] = exception.Value()
	f.SetPC(target)
	return in, r.t.Poll()
}

// ret returns from a subroutine. Nothing but a verifier vouches for the local, so it is checked here.
func (r *runner) ret(f address, local offset) (*instr, error) {
	m := r.current()
	target := int(f.int(local)) - layout.JsrPCOffset
	b, from, err := m.instrAt(f.frame().PC())
	if err != nil {
		return r.abandon(err)
	}
	if to, found := b.find(target); !found || b.depths[to] != b.depths[from] {
		return r.abandon(fmt.Errorf("ret at %d has no position to return to with its stack", f.frame().PC()))
	}
	f.frame().SetPC(target)
	if err := r.t.Poll(); err != nil {
		return nil, err
	}
	return r.enter(target)
}
