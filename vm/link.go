package vm

import (
	"context"
	"errors"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/vmiface"
)

// Link resolves what a method's instructions refer to, as running each of them would, so that a compiler sees its
// fields and callees. An instruction that cannot be linked is left to throw when it runs.
func (v *VM) Link(ctx context.Context, m *vmiface.Method) error {
	instrs, err := bytecode.Decode(m.Bytecode())
	if err != nil {
		return err
	}
	return v.withThread(ctx, func(t *vmiface.Thread) error {
		mark := t.Mark()
		for _, in := range instrs {
			if !needsLink(in.Op) {
				continue
			}
			if _, err := m.Class().Pool().LinkSite(t, m, in.PC); errors.Is(err, vmiface.ErrThrown) {
				t.Catch()
			} else if err != nil {
				return err
			}
			t.Release(mark)
		}
		return nil
	})
}

func needsLink(op bytecode.Op) bool {
	switch op {
	case bytecode.Ldc, bytecode.Ldc2W, bytecode.Checkcast, bytecode.Instanceof, bytecode.Multianewarray:
		return true
	}
	return op >= bytecode.Getstatic && op <= bytecode.Anewarray
}

// Compiler returns the VM's compiler, which is nil on a platform that has none.
func (v *VM) Compiler() vmiface.Compiler { return v.config.compiler }
