// Package zip has the natives of java.util.zip: Inflater, Deflater and the checksums. Package zstream does the
// compression. Java code names a stream by a handle, where with zlib it would have an address.
//
// Natives come in variants for byte arrays and for direct buffers, whose bounds Java code has checked.
package zip

import (
	"time"

	"github.com/jitvm/jitvm/internal/host/zstream"
	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/internal/runtime/mem"
)

// step is how many bytes pass between two sync points.
const step = 64 << 10

// Family returns the natives of one VM.
func Family() bind.Family {
	return bind.Family{
		"java/util/zip/Adler32":  adler32Table,
		"java/util/zip/CRC32":    crc32Table,
		"java/util/zip/CRC32C":   crc32CTable,
		"java/util/zip/Deflater": new(deflaters).table,
		"java/util/zip/Inflater": new(inflaters).table,
	}
}

type array = bind.Array[byte]

func part(a array, offset, length int32) []byte { return a.Elements()[offset:][:length] }

func direct(at mem.Addr, length int32) []byte { return mem.Slice[byte](at, int(length)) }

// stepFrom returns the part of p that the next step takes.
func stepFrom(p []byte, start int) []byte { return p[start:min(len(p), start+step)] }

// A stream in use holds about so much memory outside the Java heap.
const inflaterSize, deflaterSize = 128 << 10, 1 << 20

// admit keeps the memory of one sort of open stream in proportion to the heap's limit. Programs often leave streams
// for the library's cleaner to end, so it gives that a chance first.
func admit(env bind.Env, open func() int, size int64) error {
	const minBudget, patience = 256 << 20, 2000
	if int64(open())*size < minBudget {
		return nil
	}
	t := env.Thread()
	limit := int(max(t.Runtime().Stats().MaxHeap, minBudget) / size)
	if open() >= limit {
		t.Collect()
	}
	for waited := 0; open() >= limit; waited++ {
		if waited == patience {
			return env.Throwf("java/lang/OutOfMemoryError", "%d zip streams are open: call end or close on those that are done", limit)
		}
		if err := t.Sleep(time.Millisecond, func() bool { return false }); err != nil {
			return err
		}
	}
	return nil
}

// A progress is the result of a call that inflates or deflates: two counts of 31 bits, and two flags.
type progress uint64

// pack's again asks for another call: after setDictionary from an Inflater, and with the same new params from a Deflater.
func pack(p zstream.Progress, again bool) progress {
	packed := progress(p.Read) | progress(p.Written)<<31
	if p.Finished {
		packed |= 1 << 62
	}
	if again {
		packed |= 1 << 63
	}
	return packed
}

// require throws what the library expects for an argument that zlib refuses.
func require(env bind.Env, accepted bool) error {
	if !accepted {
		return env.Throw("java/lang/IllegalArgumentException", "")
	}
	return nil
}
