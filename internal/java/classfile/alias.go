package classfile

import "unsafe"

// alias views bytes that never change as a string.
func alias(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
