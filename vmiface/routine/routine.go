// Package routine names and describes the helper routines that generated code can call. Runtime.Routine in package
// vmiface gives their addresses.
package routine

// An ID names a routine. The numbers may change between releases; the names do not.
type ID uint8

// The routines. Spec describes each.
const (
	// Arithmetic.

	Div32 ID = iota
	Mod32
	Div64
	Mod64
	Mul64
	ShiftLongL
	ShiftLongR
	UshiftLongR
	AddFloat
	SubFloat
	MulFloat
	DivFloat
	NegFloat
	ModFloat
	CmpFloatModeL
	CmpFloatModeG
	IsNanFloat
	AddDouble
	SubDouble
	MulDouble
	DivDouble
	NegDouble
	ModDouble
	CmpDoubleModeL
	CmpDoubleModeG
	IsNanDouble
	CmpLong
	IntToFloat
	IntToDouble
	LongToFloat
	LongToDouble
	FloatToDouble
	DoubleToFloat
	FloatToInt
	FloatToLong
	DoubleToInt
	DoubleToLong

	// Array access. Each raises NullPointer or ArrayIndex.

	GetArrayByte
	GetArrayChar
	GetArrayShort
	GetArrayInteger
	GetArrayLong
	GetArrayFloat
	GetArrayDouble
	GetArrayRef
	LoadBooleanArray
	SetArrayByte
	SetArrayChar
	SetArrayShort
	SetArrayInteger
	SetArrayLong
	SetArrayFloat
	SetArrayDouble
	SetArrayRef
	StoreBooleanArray

	// Types.

	CompatibleClass
	CheckAssign
	CheckAssignment
	GetInterfaceMethod

	// Frame records and saved references.

	CreateJBIFrame
	RemoveJBIFrame
	SetJump
	CreateLocalRef
	CleanSavedRefs
	ClearRefsOnExc

	// Allocation.

	AllocJavaObject
	AllocSimpleArray
	AllocMultiArray
	InitializeClass

	// Exceptions.

	ThrowArithmetic
	ThrowNullPointer
	ThrowArrayIndex
	ThrowStringIndex
	ThrowNegativeArraySize
	ThrowClassCast
	ThrowArrayStore
	ThrowStackOverflow
	Throw
	PropagateException
	PropagateIfPending

	// Threads.

	MonitorEnter
	MonitorExit
	SyncPointFull
	SchedulerDetach
	SchedulerAttach
	CallFromCompiled

	// Debugging.

	Print
	PrintInt32
	DebugBreak
	HaltNullPointerDetected

	// Beyond the original interface.

	Link
	ThrowIllegalMonitorState
	AllocSlow
	WriteBarrier
	SubtypeSlow
	TryArrayCopy
	Clone
	Deoptimize
	DeoptimizeOnReturn
	CallUnlinked
	CallForeign
	MonotonicTime
	WallTime

	// Count is the number of routines.
	Count
)
