package jimage

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/klauspost/compress/zstd"

	"github.com/jitvm/jitvm/internal/runtime/lock"
)

// A class packs badly alone, since most of it is what its neighbours have too. So Subset joins files into chunks, and packs
// each chunk with Zstandard, checksum included. A file's own entry then only says where in which chunk it lies. No JDK knows
// this method: the VM unpacks for the class library.
const (
	// Larger chunks pack better, and cost more to whoever wants one file. Each may exceed its size by its last file.
	smallChunk, mediumChunk, largeChunk = 256 << 10, 512 << 10, 1 << 20

	// The chunks are entries of this module, which no tree lists, and their names are their numbers.
	chunkModule = "jitvm"
	// pieceTag starts a file's entry. The number of its chunk, its offset and its size follow as varints.
	pieceTag = 'Z'
)

// A chunk is unpacked by the first to need it.
type chunk struct{ data func() ([]byte, error) }

// A chunkCache has the chunks that Go has not yet collected. Classes that are loaded together mostly lie together.
type chunkCache struct {
	mu       lock.Mutex[lock.Leaf]
	byNumber map[uint64]weak.Pointer[chunk]
	keep     bool // see KeepChunks
	kept     []*chunk
}

var decoder = sync.OnceValues(func() (*zstd.Decoder, error) { return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked)) })

// KeepChunks suits an image all of whose files will be read and kept: each chunk is unpacked only once, and its files stay in it.
// It comes before the first Read.
func (img *Image) KeepChunks() { img.chunks.keep = true }

// piece returns a file, as a copy if its chunk is to go.
func (img *Image) piece(place []byte) ([]byte, error) {
	var number, offset, size uint64
	r := bytes.NewReader(place)
	for _, field := range []*uint64{&number, &offset, &size} {
		var err error
		*field, err = binary.ReadUvarint(r)
		if err != nil {
			return nil, fmt.Errorf("%w: an entry does not say where it lies", errDamaged)
		}
	}
	data, err := img.chunk(number).data()
	if err != nil {
		return nil, fmt.Errorf("%w: chunk %d: %v", errDamaged, number, err)
	}
	data = from(data, offset)
	if size > uint64(len(data)) {
		return nil, fmt.Errorf("%w: an entry lies past the end of chunk %d", errDamaged, number)
	}
	if img.chunks.keep {
		return data[:size:size], nil
	}
	return bytes.Clone(data[:size]), nil
}

func (img *Image) chunk(number uint64) *chunk {
	cache := img.chunks
	cache.mu.Lock()
	defer cache.mu.Unlock()
	c := cache.byNumber[number].Value()
	if c == nil {
		c = &chunk{sync.OnceValues(func() ([]byte, error) { return img.unpackChunk(number) })}
		cache.byNumber[number] = weak.Make(c)
		if cache.keep {
			cache.kept = append(cache.kept, c)
		}
	}
	return c
}

func (img *Image) unpackChunk(number uint64) ([]byte, error) {
	loc, ok := img.find(chunkModule, strconv.FormatUint(number, 10))
	if !ok || loc[packedSize] != 0 {
		return nil, errDamaged
	}
	packed, err := img.content(loc)
	if err != nil {
		return nil, err
	}
	d, err := decoder()
	if err != nil {
		return nil, err
	}
	return d.DecodeAll(packed, nil)
}

// join puts the files into chunks, in their order, and gives each its place there.
func join(files []*entry, chunkSize func(*entry) int) (chunks []*entry) {
	var open *entry
	for _, e := range files {
		if open == nil || len(open.content) >= chunkSize(e) {
			open = &entry{module: chunkModule, base: strconv.Itoa(len(chunks))}
			chunks = append(chunks, open)
		}
		e.packed = []byte{pieceTag}
		for _, field := range []int{len(chunks) - 1, len(open.content), len(e.content)} {
			e.packed = binary.AppendUvarint(e.packed, uint64(field))
		}
		open.content = append(open.content, e.content...)
		open.files = append(open.files, e)
	}
	return chunks
}

func pack(chunks []*entry, progress func(done, total int)) error {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithEncoderCRC(true))
	if err != nil {
		return err
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := int(next.Add(1)); n <= len(chunks); n = int(next.Add(1)) {
				chunks[n-1].content = encoder.EncodeAll(chunks[n-1].content, nil)
				progress(n, len(chunks))
			}
		})
	}
	workers.Wait()
	return encoder.Close()
}
