package zstream

import "github.com/klauspost/compress/flate"

// A Strategy is one of zlib's.
type Strategy int

// The strategies. Filtered acts as the default.
const (
	DefaultStrategy Strategy = iota
	Filtered
	HuffmanOnly
)

// Params say how to compress.
type Params struct {
	Level    int // from 0 to 9, or -1 for the default
	Strategy Strategy
}

// Valid reports whether there is such a level.
func (p Params) Valid() bool {
	return flate.DefaultCompression <= p.Level && p.Level <= flate.BestCompression
}

const (
	// Below this level, package flate does much worse with a message of less than tinyMessage bytes. From it on, an encoder
	// clears 640 KB for each stream, which takes longer than to compress one of shortMessage.
	thorough                  = 7
	tinyMessage, shortMessage = 256, 2 << 10
)

// levelForWhole is encoderLevel for a whole message of at most shortMessage bytes.
func (p Params) levelForWhole(size int) int {
	if p.encoderLevel() == thorough && p.Level < thorough && size >= tinyMessage {
		return thorough - 1
	}
	return p.encoderLevel()
}

// encoderLevel is the level of package flate that serves.
func (p Params) encoderLevel() int {
	switch {
	case p.Level == flate.NoCompression:
		return flate.NoCompression
	case p.Strategy == HuffmanOnly:
		return flate.HuffmanOnly
	case p.Level == flate.BestSpeed:
		return flate.BestSpeed
	}
	return max(p.Level, thorough)
}

// effort is the header's hint at the level.
func (p Params) effort() uint16 {
	const fastest, fast, usual, best = 0, 1, 2, 3
	switch {
	case p.Strategy == HuffmanOnly || p.Level == flate.NoCompression || p.Level == flate.BestSpeed:
		return fastest
	case p.Level == flate.DefaultCompression || p.Level == 6:
		return usual
	case p.Level < 6:
		return fast
	}
	return best
}

// method numbers zlib's ways to compress: to store, to match greedily and to match lazily.
func (p Params) method() int {
	switch p.Level {
	case 0:
		return 0
	case 1, 2, 3:
		return 1
	}
	return 2
}
