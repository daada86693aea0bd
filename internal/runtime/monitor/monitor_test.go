package monitor

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/internal/runtime/world"
	"github.com/jitvm/jitvm/layout"
)

const (
	stackEntries = 1024
	anywhere     = math.MaxInt
	color        = 0xA5 // stands for the collector's part of the lock word
)

// A rig has a table, and makes threads and objects for it.
type rig struct {
	testing.TB
	table Table
	world world.World[*thread]
}

type thread struct {
	Owner
	member world.Member
}

func (*thread) Doze()  {}
func (*thread) Rouse() {}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t}
	r.world.Init(world.Limits{All: MaxOwners, Full: MaxOwners})
	return r
}

func (r *rig) memory(size int) mem.Addr {
	region, err := mem.Map(size)
	require.NoError(r, err)
	r.Cleanup(func() { require.NoError(r, region.Unmap()) })
	return region.Start()
}

func (r *rig) object() mem.Addr {
	object := r.memory(layout.ObjectHeaderSize)
	lockWord(object).Store(color)
	return object
}

func (r *rig) thread() *thread {
	th, record := new(thread), new(view.Thread)
	require.NoError(r, r.world.Join(th, &th.member, world.Entry{Record: record, Sleeper: th}, func() error { return nil }))
	th.Init(&r.table, &th.member, record, stackEntries)
	th.member.Attach()
	return th
}

func (r *rig) enter(th *thread, objects ...mem.Addr) {
	for _, object := range objects {
		require.NoError(r, th.Enter(object))
	}
}

func (r *rig) requireFree(object mem.Addr) { require.EqualValues(r, color, lockWord(object).Load()) }

func (r *rig) awaitQueued(th *thread, want Wait) {
	for r.table.Waits()[&th.Owner] != want {
		runtime.Gosched()
	}
}

// start runs work beside the test, and returns a channel for its result.
func start(work func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- work() }()
	return result
}

// startWaiting has a new thread wait on an object. Its result is errNotNotified if the wait ends in any other good way.
func (r *rig) startWaiting(object mem.Addr) (*thread, <-chan error) {
	th := r.thread()
	r.enter(th, object)
	result := start(func() error {
		defer th.ReleaseAll()
		notified, err := th.Wait(object, world.Forever, never)
		if err == nil && !notified {
			return errNotNotified
		}
		return err
	})
	r.awaitQueued(th, Wait{object, true})
	return th, result
}

var errNotNotified, errCancelled = errors.New("not notified"), errors.New("cancelled")

func never() bool { return false }

func roots(th *thread) (all []mem.Addr) {
	th.VisitRoots(func(object mem.Addr) { all = append(all, object) })
	return all
}

// One thread enters and leaves two monitors in every way, rising above the nest count and falling below it.
func TestTheLockBitsFollowTheEntries(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	th, objects := r.thread(), []mem.Addr{r.object(), r.object()}
	var stack, loose []mem.Addr
	removeNewest := func(from *[]mem.Addr, object mem.Addr) bool {
		for i, entered := range slices.Backward(*from) {
			if entered == object {
				*from = slices.Delete(*from, i, i+1)
				return true
			}
		}
		return false
	}
	deepest := 0
	for step := range 6000 {
		object, rising := objects[random.IntN(2)], step/600%2 == 0
		switch choice := random.IntN(10); {
		case rising && choice < 7, choice == 0:
			r.enter(th, object)
			stack = append(stack, object)
		case rising && choice == 7:
			r.enter(th, object)
			th.Loosen()
			loose = append(loose, object)
		case choice < 3:
			n := random.IntN(4)
			th.Release(n)
			stack = stack[:max(0, len(stack)-n)]
		case choice < 5:
			require.Equal(t, removeNewest(&loose, object), th.ExitLoose(object))
		default:
			require.Equal(t, removeNewest(&stack, object), th.Exit(object, anywhere))
		}

		all := slices.Concat(stack, loose)
		require.True(t, slices.Equal(all, roots(th)))
		require.Equal(t, len(all) > 0, th.HoldsAny())
		for _, object := range objects {
			entries := len(slices.DeleteFunc(slices.Clone(all), func(other mem.Addr) bool { return other != object }))
			want := uint32(color)
			if entries > 0 {
				want |= th.record.LockID | uint32(min(entries-1, maxNest))*nestUnit
			}
			require.Equal(t, want, lockWord(object).Load(), "step %d, with %d entries", step, entries)
			deepest = max(deepest, entries)
		}
	}
	require.Greater(t, deepest, maxNest+1)
}

