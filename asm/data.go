package asm

// DataOffset returns the place in Bytes where the instructions end, and the literals and jump tables start.
func (c *Code) DataOffset() int {
	if len(c.data) == 0 {
		return len(c.Bytes)
	}
	return min(c.data[0].start, len(c.Bytes))
}
