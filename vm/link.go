package vm

import (
	"context"
	"errors"
	"strings"

	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/classfile"
	"github.com/jitvm/jitvm/internal/loader"
	"github.com/jitvm/jitvm/vmiface"
)

// Link resolves what a method's instructions refer to, as running each of them would, so that a compiler sees its
// fields and callees. An instruction that cannot be linked is left to throw when it runs.
func (v *VM) Link(ctx context.Context, m *vmiface.Method) error {
	return v.withThread(ctx, func(t *vmiface.Thread) error { return linkSites(t, m, func(bytecode.Instr) bool { return true }) })
}

// prelink is Link for a method that is running, and so links only what no program can tell was linked early: it runs no
// bootstrap method, and no class loader of the program's.
func (v *VM) prelink(t *vmiface.Thread, m *vmiface.Method) error {
	class := loader.Of(m.Class())
	mayLoad := v.booted.Load() && (class.Loader.IsBoot() || class.Loader == v.app)
	return linkSites(t, m, func(in bytecode.Instr) bool {
		switch pool := class.File.Pool; pool.Tag(in.Index) {
		case classfile.TagString:
			return true
		case classfile.TagClass, classfile.TagField, classfile.TagInterfaceMethod:
			return mayLoad
		case classfile.TagMethod:
			return mayLoad && !strings.HasPrefix(pool.Ref(in.Index).Class, "java/lang/invoke/")
		}
		return false
	})
}

func linkSites(t *vmiface.Thread, m *vmiface.Method, wanted func(bytecode.Instr) bool) error {
	instrs, _ := bytecode.Decode(m.Bytecode()) // a fault is for the interpreter or the compiler to report
	mark := t.Mark()
	for _, in := range instrs {
		if !needsLink(in.Op) || !wanted(in) {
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