func TestExitAndReleaseStayWithinTheirBounds(t *testing.T) {
	r := newRig(t)
	th, outer, inner, loose := r.thread(), r.object(), r.object(), r.object()
	r.enter(th, loose)
	th.Loosen()
	r.enter(th, outer)
	mark := th.Mark()
	r.enter(th, inner, inner)
	require.Equal(t, mark, th.Mark().Below(2))
	require.False(t, th.Exit(outer, 2))
	require.False(t, th.Exit(loose, anywhere))
	require.False(t, th.ExitLoose(outer))

	th.ReleaseTo(mark)
	r.requireFree(inner)
	require.True(t, th.Holds(outer))
	th.Release(5)
	r.requireFree(outer)
	require.True(t, th.Holds(loose))
	th.ReleaseAll()
	r.requireFree(loose)
}

func TestAFullOrClosedStackRefusesEntries(t *testing.T) {
	r := newRig(t)
	th, object, other := r.thread(), r.object(), r.object()
	r.enter(th, slices.Repeat([]mem.Addr{object}, stackEntries)...)
	require.ErrorIs(t, th.Enter(other), ErrStackFull)
	th.ReleaseAll()
	th.Close(th.record)
	require.ErrorIs(t, th.Enter(other), ErrStackFull)
	r.requireFree(other)
}

func TestOnlyOneThreadIsInside(t *testing.T) {
	const threads, rounds = 6, 2000
	r := newRig(t)
	object := r.object()
	count := mem.At[int](r.memory(layout.WordSize)) // mapped, since the race detector cannot see the lock word either
	var all sync.WaitGroup
	for range threads {
		th := r.thread()
		all.Go(func() {
			for round := range rounds {
				assert.NoError(t, th.Enter(object))
				before := *count
				if round%16 == 0 {
					runtime.Gosched()
				}
				*count = before + 1
				assert.True(t, th.Exit(object, 1))
			}
		})
	}
	all.Wait()
	require.Equal(t, threads*rounds, *count)
	require.Empty(t, r.table.entering)
	r.requireFree(object)
}

func TestACancelledEntrantLeavesTheQueueToTheNext(t *testing.T) {
	r := newRig(t)
	owner, first, second, object := r.thread(), r.thread(), r.thread(), r.object()
	r.enter(owner, object)
	var blocked []bool
	first.WatchContention(func(b bool) {
		blocked = append(blocked, b)
		assert.Equal(t, []mem.Addr{object}, roots(first))
	})
	firstResult := start(func() error { return first.Enter(object) })
	r.awaitQueued(first, Wait{Object: object})
	secondResult := start(func() error { return second.Enter(object) })
	r.awaitQueued(second, Wait{Object: object})

	first.member.Cancel(errCancelled)
	require.Same(t, errCancelled, <-firstResult)
	require.Equal(t, []bool{true, false}, blocked)
	require.Empty(t, roots(first))
	owner.ReleaseAll()
	require.NoError(t, <-secondResult)
	require.True(t, second.Holds(object))
}

