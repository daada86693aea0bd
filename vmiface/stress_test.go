//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"testing"

	. "github.com/jitvm/jitvm/vmiface"
)

func TestStressCollectsAtTheFirstVisitOfEachSite(t *testing.T) {
	inRig(t, Config{StressCollector: true}, func(r *rig) {
		nothing := r.interpreted(nil, Void, func(*Thread, *Frame) (Value, error) { return 0, nil })
		original := r.new(r.object)
		weak := r.class(ClassDef{Name: "Weak", Fields: []FieldDef{{Name: "referent", Kind: Reference, Strength: Weak}}})
		holder, referent := r.new(weak), weak.Field("referent")
		for name, site := range map[string]func(){
			"New":      func() { r.new(r.object) },
			"NewArray": func() { r.newArray(Int, 1) },
			"Clone":    func() { must(r.t.Clone(original)) },
			"Invoke":   func() { r.call(nothing) },
		} {
			referent.Set(r.t, holder, must(r.t.Allocate(r.object)).Value())
			site()
			r.Zero(referent.Get(holder), "an object that was not saved has survived %s", name)
		}
	})
}
