package heap

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jitvm/jitvm/internal/runtime/mem"
	"github.com/jitvm/jitvm/internal/runtime/view"
	"github.com/jitvm/jitvm/layout"
)

// A node is the shadow, on Go's heap, of an object.
type node struct {
	ref       mem.Addr
	class     view.ClassID
	firstSlot mem.Addr
	slots     int
	children  map[int]*node
	stampAt   mem.Addr // a word of payload, or 0
	stamp     uint64
}

func (n *node) slot(i int) mem.Addr { return n.firstSlot.Add(i * layout.WordSize) }

func (n *node) address() mem.Addr {
	if n == nil {
		return 0
	}
	return n.ref
}

// A model runs random threads on a heap and on its shadow. The threads share objects through their first root.
type model struct {
	t       *testing.T
	world   *world
	mu      sync.Mutex // makes a store and its shadow one step; barriers race outside it
	actors  []*actor
	byRef   map[mem.Addr]*node
	dropped []*node // the referents cleared in this cycle
	cleared int
	mixed   int // objects that were made in mixed spans
}

type actor struct {
	*thread
	model  *model
	random *rand.Rand
	nodes  [24]*node // the shadow of thread.roots
}

func TestAgainstShadowGraph(t *testing.T) {
	for name, config := range map[string]Config{
		"roomy":  {MaxBytes: 1 << 30},
		"tight":  {MaxBytes: 3 << 20},
		"stress": {MaxBytes: 16 << 20, Stress: true},
	} {
		t.Run(name, func(t *testing.T) {
			for seed, threads := range []int{1, 4} {
				runModel(t, config, uint64(seed), threads, 120_000/threads)
			}
		})
	}
}

func runModel(t *testing.T, config Config, seed uint64, threads, steps int) {
	m := &model{t: t, byRef: map[mem.Addr]*node{}}
	config.Cleared, config.Unreachable = m.referentCleared, m.markingEnded
	m.world = newWorld(t, config)
	if threads > 1 && config.Stress {
		m.world.withHelpers(t, 1)
	}
	var shared *node
	for i := range threads {
		a := &actor{model: m, random: rand.New(rand.NewPCG(seed, uint64(i)))}
		a.thread = m.world.newThread(len(a.nodes))
		a.junk = make([]uint64, 32)
		m.actors = append(m.actors, a)
		if i == 0 {
			shared = a.create(refsClass, 64)
		}
		a.setRoot(0, shared)
	}
	var group sync.WaitGroup
	for _, a := range m.actors {
		group.Go(func() {
			defer m.world.running.RUnlock()
			defer a.Close()
			for i := 0; i < steps && !t.Failed(); i++ {
				a.act()
				a.syncPoint()
			}
			a.junk = nil
		})
	}
	group.Wait()

	// With no junk left, a full collection keeps exactly what the shadow does.
	m.world.newThread(0).Collect()
	m.check()
	live := 0
	for n := range m.reachable(true) {
		live += m.world.ObjectSize(n.ref)
	}
	stats := m.world.Stats()
	assert.EqualValues(t, live, stats.Live)
	assert.Greater(t, stats.Pauses, stats.Minor+stats.Major, "some cycles took several slices")
	assert.Positive(t, stats.Minor)
	assert.Positive(t, m.cleared)
	assert.Greater(t, m.mixed, 100)
}

func (a *actor) act() {
	r := a.random
	switch dice := r.IntN(10_000); {
	case dice < 3500:
		a.allocate()
	case dice < 8000:
		a.link(a.pick(), a.pick())
	case dice < 8300:
		a.link(a.pick(), nil)
	case dice < 8400:
		a.copyRange(a.pick(), a.pick())
	case dice < 9600:
		a.setRoot(1+r.IntN(len(a.nodes)-1), a.pick())
	case dice < 9900:
		// These soon are the addresses of dead objects, of free cells and of other objects' insides.
		near := uint64(a.pick().address())
		a.junk[r.IntN(len(a.junk))] = []uint64{near, near + 8*r.Uint64N(4096), near + r.Uint64N(8), r.Uint64()}[r.IntN(4)]
	case dice < 9930:
		a.stopWorld(func() { a.heap.space.slack = 0 }) // sizes share spans until the cycle ends
	case dice < 9985:
		a.step([]cycleKind{minorCycle, minorCycle, majorCycle}[r.IntN(3)], 1<<r.IntN(14))
	case dice < 9999:
		a.stopWorld(a.model.check)
	default:
		a.Collect()
	}
}

func (a *actor) allocate() {
	r := a.random
	class := []view.ClassID{pairClass, pairClass, pairClass, refsClass, refsClass, bytesClass, mirrorClass, softClass, weakClass, phantomClass}[r.IntN(10)]
	length := 1 + r.IntN(8)
	if r.IntN(16) == 0 {
		length = 1 + r.IntN(1<<r.IntN(14))
	}
	if n := a.create(class, length); n != nil {
		a.setRoot(1+r.IntN(len(a.nodes)-1), n)
	}
}

