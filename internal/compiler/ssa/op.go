package ssa

// An Op is an operation. To add one, give it a constant and a line in the table below, and code in package codegen.
type Op uint8

// The operations, with their arguments and the fields of Value that they use. Their order means nothing.
const (
	Const   Op = iota // Aux is the bits; Class is an object's class, or the class whose id this is. In no block.
	Param             // Aux indexes Func.Params
	Phi               // one argument for each predecessor
	Copy              // (x): what a replaced value becomes until Tidy
	Result            // of the call that ends the predecessor: its value, or its exception
	Virtual           // an allocation that was removed, and lives on in frame states; Aux is an array's length, or a Box's. In no block.

	// Arithmetic is in the value's type. Integers wrap around, and floats round to nearest as IEEE 754 says.

	Add // (x, y), like the next nine
	Sub
	Mul
	Div  // of integers, rounds towards zero; the divisor is not zero, and the least integer over -1 is itself
	Rem  // integers only, with the sign of x
	UDiv // of unsigned integers, like the next
	URem
	And
	Or
	Xor
	Shl      // (x, count), like the next three; the count is an int, taken modulo the width
	Shr      // shifts zeros in
	Sar      // shifts the sign in
	Ror      // rotates right
	MulHigh  // (x, y): the upper half of the signed product of two longs
	UMulHigh // of the unsigned product
	Neg
	Abs    // floats only, like the next seven
	Min    // the first argument that is NaN, if there is one; -0 is less than 0
	Max    // likewise
	MulAdd // (x, y, z): x*y + z, rounded once
	Sqrt
	Floor
	Ceil
	Rint // the nearest integer, or the even one of two
	PopCount
	LeadingZeros
	TrailingZeros
	ByteSwap
	Convert    // (x) numerically; a float becomes an integer towards zero, saturating, and NaN becomes 0
	UConvert   // (x) like Convert, between a float and an unsigned integer
	Bitcast    // (x) to another type of the same width
	ZeroExtend // (int) to a long
	Narrow     // (int) to Kind, and back to an int
	Compare    // (x, y) to -1, 0 or 1; Aux is the result for NaN
	Box        // (object, number): the object, whose Field holds the number; Aux is the array of shared boxes
	Set        // (x, y): 1 if Cond holds, else 0
	Select     // (x, y, a, b): a if Cond holds, else b
	Tag        // (x): the tagged word that holds x, which is not null
	Untag      // (word): the value in a word that holds one of this type
	HasTag     // (word): 1 if it holds a value of Kind, else 0
	Offset     // (pointer, long): so many bytes further on, within the same object of Go's

	// Accesses check nothing: guards before them have. What is stored is in the range of the Kind already. An array of
	// booleans may be accessed as one of bytes.

	Length     // (array)
	ClassOf    // (object): its class id
	Descriptor // (class id): the address of the runtime's record of the class
	LoadClass  // (descriptor): the Kind at Aux, which every class has and never changes
	LoadMeta   // (address[, index]): the Kind in a dispatch table, at Aux plus index words
	LoadRaw    // (address[, index]): the Kind at Aux plus index bytes, outside the heap
	StoreRaw   // (address[, index], value)
	ThreadAddr // the address of the current thread
	LoadField  // (object): the Kind at offset Aux, of Field if that is known
	StoreField // (object, value)
	LoadElem   // (array, index): the Kind at index + Aux
	StoreElem  // (array, index, value)
	Update     // (x, base[, index]): adds the integer x to its Operand
	Fence      // ([the only object that it is for]): Aux is an asm.FenceKind

	LoadAny        // (base, offset): the Kind at an address that may be any field or element, or off the heap
	StoreAny       // (base, offset, value)
	CompareAndSwap // (base, offset, expected, value): 1 if it stored
	AtomicSwap     // (base, offset, value): the old value
	AtomicAdd      // (base, offset, value): the old value

	Vector // (from, to, arguments of Kernel...): several iterations of a loop at a time

	New         // an instance of Class
	NewArray    // (length) of the array class Class
	Guard       // (x, y): deoptimizes unless Cond holds; Aux is the vmiface.Trap
	Poll        // a sync point
	Checkpoint  // does nothing, but has a state with which escape analysis may allocate here, and goes after that pass
	Call        // (arguments...) of Method, or with one more argument, the descriptor to call; Method may then be nil
	CallRoutine // (arguments...) of the routine Aux
	CallLeaf    // (arguments...) of the code at Aux, which has no sync point, raises nothing and writes nothing
	CallWriter  // likewise, but it may write

	// These end blocks, as does a call whose exceptions go to a second successor.

	Goto
	If          // (x, y): to the first successor if Cond holds
	Switch      // (index) into Block.Table
	Return      // ([value])
	TailCall    // as Call, but the callee takes over the frame and returns to this one's caller
	Deopt       // deoptimizes; Aux is the vmiface.Trap
	Unreachable // follows a call that never returns
)

// A property is something that holds of every value with some operation.
type property uint32

