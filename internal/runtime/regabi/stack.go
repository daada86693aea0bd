package regabi

import "runtime"

// An argument whose words do not fit the registers that are left goes on the stack, packed as in a struct. A later and
// smaller one may still get a register. The assembly of a function from Make puts all of them in order in its Registers.

// A gathering has the moves, in the order of its fields, that the assembly makes for such arguments.
type gathering struct {
	registers moves // within the Ints, where the registers have been stored in their order
	stack     moves // into the Ints
	pointers  moves // from the Ints to the pointers that are kept alive
}

// moves are done from the last one down. A word never moves down the Ints, so none is overwritten before its turn.
type moves struct {
	count int
	list  [MaxInts]move
}

// A move copies a word between two offsets.
type move struct{ from, to uint32 }

func (m *moves) add(from, to int) {
	m.list[m.count] = move{uint32(from), uint32(to)}
	m.count++
}

// argumentRegisters returns how many integer registers carry arguments on this processor.
func argumentRegisters() int {
	if runtime.GOARCH == "arm64" {
		return 16
	}
	return intRegs
}

// canGather reports whether the assembly can take arguments of this layout.
func (l *Layout) canGather() bool { return len(l.Pointers) <= intRegs && l.floats <= floatRegs }

func (l *Layout) gathering() *gathering {
	g := new(gathering)
	register, offset := 0, 0
	for i, t := range l.Types {
		switch first, words := l.First[i], wordsOf(t); {
		case isFloat(t):
		case register+words > argumentRegisters():
			offset = (offset + t.Align() - 1) &^ (t.Align() - 1)
			for word := range words {
				g.stack.add(offset+8*word, 8*(first+word))
			}
			offset += int(t.Size())
		case register == first:
			register += words
		default:
			for word := range words {
				g.registers.add(8*register, 8*(first+word))
				register++
			}
		}
	}
	for i, word := range l.Pointers {
		g.pointers.add(8*word, 8*i)
	}
	return g
}