func (a *actor) create(class view.ClassID, length int) *node {
	n := &node{class: class, children: map[int]*node{}, stamp: a.random.Uint64()}
	blankFrom := layout.ArrayElements
	switch class {
	case refsClass:
		n.ref = a.array(class, length)
		n.firstSlot, n.slots = element(n.ref, 0), length
	case bytesClass:
		n.ref = a.array(class, length*8)
		n.stampAt = element(n.ref, length-1)
	case mirrorClass:
		n.ref = a.object(class, firstStatic+staticsCount*8)
		n.firstSlot, n.slots = n.ref+firstStatic, staticsCount
	default:
		n.ref, blankFrom = a.object(class, pairSize), firstField
		n.firstSlot, n.slots, n.stampAt = field(n.ref, 0), 2, field(n.ref, 2)
	}
	if n.ref == 0 {
		return nil
	}
	body := mem.Slice[uint64](n.ref.Add(blankFrom), (a.world.ObjectSize(n.ref)-blankFrom)/8)
	if slices.ContainsFunc(body, func(word uint64) bool { return word != 0 }) || *mem.At[view.Object](n.ref) != (view.Object{Class: class}) {
		a.model.t.Errorf("the new object %#x is not zeroed", n.ref)
	}
	if class == mirrorClass {
		mem.At[view.Mirror](n.ref).Of = pairClass
	}
	if n.stampAt != 0 {
		*mem.At[uint64](n.stampAt) = n.stamp
	}
	a.model.mu.Lock()
	defer a.model.mu.Unlock()
	a.model.byRef[n.ref] = n
	if a.heap.space.pageOf(n.ref).cellSize == mixedSizes {
		a.model.mixed++
	}
	return n
}

func (a *actor) setRoot(i int, n *node) { a.nodes[i], a.roots[i] = n, n.address() }

// pick walks a little way from a root, through referents too.
func (a *actor) pick() *node {
	a.model.mu.Lock()
	defer a.model.mu.Unlock()
	n := a.nodes[max(a.random.IntN(len(a.nodes)+4)-4, 0)]
	for steps := a.random.IntN(6); steps > 0 && n != nil && n.slots > 0; steps-- {
		if child := n.children[a.random.IntN(n.slots)]; child != nil {
			n = child
		}
	}
	return n
}

func (a *actor) link(holder, target *node) {
	if holder != nil && holder.slots > 0 {
		i := a.random.IntN(holder.slots)
		a.model.set(holder, i, 1, target)
		a.Barrier(holder.ref, holder.slot(i))
	}
}

func (a *actor) copyRange(array, target *node) {
	if array != nil && array.class == refsClass && array != a.nodes[0] {
		first := a.random.IntN(array.slots)
		n := a.random.IntN(min(array.slots-first, 200) + 1)
		a.model.set(array, first, n, target)
		a.BarrierRange(array.ref, array.slot(first), n)
	}
}

func (m *model) set(holder *node, first, n int, target *node) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := first; i < first+n; i++ {
		holder.children[i], *mem.At[mem.Addr](holder.slot(i)) = target, target.address()
	}
}

// reachable follows strong references, and soft ones if asked.
func (m *model) reachable(soft bool) map[*node]bool {
	seen := map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if n == nil || seen[n] {
			return
		}
		seen[n] = true
		for i, child := range n.children {
			if isReferent := n.class >= softClass && i == 1; !isReferent || soft && n.class == softClass {
				visit(child)
			}
		}
	}
	for _, a := range m.actors {
		for _, n := range a.nodes {
			visit(n)
		}
	}
	return seen
}

func (m *model) referentCleared(ref mem.Addr) {
	n := m.byRef[ref]
	m.dropped = append(m.dropped, n.children[1])
	delete(n.children, 1)
	m.cleared++
}

func (m *model) markingEnded(marker *Marker) {
	reachable := m.reachable(!marker.clearSoft)
	for n := range reachable {
		if !marker.Alive(n.ref) {
			m.t.Errorf("the reachable object %#x is not marked", n.ref)
		}
	}
	for _, n := range m.dropped {
		assert.False(m.t, n == nil || reachable[n], "a reference to a reachable object was cleared")
	}
	m.dropped = nil
}

func (m *model) check() {
	assert.NoError(m.t, m.world.Verify())
	for n := range m.reachable(true) {
		intact := mem.At[view.Object](n.ref).Class == n.class && (n.stampAt == 0 || *mem.At[uint64](n.stampAt) == n.stamp)
		for i, child := range n.children {
			intact = intact && load(n.slot(i)) == child.address()
		}
		if !intact {
			m.t.Errorf("the object %#x differs from its shadow", n.ref)
		}
	}
}
