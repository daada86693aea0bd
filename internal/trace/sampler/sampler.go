// Package sampler finds where the running threads spend their time. It stops them every few milliseconds and reads their
// stacks, so it sees a thread only at a sync point: time in code that has none goes to the next loop or call.
package sampler

import (
	"encoding/binary"
	"io"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jitvm/jitvm/vmiface"
)

const (
	period = 4 * time.Millisecond
	// maxDepth bounds the time for which a deep recursion keeps the world stopped.
	maxDepth = 1024
)

// A Stack is one that was seen, with its newest call first and without hidden methods.
type Stack struct {
	Levels  []vmiface.Level
	Samples int
	Time    time.Duration
}

// A Profile is what a Sampler found.
type Profile struct {
	Start    time.Time
	Duration time.Duration
	Stacks   []*Stack
	// Collector is the time of the collector's pauses, which is in no stack.
	Collector time.Duration
}

// A Sampler has a goroutine until Finish.
type Sampler struct {
	rt         *vmiface.Runtime
	pprof      io.Writer
	paused     atomic.Int64
	stop, done chan struct{}

	profile Profile
	index   map[string]*Stack
	levels  []vmiface.Level
	key     []byte
}

// Start begins sampling. Finish writes to pprof, unless that is nil.
func Start(rt *vmiface.Runtime, pprof io.Writer) *Sampler {
	s := &Sampler{rt: rt, pprof: pprof, stop: make(chan struct{}), done: make(chan struct{}), index: map[string]*Stack{}}
	s.profile.Start = time.Now()
	go s.run()
	return s
}

// Hear takes an event.
func (s *Sampler) Hear(e vmiface.Event) {
	if e.Kind == vmiface.Paused {
		s.paused.Add(int64(e.Took))
	}
}

// Finish ends sampling.
func (s *Sampler) Finish() error {
	close(s.stop)
	<-s.done
	s.profile.Duration, s.profile.Collector = time.Since(s.profile.Start), time.Duration(s.paused.Load())
	if s.pprof == nil {
		return nil
	}
	return s.profile.writePprof(s.pprof)
}

// Profile returns the result, which is complete after Finish.
func (s *Sampler) Profile() *Profile { return &s.profile }

// clocks are the times that have passed on the wall and on the processors, outside the collector's pauses.
type clocks struct{ wall, cpu time.Duration }

func (s *Sampler) now() clocks {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for a bad argument
	paused := time.Duration(s.paused.Load())
	return clocks{time.Since(s.profile.Start) - paused, time.Duration(usage.Utime.Nano()+usage.Stime.Nano()) - paused}
}

func (s *Sampler) run() {
	defer close(s.done)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	var seen []*Stack
	for last := s.now(); ; {
		select {
		case <-s.stop:
			return
		case <-ticker.C:
		}
		seen = seen[:0]
		s.rt.Inspect(nil, func(t *vmiface.Thread, running bool) {
			if !running {
				return
			}
			if stack := s.stackOf(t); stack != nil {
				seen = append(seen, stack)
			}
		})
		// More threads may be runnable than there are processors, and then they have shared them.
		now := s.now()
		for _, stack := range seen {
			stack.Samples++
			stack.Time += max(0, min(now.wall-last.wall, (now.cpu-last.cpu)/time.Duration(len(seen))))
		}
		last = now
	}
}

// stackOf returns nil for a thread that is in no call.
func (s *Sampler) stackOf(t *vmiface.Thread) *Stack {
	s.levels, s.key = s.levels[:0], s.key[:0]
	for level := range t.Levels {
		if level.Method.Traits().Has(vmiface.Hidden) {
			if n := len(s.levels); n > 0 && !level.Inlined {
				s.levels[n-1].Inlined = false // its frame ends here
			}
			continue
		}
		if s.levels = append(s.levels, level); len(s.levels) == maxDepth {
			break
		}
	}
	if len(s.levels) == 0 {
		return nil
	}
	for _, level := range s.levels {
		s.key = appendLevel(s.key, level)
	}
	stack := s.index[string(s.key)]
	if stack == nil {
		stack = &Stack{Levels: slices.Clone(s.levels)}
		s.index[string(s.key)] = stack
		s.profile.Stacks = append(s.profile.Stacks, stack)
	}
	return stack
}

func appendLevel(key []byte, level vmiface.Level) []byte {
	code := 0
	if level.Code != nil {
		code = level.Code.ID()
	}
	if level.Inlined {
		code = -code
	}
	for _, n := range [...]int{int(level.Method.Index()), level.PC, code} {
		key = binary.AppendVarint(key, int64(n))
	}
	return key
}

// Mode says how a call runs: "compiled", "interpreted" or "native".
func Mode(level vmiface.Level) string {
	switch {
	case level.Method.Bytecode() == nil:
		return "native"
	case level.Code != nil:
		return "compiled"
	}
	return "interpreted"
}
