package vmiface

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/jitvm/jitvm/codecache"
	"github.com/jitvm/jitvm/internal/runtime/codespace"
	"github.com/jitvm/jitvm/internal/runtime/heap"
	"github.com/jitvm/jitvm/internal/runtime/lifetime"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/metadata"
	"github.com/jitvm/jitvm/internal/runtime/monitor"
	"github.com/jitvm/jitvm/internal/runtime/table"
	"github.com/jitvm/jitvm/internal/runtime/world"
)

// Defaults and limits of a Config.
const (
	DefaultMaxHeap   = 1 << 30
	DefaultStackSize = 4 << 20
	// DefaultMaxThreads is the number of system threads that Go allows, since each thread may be waiting in a system call.
	DefaultMaxThreads = 10_000
	MinStackSize      = 64 << 10
	MaxStackSize      = 1 << 30
)

// A Config sets up a Runtime. Its zero value gives the defaults.
type Config struct {
	// MaxHeap bounds the bytes of objects. The default is DefaultMaxHeap, or a quarter of the memory that a container or a
	// resource limit allows if that is less.
	MaxHeap int
	// StackSize is the size of each of a thread's two stacks, the interpreter's and the native one.
	StackSize int
	// MaxThreads bounds the threads that exist at once, within the constants MaxThreads and MaxLightThreads. By default
	// NewThread stops at DefaultMaxThreads, and light threads do not count towards that.
	MaxThreads int
	// CodeBudget bounds the bytes of compiled code.
	CodeBudget int
	// MaxMetadata, unless it is 0, bounds Stats.Metadata. A class that would pass it is refused with ErrMetadataFull. Those
	// that exist can still get profiles and use Class.Reserve.
	MaxMetadata int
	// StressCollector collects far more often than needed, and panics if Thread.VerifyHeap would fail. It also
	// collects at each place in the Host that calls Thread.New, NewArray, Clone or Invoke, to find references not saved.
	StressCollector bool
	// Cleared, if set, is told of each object whose soft, weak or phantom field the collector has cleared. The world
	// is stopped, so it only takes note, with Runtime.HandleWhileStopped.
	Cleared func(holder Ref)
	// Tagging describes the words of the kind Tagged, for a Host that has any.
	Tagging Tagging
	// Debug takes what the printing routines write. The default is standard error.
	Debug io.Writer
	// Break, if set, is called by routine.DebugBreak, on the thread that reached it.
	Break func(t *Thread, b Breakpoint)
}

// A Runtime has classes, a heap, threads and compiled code. It maps no executable memory until code is asked for. A
// process may have any number.
type Runtime struct {
	host    Host
	resumer Resumer
	mapper  FrameMapper
	config  Config
	users   lifetime.Users // those who work outside any thread, so that Close waits for them

	metadata    *metadata.Space
	classBase   mem.Addr            // the metadata's, kept here to save a load
	classes     table.Table[Class]  // by the index in the descriptor
	methods     table.Table[Method] // likewise
	mirrorClass atomic.Pointer[Class]
	groups      groupSet

	hierarchy lock.Mutex[lock.Hierarchy] // guards what assumptions are about, and the lists of the code that depends on them
	watches   map[place]*watch           // guarded by hierarchy

	heap    *heap.Heap
	handles *handleSet
	weak    weakTables
	sites   siteVisits

	threadState
	world    world.World[*Thread]
	monitors monitor.Table
	code     codespace.Space[*Code]
	events   eventStream
	sampler  atomic.Pointer[func(Interrupt)] // that of SampleCode
	printing lock.Mutex[lock.Leaf]           // keeps writes to Config.Debug apart
	foreign  atomic.Pointer[ForeignCall]
}

// New returns a runtime for a host.
func New(host Host, config Config) (*Runtime, error) {
	if config.MaxHeap == 0 {
		config.MaxHeap = heap.DefaultSize(DefaultMaxHeap)
	}
	config.StackSize = cmp.Or(config.StackSize, DefaultStackSize)
	config.CodeBudget = cmp.Or(config.CodeBudget, codecache.DefaultBudget)
	config.Debug = cmp.Or[io.Writer](config.Debug, os.Stderr)
	if err := checkStackSize(config.StackSize); err != nil {
		return nil, err
	}
	if err := config.Tagging.check(); err != nil {
		return nil, err
	}
	if config.CodeBudget < 0 || config.CodeBudget > codecache.MaxBudget {
		return nil, fmt.Errorf("code cache of %d bytes: the limit is %d", config.CodeBudget, codecache.MaxBudget)
	}
	if config.MaxMetadata < 0 {
		return nil, fmt.Errorf("class metadata of %d bytes: the bound must not be negative", config.MaxMetadata)
	}
	space, err := metadata.New()
	if err != nil {
		return nil, fmt.Errorf("class metadata: %w", err)
	}
	rt := &Runtime{host: host, config: config, metadata: space, classBase: space.Base(), handles: &handleSet{lease: new(mem.Lease)}}
	rt.resumer, _ = host.(Resumer)
	rt.mapper, _ = host.(FrameMapper)
	rt.world.Init(world.Limits{
		All:  min(cmp.Or(config.MaxThreads, MaxLightThreads), MaxLightThreads),
		Full: min(cmp.Or(config.MaxThreads, DefaultMaxThreads), MaxThreads),
	})
	rt.groups.decided.L = &rt.hierarchy
	rt.initCodeSpace()
	rt.heap, err = heap.New(heap.Config{
		MaxBytes: config.MaxHeap, ClassBase: rt.classBase, Stress: config.StressCollector, Roots: rt.markRoots,
		Tag: config.Tagging.forCollector(), Unreachable: rt.sweep, Group: rt.scanGroup,
		Cleared: func(holder mem.Addr) {
			if config.Cleared != nil {
				config.Cleared(Ref(holder))
			}
		},
	})
	if err != nil {
		return nil, errors.Join(err, space.Close(rt.handles.lease))
	}
	rt.world.SetChore(rt.heap.Assist)
	return rt, nil
}

