package zstream

import (
	"bytes"
	"compress/flate"
	"compress/zlib"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sample(random *rand.Rand) []byte {
	data, variety := make([]byte, random.IntN(1<<random.IntN(18))), 1+random.IntN(256)
	for i := range data {
		data[i] = byte(random.IntN(variety))
	}
	return data
}

func piece(random *rand.Rand) int { return 1 + random.IntN(1<<random.IntN(16)) }

// deflateAtRandom varies the sizes of the buffers, the flushes and the level.
func deflateAtRandom(random *rand.Rand, z *Deflater, data []byte) (packed []byte) {
	for {
		in, out, flush := data[:min(len(data), piece(random))], make([]byte, piece(random)), NoFlush
		switch choice := random.IntN(12); {
		case len(data) == 0:
			flush = Finish
		case choice < 2:
			flush = SyncFlush + Flush(choice)
		case choice == 2:
			z.SetLevel(Level(random.IntN(12) - 2))
		}
		p := z.Deflate(in, out, flush)
		if data, packed = data[p.Read:], append(packed, out[:p.Written]...); p.Finished {
			return packed
		}
	}
}

func TestRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		data, raw := sample(random), round%2 == 0
		deflater, inflater := NewDeflater(Level(random.IntN(12)-2), raw), NewInflater(raw)
		var dictionary []byte
		if round%3 == 0 {
			dictionary = append([]byte("x"), data[:len(data)/2]...)
			require.True(t, deflater.SetDictionary(dictionary))
			require.Equal(t, raw, inflater.SetDictionary(dictionary))
		}
		packed := deflateAtRandom(random, deflater, data)

		var r io.Reader = flate.NewReaderDict(bytes.NewReader(packed), dictionary)
		if !raw {
			var err error
			r, err = zlib.NewReaderDict(bytes.NewReader(packed), dictionary)
			require.NoError(t, err)
		}
		plain, err := io.ReadAll(r)
		require.NoError(t, err)
		require.True(t, bytes.Equal(data, plain), "round %d", round)

		// As Java's callers do, this one brings more input only once all is read.
		rest, offered := append(packed, "what follows"...), 0
		plain = nil
		for p := (Progress{}); !p.Finished; {
			if offered == 0 {
				offered = min(len(rest), piece(random))
			}
			out := make([]byte, piece(random))
			p, err = inflater.Inflate(rest[:offered], out)
			require.NoError(t, err)
			rest, offered, plain = rest[p.Read:], offered-p.Read, append(plain, out[:p.Written]...)
			if p.NeedsDictionary {
				require.True(t, inflater.SetDictionary(dictionary))
			}
		}
		require.True(t, bytes.Equal(data, plain), "round %d", round)
		assert.Equal(t, "what follows", string(rest))
		assert.Equal(t, deflater.Adler(), inflater.Adler())
	}
}

func TestInputLastsAsLongAsOutput(t *testing.T) {
	packed := make([]byte, 999)
	packed = packed[:NewDeflater(9, true).Deflate(make([]byte, 1000), packed, Finish).Written]
	z, total := NewInflater(true), Progress{}
	for total.Read < len(packed) {
		p, err := z.Inflate(packed[total.Read:], make([]byte, 7))
		require.NoError(t, err)
		total = total.Then(p)
	}
	assert.Equal(t, Progress{Read: len(packed), Written: 1000, Finished: true}, total)
}

func TestDamageIsNoticed(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	data := bytes.Repeat([]byte("some words, and other words; "), 9)
	packed, z := deflateAtRandom(random, NewDeflater(6, false), data), NewInflater(false)
	for i := range packed {
		damaged, out := slices.Clone(packed), make([]byte, 1<<16)
		damaged[i] ^= 1 << random.IntN(8)
		if p, _ := z.Inflate(damaged, out); p.Finished {
			assert.Equal(t, data, out[:p.Written])
		}
		z.Reset()
		p, err := z.Inflate(packed[:i], out)
		require.NoError(t, err)
		assert.False(t, p.Finished)
		z.Reset()
	}
}
