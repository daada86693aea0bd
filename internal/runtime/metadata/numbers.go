package metadata

// The kinds of number that records have. Tables are indexed by them, so they are kept small.
const (
	classNumber = iota
	methodNumber
	interfaceNumber
	numberKinds
)

// A numbering hands out numbers from 1, and prefers those that it has been given back.
type numbering struct {
	last uint32
	free []uint32
}

func (n *numbering) take() uint32 {
	if last := len(n.free) - 1; last >= 0 {
		number := n.free[last]
		n.free = n.free[:last]
		return number
	}
	n.last++
	return n.last
}

func (n *numbering) give(numbers ...uint32) { n.free = append(n.free, numbers...) }

// number returns a number of a kind that no other record has until the owner is freed.
func (s *Space) number(owner Owner, kind int) uint32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.numberIn(s.arenas[owner], kind)
}

// numberIn is number for an arena, which may be nil. mu is held.
func (s *Space) numberIn(a *arena, kind int) uint32 {
	number := s.numbers[kind].take()
	if a != nil && a.mortal != nil {
		a.mortal.numbers[kind] = append(a.mortal.numbers[kind], number)
	}
	return number
}