func checkStackSize(size int) error {
	if size < MinStackSize || size > MaxStackSize {
		return fmt.Errorf("stack of %d bytes: it must have between %d and %d", size, MinStackSize, MaxStackSize)
	}
	return nil
}

// Close cancels all threads with ErrClosed, waits until each has left Run, and returns the memory of the heap, the
// threads and the code. It must not be called from inside Run.
//
// Any goroutine may go on using the runtime's classes, members, profiles and handles, during Close and after it. They
// describe themselves as before, and objects read as zeros. The addresses for that are returned once Go can reach none
// of them, nor the runtime.
func (rt *Runtime) Close() error {
	if !rt.users.Close() {
		return ErrClosed
	}
	rt.events.tell(Event{Kind: Closing})
	threads := rt.Threads()
	for _, t := range threads {
		t.Cancel(ErrClosed)
	}
	for _, t := range threads {
		for !t.tryClose(nil) && !t.isClosed() {
			time.Sleep(100 * time.Microsecond)
		}
	}
	rt.world.Close()
	for _, table := range rt.weak.all() {
		table.releaseAll()
	}
	var err error
	rt.users.Wait(func() {
		rt.stopTheWorld(nil, func() { // another goroutine may still be closing a thread
			lease := rt.handles.lease
			err = errors.Join(rt.code.Close(), rt.stacks.Close(lease), rt.heap.Close(lease), rt.metadata.Close(lease))
		})
	})
	return err
}

// leased returns a value that has just been read from metadata or the heap. After Close those stay mapped only while Go can
// reach the runtime, and Go's collector does not count a read of mapped memory as a use. So leased keeps the owner of the
// value reachable until the read is done. It costs no instruction.
func leased[Owner, T any](owner *Owner, value T) T {
	runtime.KeepAlive(owner)
	return value
}

// Stats are a runtime's figures so far.
type Stats struct {
	// Classes counts those that have been defined, and UnloadedClasses those of them that are gone.
	Classes, UnloadedClasses int
	// Metadata is the bytes that the program's classes take outside the heap, with an estimate for Go's. MaxMetadata is its
	// bound, or 0. HostMetadata is that of the Host's own classes: those of loader 0 that are in no Group.
	Metadata, MaxMetadata, HostMetadata int64
	// Threads counts those that are not closed, idle ones included.
	Threads int
	// Compiled counts installed code, Declined the requests that a compiler turned down, and Failed its errors.
	Compiled, Declined, Failed int
	// Deoptimizations counts compiled frames that were handed to the interpreter, and Invalidations the code whose
	// assumptions broke, or that mentioned a class which was unloaded.
	Deoptimizations, Invalidations int
	CompileTime                    time.Duration
	Code                           codecache.Stats

	MaxHeap, HeapCommitted, HeapUsed, Allocated int64
	MinorCollections, MajorCollections          int64
	MaxPause, TotalPause                        time.Duration
}

// Stats returns the runtime's figures. It stops no thread, and its cost does not grow with their number or the heap.
func (rt *Runtime) Stats() Stats {
	h := rt.heap.Stats()
	s := Stats{
		Classes: rt.metadata.Classes(), Threads: rt.world.Count(), Code: rt.code.Stats(),
		MaxHeap: h.MaxBytes, HeapCommitted: h.Committed, HeapUsed: h.Used,
		Allocated: h.Allocated, MinorCollections: h.Minor, MajorCollections: h.Major, MaxPause: h.MaxPause,
		TotalPause: h.TotalPause,
	}
	s.UnloadedClasses = int(rt.groups.unloaded.Load())
	usage := rt.metadata.Usage()
	s.Metadata, s.MaxMetadata, s.HostMetadata = int64(usage.Live), int64(rt.config.MaxMetadata), int64(usage.Own)
	rt.events.addTo(&s)
	return s
}
