package vm

import "context"

// A watch tells a caller when a context ends. It outlives the call, so that further calls under the same context allocate
// nothing. The caller may therefore be serving another call by then, or none. It looks at that call's context by itself, so
// calls need no atomic operation to keep the watch informed.
type watch struct {
	done       <-chan struct{}
	unregister func() bool
}

func (v *VM) startWatch(ctx context.Context, c *caller) {
	c.watch.stop()
	c.watch = watch{ctx.Done(), context.AfterFunc(ctx, func() {
		if c.InRun() { // a call that starts later finds that its context has ended
			v.cancel(c)
		}
	})}
}

func (w *watch) stop() {
	if w.unregister != nil {
		w.unregister()
	}
}

// stopWatches comes after the runtime is closed. A context that lasts would otherwise keep the VM alive.
func (p *threadPool) stopWatches() {
	for _, c := range p.all.Range {
		c.(*caller).watch.stop()
	}
}
