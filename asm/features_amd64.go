package asm

import "sync"

func cpuid(leaf uint32) (eax, ebx uint32)

// hostHasSHA asks the processor, since package cpu does not tell. Under a hypervisor that takes microseconds.
var hostHasSHA = sync.OnceValue(func() bool {
	const extendedFeatures, shaBit = 7, 29
	highest, _ := cpuid(0)
	_, features := cpuid(extendedFeatures)
	return highest >= extendedFeatures && features>>shaBit&1 != 0
})
