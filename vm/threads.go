package vm

import (
	"context"
	"sync"

	"github.com/jitvm/jitvm/vmiface"
)

// A threadPool holds the threads that serve calls from Go, between calls.
type threadPool struct {
	mu      sync.Mutex
	threads []*vmiface.Thread
}

func (p *threadPool) take() (t *vmiface.Thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n := len(p.threads); n > 0 {
		t, p.threads = p.threads[n-1], p.threads[:n-1]
	}
	return t
}

func (p *threadPool) put(t *vmiface.Thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.threads = append(p.threads, t)
}

// withThread runs body on a thread that Java sees as a daemon.
func (v *VM) withThread(ctx context.Context, body func(*vmiface.Thread) error) (err error) {
	t := v.idle.take()
	if t == nil {
		if t, err = v.rt.NewThread(0); err != nil {
			return err
		}
	}
	defer v.idle.put(t)
	return v.run(ctx, t, func() error {
		if t.Object() == vmiface.Null {
			if err := v.library.Attach(t, "go", true); err != nil {
				return err
			}
		}
		return body(t)
	})
}
