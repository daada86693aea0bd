package codecache

const remapOnReuse = false

// flushInstructions has nothing to do: amd64 keeps its instruction caches coherent.
func flushInstructions(_, _ Addr) {}
