package host

import (
	"compress/flate"
	"fmt"
	"time"

	"github.com/jitvm/jitvm/internal/zstream"
	"github.com/jitvm/jitvm/vmiface"
)

// zipStep is how many bytes pass between two sync points.
const zipStep = 64 << 10

// A buffer takes the arguments that stand for an array or for a direct buffer.
type buffer func(*call) []byte

var array, direct buffer = (*call).bytes, (*call).memory

// A stream in use holds about so much memory outside the Java heap.
const inflaterSize, deflaterSize = 128 << 10, 1 << 20

// admit keeps the memory of one sort of open stream in proportion to the heap's limit. Programs often leave streams
// for the library's cleaner to end, so it gives that a chance first.
func (c *call) admit(open func() int, size int64) error {
	const minBudget, patience = 256 << 20, 2000
	if int64(open())*size < minBudget {
		return nil
	}
	limit := int(max(c.t.Runtime().Stats().MaxHeap, minBudget) / size)
	if open() >= limit {
		c.t.Collect()
	}
	for waited := 0; open() >= limit; waited++ {
		if waited == patience {
			return c.throw("java/lang/OutOfMemoryError", fmt.Sprintf("%d zip streams are open: call end or close on those that are done", limit))
		}
		if err := c.t.Sleep(time.Millisecond, func() bool { return false }); err != nil {
			return err
		}
	}
	return nil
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
	"init": func(c *call) (vmiface.Value, error) {
		if err := c.admit(c.inflaters.count, inflaterSize); err != nil {
			return 0, err
		}
		return c.inflaters.add(zstream.NewInflater(c.bool())), nil
	},
	"end": func(c *call) (vmiface.Value, error) { c.inflaters.remove(c.long()).Reset(); return 0, nil },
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
		if err := c.admit(c.deflaters.count, deflaterSize); err != nil {
			return 0, err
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