// Generated code clears the id, and may not see a slow bit that is set at the same time.
func TestAnEntrantThatTheOwnerMissedGetsTheMonitor(t *testing.T) {
	r := newRig(t)
	owner, entrant, object := r.thread(), r.thread(), r.object()
	r.enter(owner, object)
	// A thread asks its supervisor before it sleeps, which is after its first look.
	entrant.member.Supervise(supervisor(sync.OnceFunc(func() { lockWord(object).And(^uint32(idMask)) })))
	r.enter(entrant, object)
	require.True(t, entrant.Holds(object))
	entrant.ReleaseAll()
	r.requireFree(object)
}

type supervisor func()

func (s supervisor) Check(bool) error {
	s()
	return nil
}

func TestAnOwnerThatSeesTheSlowBitLateWakesTheEntrant(t *testing.T) {
	r := newRig(t)
	owner, entrant, object := r.thread(), r.thread(), r.object()
	r.enter(owner, object)
	lockWord(object).Or(slowBit) // so that the entrant does not look again by itself
	result := start(func() error { return entrant.Enter(object) })
	r.awaitQueued(entrant, Wait{Object: object})
	lockWord(object).And(^uint32(idMask))
	require.True(t, owner.Exit(object, 1))
	require.NoError(t, <-result)
	require.True(t, entrant.Holds(object))
}

func TestEachOwnerHasLockBitsOfItsOwn(t *testing.T) {
	var seen [MaxOwners + 1]bool
	for id := world.ID(1); id <= MaxOwners; id++ {
		bits := lockID(id)
		if bits == 0 || bits&^idMask != 0 || seen[bits/idUnit] || id < 1<<16 && uint16(bits) != 0 {
			t.Fatalf("thread %d has the bits %#x", id, bits)
		}
		seen[bits/idUnit] = true
	}
}

func TestWaitTakesBackAllEntries(t *testing.T) {
	r := newRig(t)
	th, object := r.thread(), r.object()
	_, err := th.Wait(object, 0, never)
	require.ErrorIs(t, err, ErrNotOwner)
	require.ErrorIs(t, th.Notify(object, false), ErrNotOwner)

	r.enter(th, object, object, object)
	before := lockWord(object).Load()
	for _, timeout := range []time.Duration{time.Microsecond, world.Forever} {
		notified, err := th.Wait(object, timeout, func() bool {
			r.requireFree(object)
			return timeout == world.Forever
		})
		require.NoError(t, err)
		require.False(t, notified)
		require.Equal(t, before, lockWord(object).Load())
		require.Empty(t, r.table.waiting)
	}
}

func TestNotifyWakesTheOldestWaiterOrAll(t *testing.T) {
	r := newRig(t)
	notifier, object := r.thread(), r.object()
	var results []<-chan error
	for range 3 {
		_, result := r.startWaiting(object)
		results = append(results, result)
	}
	notify := func(all bool) {
		r.enter(notifier, object)
		require.NoError(t, notifier.Notify(object, all))
		notifier.ReleaseAll()
	}
	notify(false)
	require.NoError(t, <-results[0])
	require.Len(t, r.table.Waits(), 2)
	notify(true)
	require.NoError(t, errors.Join(<-results[1], <-results[2]))
	r.requireFree(object)
}

func TestACancelledWaiterPassesItsNotificationOn(t *testing.T) {
	r := newRig(t)
	first, notifier, object := r.thread(), r.thread(), r.object()
	r.enter(first, object)
	var secondResult <-chan error
	// The condition runs after the look at the notification and before the look at the cancellation.
	_, err := first.Wait(object, world.Forever, func() bool {
		_, secondResult = r.startWaiting(object)
		r.enter(notifier, object)
		require.NoError(t, notifier.Notify(object, false))
		first.member.Cancel(errCancelled)
		return false
	})
	require.Same(t, errCancelled, err)

	first.ReleaseAll()
	require.True(t, notifier.Holds(object), "the stale entry must not free another thread's monitor")
	notifier.ReleaseAll()
	require.NoError(t, <-secondResult)
}
