package tiering

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A rig is a policy with one method, for which the test plays the interpreter and the compiler.
type rig struct {
	*Policy
	thread  *vmiface.Thread
	method  *vmiface.Method
	profile *vmiface.Profile
	// afterReport, if it is set, follows each report of calls.
	afterReport func()

	mu       sync.Mutex
	requests []vmiface.Request
	failure  error
}

func (*rig) Interpret(*vmiface.Thread, *vmiface.Method, []vmiface.Value) (vmiface.Value, error) {
	return 0, errors.New("nothing is interpreted")
}

func (*rig) NewException(_ *vmiface.Thread, f vmiface.Fault) (vmiface.Ref, error) {
	return vmiface.Null, f
}

func (r *rig) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.requests = append(r.requests, req); r.failure != nil {
		return nil, r.failure
	}
	e := vmiface.NewEmitter(req)
	e.Prologue(0, false)
	e.Return()
	return e.Finish()
}

func withRig(t *testing.T, config Config, test func(*rig)) {
	testprog.NeedCompiler(t)
	r := &rig{}
	rt, err := vmiface.New(r, vmiface.Config{})
	require.NoError(t, err)
	config.Compiler = r
	r.Policy = New(config)
	r.age = func() time.Duration { return 0 }
	r.Serve(rt)
	defer rt.Close()
	defer r.Close()
	r.thread, err = rt.NewThread(0)
	require.NoError(t, err)
	require.NoError(t, r.thread.Run(context.Background(), func() error {
		class, err := r.thread.DefineClass(vmiface.ClassDef{Name: "C", Methods: []vmiface.MethodDef{{Name: "f", Access: vmiface.Static, Code: []byte{0}}}})
		require.NoError(t, err)
		r.method = class.Methods()[0]
		r.profile, err = r.method.StartProfile(nil)
		require.NoError(t, err)
		test(r)
		return nil
	}))
}

// settle waits for the compiler's goroutine.
func (r *rig) settle(req vmiface.Request) {
	for e := r.entryOf(req); e.busy.Load(); {
		r.thread.Blocking(func() { time.Sleep(100 * time.Microsecond) })
	}
}

// callsUntilCompiled returns never if the policy loses interest first.
func (r *rig) callsUntilCompiled(t *testing.T) (calls int) {
	for {
		next, err := r.Called(r.thread, r.method)
		require.NoError(t, err)
		if r.settle(vmiface.Request{Method: r.method}); r.method.IsCompiled() {
			return calls
		}
		if next == never {
			return never
		}
		calls += next
		r.profile.Calls += uint32(next)
		if r.afterReport != nil {
			r.afterReport()
		}
	}
}

func (r *rig) loop(t *testing.T, reports int, between func()) {
	req := vmiface.Request{Method: r.method, OSR: true}
	for range reports {
		next, err := r.Looped(r.thread, req)
		require.NoError(t, err)
		r.settle(req)
		r.settle(vmiface.Request{Method: r.method})
		r.profile.BackEdges += uint32(next)
		between()
	}
}

func TestRecompilationWaitsLongerAndEnds(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		var waits []int
		for range 9 {
			waits = append(waits, r.callsUntilCompiled(t))
			r.method.Code().Retire("trap")
		}
		assert.InDeltaSlice(t, []int{2000, 2000, 2000, 2000, 2000, 2000, 4000, 4000, 8000}, waits, callsPerReport)
	})
	withRig(t, Config{Eager: true}, func(r *rig) {
		for r.callsUntilCompiled(t) == 0 {
			r.method.Code().Retire("trap")
		}
		assert.Len(t, r.requests, maxCompilations)
	})
}

func TestEvictionDelaysButNeverEndsCompilation(t *testing.T) {
	withRig(t, Config{Eager: true, Crowded: true}, func(r *rig) {
		for _, wait := range []int{0, 3, 15, 63} {
			assert.Equal(t, wait, r.callsUntilCompiled(t))
			_, err := r.rt.Evict(r.thread, 1)
			require.NoError(t, err)
		}
		assert.Zero(t, r.methodOf(r.method).entry.compilations.Load())
		assert.True(t, r.requests[0].CountUses)
	})
}

func TestAFailureIsNotRepeated(t *testing.T) {
	for _, failure := range []error{fmt.Errorf("%w: too large", vmiface.ErrDeclined), errors.New("broken")} {
		withRig(t, Config{}, func(r *rig) {
			r.failure = failure
			assert.Equal(t, never, r.callsUntilCompiled(t))
			assert.Len(t, r.requests, 1)
		})
	}
}

