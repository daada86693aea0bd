package world

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/runtime/view"
)

type thread struct {
	Member
	steps  int // changed only while running
	dozing bool
}

func (th *thread) Doze()  { th.dozing = true }
func (th *thread) Rouse() { th.dozing = false }

func newWorld(limit int) *World[*thread] {
	w := new(World[*thread])
	w.Init(Limits{All: limit, Full: limit})
	return w
}

func tryJoin(w *World[*thread], refusal error) (*thread, error) {
	th := new(thread)
	return th, w.Join(th, &th.Member, Entry{Record: new(view.Thread), Sleeper: th}, func() error { return refusal })
}

func join(t *testing.T, w *World[*thread]) *thread {
	th, err := tryJoin(w, nil)
	require.NoError(t, err)
	return th
}

// poll does what generated code does at a sync point.
func (th *thread) poll() error {
	if th.record.Reschedule.Load() < 0 {
		return th.SyncPoint(nil)
	}
	return nil
}

func never() bool { return false }

func TestMembersHaveDistinctIDsUpToTheLimit(t *testing.T) {
	w, refusal := newWorld(2), errors.New("refused")
	_, err := tryJoin(w, refusal)
	require.Same(t, refusal, err)
	first, second := join(t, w), join(t, w)
	require.Equal(t, []ID{1, 2}, []ID{first.ID(), second.ID()})
	_, err = tryJoin(w, nil)
	require.ErrorIs(t, err, ErrFull)

	w.Leave(&first.Member, never)
	require.Len(t, w.Threads(), 2)
	w.Leave(&first.Member, func() bool { return true })
	third := join(t, w)
	require.Equal(t, ID(1), third.ID())
	require.Equal(t, []*thread{second, third}, w.Threads())
}

func TestNoThreadMovesDuringAStop(t *testing.T) {
	const threads, rounds = 4, 3000
	w := newWorld(threads)
	var stops atomic.Int32
	total := func() (n int) {
		for th := range w.Stopped() {
			n += th.steps
		}
		return n
	}
	look := func() {
		assert.True(t, w.Stopping())
		before := total()
		runtime.Gosched()
		assert.Equal(t, before, total())
		stops.Add(1)
	}
	var all sync.WaitGroup
	for range threads {
		th := join(t, w)
		all.Go(func() {
			th.Attach()
			defer th.Detach()
			for round := range rounds {
				th.steps++
				assert.NoError(t, th.poll())
				switch round % 30 {
				case 0:
					w.Stop(&th.Member, look)
					assert.True(t, th.Running())
				case 15:
					th.Detach()
					runtime.Gosched()
					th.Attach()
				}
			}
		})
	}
	all.Wait()
	require.EqualValues(t, threads*rounds/30, stops.Load())
	require.False(t, w.Stopping())
}

func TestAStopWaitsOnlyForRunningThreads(t *testing.T) {
	w := newWorld(2)
	idle, busy := join(t, w), join(t, w)
	busy.Attach()
	stopped := make(chan struct{})
	go w.Stop(nil, func() {
		assert.False(t, idle.WasRunning())
		assert.True(t, busy.WasRunning())
		assert.Equal(t, 1, busy.steps)
		close(stopped)
	})
	for busy.record.Reschedule.Load() == 0 {
		runtime.Gosched()
	}
	time.Sleep(time.Millisecond) // long enough for the stopper to stop spinning
	busy.steps++
	require.NoError(t, busy.poll())
	<-stopped
	require.True(t, busy.Running())
}

func TestASleepEndsByItsConditionOrItsTimeout(t *testing.T) {
	w := newWorld(1)
	th := join(t, w)
	th.Attach()
	th.Wake() // left over from before, and must not end a sleep
	start := time.Now()
	require.NoError(t, th.Sleep(2*time.Millisecond, never))
	require.GreaterOrEqual(t, time.Since(start), 2*time.Millisecond)

	var done atomic.Bool
	go func() {
		w.Stop(nil, func() { done.Store(true) }) // which can only happen if a sleeper is detached
		th.Wake()
	}()
	require.NoError(t, th.Sleep(Forever, func() bool {
		assert.True(t, th.Running())
		return done.Load()
	}))
}

func TestACancellationLastsUntilItIsUndone(t *testing.T) {
	th, cause := join(t, newWorld(1)), errors.New("first")
	th.Attach()
	go th.Cancel(cause)
	require.Same(t, cause, th.Sleep(Forever, never))
	th.Cancel(errors.New("second"))
	for range 2 {
		require.Same(t, cause, th.poll())
	}
	require.Same(t, cause, th.Cancelled())

	th.Unclaim()
	require.NoError(t, th.poll())
	require.Zero(t, th.record.Reschedule.Load())
}

func TestASyncPointLosesNoSignalThatComesWhileItReportsOne(t *testing.T) {
	th := join(t, newWorld(1))
	th.Attach()
	th.record.Interrupted.PC = 1
	require.NoError(t, th.SyncPoint(th.requestSyncPoint))
	require.Negative(t, th.record.Reschedule.Load())
}

// A thread's timer outlasts a sleep that is woken, and must neither end a later sleep early nor keep one waiting.
func TestEachSleepHasItsOwnTimeout(t *testing.T) {
	const timeout = 4 * time.Millisecond
	th := join(t, newWorld(1))
	th.Attach()
	for _, earlier := range []time.Duration{timeout / 4, time.Hour} {
		looks := 0
		th.Wake()
		require.NoError(t, th.Sleep(earlier, func() bool {
			looks++
			return looks > 1
		}))
		start := time.Now()
		require.NoError(t, th.Sleep(timeout, never))
		require.GreaterOrEqual(t, time.Since(start), timeout)
	}
}

func TestNoThreadRunsDuringAStopThoughItOnlyClaims(t *testing.T) {
	w := newWorld(1)
	th := join(t, w)
	var done atomic.Bool
	var caller sync.WaitGroup
	caller.Go(func() {
		for !done.Load() && assert.True(t, th.Claim()) {
			if !th.IsSettled() {
				th.Attach()
				th.Begin()
			}
			th.steps++
			th.Detach()
			th.Unclaim()
			if th.steps%64 == 0 {
				runtime.Gosched()
			}
		}
	})
	for range 500 {
		w.Stop(nil, func() {
			before := th.steps
			runtime.Gosched()
			assert.Equal(t, before, th.steps)
		})
		runtime.Gosched()
	}
	done.Store(true)
	caller.Wait()
}