const (
	pure        property = 1 << iota // depends only on its arguments, and has no effect
	pinned                           // is safe only where it stands, because of the checks before it
	removable                        // may go if it is unused
	commutative                      // its two arguments may be exchanged
	tests                            // has a Cond over its first two arguments
	computes                         // works on registers alone
	keepsType                        // its result has the type of its first argument
	twoOperands                      // takes two arguments of its own type
	shifts                           // its second argument is a count of bits
	accesses                         // reads, writes or orders memory, or finds an address, and calls nothing
	anyAddress                       // takes a base and an offset in bytes, which may name any memory
	writesAny                        // may change any field or element
	mayCollect                       // lets the collector run
	needsState                       // may deoptimize, and so always has a frame state
	calls                            // clobbers all registers
	endsBlock                        // stands only at the end of a block

	// What many operations share.
	arithmetic = pure | removable | computes
	sameType   = arithmetic | keepsType
	binary     = sameType | twoOperands
	shift      = sameType | shifts
	lookup     = accesses | pure | removable // of what never changes
	load       = accesses | removable | pinned
	anyStore   = accesses | anyAddress | writesAny
)

// A Detail is what the text form shows of a value between its operation and its arguments.
type Detail uint8

// The details.
const (
	NoDetail      Detail = iota
	NumberDetail         // Aux
	KindDetail           // Kind, and Aux unless it is 0
	FieldDetail          // Field, or else as KindDetail
	BoxDetail            // Field, and the object Aux
	ClassDetail          // Class
	MethodDetail         // Method
	RoutineDetail        // the routine.ID in Aux
	FenceDetail          // the asm.FenceKind in Aux
	TrapDetail           // the vmiface.Trap in Aux
)

// varies stands for the number of arguments of an operation that has no fixed one.
const varies = -1

var ops = [...]struct {
	name       string
	args       int8
	detail     Detail
	properties property
}{
	Const:   {"const", 0, NoDetail, 0},
	Param:   {"param", 0, NumberDetail, removable},
	Phi:     {"phi", varies, NoDetail, removable},
	Copy:    {"copy", 1, NoDetail, removable},
	Result:  {"result", 0, NoDetail, removable},
	Virtual: {"virtual", 0, NoDetail, 0},

	Add:           {"add", 2, NoDetail, binary | commutative},
	Sub:           {"sub", 2, NoDetail, binary},
	Mul:           {"mul", 2, NoDetail, binary | commutative},
	Div:           {"div", 2, NoDetail, binary | pinned},
	Rem:           {"rem", 2, NoDetail, binary | pinned},
	UDiv:          {"udiv", 2, NoDetail, binary | pinned},
	URem:          {"urem", 2, NoDetail, binary | pinned},
	And:           {"and", 2, NoDetail, binary | commutative},
	Or:            {"or", 2, NoDetail, binary | commutative},
	Xor:           {"xor", 2, NoDetail, binary | commutative},
	Shl:           {"shl", 2, NoDetail, shift},
	Shr:           {"shr", 2, NoDetail, shift},
	Sar:           {"sar", 2, NoDetail, shift},
	Ror:           {"ror", 2, NoDetail, shift},
	MulHigh:       {"mulhigh", 2, NoDetail, sameType},
	UMulHigh:      {"umulhigh", 2, NoDetail, sameType},
	Neg:           {"neg", 1, NoDetail, sameType},
	Abs:           {"abs", 1, NoDetail, sameType},
	Min:           {"min", 2, NoDetail, sameType},
	Max:           {"max", 2, NoDetail, sameType},
	MulAdd:        {"muladd", 3, NoDetail, sameType},
	Sqrt:          {"sqrt", 1, NoDetail, sameType},
	Floor:         {"floor", 1, NoDetail, sameType},
	Ceil:          {"ceil", 1, NoDetail, sameType},
	Rint:          {"rint", 1, NoDetail, sameType},
	PopCount:      {"popcount", 1, NoDetail, sameType},
	LeadingZeros:  {"leadingzeros", 1, NoDetail, sameType},
	TrailingZeros: {"trailingzeros", 1, NoDetail, sameType},
	ByteSwap:      {"byteswap", 1, NoDetail, sameType},
	Convert:       {"convert", 1, NoDetail, arithmetic},
	UConvert:      {"uconvert", 1, NoDetail, arithmetic},
	Bitcast:       {"bitcast", 1, NoDetail, arithmetic},
	ZeroExtend:    {"zeroextend", 1, NoDetail, arithmetic},
	Narrow:        {"narrow", 1, KindDetail, arithmetic},
	Compare:       {"compare", 2, NumberDetail, arithmetic},
	Box:           {"box", 2, BoxDetail, arithmetic},
	Set:           {"set", 2, NoDetail, arithmetic | tests},
	Select:        {"select", 4, NoDetail, arithmetic | tests},
	Tag:           {"tag", 1, NoDetail, arithmetic},
	Untag:         {"untag", 1, NoDetail, arithmetic | pinned},
	HasTag:        {"hastag", 1, KindDetail, arithmetic},
	Offset:        {"offset", 2, NoDetail, arithmetic | pinned},

	Length:     {"length", 1, NoDetail, lookup | pinned},
	ClassOf:    {"classof", 1, NoDetail, lookup | pinned},
	Descriptor: {"descriptor", 1, NoDetail, lookup},
	LoadClass:  {"loadclass", 1, KindDetail, lookup},
	LoadMeta:   {"loadmeta", varies, KindDetail, lookup | pinned},
	LoadRaw:    {"loadraw", varies, KindDetail, load},
	StoreRaw:   {"storeraw", varies, KindDetail, accesses | writesAny},
	ThreadAddr: {"thread", 0, NoDetail, lookup},
	LoadField:  {"loadfield", 1, FieldDetail, load},
	StoreField: {"storefield", 2, FieldDetail, accesses},
	LoadElem:   {"loadelem", 2, KindDetail, load},
	StoreElem:  {"storeelem", 3, KindDetail, accesses},
	Update:     {"update", varies, NoDetail, accesses | writesAny},
	Fence:      {"fence", varies, FenceDetail, accesses},

	LoadAny:        {"loadany", 2, KindDetail, load | anyAddress},
	StoreAny:       {"storeany", 3, KindDetail, anyStore},
	CompareAndSwap: {"cas", 4, KindDetail, anyStore},
	AtomicSwap:     {"atomicswap", 3, KindDetail, anyStore},
	AtomicAdd:      {"atomicadd", 3, KindDetail, anyStore},

	Vector: {"vector", varies, NoDetail, 0},

	New:         {"new", 0, ClassDetail, removable | mayCollect | needsState},
	NewArray:    {"newarray", 1, ClassDetail, mayCollect | needsState},
	Guard:       {"guard", 2, TrapDetail, tests | needsState},
	Poll:        {"poll", 0, NoDetail, mayCollect | needsState},
	Checkpoint:  {"checkpoint", 0, NoDetail, needsState},
	Call:        {"call", varies, MethodDetail, calls | writesAny | mayCollect | needsState},
	CallRoutine: {"callroutine", varies, RoutineDetail, calls | mayCollect},
	CallLeaf:    {"callleaf", varies, NumberDetail, calls},
	CallWriter:  {"callwriter", varies, NumberDetail, calls | writesAny},

	Goto:        {"goto", 0, NoDetail, endsBlock},
	If:          {"if", 2, NoDetail, endsBlock | tests},
	Switch:      {"switch", 1, NoDetail, endsBlock},
	Return:      {"return", varies, NoDetail, endsBlock},
	TailCall:    {"tailcall", varies, MethodDetail, endsBlock},
	Deopt:       {"deopt", 0, TrapDetail, endsBlock | needsState},
	Unreachable: {"unreachable", 0, NoDetail, endsBlock},
}

