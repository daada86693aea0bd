// Package view holds Go's view of the memory that it shares with generated code. Package layout documents each field
// that it publishes, and a test holds the two against each other.
package view

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/layout"
)

// ClassID is a class descriptor's distance from the start of its runtime's metadata.
type ClassID uint32

// Object is the header of every object.
type Object struct {
	Class ClassID
	Color uint8
	Lock  [3]uint8
}

// Array is the header of an array.
type Array struct {
	Object
	Length int32
	_      int32
}

// Mirror is the start of the object that stands for a class and holds its static fields.
type Mirror struct {
	Object
	Of ClassID
}

// GroupID names a group of classes that are unloaded together. It is 0 for the classes that stay.
type GroupID uint32

// GroupOfAnchor stands in the class of anchors, each of which names a group of its own.
const GroupOfAnchor = ^GroupID(0)

// Anchor is an object that keeps a group alive.
type Anchor struct {
	Object
	Group GroupID
}

// Strength says how firmly an object holds its referent.
type Strength uint8

// The strengths. The first four are in order of firmness.
const (
	Strong Strength = iota
	Soft
	Weak
	Phantom
	// Finalizable ranks between Weak and Phantom. Its referent is never cleared, but kept alive and reported.
	Finalizable
)

// Class is a class descriptor. The virtual method table follows it.
type Class struct {
	StateAndAccess atomic.Uint32
	InterfaceID    uint32
	Element        ClassID
	Super          ClassID
	InstanceSize   uint32
	Shape          uint8
	ElementShift   uint8
	Strength       Strength
	ElementKind    uint8
	Buffer         uint32
	ImplementsMask uint32
	Implements     mem.Addr
	Mirror         mem.Addr
	Initializer    mem.Addr

	// RefOffsets has RefCount uint32 offsets of an instance's strong references. In the shape of a tagged instance, those of
	// its tagged words follow, and then a zero.
	RefOffsets mem.Addr
	RefCount   uint32
	Referent   uint32 // offset of the reference that is held with Strength, unless that is Strong
	Group      GroupID
	// StaticRefCount references follow the mirror's own fields.
	StaticRefCount uint32

	Index     uint32 // finds the class's Go value
	Ancestors Ancestors
}

// Ancestors is the superclass display.
type Ancestors struct {
	Size    uint32
	Entries [layout.AncestorsCapacity]ClassID
}

// ITable is the head of an interface table. The methods follow it.
type ITable struct {
	ID uint32
	_  uint32
}

// Field is a field descriptor.
type Field struct {
	WordIndex  uint32
	ByteOffset uint32
	StaticSlot mem.Addr
	Class      mem.Addr
	Access     uint32
	_          uint32
}

// Method is a method descriptor.
type Method struct {
	CompiledCode atomic.Uintptr
	CodeData     atomic.Uintptr
	Access       uint32
	Index        uint32 // finds the method's Go value
	Class        mem.Addr
	HostWord     uint64
}

// JumpBuffer is where a compiled frame with a frame record catches exceptions.
type JumpBuffer struct {
	SP, PC    mem.Addr
	SavedRefs uint32
}

// Link is a link record.
type Link struct {
	Done          atomic.Uint32
	Dispatch      uint32
	Class, Member mem.Addr
	Value         uint64

	Method  mem.Addr // whose instruction or pool it is for
	Index   int32    // a bytecode position, or a pool index if IsEntry
	IsEntry bool
}

// Frame is a frame record.
type Frame struct {
	Caller         mem.Addr
	Method         mem.Addr
	PCOrJumpBuffer uint64
	OldIndex       uint32
	Position       uint32
	SavedMemArea   mem.Addr
	SyncCount      uint32
	Size           uint32 // of an interpreted frame, with its slots
	SyncObject     mem.Addr
}

// GCEnv is the collector state that one thread's barrier uses.
type GCEnv struct {
	White     uint8
	GreyList  mem.Addr
	GreyLimit mem.Addr
	Cards     mem.Addr
}

// Gate is what the gate between Go and generated code keeps for one thread.
type Gate struct {
	GoSP, GoFP, GoPC mem.Addr
	NativeSP         mem.Addr
	Upcall           uint64
	Result, FResult  uint64
}

// Buffer hands out cells of one size.
type Buffer struct {
	Cursor, Limit, Next mem.Addr
	CellSize            uint64
	Ahead               int64
}

// Run is the first cell of a free run.
type Run struct {
	_           uint64
	Bytes, Next uint32
}

// Thread is the record that generated code reaches through its thread register.
type Thread struct {
	Reschedule       atomic.Int64
	NativeStackLimit mem.Addr
	ClassBase        mem.Addr
	Frame            mem.Addr
	PendingException mem.Addr
	JavaThread       mem.Addr
	Self             mem.Addr
	CalledMethod     mem.Addr
	State            atomic.Uint32
	LockID           uint32
	LockTop          mem.Addr
	LockLimit        mem.Addr
	Stack            mem.Addr
	StackSize        uint64
	SavedRefs        mem.Addr
	SavedRefsIndex   uint32
	SavedRefsLimit   uint32
	MemArea          mem.Addr
	GCEnv            GCEnv
	Gate             Gate
	Scratch          [layout.ScratchWords]uint64
	BufferOfSize     [layout.MaxBufferedSize/layout.ObjectGranule + 1]uint16
	Buffers          [layout.BufferCount]Buffer
	Args             [layout.MaxArgs]uint64
	Interrupted      Interrupted
}

// Interrupted is where a profiler's signal found a thread. PC is 0 once that has been reported. Generated code does not
// know of it.
type Interrupted struct{ PC, SP, Frame mem.Addr }
