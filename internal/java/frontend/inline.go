package frontend

import (
	"math"
	"slices"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// Inlining saves a call, but above all it lets the optimizer see caller and callee together. It costs compile time and
// code, so the larger a callee is, the more often it must be called. Sizes are bytes of bytecode. Frequencies are calls for
// each call of the root, which is the method being compiled.
const (
	trivialSize = 12 // no larger than the call
	smallSize   = 40
	hotSize     = 350

	warmFrequency = 0.002
	hotFrequency  = 0.1
	// leanFrequency is what a call of a root that is not hot counts for, so that only its loops take in large callees.
	leanFrequency = 0.02
	// A call that was made a few times, and in less than this share of its method's runs, is taken to set something up
	// once. A profile stops growing when its method is compiled, so in a loop the share alone would make that look hot.
	setUpShare = 0.02

	maxDepth       = 16
	maxForcedDepth = 4 * maxDepth // for trivial methods, and those that ask to be inlined
	maxRelays      = 256
	maxRecursion   = 1 // copies of a method inside itself
	// The function's size, in values, at which inlining stops for a call of hotFrequency. Calls are met in the order of the
	// code, so rarer ones stop sooner and leave room for the rest: by budgetStep for each factor of ten.
	valueBudget   = 3000
	budgetStep    = 1000
	maxBudget     = 6000
	trivialBudget = 12000
	// bigCode is the size of machine code from which a method that has its own is called rather than copied.
	bigCode = 3000
	// Both that and hotSize grow by this factor for a call that passes what the callee can be fitted to.
	bonus = 2
)

// callFrequency estimates how often the current call runs.
func (b *builder) callFrequency() float64 {
	s := b.scope
	if isRelay(s.Method) {
		return s.frequency // its profile is shared by all handles of one form
	}
	if !s.hasRun() {
		return s.frequency * warmFrequency
	}
	count := objectsSeen(s.profile.At(b.in.PC))
	calls := float64(max(s.profile.Calls, 1))
	if count < minSamples && count < setUpShare*calls {
		return 0
	}
	return s.frequency * count / calls
}

// shouldInline gives its reason in HotSpot's words where there are any, since tools that read the log know those.
func (b *builder) shouldInline(m *vmiface.Method, args []*ssa.Value, frequency float64) (yes bool, reason string) {
	size := len(m.Bytecode())
	copies := 0
	for s := b.scope; s != nil; s = s.caller {
		if s.Method == m {
			copies++
		}
	}
	forced := m.Traits().Has(vmiface.AlwaysInline)
	scale := 1
	if slices.ContainsFunc(args, isTelling) {
		scale = bonus
	}
	switch code := m.Code(); {
	case m.Access().Has(vmiface.Native):
		return false, "native method"
	case size == 0:
		return false, "abstract method"
	case m.Traits().Has(vmiface.NeverInline):
		return false, "don't inline by annotation"
	case tooCostlyToInline(m):
		return false, "callee is too large"
	case b.NumValues() > trivialBudget:
		return false, "caller too big"
	case b.scope.depth > maxForcedDepth, b.scope.relays > maxRelays:
		return false, "inlining too deep"
	case forced:
		reason = "force inline by annotation"
	case copies > maxRecursion:
		return false, "recursive inlining is too deep"
	case size <= trivialSize:
		reason = "trivial"
	case b.scope.depth >= maxDepth:
		return false, "inlining too deep"
	case b.NumValues() > budgetFor(frequency):
		return false, "caller too big"
	case isThrowable(m.Class()):
		return false, "exception method"
	case size <= smallSize && frequency >= warmFrequency:
		reason = "inline"
	case frequency < warmFrequency:
		return false, "low call site frequency"
	case frequency < hotFrequency:
		return false, "too big"
	case size > hotSize*scale:
		return false, "hot method too big"
	case code != nil && code.Size() > bigCode*scale:
		return false, "already compiled into a big method"
	default:
		reason = "inline (hot)"
	}
	if m.Profile() == nil && !m.Class().IsInitialized() {
		return false, "class not initialized" // it may not even be verified
	}
	switch callee := b.analyze(m); {
	case callee.hasSubroutines:
		return false, "has subroutines"
	case !forced && !callee.hasRun() && !callee.isLinked():
		return false, "never executed"
	}
	return true, reason
}

func budgetFor(frequency float64) int {
	decades := math.Log10(max(frequency, warmFrequency) / hotFrequency)
	return min(valueBudget+int(budgetStep*decades), maxBudget)
}

// isTelling finds the arguments that make an inlined callee much better than its own code: a new object, which may then never
// be allocated, and a lambda, whose calls can then be inlined too.
func isTelling(arg *ssa.Value) bool {
	return arg.Op == ssa.New || arg.Op == ssa.Const && arg.Type == ssa.Ref && arg.Class != nil && isLambda(arg.Class)
}

func isLambda(c *vmiface.Class) bool {
	return len(c.Methods()) > 0 && c.Methods()[0].Traits().Has(vmiface.Hidden)
}

// isRelay finds the methods that a method handle's call passes through, which mostly fold away.
func isRelay(m *vmiface.Method) bool {
	return m.Traits().Has(vmiface.Hidden) && m.Traits().Has(vmiface.AlwaysInline)
}

// isThrowable finds the classes whose methods cost so much that inlining them gains nothing.
func isThrowable(c *vmiface.Class) bool {
	for c.Depth() > 1 {
		c = c.Super()
	}
	return c.Name() == "java/lang/Throwable"
}

// isLinked reports whether no instruction would have to leave linking to the interpreter.
func (m *method) isLinked() bool {
	pool := m.Class().Pool()
	for _, in := range m.instrs {
		if !needsLink(pool, in) {
			continue
		}
		if _, ok := pool.LinkedSite(m.Method, in.PC); !ok {
			return false
		}
	}
	return true
}

func needsLink(pool vmiface.Pool, in bytecode.Instr) bool {
	switch in.Op {
	case bytecode.Ldc:
		return numberKind(pool.Entry(in.Index).Tag) == vmiface.Void
	case bytecode.Checkcast, bytecode.Instanceof, bytecode.Multianewarray:
		return true
	}
	return in.Op >= bytecode.Getstatic && in.Op <= bytecode.Anewarray // field accesses, calls and allocations
}

// inline translates a callee in place, and returns its result. The callee's states lead on to the caller's, so a guard
// inside it rebuilds both frames.
func (b *builder) inline(m *vmiface.Method, args []*ssa.Value, frequency float64) *ssa.Value {
	caller := *b
	if !m.Access().Has(vmiface.Static) && !m.Class().IsInterface() {
		b.note(args[0], refType{nonNull: true, class: m.Class()})
	}
	callee := newScope(b.analyze(m), caller.scope, frequency)
	callee.callerFrame = caller.frame
	callee.callerState = b.stateDuring()
	b.scope = callee
	b.enterMethod(args)
	b.run()

	// Go back to the middle of the call instruction.
	b.scope = caller.scope
	b.frame = caller.frame
	b.begin(caller.in)
	b.height = caller.height
	b.before = caller.before
	return b.boxing(m, args, b.joinValues(callee.returns))
}
