package codecache

// flushInstructions has nothing to do: amd64 keeps its instruction caches coherent.
func flushInstructions(_, _ Addr) {}

// synchronize has work only where a core may have run older code. Without membarrier, the TLB shootdown of a new mapping
// is what interrupts the other cores.
func (v *views) synchronize(offset, size int, reused bool) error {
	if reused && !syncCores() {
		return v.mapExecutable(offset, size)
	}
	return nil
}
