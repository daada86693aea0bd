package host

import (
	"compress/flate"
	"encoding"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"slices"

	"github.com/jitvm/jitvm/internal/zstream"
	"github.com/jitvm/jitvm/vmiface"
)

// zipStep is how many bytes pass between two sync points.
const zipStep = 64 << 10

// A buffer takes the arguments that stand for an array or for a direct buffer.
type buffer func(*call) []byte

var array, direct buffer = (*call).bytes, (*call).memory

func updateCRC(sum uint32, p []byte) uint32 { return crc32.Update(sum, crc32.IEEETable, p) }

// updateAdler resumes a checksum by way of the hash's saved state, which ends in the sum.
func updateAdler(sum uint32, p []byte) uint32 {
	h := adler32.New()
	state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
	binary.BigEndian.PutUint32(state[len(state)-4:], sum)
	h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
	h.Write(p)
	return h.Sum32()
}

func checksumNatives(update func(uint32, []byte) uint32) table {
	over := func(data buffer) native {
		return func(c *call) (vmiface.Value, error) {
			sum := uint32(c.int())
			for step := range slices.Chunk(data(c), zipStep) {
				if err := c.t.Poll(); err != nil {
					return 0, err
				}
				sum = update(sum, step)
			}
			return intValue(sum), nil
		}
	}
	return table{
		"update":      over(func(c *call) []byte { return []byte{byte(c.int())} }),
		"updateBytes": over(array),
		"updateByteBuffer": over(func(c *call) []byte {
			return view(c.address().Add(c.int()), c.int())
		}),
	}
}

// packProgress puts two counts of 31 bits and two flags into a long.
func packProgress(p zstream.Progress) vmiface.Value {
	packed := uint64(p.Read) | uint64(p.Written)<<31
	if p.Finished {
		packed |= 1 << 62
	}
	if p.NeedsDictionary {
		packed |= 1 << 63
	}
	return longValue(packed)
}

var inflaterNatives = table{
	"init": func(c *call) (vmiface.Value, error) { return c.inflaters.add(zstream.NewInflater(c.bool())), nil },
	"end":  func(c *call) (vmiface.Value, error) { c.inflaters.remove(c.long()).Reset(); return 0, nil },
	"reset": func(c *call) (vmiface.Value, error) {
		c.inflaters.get(c.long()).Reset()
		return 0, nil
	},
	"getAdler": func(c *call) (vmiface.Value, error) { return intValue(c.inflaters.get(c.long()).Adler()), nil },
	"setDictionary": func(c *call) (vmiface.Value, error) {
		return c.accepted(c.inflaters.get(c.long()).SetDictionary(c.bytes()))
	},
	"setDictionaryBuffer": func(c *call) (vmiface.Value, error) {
		return c.accepted(c.inflaters.get(c.long()).SetDictionary(c.memory()))
	},
	"inflateBytesBytes":   inflate(array, array),
	"inflateBytesBuffer":  inflate(array, direct),
	"inflateBufferBytes":  inflate(direct, array),
	"inflateBufferBuffer": inflate(direct, direct),
}

func (c *call) accepted(ok bool) (vmiface.Value, error) {
	if !ok {
		return 0, c.throw("java/lang/IllegalArgumentException", "")
	}
	return 0, nil
}

func inflate(input, output buffer) native {
	return func(c *call) (vmiface.Value, error) {
		object, z, in, out := c.ref(), c.inflaters.get(c.long()), input(c), output(c)
		var total zstream.Progress
		for {
			room := out[total.Written:min(len(out), total.Written+zipStep)]
			p, err := z.Inflate(in[total.Read:], room)
			if total = total.Then(p); err != nil {
				c.set(object, c.class, "inputConsumed", intValue(total.Read))
				c.set(object, c.class, "outputConsumed", intValue(total.Written))
				return 0, c.throw("java/util/zip/DataFormatException", err.Error())
			}
			if p.Written < len(room) || total.Written == len(out) {
				return packProgress(total), nil
			}
			if err := c.t.Poll(); err != nil {
				return 0, err
			}
		}
	}
}

var deflaterNatives = table{
	"init": func(c *call) (vmiface.Value, error) {
		level := levelOf(c.int(), c.int())
		if !level.Valid() {
			return c.accepted(false)
		}
		return c.deflaters.add(zstream.NewDeflater(level, c.bool())), nil
	},
	"end": func(c *call) (vmiface.Value, error) { c.deflaters.remove(c.long()).Reset(); return 0, nil },
	"reset": func(c *call) (vmiface.Value, error) {
		c.deflaters.get(c.long()).Reset()
		return 0, nil
	},
	"getAdler": func(c *call) (vmiface.Value, error) { return intValue(c.deflaters.get(c.long()).Adler()), nil },
	"setDictionary": func(c *call) (vmiface.Value, error) {
		return c.accepted(c.deflaters.get(c.long()).SetDictionary(c.bytes()))
	},
	"setDictionaryBuffer": func(c *call) (vmiface.Value, error) {
		return c.accepted(c.deflaters.get(c.long()).SetDictionary(c.memory()))
	},
	"deflateBytesBytes":   deflate(array, array),
	"deflateBytesBuffer":  deflate(array, direct),
	"deflateBufferBytes":  deflate(direct, array),
	"deflateBufferBuffer": deflate(direct, direct),
}

func levelOf(level, strategy int) zstream.Level {
	const huffmanOnly = 2
	switch {
	case level < flate.DefaultCompression:
		return flate.BestCompression + 1
	case strategy == huffmanOnly && level != flate.NoCompression:
		return flate.HuffmanOnly
	}
	return zstream.Level(level)
}

func deflate(input, output buffer) native {
	return func(c *call) (vmiface.Value, error) {
		z, in, out, flush := c.deflaters.get(c.instance().long()), input(c), output(c), zstream.Flush(c.int())
		if params := c.int(); params&1 != 0 {
			z.SetLevel(levelOf(params>>3, params>>1&3))
		}
		var total zstream.Progress
		for {
			step, stepFlush := in[total.Read:], flush
			if len(step) > zipStep {
				step, stepFlush = step[:zipStep], zstream.NoFlush
			}
			c.t.Blocking(func() { total = total.Then(z.Deflate(step, out[total.Written:], stepFlush)) })
			if total.Finished || total.Written == len(out) || total.Read == len(in) {
				return packProgress(total), nil
			}
			if err := c.t.Poll(); err != nil {
				return 0, err
			}
		}
	}
}
