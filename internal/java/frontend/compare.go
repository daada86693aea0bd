package frontend

import (
	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// comparison builds one of the library's methods that compare numbers or strings, and returns nil for any other. All their
// callers share their profiles, so as bytecode they would have branches that no one caller needs.
func (b *builder) comparison(m *vmiface.Method, args []*ssa.Value) *ssa.Value {
	if len(args) != 2 || !m.Access().Has(vmiface.Static) {
		return nil
	}
	switch class, name := m.Class().Name(), m.Name(); {
	case name == "compare" && (class == "java/lang/Integer" || class == "java/lang/Long"):
		return b.block.Op(ssa.Compare, ssa.Int, args...)
	case name == "equals" && class == "java/lang/StringLatin1": // which serves UTF-16 too
		return b.equalText(m, args[0], args[1])
	case name == "compareTo" && class == "java/lang/StringLatin1":
		return b.compareText(m, args[0], args[1])
	}
	return nil
}
