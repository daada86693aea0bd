package interp

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/layout"
)

// execute is the inner loop. It runs from an instruction of the frame f, and returns the first one that it cannot do, not
// yet begun, with the frame that it belongs to. It has no sync point, so it need not tell the thread of the frames that it
// pushes and pops, which stay below limit. If that instruction is a call whose target it has found, the last result is the
// descriptor of the target, and otherwise 0.
//
// It is one function, and calls none that is not inlined, because a call would send its variables to memory. For the same
// reason the steps that several ops share are labels below the switch. Each case has one shape: it fetches the operands,
// returns if anything is unusual (null, out of bounds, not linked, needing the write barrier), and then does the work.
//
// Operands are often fetched two to a line. Go marks a line that holds nothing but an inlined call with a NOP, which here
// would run once for each instruction.
func execute(in *instr, f, thread, limit address) (*instr, address, address) {
	for {
		var callee, object, super address // for the labels below the switch
		var result uint64
		switch in.op {
		case opMove:
			*f.u64(in.a) = *f.u64(in.b)
		case opMove2:
			*f.u64(in.a) = *f.u64(in.b)
			*f.u64(in.c) = *f.u64(offset(in.k))
		case opConst:
			*f.u64(in.a) = in.k
		case opLdc:
			link := atomic.LoadUint64(&in.k)
			if link == 0 {
				return in, f, 0
			}
			*f.u64(in.a) = link
		case opSwap:
			*f.u64(in.a), *f.u64(in.b) = *f.u64(in.b), *f.u64(in.a)
		case opDupDown:
			size := offset(in.n) * layout.WordSize
			for from := in.b - layout.WordSize; from >= in.a; from -= layout.WordSize {
				*f.u64(from + size) = *f.u64(from)
			}
			for i := offset(0); i < size; i += layout.WordSize {
				*f.u64(in.a + i) = *f.u64(in.b + i)
			}

		case opIadd:
			f.setInt(in.a, f.int(in.b)+f.int(in.c))
		case opIaddK:
			f.setInt(in.a, f.int(in.b)+int32(in.k))
		case opIsub:
			f.setInt(in.a, f.int(in.b)-f.int(in.c))
		case opImul:
			f.setInt(in.a, f.int(in.b)*f.int(in.c))
		case opImulK:
			f.setInt(in.a, f.int(in.b)*int32(in.k))
		case opIdiv:
			divisor := f.int(in.c)
			if divisor == 0 {
				return in, f, 0
			}
			f.setInt(in.a, f.int(in.b)/divisor)
		case opIrem:
			divisor := f.int(in.c)
			if divisor == 0 {
				return in, f, 0
			}
			f.setInt(in.a, f.int(in.b)%divisor)
		case opIneg:
			f.setInt(in.a, -f.int(in.b))
		case opIshl:
			f.setInt(in.a, f.int(in.b)<<(f.int(in.c)&31))
		case opIshlK:
			f.setInt(in.a, f.int(in.b)<<(in.k&31))
		case opIshr:
			f.setInt(in.a, f.int(in.b)>>(f.int(in.c)&31))
		case opIshrK:
			f.setInt(in.a, f.int(in.b)>>(in.k&31))
		case opIushr:
			f.setInt(in.a, int32(*f.u32(in.b)>>(f.int(in.c)&31)))
		case opIushrK:
			f.setInt(in.a, int32(*f.u32(in.b)>>(in.k&31)))
		case opAnd:
			*f.i64(in.a) = f.long(in.b) & f.long(in.c)
		case opAndK:
			*f.i64(in.a) = f.long(in.b) & int64(in.k)
		case opOr:
			*f.i64(in.a) = f.long(in.b) | f.long(in.c)
		case opOrK:
			*f.i64(in.a) = f.long(in.b) | int64(in.k)
		case opXor:
			*f.i64(in.a) = f.long(in.b) ^ f.long(in.c)
		case opXorK:
			*f.i64(in.a) = f.long(in.b) ^ int64(in.k)
		case opLadd:
			*f.i64(in.a) = f.long(in.b) + f.long(in.c)
		case opLaddK:
			*f.i64(in.a) = f.long(in.b) + int64(in.k)
		case opLmul:
			*f.i64(in.a) = f.long(in.b) * f.long(in.c)
		case opLmulK:
			*f.i64(in.a) = f.long(in.b) * int64(in.k)
		case opLsub:
			*f.i64(in.a) = f.long(in.b) - f.long(in.c)
		case opLdiv:
			divisor := f.long(in.c)
			if divisor == 0 {
				return in, f, 0
			}
			*f.i64(in.a) = f.long(in.b) / divisor
		case opLrem:
			divisor := f.long(in.c)
			if divisor == 0 {
				return in, f, 0
			}
			*f.i64(in.a) = f.long(in.b) % divisor
		case opLneg:
			*f.i64(in.a) = -f.long(in.b)
		case opLshl:
			*f.i64(in.a) = f.long(in.b) << (f.int(in.c) & 63)
		case opLshlK:
			*f.i64(in.a) = f.long(in.b) << (in.k & 63)
		case opLshr:
			*f.i64(in.a) = f.long(in.b) >> (f.int(in.c) & 63)
		case opLshrK:
			*f.i64(in.a) = f.long(in.b) >> (in.k & 63)
		case opLushr:
			*f.u64(in.a) = *f.u64(in.b) >> (f.int(in.c) & 63)
		case opLushrK:
			*f.u64(in.a) = *f.u64(in.b) >> (in.k & 63)
		case opFadd:
			f.setFloat(in.a, f.float(in.b)+f.float(in.c))
		case opFsub:
			f.setFloat(in.a, f.float(in.b)-f.float(in.c))
		case opFmul:
			f.setFloat(in.a, f.float(in.b)*f.float(in.c))
		case opFdiv:
			f.setFloat(in.a, f.float(in.b)/f.float(in.c))
		case opDadd:
			*f.f64(in.a) = *f.f64(in.b) + *f.f64(in.c)
		case opDaddK:
			*f.f64(in.a) = *f.f64(in.b) + in.double()
		case opDsub:
			*f.f64(in.a) = *f.f64(in.b) - *f.f64(in.c)
		case opDmul:
			*f.f64(in.a) = *f.f64(in.b) * *f.f64(in.c)
		case opDmulK:
			*f.f64(in.a) = *f.f64(in.b) * in.double()
		case opDdiv:
			*f.f64(in.a) = *f.f64(in.b) / *f.f64(in.c)

		case opI2l:
			*f.i64(in.a) = int64(f.int(in.b))
		case opI2f:
			f.setFloat(in.a, float32(f.int(in.b)))
		case opI2d:
			*f.f64(in.a) = float64(f.int(in.b))
		case opI2b:
			f.setInt(in.a, int32(int8(f.int(in.b))))
		case opI2s:
			f.setInt(in.a, int32(int16(f.int(in.b))))
		case opL2f:
			f.setFloat(in.a, float32(f.long(in.b)))
		case opL2d:
			*f.f64(in.a) = float64(f.long(in.b))
		case opF2d:
			*f.f64(in.a) = float64(f.float(in.b))
		case opD2f:
			f.setFloat(in.a, float32(*f.f64(in.b)))
		case opD2i:
			d := *f.f64(in.b)
			if !(d > -0x1p31 && d < 0x1p31) {
				return in, f, 0
			}
			f.setInt(in.a, int32(d))
		case opD2l:
			d := *f.f64(in.b)
			if !(d > -0x1p63 && d < 0x1p63) {
				return in, f, 0
			}
			*f.i64(in.a) = int64(d)
		case opLcmp:
			x, y := f.long(in.b), f.long(in.c)
			f.setInt(in.a, one(x > y)-one(x < y))
		case opFcmp:
			x, y := f.float(in.b), f.float(in.c)
			f.setInt(in.a, one(x > y)-one(x < y)+one(!(x >= y || x < y))*int32(in.k))
		case opDcmp:
			x, y := *f.f64(in.b), *f.f64(in.c)
			f.setInt(in.a, one(x > y)-one(x < y)+one(!(x >= y || x < y))*int32(in.k))

		case opIfEq:
			if f.int(in.a) == f.int(in.b) {
				goto taken
			}
		case opIfNe:
			if f.int(in.a) != f.int(in.b) {
				goto taken
			}
		case opIfLt:
			if f.int(in.a) < f.int(in.b) {
				goto taken
			}
		case opIfGe:
			if f.int(in.a) >= f.int(in.b) {
				goto taken
			}
		case opIfEqK:
			if int64(f.int(in.a)) == int64(in.k) {
				goto taken
			}
		case opIfNeK:
			if int64(f.int(in.a)) != int64(in.k) {
				goto taken
			}
		case opIfLtK:
			if int64(f.int(in.a)) < int64(in.k) {
				goto taken
			}
		case opIfGeK:
			if int64(f.int(in.a)) >= int64(in.k) {
				goto taken
			}
		case opIfLongEq:
			if f.long(in.a) == f.long(in.b) {
				goto taken
			}
		case opIfLongNe:
			if f.long(in.a) != f.long(in.b) {
				goto taken
			}
		case opIfLongLt:
			if f.long(in.a) < f.long(in.b) {
				goto taken
			}
		case opIfLongGe:
			if f.long(in.a) >= f.long(in.b) {
				goto taken
			}
		case opIfLongEqK:
			if *f.u64(in.a) == in.k {
				goto taken
			}
		case opIfLongNeK:
			if *f.u64(in.a) != in.k {
				goto taken
			}
		case opIfDoubleLt:
			if *f.f64(in.a) < *f.f64(in.b) {
				goto taken
			}
		case opIfDoubleLe:
			if *f.f64(in.a) <= *f.f64(in.b) {
				goto taken
			}
		case opIfDoubleNotLt:
			if !(*f.f64(in.a) < *f.f64(in.b)) {
				goto taken
			}
		case opIfDoubleNotLe:
			if !(*f.f64(in.a) <= *f.f64(in.b)) {
				goto taken
			}
		case opIncLoop:
			f.setInt(in.a, f.int(in.a)+int32(in.b))
			in = in.next()
			fallthrough
		case opLoop:
			if atomic.LoadInt64(thread.i64(layout.ThreadReschedule)) < 0 { // the thread is asked to stop
				return in, f, 0
			}
			fallthrough
		case opGoto:
			in = address(in.k).instr()
			continue
		case opDenseSwitch: // a key that is out of range wraps to a large index, and so gets the default
			in = in.next().skip(min(*f.u32(in.a)-uint32(in.k), uint32(in.b)))
			goto taken
		case opSparseSwitch: // a binary search for the first case whose key is not less
			key := int64(f.int(in.a))
			otherwise, n := in.next().skip(uint32(in.b)), uint32(in.b)
			for in = in.next(); n > 0; n /= 2 {
				if middle := in.skip(n / 2); int64(middle.k) < key {
					in, n = middle.next(), n-1
				}
			}
			if int64(in.k) != key {
				in = otherwise
			}
			goto taken

		case opLoadByte:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(array + i).i8(layout.ArrayElements)))
		case opLoadChar:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(array + 2*i).u16(layout.ArrayElements)))
		case opLoadShort:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(array + 2*i).i16(layout.ArrayElements)))
		case opLoad32:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			f.setInt(in.a, (array + 4*i).int(layout.ArrayElements))
		case opLoad64:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			*f.i64(in.a) = (array + 8*i).long(layout.ArrayElements)
		case opStoreByte: // a boolean array keeps only the low bit, so a larger value needs the class of byte arrays
			array, i, v := f.ref(in.b), f.unsigned(in.c), *f.u8(in.a)
			if array == 0 || i >= array.length() || array.unsigned(layout.ObjectClass) != address(in.k) && v > 1 {
				return in, f, 0
			}
			*(array + i).u8(layout.ArrayElements) = v
		case opStore16:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			*(array + 2*i).u16(layout.ArrayElements) = *f.u16(in.a)
		case opStore32:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			*(array + 4*i).i32(layout.ArrayElements) = f.int(in.a)
		case opStore64:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			*(array + 8*i).i64(layout.ArrayElements) = f.long(in.a)
		case opStoreRef:
			array, i := f.ref(in.b), f.unsigned(in.c)
			if array == 0 || i >= array.length() {
				return in, f, 0
			}
			if value := f.ref(in.a); value != 0 {
				object = value
				super = (thread.ref(layout.ThreadClassBase) + array.unsigned(layout.ObjectClass)).unsigned(layout.ClassElementClass)
				goto testClass
			}
			(array + 8*i).setRef(layout.ArrayElements, 0)
		case opArrayLength:
			array := f.ref(in.b)
			if array == 0 {
				return in, f, 0
			}
			f.setRef(in.a, array.length())

		case opGetByte:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(holder + link).i8(0)))
		case opGetChar:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(holder + link).u16(0)))
		case opGetShort:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			f.setInt(in.a, int32(*(holder + link).i16(0)))
		case opGet32:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			f.setInt(in.a, (holder + link).int(0))
		case opGet64:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*f.i64(in.a) = (holder + link).long(0)
		case opPutBoolean:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*(holder + link).u8(0) = *f.u8(in.a) & 1
		case opPutByte:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*(holder + link).u8(0) = *f.u8(in.a)
		case opPut16:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*(holder + link).u16(0) = *f.u16(in.a)
		case opPut32:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*(holder + link).i32(0) = f.int(in.a)
		case opPut64:
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 {
				return in, f, 0
			}
			*(holder + link).i64(0) = f.long(in.a)
		case opPutRef: // a store into an object that the collector has scanned needs the write barrier
			holder, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if holder == 0 || link == 0 || *holder.u8(layout.ObjectColor) > layout.ColorGrey {
				return in, f, 0
			}
			(holder + link).setRef(0, f.ref(in.a))

		case opNew: // takes the next cell of the thread's allocation buffer
			link := atomic.LoadUint64(&in.k)
			if link == 0 {
				return in, f, 0
			}
			buffer := thread + address(link>>32)
			cell := buffer.ref(layout.BufferCursor)
			if cell >= buffer.ref(layout.BufferLimit) {
				return in, f, 0
			}
			buffer.setRef(layout.BufferCursor, cell+buffer.ref(layout.BufferCellSize))
			*cell.u32(layout.ObjectClass) = uint32(link)
			f.setRef(in.a, cell)
		case opCheckcast, opInstanceof:
			object, super = f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if object != 0 {
				if super == 0 {
					return in, f, 0
				}
				goto testClass
			}
			if in.op == opInstanceof { // null needs no class, and must not resolve it
				f.setInt(in.a, 0)
			}

		case opCallStatic:
			callee = address(atomic.LoadUint64(&in.k))
			if callee == 0 {
				return in, f, 0
			}
			goto call
		case opCall:
			receiver, link := f.ref(in.b), address(atomic.LoadUint64(&in.k))
			if receiver == 0 || link == 0 {
				return in, f, 0
			}
			if link&dispatchMask == callDirect {
				callee = link - callDirect
				goto call
			}
			class, slot := thread.ref(layout.ThreadClassBase)+receiver.unsigned(layout.ObjectClass), address(uint16(link>>dispatchBits))
			if link&dispatchMask == callVirtual {
				callee = (class + slot*layout.WordSize).ref(layout.ClassMethodTable)
				goto call
			}
			// A class finds its table for an interface by the interface's id under a mask. The table there may be that of
			// another interface, so its own id is compared.
			tables, mask := class.ref(layout.ClassImplements), class.unsigned(layout.ClassImplementsMask)
			owner, named := link>>ownerShift&interfaceMask, link>>namedShift
			table := (tables + owner&mask*layout.WordSize).ref(0)
			if table.unsigned(layout.ITableID) != owner || (tables+named&mask*layout.WordSize).ref(0).unsigned(layout.ITableID) != named {
				return in, f, 0
			}
			callee = (table + slot*layout.WordSize).ref(layout.ITableMethods)
			goto call
		case opReturn:
			result = *f.u64(in.b)
			goto leave
		case opConstructed:
			class := thread.ref(layout.ThreadClassBase) + f.ref(in.b).unsigned(layout.ObjectClass)
			if (class + address(in.c)).ref(0) != address(in.k) {
				return in, f, 0
			}
			fallthrough
		case opReturnK:
			result = in.k
			goto leave

		case opCountCall, opCountLoop:
			if int32(in.b) <= 0 {
				return in, f, 0
			}
			in.b--
			fallthrough
		case opCount:
			*address(in.k).u32(0)++
		case opSeeCall:
			link := atomic.LoadUint64(&in.next().k)
			if link == 0 {
				return in, f, 0
			}
			if link&dispatchMask == callDirect {
				address(in.k).site().Counts[0]++
				break
			}
			fallthrough
		case opSee:
			site, seen := address(in.k).site(), f.ref(in.b)
			switch {
			case seen == 0:
				site.Nulls++
			case seen.unsigned(layout.ObjectClass) == address(site.Classes[0]):
				site.Counts[0]++
			case seen.unsigned(layout.ObjectClass) == address(site.Classes[1]):
				site.Counts[1]++
			case site.Others == 0:
				return in, f, 0
			case in.op == opSee:
				site.Others++
			default:
				further := address(in.k + siteSize).site()
				switch {
				case seen.unsigned(layout.ObjectClass) == address(further.Classes[0]):
					further.Counts[0]++
				case seen.unsigned(layout.ObjectClass) == address(further.Classes[1]):
					further.Counts[1]++
				case further.Classes[1] == 0:
					return in, f, 0
				}
				site.Others++
			}
		default:
			return in, f, 0
		}
		in = in.next()
		continue

	taken:
		in = in.target()
		continue

	call: // pushes a frame for callee, if that is translated and not compiled, and the thread need not stop
		{
			header := address(atomic.LoadUint64(callee.u64(layout.MethodHostWord)))
			if header == 0 || callee.long(layout.MethodCodeData) != 0 || atomic.LoadInt64(thread.i64(layout.ThreadReschedule)) < 0 {
				return in, f, callee
			}
			next, size := f+f.unsigned(layout.FrameBytes), header.instr().a
			if next+address(size) > limit {
				return in, f, callee
			}
			*f.u64(layout.FramePCOrJumpBuffer) = uint64(in.pc)
			next.setRef(layout.FrameCaller, f)
			next.setRef(layout.FrameMethod, callee)
			next.setRef(heapBase, f.ref(heapBase))
			*next.u32(layout.FrameOldIndex) = *thread.u32(layout.ThreadSavedRefsIndex)
			*next.u32(returnLink) = uint32(in.address() - thread.ref(layout.ThreadClassBase))
			*next.u32(layout.FrameSyncCount), *next.u32(layout.FrameBytes) = 0, uint32(size)
			for args, i := f+address(in.b), address(in.n)*layout.WordSize; i > 0; {
				i -= layout.WordSize
				(next + i).setRef(layout.FrameSizeWithSyncObject, (args + i).ref(0))
			}
			in, f = header.instr().next(), next
			continue
		}

	leave: // pops a frame that holds no monitor, and whose caller is in this loop
		{
			link := f.unsigned(returnLink)
			if link == 0 || f.int(layout.FrameSyncCount) != 0 {
				return in, f, 0
			}
			in, f = (thread.ref(layout.ThreadClassBase) + link).instr(), f.ref(layout.FrameCaller)
			*f.u64(in.a) = result
			in = in.next()
			continue
		}

	testClass: // of object, against the class id super
		base := thread.ref(layout.ThreadClassBase)
		class, wanted := base+object.unsigned(layout.ObjectClass), base+super
		is := false
		// An interface is looked for among the class's tables. A superclass has a fixed place in the list of ancestors.
		if id := wanted.unsigned(layout.ClassInterfaceID); id != 0 {
			table := (class.ref(layout.ClassImplements) + id&class.unsigned(layout.ClassImplementsMask)*layout.WordSize).ref(0)
			is = table.unsigned(layout.ITableID) == id
		} else if depth := wanted.unsigned(layout.ClassAncestors+layout.AncestorsSize) - 1; depth < layout.AncestorsCapacity {
			is = (class + 4*depth).unsigned(layout.ClassAncestors+layout.AncestorsEntries) == super
		} else {
			return in, f, 0
		}
		// An array of references has supertypes that are not among its ancestors, so for those a no is not final.
		switch {
		case in.op == opInstanceof && (is || *wanted.u8(layout.ClassShape) != layout.ShapeReferenceArray):
			f.setInt(in.a, one(is))
		case !is:
			return in, f, 0
		case in.op == opStoreRef:
			array := f.ref(in.b)
			if *array.u8(layout.ObjectColor) > layout.ColorGrey {
				return in, f, 0
			}
			(array + 8*f.unsigned(in.c)).setRef(layout.ArrayElements, object)
		}
		in = in.next()
	}
}

// one turns a truth value into a number. It lets the three-way comparisons run with no branch, which the processor would
// often predict wrongly. In them, !(x >= y || x < y) says that an operand is NaN.
func one(holds bool) int32 {
	if holds {
		return 1
	}
	return 0
}
