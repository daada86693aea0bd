package vmiface

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSitesComeBackAsTheyWerePacked(t *testing.T) {
	outer, inner, class := new(Method), new(Method), new(Class)
	odd := Location{Place: InObjects, Half: true, Tag: Tagged, Index: -7}
	caller := &FrameState{Position: Position{outer, 70000}, Monitors: 2, Slots: []SlotValue{{300, odd}, {1, Location{Place: InReg, Index: 3}}}}
	object := Object{Class: class, Length: 9, Fields: []FieldValue{{16, Double, odd}}, Locks: []int{0, 1}, Shared: 1 << 46}
	full := Site{
		Offset: 40, Handler: 900, Refs: []Location{odd, {Place: OnStack, Index: 1024}}, Action: Return, Result: Long, Trap: TrapLongLoop,
		State: &FrameState{Position: Position{inner, -1}, Caller: caller, Monitors: 1, Slots: caller.Slots}, Objects: []Object{object, {Class: class}},
	}
	for _, part := range []reflect.Value{reflect.ValueOf(full), reflect.ValueOf(*full.State), reflect.ValueOf(object), reflect.ValueOf(odd)} {
		for field, value := range part.Fields() {
			require.False(t, value.IsZero(), "this test must set %v.%s, and siteTable must pack it", part.Type(), field.Name)
		}
	}

	sites := []Site{{Offset: 5}, full, {Offset: 41, State: caller}}
	var table siteTable
	table.pack(sites)
	for i, site := range sites {
		assert.Equal(t, &sites[i], table.at(site.Offset))
	}
	assert.Same(t, inner, table.at(40).State.Method)
	assert.Same(t, outer, table.at(40).State.Caller.Method)
	assert.Nil(t, table.at(6))
}
