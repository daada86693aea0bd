package vmiface

import (
	"errors"
	"math"
	"runtime"
	"time"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/metadata"
	"github.com/jitvm/jitvm/layout"
)

// ErrMetadataFull reports that the runtime has no room for more classes.
var ErrMetadataFull = metadata.ErrFull

// NewLoader returns an id that no other loader of this runtime ever has.
func (rt *Runtime) NewLoader() LoaderID { return LoaderID(rt.metadata.NewOwner()) }

// owner returns the owner of all metadata of the class and its members, which is its group or else its loader.
func (c *Class) owner() metadata.Owner {
	if c.group != nil {
		return c.group.owner()
	}
	return metadata.Owner(c.loader)
}

func (g *Group) owner() metadata.Owner { return metadata.OwnerOf(g.id) }

// footprint returns about how much of Go's heap a class will take, with its entries in the runtime's tables.
func (def *ClassDef) footprint() int {
	const entry = 2 * layout.WordSize
	bytes := max(def.Footprint, 0) + mem.SizeOf[Class]() + len(def.Fields)*(mem.SizeOf[Field]()+entry)
	perMethod := mem.SizeOf[Method]() + mem.SizeOf[declaration]() + 2*entry
	if d := def.Declared; d != nil {
		bytes += len(d.methods)*perMethod + d.codeBytes
	}
	for i := range def.Methods {
		bytes += perMethod + len(def.Methods[i].Code)
	}
	if def.Super != nil {
		bytes += len(def.Super.virtual) * layout.WordSize
	}
	return bytes
}

// makeMetadata returns n zeroed records that last as long as a class.
func makeMetadata[T any](c *Class, n int) ([]T, error) {
	return metadata.Make[T](c.rt.metadata, c.owner(), n)
}

// Reserve returns zeroed, word-aligned memory that lasts as long as the class, for the Host's own use. Like the class
// descriptors, it lies less than 2 GiB above the address at layout.ThreadClassBase.
func (c *Class) Reserve(size int) (Addr, error) {
	at, err := c.rt.metadata.Alloc(c.owner(), size)
	return Addr(at), err
}

// MetadataLeft returns the bytes that are left for classes, methods and profiles, before ErrMetadataFull.
func (rt *Runtime) MetadataLeft() int { return min(rt.metadata.Left(), rt.metadataAllowed()) }

// metadataAllowed returns the bytes that Config.MaxMetadata leaves.
func (rt *Runtime) metadataAllowed() int {
	if rt.config.MaxMetadata == 0 {
		return math.MaxInt
	}
	return max(rt.config.MaxMetadata-rt.metadata.Usage().Live, 0)
}

// NeedMetadata returns ErrMetadataFull unless so many bytes are left, once all that can be has been unloaded. Even if there is
// room it may collect, since a program can make classes and hardly touch the heap. DefineClass calls it; a Host does so to
// keep a reserve.
func (t *Thread) NeedMetadata(bytes int) error {
	rt := t.rt
	if rt.groups.inUse.Load() && !t.isClosed() {
		t.payForMetadata()
		for _, free := range []func(){t.mutator.Collect, t.mutator.CollectSoft} {
			if rt.MetadataLeft() < bytes {
				free()
				t.awaitMetadata(bytes)
			}
		}
	}
	if rt.MetadataLeft() < bytes {
		return ErrMetadataFull
	}
	return nil
}

// payForMetadata works towards a major cycle, if the groups' metadata has made one due.
func (t *Thread) payForMetadata() {
	gs := &t.rt.groups
	switch {
	case t.rt.metadata.Usage().Mortal < max(int(gs.collectAt.Load()), minMetadataGrowth):
	case gs.crowded.Load():
		t.mutator.CollectSoft()
	default:
		t.mutator.AdvanceMajor()
	}
}

// awaitMetadata has Go's collector free the memory of unloaded groups, if the space needs it. Its cleanups run in the background.
func (t *Thread) awaitMetadata(bytes int) {
	const patience = 100 * time.Millisecond
	space := t.rt.metadata
	mayHelp := func() bool { return space.Left() < bytes && space.Usage().Retired > 0 }
	if !mayHelp() {
		return
	}
	t.Blocking(func() {
		runtime.GC()
		for start := time.Now(); mayHelp() && time.Since(start) < patience; {
			time.Sleep(time.Millisecond)
		}
	})
}

// minMetadataGrowth is the least that the groups' metadata grows by between the major cycles that it causes.
const minMetadataGrowth = 8 << 20

// paceUnloading sets the next such cycle, when one has ended. The more is alive, the more a cycle costs, and the longer it waits.
func (rt *Runtime) paceUnloading() {
	alive, objects := rt.metadata.Usage().Mortal, int(rt.heap.Stats().Live)
	rt.groups.collectAt.Store(int64(alive + max(minMetadataGrowth, alive/2, objects/8)))
	// Soft references give way to a full heap, but a cache of classes takes far more outside the heap than in it.
	rt.groups.crowded.Store(alive+objects > rt.config.MaxHeap)
}

// RaiseIfMetadataFull raises OutOfMemory if err wraps ErrMetadataFull, and otherwise returns err.
func (t *Thread) RaiseIfMetadataFull(err error) error {
	if errors.Is(err, ErrMetadataFull) {
		return t.Raise(Fault{Kind: OutOfMemory, Metadata: true})
	}
	return err
}
