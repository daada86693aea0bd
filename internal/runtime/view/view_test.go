package view

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	. "unsafe"

	"github.com/stretchr/testify/require"
)

// inGo returns what each constant of package layout must be, by Go's view of the same memory.
func inGo() map[string]uintptr {
	var (
		object    Object
		array     Array
		mirror    Mirror
		class     Class
		ancestors Ancestors
		itable    ITable
		field     Field
		method    Method
		link      Link
		frame     Frame
		jump      JumpBuffer
		thread    Thread
		env       GCEnv
		gate      Gate
		buffer    Buffer
		run       Run
		slot      struct{ low, high uint32 } // a static long, on a little-endian host
	)
	const word, half, idBits = Sizeof(thread.Self), 16, 18
	lockShift, lockBits := 8*(Offsetof(object.Lock)-Offsetof(object.Color)), 8*Sizeof(object.Lock)
	return map[string]uintptr{
		"WordSize": word, "ObjectHeaderSize": Sizeof(object), "ObjectGranule": Alignof(thread.Self),
		"ObjectClass": Offsetof(object.Class), "ObjectColor": Offsetof(object.Color), "ObjectMonitor": Offsetof(object.Color),
		"MirrorClass": Offsetof(mirror.Of),

		"MonitorShift": lockShift, "MonitorMaskUnshifted": 1<<lockBits - 1, "MonitorMask": (1<<lockBits - 1) << lockShift,
		"MonitorSlowPos": 0, "MonitorNestPos": 1, "MonitorIDPos": lockBits - idBits,

		"ArrayLength": Offsetof(array.Length), "ArrayElements": Sizeof(array), "ArrayHeaderWords": Sizeof(array) / word,
		"ArrayBodySize": word, "ArrayElementsInHeader": Sizeof(array) % word, "Array64Aligned": 1,
		"Array64Padding": Sizeof(array) - Offsetof(array.Length) - Sizeof(array.Length),

		"ClassStateAndAccess": Offsetof(class.StateAndAccess), "ClassInterfaceID": Offsetof(class.InterfaceID),
		"ClassElementClass": Offsetof(class.Element), "ClassSuper": Offsetof(class.Super),
		"ClassInstanceSize": Offsetof(class.InstanceSize), "ClassShape": Offsetof(class.Shape),
		"ClassElementShift": Offsetof(class.ElementShift), "ClassElementKind": Offsetof(class.ElementKind),
		"ClassBuffer": Offsetof(class.Buffer), "ClassImplementsMask": Offsetof(class.ImplementsMask),
		"ClassImplements": Offsetof(class.Implements), "ClassMirror": Offsetof(class.Mirror),
		"ClassInitializer": Offsetof(class.Initializer), "ClassAncestors": Offsetof(class.Ancestors),
		"ClassMethodTable": Sizeof(class),
		"AncestorsSize":    Offsetof(ancestors.Size), "AncestorsEntries": Offsetof(ancestors.Entries),
		"ITableID": Offsetof(itable.ID), "ITableMethods": Sizeof(itable),

		"FieldOffset": Offsetof(field.WordIndex), "FieldByteOffset": Offsetof(field.ByteOffset),
		"FieldStaticSlot": Offsetof(field.StaticSlot), "FieldClass": Offsetof(field.Class), "FieldAccess": Offsetof(field.Access),
		"FieldStaticValue1": Offsetof(slot.low), "FieldStaticValue2": Offsetof(slot.high), "FieldStaticValueR": Offsetof(slot.low),

		"MethodCompiledCode": Offsetof(method.CompiledCode), "MethodCodeData": Offsetof(method.CodeData),
		"MethodAccess": Offsetof(method.Access), "MethodIndexShift": half, "MethodClass": Offsetof(method.Class),
		"MethodHostWord": Offsetof(method.HostWord),

		"LinkDone": Offsetof(link.Done), "LinkDispatch": Offsetof(link.Dispatch), "LinkClass": Offsetof(link.Class),
		"LinkMember": Offsetof(link.Member), "LinkValue": Offsetof(link.Value),

		"FrameCaller": Offsetof(frame.Caller), "FrameMethod": Offsetof(frame.Method),
		"FramePCOrJumpBuffer": Offsetof(frame.PCOrJumpBuffer), "FrameOldIndex": Offsetof(frame.OldIndex),
		"FramePosition": Offsetof(frame.Position), "FrameSavedMemArea": Offsetof(frame.SavedMemArea),
		"FrameSyncCount": Offsetof(frame.SyncCount), "FrameBytes": Offsetof(frame.Size),
		"FrameSyncObject": Offsetof(frame.SyncObject), "FrameSizeWithoutSyncObject": Offsetof(frame.SyncObject),
		"FrameSizeWithSyncObject": Sizeof(frame), "JsrPCOffset": 1 << 30,

		"JumpBufferSP": Offsetof(jump.SP), "JumpBufferPC": Offsetof(jump.PC), "JumpBufferSavedRefs": Offsetof(jump.SavedRefs),
		"JumpBufferSize": Sizeof(jump),

		"ThreadReschedule": Offsetof(thread.Reschedule), "ThreadNativeStackLimit": Offsetof(thread.NativeStackLimit),
		"ThreadClassBase": Offsetof(thread.ClassBase), "ThreadFrame": Offsetof(thread.Frame),
		"ThreadPendingException": Offsetof(thread.PendingException), "ThreadJavaThread": Offsetof(thread.JavaThread),
		"ThreadSelf": Offsetof(thread.Self), "ThreadCalledMethod": Offsetof(thread.CalledMethod),
		"ThreadState": Offsetof(thread.State), "ThreadLockID": Offsetof(thread.LockID),
		"ThreadLockTop": Offsetof(thread.LockTop), "ThreadLockLimit": Offsetof(thread.LockLimit),
		"ThreadStack": Offsetof(thread.Stack), "ThreadStackSize": Offsetof(thread.StackSize),
		"ThreadSavedRefs": Offsetof(thread.SavedRefs), "ThreadSavedRefsIndex": Offsetof(thread.SavedRefsIndex),
		"ThreadSavedRefsLimit": Offsetof(thread.SavedRefsLimit), "ThreadMemArea": Offsetof(thread.MemArea),
		"ThreadGCEnv": Offsetof(thread.GCEnv), "ThreadGate": Offsetof(thread.Gate), "ThreadScratch": Offsetof(thread.Scratch),
		"ThreadBufferOfSize": Offsetof(thread.BufferOfSize), "ThreadBuffers": Offsetof(thread.Buffers),
		"ThreadArgs": Offsetof(thread.Args), "ThreadStateDetached": 0, "ThreadStateRunning": 1,

		"GCEnvWhite": Offsetof(env.White), "GCEnvGreyList": Offsetof(env.GreyList), "GCEnvGreyLimit": Offsetof(env.GreyLimit),
		"GCEnvCards": Offsetof(env.Cards),

		"GateGoSP": Offsetof(gate.GoSP), "GateGoFP": Offsetof(gate.GoFP), "GateGoPC": Offsetof(gate.GoPC),
		"GateNativeSP": Offsetof(gate.NativeSP), "GateUpcall": Offsetof(gate.Upcall), "GateResult": Offsetof(gate.Result),
		"GateFResult": Offsetof(gate.FResult),

		"BufferCursor": Offsetof(buffer.Cursor), "BufferLimit": Offsetof(buffer.Limit), "BufferNext": Offsetof(buffer.Next),
		"BufferCellSize": Offsetof(buffer.CellSize), "BufferAhead": Offsetof(buffer.Ahead), "BufferSize": Sizeof(buffer),
		"RunBytes": Offsetof(run.Bytes), "RunNext": Offsetof(run.Next),
	}
}

// chosen are the prefixes of the enumerations and limits, which Go takes from package layout and so cannot contradict.
var chosen = []string{
	"Color", "State", "Shape", "Max", "AncestorsCapacity", "ArrayCardedLength", "CardShift", "ScratchWords",
	"NativeStackSlack", "BufferCount",
}

func TestEveryLayoutConstantAgreesWithGo(t *testing.T) {
	paths, err := filepath.Glob("../../../layout/*.go")
	require.NoError(t, err)
	var files []*ast.File
	positions := token.NewFileSet()
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(positions, path, nil, 0)
		require.NoError(t, err)
		files = append(files, file)
	}
	pkg, err := new(types.Config).Check("layout", positions, files, nil)
	require.NoError(t, err)

	published := map[string]uintptr{}
	for _, name := range pkg.Scope().Names() {
		if slices.ContainsFunc(chosen, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			continue
		}
		switch value := pkg.Scope().Lookup(name).(*types.Const).Val(); {
		case value.Kind() == constant.Int:
			n, _ := constant.Uint64Val(value)
			published[name] = uintptr(n)
		case constant.BoolVal(value):
			published[name] = 1
		}
	}
	require.Equal(t, inGo(), published)
}
