package routines

import (
	"bytes"
	"debug/elf"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/jitvm/jitvm/internal/runtime/mem"
)

const (
	// atSysinfoEhdr is the key of the vDSO's address in the auxiliary vector.
	atSysinfoEhdr = 33
	// maxVDSO stands in for its size, which only its own headers tell. Nothing is read but what they point to.
	maxVDSO = 1 << 20
)

// findClockGettime returns 0 if there is no vDSO, or if it lacks the function under amd64's name.
func findClockGettime() mem.Addr {
	vector, _ := unix.Auxv() // which is empty after a failure
	i := slices.IndexFunc(vector, func(entry [2]uintptr) bool { return entry[0] == atSysinfoEhdr && entry[1] != 0 })
	if i < 0 {
		return 0
	}
	base := mem.Addr(vector[i][1])
	file, err := elf.NewFile(bytes.NewReader(mem.Slice[byte](base, maxVDSO)))
	if err != nil {
		return 0
	}
	symbols, _ := file.DynamicSymbols() // likewise
	function := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__vdso_clock_gettime" })
	load := slices.IndexFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD })
	if function < 0 || load < 0 {
		return 0
	}
	segment := file.Progs[load]
	return base + mem.Addr(symbols[function].Value-segment.Vaddr+segment.Off)
}
