package stack

import (
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/loader"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

// A memo has what was worked out for recent frames. A program that logs traces has the same frames in most, and each takes
// several look-ups of strings. It leaves out classes that can be unloaded, whose strings die and whose indexes are reused.
type memo[T any] [1 << memoBits]atomic.Pointer[remembered[T]]

const memoBits = 9

type remembered[T any] struct {
	entry entry
	value T
}

// get returns what work makes of a frame. Its objects are rooted for as long as those of the native are.
func (m *memo[T]) get(env bind.Env, e entry, work func(*literals, vmiface.Position) T) (*T, error) {
	slot := &m[uint64(e)*vmiface.HashMultiplier>>(64-memoBits)]
	if known := slot.Load(); known != nil && known.entry == e {
		return &known.value, nil
	}
	at := e.position(env)
	strings := &literals{env: env, class: at.Method.Class()}
	made := &remembered[T]{e, work(strings, at)}
	if strings.err == nil && strings.areLasting() {
		slot.Store(made)
	}
	return &made.value, strings.err
}

// literals interns the strings for a frame of a class, and keeps the first error.
type literals struct {
	env   bind.Env
	class *vmiface.Class
	err   error
}

func (l *literals) areLasting() bool { return l.class.Group() == nil }

// of returns null for "".
func (l *literals) of(text string) (str bind.Object) {
	switch {
	case l.err != nil || text == "":
	case l.areLasting():
		str, l.err = bind.Rooted(loader.Of(l.class).Literal(l.env.Thread(), text))
	default:
		str, l.err = l.env.Literal(text)
	}
	return str
}
