package frontend

import (
	"slices"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// invoke translates a call instruction.
func (b *builder) invoke(link vmiface.Link) {
	m := link.Method
	args := ssa.ValueList.Make(b.Arena, len(m.Params()))
	for i, kind := range slices.Backward(m.Params()) {
		args[i] = b.pop(ssa.TypeOf(kind))
	}
	var result *ssa.Value
	switch {
	case m.Access().Has(vmiface.Static):
		if b.in.Op == bytecode.Invokevirtual { // of a signature-polymorphic method
			b.nonNull(args[0])
		}
		b.initialize(m.Class())
		result = b.callDirect(m, args, 1)
	case link.Dispatch == vmiface.Direct:
		b.checkInterface(b.nonNull(args[0]), link)
		result = b.callDirect(m, args, 1)
	default:
		b.nonNull(args[0])
		result = b.callVirtual(link, args)
	}
	if b.block != nil && m.Result() != vmiface.Void {
		b.push(result)
	}
}

// checkInterface leaves the error to the interpreter if an invokeinterface's receiver lacks the interface that it names.
func (b *builder) checkInterface(receiver *ssa.Value, link vmiface.Link) {
	if b.in.Op == bytecode.Invokeinterface {
		b.guard(ssa.Subtype, b.classOf(receiver), b.ClassID(link.Class), noTrap)
	}
}

// selectFor returns what a call reaches on an instance of c, or nil if it fails.
func selectFor(c *vmiface.Class, link vmiface.Link) *vmiface.Method {
	if !c.IsSubtypeOf(link.Class) || !c.IsSubtypeOf(link.Method.Class()) {
		return nil
	}
	return c.Select(link.Method)
}

// callVirtual tries to find a call's target, since only a known one can be inlined. From the cheapest way to the dearest:
//   - The receiver's exact class is known.
//   - Only one method can be reached among the classes loaded so far (class hierarchy analysis). That needs no test, but is
//     an assumption: loading a class that overrides the method invalidates the code.
//   - The profile names the likely classes, and the code tests for each.
//   - The code looks the method up in the receiver's tables.
func (b *builder) callVirtual(link vmiface.Link, args []*ssa.Value) *ssa.Value {
	known := b.typeOf(args[0])
	if known.exact {
		if target := selectFor(known.class, link); target != nil {
			return b.callDirect(target, args, 1)
		}
	}
	bound := link.Class
	if known.class != nil && known.class.IsSubtypeOf(bound) {
		bound = known.class
	}
	if !bound.IsInterface() && !bound.IsArray() {
		if target, assumption := bound.SoleTarget(link.Method); target != nil && !target.Access().Has(vmiface.Abstract) {
			if !slices.Contains(b.Assumptions, assumption) {
				b.Assumptions = append(b.Assumptions, assumption)
			}
			return b.callDirect(target, args, 1)
		}
	}
	return b.callByProfile(link, bound, args)
}

// callDirect calls a known method, in the best way there is. share is its part of the instruction's calls.
func (b *builder) callDirect(m *vmiface.Method, args []*ssa.Value, share float64) *ssa.Value {
	if result, ok := b.intrinsic(m, args); ok {
		b.explain(m, vmiface.Intrinsic, "intrinsic", share)
		return result
	}
	frequency := b.callFrequency() * share
	yes, reason := b.shouldInline(m, args, frequency)
	if yes {
		b.explain(m, vmiface.Inlined, reason, share)
		return b.inline(m, args, frequency)
	}
	b.explain(m, vmiface.Called, reason, share)
	return b.callMethod(m, args)
}

// callMethod returns the result, or nil if there is none.
func (b *builder) callMethod(m *vmiface.Method, args []*ssa.Value) *ssa.Value {
	v := b.NewValue(ssa.Call, ssa.TypeOf(m.Result()), args...)
	v.Method = m
	v.Kind = m.Result()
	v.State = b.stateDuring()
	v.Flags = ssa.Returns
	declareResult(v)
	result := b.call(v)
	if m.Result() == vmiface.Void {
		return nil
	}
	return result
}

// returnFromScope ends the path with a return, which in an inlined call is only a jump to the call's end.
func (b *builder) returnFromScope(result *ssa.Value) {
	s := b.scope
	if b.frame.monitors != s.ownMonitors() {
		b.deoptimize(noTrap)
		return
	}
	if s.Name() == "<init>" && s.Class().Super() == nil {
		b.guardConstruction(s.Class(), s.receiver)
	}
	// Other threads must see the final fields that a constructor has set (JLS 17.5).
	if s.Name() == "<init>" && hasFinalField(s.Class()) {
		fence := b.fence(asm.StoreStore)
		if s.caller != nil {
			fence.SetArgs(s.receiver)
		}
	}
	b.unlock(s)
	if s.caller != nil {
		b.collect(&s.returns, result)
		return
	}
	v := b.NewValue(ssa.Return, ssa.Void)
	if result != nil {
		v.SetArgs(result)
	}
	b.leave().block.Finish(v)
}

func hasFinalField(c *vmiface.Class) bool {
	for _, f := range c.Fields() {
		if f.Access().Has(vmiface.Final) && !f.Access().Has(vmiface.Static) {
			return true
		}
	}
	return false
}
