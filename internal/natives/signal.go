package natives

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/jitvm/jitvm/vmiface"
	"golang.org/x/sys/unix"
)

const signalClass = "jdk/internal/misc/Signal"

// A disposition is what Signal.handle0 takes and returns.
type disposition int64

const (
	reservedSignal disposition = iota - 1
	defaultSignal
	ignoredSignal
	handledSignal
)

// signalTable says what Java code wants done with each signal. The process's signals follow it only if Config.Signals
// is set; otherwise a handler runs only for Signal.raise.
type signalTable struct {
	mu       sync.Mutex
	wanted   map[syscall.Signal]disposition
	received chan os.Signal
}

func (l *Library) signalNative(method string) vmiface.NativeFunc {
	switch method {
	case "findSignal0(Ljava/lang/String;)I":
		return func(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
			return vmiface.IntValue(cmp.Or(int32(unix.SignalNum("SIG"+l.text(args[0]))), -1)), nil
		}
	case "handle0(IJ)J":
		return func(_ *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
			return vmiface.Value(l.handleSignal(syscall.Signal(args[0].Int()), disposition(args[1].Long()))), nil
		}
	case "raise0(I)V":
		return func(t *vmiface.Thread, args []vmiface.Value) (vmiface.Value, error) {
			return l.callStatic(t, signalClass, "dispatch", "(I)V", args[0])
		}
	}
	return nil
}

func (l *Library) handleSignal(sig syscall.Signal, wanted disposition) (old disposition) {
	switch sig {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGQUIT, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGURG, unix.SIGPROF:
		return reservedSignal
	}
	s := &l.signals
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.wanted == nil {
		s.wanted = map[syscall.Signal]disposition{}
	}
	old, known := s.wanted[sig]
	if !known && l.config.Signals && signal.Ignored(sig) {
		return ignoredSignal // as nohup and a shell's background jobs ask
	}
	if s.wanted[sig] = wanted; !l.config.Signals {
		return old
	}
	if s.received == nil {
		s.received = make(chan os.Signal, 8)
		go l.relaySignals(s.received)
	}
	if wanted == defaultSignal {
		signal.Reset(sig)
	} else {
		signal.Notify(s.received, sig) // dispatch drops a signal that has no handler
	}
	return old
}

// relaySignals ends when the VM is closed.
func (l *Library) relaySignals(received <-chan os.Signal) {
	for sig := range received {
		t, err := l.rt.NewThread(0)
		if err != nil {
			continue
		}
		// A signal that finds the VM stopped or out of memory is lost, as it is on HotSpot.
		_ = t.Run(context.Background(), func() error {
			if err := l.Attach(t, "Signal Dispatcher", true); err != nil {
				return err
			}
			_, err := l.callStatic(t, signalClass, "dispatch", "(I)V", vmiface.IntValue(int32(sig.(syscall.Signal))))
			t.Catch()
			return errors.Join(err, l.Detach(t))
		})
		_ = t.Close() // fails only inside Run
	}
}

func (s *signalTable) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.received != nil {
		signal.Stop(s.received)
		close(s.received)
	}
}
