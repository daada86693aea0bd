// Package vm is a Java virtual machine for Go programs. It loads class files, interprets them, and compiles the methods
// that turn out hot to machine code.
//
// [New] starts a VM. [Func] turns a Java method into a Go function, and [VM.RunMain] runs a program. A process may have
// any number of VMs, and any number of goroutines may use one.
package vm

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/describe"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives"
	"github.com/jitvm/jitvm/internal/java/tiering"
	"github.com/jitvm/jitvm/vmiface"
)

// A VM has a heap, classes and threads of its own.
type VM struct {
	config config
	rt     *vmiface.Runtime
	policy *tiering.Policy // nil if nothing is compiled

	classes   *loader.Registry
	library   *natives.Library
	app       *loader.Loader
	classPath classpath.Path

	closers []func() error // run in reverse order, once the runtime is closed
	booted  atomic.Bool
	closed  atomic.Bool
	life    context.Context // which Close ends
	endLife context.CancelFunc

	idle            threadPool
	scopes          atomic.Int32 // how many are open, pins included
	attached        attachments
	implementations sync.Map // from an implementationKey to its *implementation
	adapters        sync.Map // from an adapter's name to its *vmiface.Class
	bound           lazyTable
	madeClasses     atomic.Int32              // by newClass
	rethrown        atomic.Pointer[Exception] // the last that a callback returned
	handles         *handleCounts
}

// host is what the runtime stands under.
type host struct {
	*interp.Interpreter
	describe.Java
	vm *VM
}

func (h host) NewException(t *vmiface.Thread, f vmiface.Fault) (vmiface.Ref, error) {
	return h.vm.classes.NewException(t, f)
}

// New starts a VM.
func New(options ...Option) (*VM, error) {
	v := &VM{config: newConfig(options), handles: new(handleCounts)}
	execution := interp.Config{Invalid: v.rejectMethod}
	v.policy = v.newPolicy()
	if v.policy != nil {
		execution.Policy = v.policy
	}
	v.life, v.endLife = context.WithCancel(context.Background())
	v.config.runtime.Cleared = v.attached.intercept(func(holder vmiface.Ref) { v.library.Cleared(holder) })
	var err error
	interpreter := interp.New(execution)
	v.rt, err = vmiface.New(host{Interpreter: interpreter, vm: v}, v.config.runtime)
	if err != nil {
		return nil, err
	}
	v.rt.Listen(interpreter.Forget, vmiface.Unloaded)
	if v.policy != nil {
		v.policy.Serve(v.rt)
	}
	if v.config.log != nil {
		v.rt.Listen(compilationLog(v.config.log),
			vmiface.Compiled, vmiface.Declined, vmiface.Failed, vmiface.Deoptimized, vmiface.Retired, vmiface.Invalidated)
	}
	for _, observe := range v.config.observers {
		if err := observe(v.rt); err != nil {
			return nil, errors.Join(err, v.Close())
		}
	}
	for _, path := range v.config.classPath {
		v.classPath.Add(path.fsys, path.elements...)
	}
	v.closers = append(v.closers, v.classPath.Close)
	err = v.boot()
	if err == nil {
		t := v.idle.first.Thread
		err = v.run(v.life, t, func() error { return v.attached.boot(t) })
		v.booted.Store(true)
	}
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

func (v *VM) rejectMethod(t *vmiface.Thread, m *vmiface.Method, cause error) error {
	return v.classes.Throw(t, "java/lang/VerifyError", fmt.Sprintf("%s: %v", describeMethod(m), cause))
}

// Close stops all threads and returns the VM's memory. It runs no shutdown hook. Calls in progress end with ErrClosed.
// It must not be called from a Go function that Java code has called.
func (v *VM) Close() error {
	if v.closed.Swap(true) {
		return nil
	}
	v.endLife()
	v.library.CloseBridge()
	if v.policy != nil {
		v.policy.Close()
	}
	err := v.rt.Close()
	v.idle.stopWatches()
	if v.library != nil {
		v.library.Wait()
	}
	for i := len(v.closers) - 1; i >= 0; i-- {
		err = errors.Join(err, v.closers[i]())
	}
	return err
}

// Runtime returns the runtime that the VM stands on, for compilers and tools.
func (v *VM) Runtime() *vmiface.Runtime { return v.rt }

// Stats returns the VM's figures so far.
func (v *VM) Stats() vmiface.Stats { return v.rt.Stats() }

// run runs body on a thread that serves no call from Go.
func (v *VM) run(ctx context.Context, t *vmiface.Thread, body func() error) error {
	return t.Run(ctx, func() error { return v.explain(t, body()) })
}

// explain turns what ended a call on a running thread into one of this package's errors.
func (v *VM) explain(t *vmiface.Thread, err error) error {
	err = v.caught(t, err)
	if exit, ok := errors.AsType[natives.Exit](err); ok {
		return &ExitError{int(exit)}
	}
	if failure, ok := errors.AsType[*goPanic](err); ok {
		panic(failure.value)
	}
	return err
}
