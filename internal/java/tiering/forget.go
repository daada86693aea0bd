package tiering

import "github.com/jitvm/jitvm/vmiface"

// A method's first calls fill its caches and initialise what it needs, by ways that it never takes again. In compiled code
// those would stand in the way of the usual path for ever. So once, on its way to getting hot, a method's profile forgets what
// it has seen only a few times. What is still needed is seen again before the method is compiled, or else traps once.

const (
	forgetAfter = 384 // calls
	// A count is forgotten if it is no more than fewTimes, and the instruction has run rareShare times as often.
	fewTimes  = 16
	rareShare = 16
)

// forgetOnce must be called by a running thread, during which no class is unloaded.
func (p *Policy) forgetOnce(m *vmiface.Method) {
	e, profile := &p.methodOf(m).entry, m.Profile()
	hasTimeToRelearn := e.heat.Load() < hotMethod/2
	if profile.Calls >= forgetAfter && !e.forgot.Swap(true) && hasTimeToRelearn {
		forgetRare(profile.Sites())
	}
}

func forgetRare(sites []vmiface.SiteCounts) {
	for i := range sites {
		s := &sites[i]
		total := uint64(s.Counts[0]) + uint64(s.Counts[1]) + uint64(s.Others) + uint64(s.Nulls)
		isRare := func(count uint32) bool { return count != 0 && count <= fewTimes && uint64(count)*rareShare <= total }
		if isRare(s.Nulls) {
			s.Nulls = 0
		}
		if isRare(s.Others) {
			s.Others = 0
		}
		switch {
		case s.Others != 0: // the interpreter would not fill a free place
		case isRare(s.Counts[1]):
			s.Classes[1], s.Counts[1] = 0, 0
		case isRare(s.Counts[0]) && s.Classes[1] != 0:
			s.Classes, s.Counts = [2]vmiface.ClassID{s.Classes[1]}, [2]uint32{s.Counts[1]}
		case isRare(s.Counts[0]):
			s.Classes[0], s.Counts[0] = 0, 0
		}
	}
}