func TestOneLongLoopGetsAnEntryOfItsOwn(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		r.profile.Calls = 1
		r.loop(t, 100, func() {})
		assert.NotNil(t, r.method.OSRCode(0, 0))
		assert.False(t, r.method.IsCompiled())

		r.profile.Calls++
		r.loop(t, 1, func() {})
		assert.True(t, r.method.IsCompiled(), "a second call makes the method worth compiling")
	})
}

func TestManyShortLoopsHeatTheMethod(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		r.loop(t, 100, func() { r.profile.Calls++ })
		assert.Nil(t, r.method.OSRCode(0, 0))
		assert.True(t, r.method.IsCompiled())
	})
}

func TestTheSamplerFindsWhatTheCountsMiss(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		r.profile.Calls = 2
		frame, err := r.thread.PushFrame(r.method, nil)
		require.NoError(t, err)
		defer r.thread.PopFrame(frame)
		r.starting.Do(r.start)
		for !r.method.IsCompiled() {
			require.NoError(t, r.thread.Poll())
		}
	})
}

func TestTheHottestJobComesFirst(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		var q queue
		entries := make([]entry, 3)
		for i := range entries {
			q.add(job{request: vmiface.Request{Method: r.method}, entry: &entries[i]})
		}
		entries[1].heat.Store(2)
		entries[2].heat.Store(1)
		for _, i := range []int{1, 2, 0} {
			j, _ := q.take()
			assert.Same(t, &entries[i], j.entry)
		}
	})
}

// getLean calls the method at a pace that never makes it hot, by a clock that the test moves.
func (r *rig) getLean(t *testing.T) (clock *atomic.Int64) {
	clock = new(atomic.Int64)
	r.age = func() time.Duration { return time.Duration(clock.Load()) }
	r.starting.Do(func() { r.workers.Go(r.work) }) // the test plays the sampler too
	r.afterReport = func() { clock.Add(int64(steadyTime)) }
	assert.Equal(t, steadyMethod/callHeat, r.callsUntilCompiled(t))
	require.Len(t, r.requests, 1)
	assert.True(t, r.requests[0].Lean && r.requests[0].CountUses)
	return clock
}

func TestLeanCodeGivesWayOnceItIsCalledOften(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		clock := r.getLean(t)
		code := r.method.Code()
		require.False(t, r.promoteCalled())
		for _, uses := range []uint32{hotRate - 1, 2*hotRate - 2, 3*hotRate - 2} {
			require.True(t, code.InUse())
			require.NoError(t, r.rt.SetUseCount(code.Address(), uses))
			clock.Add(int64(time.Second))
			r.promoteCalled()
		}
		require.False(t, code.InUse())
		assert.InDelta(t, 2000, r.callsUntilCompiled(t), callsPerReport)
		assert.False(t, r.requests[1].Lean || r.requests[1].CountUses)
	})
}

func TestLeanCodeGivesWayOnceSamplesFindIt(t *testing.T) {
	withRig(t, Config{}, func(r *rig) {
		r.getLean(t)
		code := r.method.Code()
		r.noteSample(code)
		require.True(t, code.InUse())
		r.noteSample(code)
		require.False(t, code.InUse())
	})
}

func TestForgettingKeepsWhatIsCommon(t *testing.T) {
	type counts = vmiface.SiteCounts
	ids := func(first, second vmiface.ClassID) [2]vmiface.ClassID { return [2]vmiface.ClassID{first, second} }
	for name, c := range map[string]struct{ before, after counts }{
		"a way taken once":        {counts{Counts: [2]uint32{1, 383}}, counts{Counts: [2]uint32{0, 383}}},
		"a loop's exit":           {counts{Counts: [2]uint32{90000, 384}}, counts{Counts: [2]uint32{90000, 384}}},
		"a branch seldom met":     {counts{Counts: [2]uint32{3, 9}}, counts{Counts: [2]uint32{3, 9}}},
		"an early class":          {counts{Counts: [2]uint32{2, 380}, Classes: ids(8, 16), Nulls: 2}, counts{Counts: [2]uint32{380}, Classes: ids(16, 0)}},
		"one class among many":    {counts{Counts: [2]uint32{2, 80}, Classes: ids(8, 16), Others: 300}, counts{Counts: [2]uint32{2, 80}, Classes: ids(8, 16), Others: 300}},
		"a few further receivers": {counts{Counts: [2]uint32{190, 190}, Classes: ids(8, 16), Others: 4}, counts{Counts: [2]uint32{190, 190}, Classes: ids(8, 16)}},
	} {
		sites := []counts{c.before}
		forgetRare(sites)
		assert.Equal(t, c.after, sites[0], name)
	}
}
