package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/layout"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// libraryLoader defines the class library, whose classes alone may be known by their names.
const libraryLoader vmiface.LoaderID = 0

// intrinsic builds a method of the class library from what it means, in place of its bytecode or its native code, and
// reports whether it did. The result is nil if the method has none.
func (b *builder) intrinsic(m *vmiface.Method, args []*ssa.Value) (result *ssa.Value, ok bool) {
	if m.Class().Loader() != libraryLoader {
		return nil, false
	}
	if result, ok := b.callLeaf(m, args); ok {
		return result, true
	}
	result = b.reflective(m, args)
	if result != nil {
		return result, true
	}
	result = b.comparison(m, args)
	if result != nil {
		return result, true
	}
	switch name := m.Name(); m.Class().Name() {
	case "java/lang/reflect/Array":
		return b.anyElement(m, args)
	case "java/lang/Math", "java/lang/StrictMath":
		result = b.math(name, args)
	case "java/lang/Integer", "java/lang/Long":
		result = b.bits(name, args)
	case "java/lang/Float", "java/lang/Double":
		switch name {
		case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
			result = b.block.Op(ssa.Bitcast, ssa.TypeOf(m.Result()), args[0])
		}
	case "java/lang/Object":
		switch name {
		case "<init>":
			return nil, b.construct(m.Class(), args[0])
		case "getClass":
			result = b.classField(b.classOf(args[0]), vmiface.Reference, layout.ClassMirror)
			result.Flags |= ssa.NonNull
		case "clone":
			result = b.cloneArray(args[0])
			if result == nil {
				result = b.clone(m, args[0])
			}
		case "hashCode":
			result = b.identityHash(args[0])
		}
	case "java/lang/System":
		switch name {
		case "identityHashCode":
			result = b.identityHash(args[0])
		case "nanoTime":
			result = b.block.Append(b.routine(routine.MonotonicTime, ssa.Long))
		case "currentTimeMillis":
			result = b.block.OpConst(ssa.Div, b.block.Append(b.routine(routine.WallTime, ssa.Long)), 1e6)
		case "arraycopy":
			b.arrayCopy(m, args)
			return nil, true
		}
	case "java/lang/StringUTF16":
		if d := name + m.Descriptor(); d == "getChar([BI)C" || d == "putChar([BII)V" {
			return b.wideChar(args)
		}
	case "jdk/internal/misc/Unsafe":
		return b.unsafe(m, args)
	case "java/lang/Thread":
		if name == "currentThread" {
			result = b.load(ssa.LoadRaw, vmiface.Reference, layout.ThreadJavaThread, b.block.Op(ssa.ThreadAddr, ssa.Long))
		}
	}
	return result, result != nil
}

func (b *builder) math(name string, args []*ssa.Value) *ssa.Value {
	if len(args) == 0 {
		return nil
	}
	x := args[0]
	if x.Type.IsFloat() {
		return b.floatMath(name, args)
	}
	switch name {
	case "abs":
		return b.block.Select(ssa.Lt, x, b.Const(x.Type, 0), b.block.Op(ssa.Neg, x.Type, x), x)
	case "min":
		return b.block.Select(ssa.Lt, x, args[1], x, args[1])
	case "max":
		return b.block.Select(ssa.Gt, x, args[1], x, args[1])
	case "multiplyHigh":
		return b.block.Op(ssa.MulHigh, ssa.Long, args...)
	}
	return nil
}

// floatOps must give the interpreter's result for every NaN. Where a library's bytecode does not, the Host runs a native.
var floatOps = map[string]ssa.Op{
	"sqrt": ssa.Sqrt, "abs": ssa.Abs, "floor": ssa.Floor, "ceil": ssa.Ceil, "rint": ssa.Rint, "min": ssa.Min, "max": ssa.Max,
}

func (b *builder) floatMath(name string, args []*ssa.Value) *ssa.Value {
	t := args[0].Type
	switch op, plain := floatOps[name]; {
	case plain:
		return b.block.Op(op, t, args...)
	case name == "fma" && b.Request.Arch.HasFMulAdd():
		return b.block.Op(ssa.MulAdd, t, args...)
	}
	return nil
}

func (b *builder) bits(name string, args []*ssa.Value) *ssa.Value {
	var op ssa.Op
	switch name {
	case "reverseBytes":
		return b.block.Op(ssa.ByteSwap, args[0].Type, args[0])
	case "bitCount":
		op = ssa.PopCount
	case "numberOfLeadingZeros":
		op = ssa.LeadingZeros
	case "numberOfTrailingZeros":
		op = ssa.TrailingZeros
	default:
		return nil
	}
	count := b.block.Op(op, args[0].Type, args[0])
	if count.Type == ssa.Long {
		return b.block.Op(ssa.Convert, ssa.Int, count)
	}
	return count
}

// identityHash computes vmiface.Ref.IdentityHash.
func (b *builder) identityHash(object *ssa.Value) *ssa.Value {
	multiplier := uint64(vmiface.HashMultiplier)
	product := b.block.OpConst(ssa.Mul, b.block.Op(ssa.Bitcast, ssa.Long, object), int64(multiplier))
	folded := b.block.Op(ssa.Xor, ssa.Long, product, b.block.OpConst(ssa.Shr, product, vmiface.HashShift))
	product = b.block.OpConst(ssa.Mul, folded, int64(multiplier))
	return b.block.Op(ssa.Convert, ssa.Int, b.block.OpConst(ssa.Shr, product, vmiface.HashShift))
}