// NumOps is the number of operations.
const NumOps = len(ops)

func (op Op) String() string { return ops[op].name }

// Detail returns what the text form shows of the operation besides its arguments.
func (op Op) Detail() Detail { return ops[op].detail }

func (op Op) has(p property) bool { return ops[op].properties&p != 0 }

// IsPure reports whether the result depends only on the arguments, and nothing else happens.
func (op Op) IsPure() bool { return op.has(pure) }

// IsPinned reports whether the operation relies on checks that come before it.
func (op Op) IsPinned() bool { return op.has(pinned) }

// IsCommutative reports whether the two arguments may be exchanged.
func (op Op) IsCommutative() bool { return op.has(commutative) }

// Tests reports whether the operation has a condition over its first two arguments.
func (op Op) Tests() bool { return op.has(tests) }

// IsComputation reports whether the operation works on registers alone.
func (op Op) IsComputation() bool { return op.has(computes) }

// IsBinary reports whether the operation is one of the usual operators on two arguments of its own type.
func (op Op) IsBinary() bool { return op.has(twoOperands) }

// Divides reports whether the operation is a division or a remainder, whose integer divisor must not be zero.
func (op Op) Divides() bool { return op.has(twoOperands) && op.has(pinned) }

// IsShift reports whether the operation shifts or rotates.
func (op Op) IsShift() bool { return op.has(shifts) }

// IsAccess reports whether the operation reads, writes or orders memory, or finds an address, and calls nothing.
func (op Op) IsAccess() bool { return op.has(accesses) }

// TakesAnyAddress reports whether the first two arguments are a base and an offset, which may name any memory.
func (op Op) TakesAnyAddress() bool { return op.has(anyAddress) }

// WritesAnything reports whether the operation may change any field or element.
func (op Op) WritesAnything() bool { return op.has(writesAny) }

// MayCollect reports whether the collector can run during the operation.
func (op Op) MayCollect() bool { return op.has(mayCollect) }

// IsCall reports whether the operation clobbers all registers.
func (op Op) IsCall() bool { return op.has(calls) }

// EndsBlock reports whether the operation stands only at the end of a block.
func (op Op) EndsBlock() bool { return op.has(endsBlock) }
