package layout

// Frame records. Every interpreted frame starts with one; compiled code that has no side tables may keep one in its
// native frame.
const (
	// FrameCaller holds the address of the previous record.
	FrameCaller = 0
	// FrameMethod holds the address of the method's descriptor.
	FrameMethod = 8
	// FramePCOrJumpBuffer holds the bytecode position of an interpreted frame. In a compiled frame it holds the address
	// of the jump buffer that catches exceptions, or 0.
	FramePCOrJumpBuffer = 16
	// FrameOldIndex holds the 32-bit top of the saved-reference stack on entry.
	FrameOldIndex = 24
	// FramePosition holds the 32-bit bytecode position of a compiled frame, for stack traces. In an interpreted frame it
	// belongs to the Host, and starts as 0.
	FramePosition = 28
	// FrameSavedMemArea holds the memory area in force on entry, which is always the heap.
	FrameSavedMemArea = 32
	// FrameSyncCount holds the 32-bit number of monitors that the frame holds, which unwinding releases.
	FrameSyncCount = 40
	// FrameBytes holds the 32-bit size of an interpreted frame, with its slots. The next one starts that much further on.
	FrameBytes = 44
	// FrameSyncObject holds the monitor of a synchronized method.
	FrameSyncObject = 48
	// FrameSizeWithoutSyncObject is the size of the record of a compiled method that is not synchronized.
	FrameSizeWithoutSyncObject = 48
	// FrameSizeWithSyncObject is the size of any other record. An interpreted frame's slots follow it.
	FrameSizeWithSyncObject = 56
	// JsrPCOffset is added to a jsr return position held in a slot. The sum is never the address of an object.
	JsrPCOffset = 1 << 30
)

// Jump buffers. No register survives a call, so a stack pointer and an address are the whole machine state.
const (
	JumpBufferSP        = 0
	JumpBufferPC        = 8
	JumpBufferSavedRefs = 16 // the 32-bit top of the saved-reference stack
	JumpBufferSize      = 24
)

// Threads. Generated code finds its thread in the register asm.Thread.
const (
	// ThreadReschedule holds a word that is negative when the thread must take a sync point's slow path.
	ThreadReschedule = 0
	// ThreadNativeStackLimit holds the address below which a prologue raises a stack overflow.
	ThreadNativeStackLimit = 8
	// ThreadClassBase holds the address to which a class id is added to give its descriptor.
	ThreadClassBase = 16
	// ThreadFrame holds the address of the newest frame record.
	ThreadFrame = 24
	// ThreadPendingException holds the exception in flight, or null.
	ThreadPendingException = 32
	// ThreadJavaThread holds the object that stands for the thread in the hosted language.
	ThreadJavaThread = 40
	// ThreadSelf holds the address of this record.
	ThreadSelf = 48
	// ThreadCalledMethod holds the descriptor that a reverse stub was called with.
	ThreadCalledMethod = 56
	// ThreadState holds a 32-bit state: ThreadStateRunning or ThreadStateDetached.
	ThreadState = 64
	// ThreadLockID holds the 32-bit lock bits, in place, of an object that this thread has entered once.
	ThreadLockID = 68
	// ThreadLockTop holds the address past the last entry of the stack of held monitors.
	ThreadLockTop = 72
	// ThreadLockLimit holds the end of that stack, which routine MonitorEnter may move.
	ThreadLockLimit = 80
	// ThreadStack holds the base of the interpreter's stack, which grows upwards.
	ThreadStack = 88
	// ThreadStackSize holds the bytes of it that frames may use without asking the runtime for more.
	ThreadStackSize = 96
	// ThreadSavedRefs holds the base of the saved-reference stack, which moves as it grows. An entry can still be read
	// where it was.
	ThreadSavedRefs = 104
	// ThreadSavedRefsIndex holds the 32-bit number of references on it.
	ThreadSavedRefsIndex = 112
	// ThreadSavedRefsLimit holds the 32-bit number that fit before it must grow.
	ThreadSavedRefsLimit = 116
	// ThreadMemArea holds the memory area in force: the base address of the heap.
	ThreadMemArea = 120
	// ThreadGCEnv is where the collector state starts.
	ThreadGCEnv = 128
	// ThreadGate is where the gate's state starts.
	ThreadGate = 160
	// ThreadScratch is the first of ScratchWords words in which routines save registers.
	ThreadScratch = 216
	// ThreadBufferOfSize is a table of 16-bit buffer offsets within the thread, indexed by size in granules, up to
	// MaxBufferedSize.
	ThreadBufferOfSize = 280
	// ThreadBuffers is the first of BufferCount allocation buffers.
	ThreadBuffers = 800
	// ThreadArgs is the first of MaxArgs argument words.
	ThreadArgs = ThreadBuffers + BufferCount*BufferSize

	// ScratchWords is the number of words at ThreadScratch.
	ScratchWords = 8
	// MaxArgs is the number of words at ThreadArgs: enough for a class, a count and the lengths of 255 dimensions.
	MaxArgs = 257
	// NativeStackSlack is the number of bytes below ThreadNativeStackLimit that code may use unchecked.
	NativeStackSlack = 4096
)

// Thread states.
const (
	ThreadStateDetached = 0 // holds no unrooted reference; the collector does not wait for it
	ThreadStateRunning  = 1
)

// The collector state, from ThreadGCEnv.
const (
	// GCEnvWhite holds the color byte of an old object that the current cycle has not reached.
	GCEnvWhite = 0
	// GCEnvGreyList holds the address at which the barrier pushes next.
	GCEnvGreyList = 8
	// GCEnvGreyLimit holds the end of that list.
	GCEnvGreyLimit = 16
	// GCEnvCards holds the address to which an address shifted right by CardShift is added to give its card byte.
	GCEnvCards = 24
)

// The gate's state, from ThreadGate.
const (
	GateGoSP     = 0  // Go's stack pointer
	GateGoFP     = 8  // Go's frame pointer
	GateGoPC     = 16 // where the gate re-enters Go
	GateNativeSP = 24 // the native stack pointer while Go runs; the return address lies just below it
	GateUpcall   = 32 // what generated code asks of Go
	GateResult   = 40 // the integer result register
	GateFResult  = 48 // the floating-point result register
)

// Allocation buffers. Each hands out zeroed cells of one size from a chain of free runs.
const (
	BufferCursor   = 0  // the next free cell
	BufferLimit    = 8  // the end of the current run
	BufferNext     = 16 // the first cell of the next run, or 0
	BufferCellSize = 24 // the size of a cell
	BufferAhead    = 32 // the distance from a cell to memory that the buffer will get next, which is worth prefetching
	BufferSize     = 40
	BufferCount    = 40
	// MaxBufferedSize is the size of the largest object that generated code allocates by itself.
	MaxBufferedSize = 2048

	// RunBytes holds, in the first cell of a run that is not yet current, the run's 32-bit length.
	RunBytes = 8
	// RunNext holds there the 32-bit distance up to the next run, or 0. Whoever takes the run clears both.
	RunNext = 12
)
