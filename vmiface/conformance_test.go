//go:build linux && (amd64 || arm64)

package vmiface_test

import (
	"errors"
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/runtime/iface"
	. "github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// TestConformance runs a check for each entry of the interface, with the value that the listing gives it. The tests of
// internal/runtime/view hold the constants against Go's view.
func TestConformance(t *testing.T) {
	operations, constants, routines := operationChecks(), constantChecks(), routineChecks()
	run := func(name string, found bool, check func(*scene)) {
		t.Run(name, func(t *testing.T) {
			require.True(t, found, "the entry has no check")
			inScene(t, check)
		})
	}
	for _, e := range iface.Entries() {
		switch e.Kind {
		case iface.Operation:
			check, found := operations[e.Symbol()]
			run(e.Name, found, check)
			delete(operations, e.Symbol())
		case iface.Constant:
			check, found := constants[e.Symbol()]
			run(e.Name, found, func(s *scene) { check(s, int(*e.Value)) })
			delete(constants, e.Symbol())
		default:
			require.Equal(t, e.Symbol(), routine.ID(*e.Value).String())
		}
	}
	require.Empty(t, operations, "checks of entries that are not listed")
	require.Empty(t, constants, "checks of entries that are not listed")
	for id := range routine.Count {
		check, found := routines[id]
		run(id.String(), found, func(s *scene) { check(s, id) })
	}
	for name, check := range emitterChecks() {
		run("Emitter."+name, true, check)
	}
}

type routineCheck = func(*scene, routine.ID)

func routineChecks() map[routine.ID]routineCheck {
	all := arithmeticChecks()
	for _, more := range []map[routine.ID]routineCheck{
		arrayChecks(), typeChecks(), allocationChecks(), classChecks(), frameChecks(), exceptionChecks(),
		clockChecks(), controlChecks(), deoptimizationChecks(),
	} {
		maps.Copy(all, more)
	}
	return all
}

// A scene is a rig with a small program: the class Circle extends Figure and implements Round.
type scene struct {
	*rig
	round, figure, circle *Class
	area, radius          *Method // of Circle, the second from Round
	helper, native        *Method // static
	size, count, sample   *Field  // an int of each Circle; a static long; a static reference
	pool                  *pool

	initialized int // how often Circle's initialiser ran
	printed     []byte
	breaks      []Breakpoint
}

func (s *scene) Write(text []byte) (int, error) {
	s.printed = append(s.printed, text...)
	return len(text), nil
}

func (s *scene) onBreak(t *Thread, b Breakpoint) {
	s.breaks = append(s.breaks, b)
	s.NoError(t.Save(Null)) // which the caller has to release
}

func inScene(tb testing.TB, test func(*scene)) {
	s := &scene{pool: &pool{}}
	config := Config{MaxHeap: 16 << 20, Debug: s, Break: s.onBreak}
	inRig(tb, config, func(r *rig) {
		s.rig = r
		s.defineClasses()
		s.pool.fill(s)
		test(s)
	})
}

func (s *scene) defineClasses() {
	virtual := func(name string, code ...byte) MethodDef {
		return MethodDef{Name: name, Access: Public, Params: kinds{Reference}, Result: Int, Code: code}
	}
	s.class(ClassDef{Name: "Unrelated", Access: Interface})
	s.round = s.class(ClassDef{
		Name: "Round", Access: Interface, Super: s.object, Methods: []MethodDef{virtual("missing"), virtual("radius")},
	})
	s.figure = s.class(ClassDef{
		Name: "Figure", Super: s.object, Fields: []FieldDef{{Name: "first", Kind: Long}},
		Methods: []MethodDef{virtual("corners", 0), virtual("area", 0)},
		Tables:  func(c *Class) (Tables, error) { return Tables{Virtual: c.Methods()}, nil },
	})
	helper := methodDef("helper", kinds{Int}, Int)
	helper.Code, helper.Handlers = []byte{9, 8, 7}, []Handler{{Start: 0, End: 1, Target: 2, CatchType: 7}}
	s.circle = s.class(ClassDef{
		Name: "Circle", Access: Public | Final, Loader: s.rt.NewLoader(), Super: s.figure, Interfaces: []*Class{s.round}, Pool: s.pool,
		Fields: []FieldDef{
			{Name: "other", Kind: Int}, {Name: "size", Kind: Int, Access: Private},
			{Name: "count", Kind: Long, Access: Static}, {Name: "sample", Kind: Reference, Access: Static},
		},
		Methods: []MethodDef{virtual("area", 0), virtual("radius", 0), helper, {
			Name: "native", Access: Static | Native, Result: Int, Native: func(*Thread, []Value) (Value, error) { return 5, nil },
		}},
		Tables: func(c *Class) (Tables, error) {
			return Tables{
				Virtual:   []*Method{s.figure.Methods()[0], c.Methods()[0], c.Methods()[1]},
				Implement: func(m *Method) *Method { return c.Method(m.Name(), "") },
			}, nil
		},
		Init: func(*Thread, *Class) error { s.initialized++; return nil },
	})
	methods, fields := s.circle.Methods(), s.circle.Fields()
	s.area, s.radius, s.helper, s.native = methods[0], methods[1], methods[2], methods[3]
	s.size, s.count, s.sample = fields[1], fields[2], fields[3]
	s.bodies.Store(s.helper, body(func(_ *Thread, f *Frame) (Value, error) { return f.Slots()[0] + 1, nil }))
}

// A pool has one entry of most sorts, each at the index that equals its tag. Every instruction links to the field.
type pool struct {
	entries  map[int]PoolEntry
	links    map[int]Link
	resolved int
	site     Position // the last that was linked
}

// brokenEntry is the index of a class that does not resolve.
const brokenEntry = 30

var errNoSuchClass = errors.New("no such class")

func (p *pool) fill(s *scene) {
	p.entries = map[int]PoolEntry{brokenEntry: {Tag: TagClass}}
	for _, e := range []PoolEntry{
		{Tag: TagUtf8, Text: "utf8"}, {Tag: TagString, Text: "string"}, {Tag: TagInteger, Value: IntValue(-3)},
		{Tag: TagFloat, Value: FloatValue(4.5)}, {Tag: TagLong, Value: LongValue(-5 << 40)}, {Tag: TagDouble, Value: DoubleValue(6.5)},
		{Tag: TagClass}, {Tag: TagField}, {Tag: TagMethod},
	} {
		p.entries[int(e.Tag)] = e
	}
	p.links = map[int]Link{int(TagClass): {Class: s.figure}, int(TagField): {Field: s.size}, int(TagMethod): {Method: s.area}}
}

func (p *pool) Entry(index int) PoolEntry { return p.entries[index] }

func (p *pool) Resolve(t *Thread, index int) (Link, error) {
	p.resolved++
	if err := t.Save(Null); err != nil { // which the caller has to release
		return Link{}, err
	}
	if link, ok := p.links[index]; ok {
		return link, nil
	}
	return Link{}, errNoSuchClass
}

func (p *pool) LinkSite(t *Thread, m *Method, pc int) (Link, error) {
	p.site = Position{m, pc}
	return p.Resolve(t, int(TagField))
}
func (p *pool) Resolved(int) (Link, bool)            { return Link{}, false }
func (p *pool) LinkedSite(*Method, int) (Link, bool) { return Link{}, false }
