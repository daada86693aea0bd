//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"testing"

	"github.com/jitvm/jitvm/asm"
	. "github.com/jitvm/jitvm/vmiface"
)

func TestRewriteInvalidatesTheCodeThatAssumedTheOldValue(t *testing.T) {
	inRig(t, Config{}, func(r *rig) {
		c := r.class(ClassDef{Name: "Site", Super: r.object, Fields: []FieldDef{{Name: "target", Kind: Int, Traits: Seldom}, {Name: "plain", Kind: Int}}})
		f, site, other := c.Field("target"), r.new(c), r.new(c)
		_, _, ok := c.Field("plain").Assume(site)
		r.False(ok)

		m := r.define(methodDef("read", nil, Int), nil)
		for value := range int32(16) {
			v, assumption, ok := f.Assume(site)
			r.True(ok)
			compilation := translate(request(m), func(e *Emitter) { e.Mov(asm.W32, asm.R0, asm.Imm(v.Int())) })
			compilation.Assumptions = []Assumption{assumption}
			code := must(r.rt.Install(request(m), compilation))
			r.t.Rewrite(f, site, v)
			r.t.Rewrite(f, other, IntValue(-value))
			r.Equal(value, r.call(m).Int())

			r.t.Rewrite(f, site, IntValue(value+1))
			r.False(code.InUse())
			_, err := r.rt.Install(request(m), compilation)
			r.ErrorIs(err, ErrStale)
		}
		_, _, ok = f.Assume(site)
		r.False(ok, "a field that keeps changing is no longer assumed")
	})
}
