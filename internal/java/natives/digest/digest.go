// Package digest has Go's hashes compress the blocks of MD5, SHA-1 and SHA-2, in place of the library's bytecode. The library
// still buffers, pads and keeps the state. Go has no function for a block alone, so the state goes in and out of a hash by its
// binary form, which starts with four bytes that name the algorithm and then has the words, big-endian.
package digest

import (
	"crypto/fips140"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"
	"slices"
	"sync"

	"github.com/jitvm/jitvm/internal/java/natives/bind"
	"github.com/jitvm/jitvm/vmiface"
)

const (
	provider = "sun/security/provider/"
	// step is how many bytes pass between two sync points. Every size of block divides it.
	step = 32 << 10
	// wordsAt is where the state starts in a hash's binary form.
	wordsAt = 4
)

// An algorithm is what one class of the library computes.
type algorithm struct {
	class     string
	blockSize int32
	// stateSize is in bytes. wide says that its words are longs.
	stateSize int
	wide      bool
	newHash   func() hash.Hash
	spares    sync.Pool // of *engine
}

var algorithms = [...]algorithm{
	{class: provider + "SHA2", blockSize: sha256.BlockSize, stateSize: sha256.Size, newHash: sha256.New},
	{class: provider + "SHA", blockSize: sha1.BlockSize, stateSize: sha1.Size, newHash: sha1.New},
	{class: provider + "MD5", blockSize: md5.BlockSize, stateSize: md5.Size, newHash: md5.New},
	{class: provider + "SHA5", blockSize: sha512.BlockSize, stateSize: sha512.Size, wide: true, newHash: sha512.New},
}

type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// An engine is a hash that has seen only whole blocks, and its binary form.
type engine struct {
	hash resumable
	form []byte
}

// natives has the fields of one VM.
type natives struct {
	states    [len(algorithms)]bind.Field[bind.Object]
	blockSize bind.Field[int32]
}

// Family returns the natives of one VM.
func Family() bind.Family {
	n := &natives{blockSize: bind.Field[int32]{Class: provider + "DigestBase", Name: "blockSize"}}
	family := bind.Family{provider + "DigestBase": func() bind.Table { return bind.Table{"implCompressMultiBlock0": n.compressBlocks} }}
	for i := range algorithms {
		a := &algorithms[i]
		n.states[i].Class, n.states[i].Name = a.class, "state"
		compressBlock := func(env bind.Env, digest bind.Object, data bind.Array[byte], from int32) error {
			return a.compress(env, n.states[i].Get(env, digest), data, from, int(a.blockSize))
		}
		family[a.class] = func() bind.Table { return bind.Table{"implCompress0": compressBlock} }
	}
	return family
}

// compressBlocks takes the blocks that start at last or before, and returns where the next one does.
func (n *natives) compressBlocks(env bind.Env, digest bind.Object, data bind.Array[byte], from, last int32) (int32, error) {
	if last < from {
		return from, nil
	}
	class := env.ClassOf(digest)
	for i := range algorithms {
		if a := &algorithms[i]; class.Name() == a.class || class.Super().Name() == a.class {
			size := (int(last)-int(from))&^int(a.blockSize-1) + int(a.blockSize)
			return from + int32(size), a.compress(env, n.states[i].Get(env, digest), data, from, size)
		}
	}
	return n.compressInJava(env, digest, data, from, last)
}

// compressInJava serves the other algorithms, such as SHA-3.
func (n *natives) compressInJava(env bind.Env, digest bind.Object, data bind.Array[byte], from, last int32) (int32, error) {
	class := env.ClassOf(digest)
	base := class
	for base.Name() != n.blockSize.Class {
		base = base.Super()
	}
	compress := class.Select(base.Method("implCompress", "([BI)V"))
	for ; from <= last; from += n.blockSize.Get(env, digest) {
		if _, err := env.Thread().Invoke(compress, digest.Ref().Value(), data.Ref().Value(), vmiface.IntValue(from)); err != nil {
			return 0, err
		}
	}
	return from, nil
}

// compress adds some whole blocks to a state.
func (a *algorithm) compress(env bind.Env, state bind.Object, data bind.Array[byte], from int32, size int) error {
	if data.IsNull() || state.IsNull() {
		return env.NullPointer()
	}
	if from < 0 || int(from)+size > len(data.Elements()) {
		return env.Throw("java/lang/ArrayIndexOutOfBoundsException", "")
	}
	e := a.engine()
	defer a.spares.Put(e)
	for piece := range slices.Chunk(data.Elements()[from:][:size], step) {
		a.save(state, e.form[wordsAt:][:a.stateSize])
		if err := e.write(piece); err != nil {
			return err
		}
		a.restore(state, e.form[wordsAt:][:a.stateSize])
		if len(piece) < step {
			break
		}
		if err := env.Poll(); err != nil {
			return err
		}
	}
	return nil
}

func (a *algorithm) engine() *engine {
	e, _ := a.spares.Get().(*engine)
	if e == nil {
		e = &engine{hash: a.newHash().(resumable)}
		e.form, _ = e.hash.AppendBinary(nil) // which these hashes never refuse
	}
	return e
}

// write takes the state from the form, and leaves it there. A host that allows itself only approved hashes does not bind Java.
func (e *engine) write(blocks []byte) (err error) {
	if err := e.hash.UnmarshalBinary(e.form); err != nil {
		return err
	}
	fips140.WithoutEnforcement(func() { _, err = e.hash.Write(blocks) })
	if err != nil {
		return err
	}
	e.form, err = e.hash.AppendBinary(e.form[:0])
	return err
}

func (a *algorithm) save(state bind.Object, to []byte) {
	if a.wide {
		for i, word := range bind.ArrayOf[uint64](state).Elements()[:len(to)/8] {
			binary.BigEndian.PutUint64(to[8*i:], word)
		}
		return
	}
	for i, word := range bind.ArrayOf[uint32](state).Elements()[:len(to)/4] {
		binary.BigEndian.PutUint32(to[4*i:], word)
	}
}

func (a *algorithm) restore(state bind.Object, from []byte) {
	if a.wide {
		words := bind.ArrayOf[uint64](state).Elements()
		for i := range len(from) / 8 {
			words[i] = binary.BigEndian.Uint64(from[8*i:])
		}
		return
	}
	words := bind.ArrayOf[uint32](state).Elements()
	for i := range len(from) / 4 {
		words[i] = binary.BigEndian.Uint32(from[4*i:])
	}
}
