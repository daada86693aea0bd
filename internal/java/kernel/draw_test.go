//go:build linux && (amd64 || arm64)

package kernel_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/kernel"
	"github.com/jitvm/jitvm/layout"
)

const aesCrypt, digests = "com/sun/crypto/provider/AESCrypt", "sun/security/provider/"

// stateWords has the concrete digests that have leaves.
var stateWords = map[string]int{"MD5": 4, "SHA": 5, "SHA2$SHA224": 8, "SHA2$SHA256": 8}

// An argument is nil, an int, an int64, an address, an *array or an *object.
type argument any

type array struct {
	element string
	bytes   []byte
	// unwatched is the number of bytes at the end that the library uses as scratch.
	unwatched int
}

func (a *array) String() string {
	return fmt.Sprintf("%s[] of %d bytes %.40x", a.element, len(a.bytes), a.bytes)
}

// An address is that of an array's first element.
type address struct{ *array }

type object struct {
	class  string
	fields map[string]argument
}

type call struct {
	args      []argument
	mayRefuse bool
	// trusted says that the method's caller vouches for all arguments, and firstSpoiled that it does for the first few.
	trusted      bool
	firstSpoiled int
	// settle makes of a result what the library's callers make of it.
	settle func(result int) int
}

func of(args ...argument) call { return call{args: args} }

// A drawer makes random calls.
type drawer struct{ *rand.Rand }

func pick[T any](d drawer, choices ...T) T { return choices[d.IntN(len(choices))] }

// count is mostly small, and now and then more than a run between two looks at the sync point.
func (d drawer) count() int {
	if d.IntN(40) == 0 {
		return 16<<10 + d.IntN(100) - 20
	}
	return d.IntN(pick(d, 10, 40, 40, 140, 300))
}

// margin is the room before or after the elements that count.
func (d drawer) margin() int { return pick(d, 0, 0, d.IntN(20)) }

// random has long runs of ones and zeros now and then, which make carries go far.
func (d drawer) random(element string, bytes int) *array {
	a := &array{element: element, bytes: make([]byte, bytes)}
	odds, usual := pick(d, 1, 1, 1, 12, 1<<20), pick[byte](d, 0xff, 0xff, 0)
	for i := range a.bytes {
		a.bytes[i] = usual
		if d.IntN(odds) == 0 {
			a.bytes[i] = byte(d.Uint32())
		}
	}
	return a
}

// text has chars of a size, which are mostly the usual ones.
func (d drawer) text(element string, size, length int, usual []uint16, rare ...uint16) *array {
	a := &array{element: element}
	odds := 1 + pick(d, length/3, length, 1<<30)
	for range length {
		c := pick(d, usual...)
		if d.IntN(odds) == 0 {
			c = pick(d, rare...)
		}
		a.bytes = binary.LittleEndian.AppendUint16(a.bytes, c)[:len(a.bytes)+size]
	}
	return a
}

func (d drawer) callOf(line kernel.Line, release jdk.Release) call {
	switch class := line.Class; {
	case strings.Contains(class, "/zip/"):
		return d.checksum(line)
	case strings.HasPrefix(class, digests):
		return d.digest(line)
	case strings.Contains(class, "/crypto/"):
		return d.cipher(line)
	case strings.Contains(class, "Base64"):
		return d.base64(line.Name == "encodeBlock")
	case class == "java/math/BigInteger":
		return d.bigInteger(line.Name)
	case strings.HasPrefix(class, "jdk/internal/"):
		return d.memory(line.Name)
	case strings.HasPrefix(line.Name, "indexOf"):
		return d.search(line)
	}
	return d.coding(line, release)
}

func (d drawer) coding(line kernel.Line, release jdk.Release) call {
	from, to, n := d.margin(), d.margin(), d.count()
	sourceLength, targetLength := from+n+d.margin(), to+n+d.margin()
	wide := map[bool]string{true: "char", false: "byte"}[strings.Contains(line.Descriptor, "[C")]
	switch line.Name {
	case "hasNegatives", "countPositives":
		return of(d.text("byte", 1, sourceLength, []uint16{0, 'a', 0x7f}, 0x80, 0xff), from, n)
	case "inflate":
		return of(d.random("byte", sourceLength), from, d.random(wide, 2*targetLength), to, n)
	case "getChars":
		return of(d.random("byte", 2*sourceLength), from, from+n, d.random("char", 2*targetLength), to)
	}
	usual := []uint16{0, 'a', 'b', 'c', 0x7f, pick[uint16](d, 'd', 0xff)}
	c := of(d.text(wide, 2, sourceLength, usual, 0x80, 0x100, 0x8000, 0xffff), from, d.random("byte", targetLength), to, n)
	if line.Name == "compress" && release < 21 {
		c.settle = func(done int) int { return map[bool]int{true: 1}[done == c.args[4]] }
	}
	return c
}

func (d drawer) search(line kernel.Line) call {
	size, usual := 1, []uint16{'a', 'a', 'a', 0xe9}
	if line.Class == "java/lang/StringUTF16" {
		size = 2
	}
	from, length := d.margin(), d.count()
	rare := []uint16{'b', 0, 0x6100, 0x0161, 0xe9e9}
	text := d.text("byte", size, from+length+d.margin(), usual, rare...)
	if line.Name == "indexOfChar" {
		return of(text, int(pick(d, rare...)), from, from+length)
	}
	count, inPattern := 1+d.IntN(pick(d, 3, 12, 60)), size
	if line.Name == "indexOfLatin1Unsafe" {
		inPattern = 1
	}
	pattern := d.text("byte", inPattern, count, usual, 'b')
	if length >= count && d.IntN(2) == 0 { // plant it
		at := from + pick(d, 0, length-count, d.IntN(length-count+1))
		for i := range count {
			clear(text.bytes[(at+i)*size:][:size])
			copy(text.bytes[(at+i)*size:], pattern.bytes[i*inPattern:][:inPattern])
		}
	}
	return of(text, from+length, pattern, count, from)
}

func (d drawer) memory(name string) (c call) {
	from, to, n := d.margin(), d.margin(), d.count()
	x, y := d.random("byte", from+n+20), d.random("byte", to+n+20)
	xOffset, yOffset := int64(layout.ArrayElements+from), int64(layout.ArrayElements+to)
	switch name {
	case "setMemory0":
		c = of(x, x, xOffset, int64(n), d.IntN(256)-128) // which ignores its receiver
	case "copyMemory0":
		overlaps := d.IntN(4) == 0
		if overlaps {
			y = x
		}
		c = pick(d, of(x, x, xOffset, y, yOffset, int64(n)), of(x, x, xOffset, nil, address{y}, int64(n)))
		c.mayRefuse = overlaps && n > 64 || n > 4096
	default:
		shift := d.IntN(4)
		count, differs := n>>shift, -1
		copy(y.bytes[to:], x.bytes[from:][:n])
		if at := d.IntN(2*n + 1); at < count<<shift {
			y.bytes[to+at] ^= 1 << d.IntN(8)
			differs = at >> shift
		}
		c = of(x, xOffset, y, yOffset, count, shift)
		c.settle = func(result int) int {
			if result < 0 && differs >= count-^result {
				return differs
			}
			return max(result, -1)
		}
	}
	c.trusted = true
	return c
}

func (d drawer) base64(encodes bool) call {
	from, to, groups, isURL := d.margin(), d.margin(), d.count()%1000, d.IntN(2)
	if encodes {
		source, target := d.random("byte", from+3*groups+d.margin()), d.random("byte", to+4*groups+d.margin())
		return call{args: []argument{source, source, from, from + 3*groups, target, to, isURL}, firstSpoiled: 1} // which ignores its receiver
	}
	var digits []uint16
	for _, c := range "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" + []string{"+/", "-_"}[isURL] {
		digits = append(digits, uint16(c))
	}
	end := from + 4*groups + d.IntN(4)
	source := d.text("byte", 1, end+d.margin(), digits, '=', '\n', '+', '/', '-', '_', '@', '[', '`', '{', ':', uint16(d.IntN(256)))
	return call{args: []argument{source, source, from, end, d.random("byte", to+3*groups+d.margin()), to, isURL, 0}, firstSpoiled: 1}
}

func (d drawer) checksum(line kernel.Line) call {
	sum := int(int32(d.Uint32()))
	if strings.HasSuffix(line.Class, "Adler32") {
		sum = pick(d, 65520, d.IntN(65521))<<16 | pick(d, 65520, d.IntN(65521))
	}
	if line.Name == "update" {
		return call{args: []argument{sum, d.IntN(1000) - 500}, firstSpoiled: 1}
	}
	from, n := d.margin(), pick(d, d.count(), d.count(), d.IntN(4096), 4095+d.IntN(3), d.IntN(40_000))
	data := d.random("byte", from+n+d.margin())
	c := call{args: []argument{sum, data, from, n}, firstSpoiled: 1, mayRefuse: strings.Contains(line.Class, "CRC32") && n > 4096}
	if strings.HasSuffix(line.Class, "CRC32C") {
		c.args[3] = from + n
	}
	if strings.Contains(line.Name, "Buffer") {
		c.args[1], c.trusted = address{data}, true
	}
	return c
}

func (d drawer) digest(line kernel.Line) call {
	const block = 64
	name, from, last := strings.TrimPrefix(line.Class, digests), d.margin(), 0
	switch name {
	case "DigestBase":
		name, last = pick(d, slices.Sorted(maps.Keys(stateWords))...), d.IntN(4*block)
	case "SHA2":
		name = "SHA2$SHA256"
	}
	digest := &object{digests + name, map[string]argument{"state": d.random("int", 4*stateWords[name]), "blockSize": block}}
	c := of(digest, d.random("byte", from+last+block+d.margin()), from)
	if line.Name == "implCompressMultiBlock0" {
		arch, _ := asm.Host()
		c.args, c.mayRefuse = append(c.args, from+last), name != "MD5" && !arch.Has(asm.FeatureSHA)
	}
	return c
}

func (d drawer) cipher(line kernel.Line) call {
	const block = 16
	rounds := pick(d, 10, 12, 14)
	aes := &object{aesCrypt, map[string]argument{
		"K": d.random("int", (rounds+1)*block), "limit": 4 * rounds, "ROUNDS_12": min(rounds-10, 1), "ROUNDS_14": rounds / 14,
	}}
	scratch := func() *array {
		a := d.random("byte", block)
		a.unwatched = block
		return a
	}
	from, to, n := d.margin(), d.margin(), d.IntN(pick(d, 3, 27))*block+d.IntN(block)
	in, out := d.random("byte", from+max(n, block)+d.margin()), d.random("byte", to+max(n, block)+d.margin())
	fields := map[string]argument{"embeddedCipher": aes, "blockSize": block}
	switch line.Name {
	case "processBlock":
		return of(in, from, d.random("long", block), d.random("long", block))
	case "processBlocks":
		return of(in, from, n/block, d.random("long", block), d.random("long", block))
	case "implEncryptBlock", "implDecryptBlock":
		return of(aes, in, from, out, to)
	case "implECBEncrypt", "implECBDecrypt":
	case "implCrypt":
		fields["counter"], fields["encryptedCounter"], fields["used"] = d.random("byte", block), scratch(), pick(d, block, d.IntN(block))
	default:
		fields["r"], fields["k"] = d.random("byte", block), scratch()
		n -= n % block
	}
	if line.Name != "implDecrypt" && d.IntN(4) == 0 {
		out, to = in, from
	}
	return of(&object{line.Class, fields}, in, from, n, out, to)
}

// magnitude returns a number as BigInteger holds it.
func magnitude(x *big.Int, ints int) *array {
	a := &array{element: "int", bytes: x.FillBytes(make([]byte, 4*ints))}
	for word := range slices.Chunk(a.bytes, 4) {
		slices.Reverse(word)
	}
	return a
}

func (d drawer) bigInteger(name string) call {
	n, m := 1+d.IntN(pick(d, 4, 12, 40)), 1+d.IntN(pick(d, 4, 40))
	ints := func(n int) *array { return d.random("int", 4*(n+d.margin())) }
	switch name {
	case "implMultiplyToLen":
		return of(ints(n), n, ints(m), m, ints(n+m))
	case "implSquareToLen":
		return of(ints(n), n, d.random("int", 8*n), 2*n)
	case "implMulAdd":
		return of(ints(n+m), ints(n), m, n-d.IntN(2), int(pick(d, -1, d.Int32(), -d.Int32())))
	}
	n += n % 2
	number := func() *big.Int { return new(big.Int).SetBytes(d.random("", 4*n).bytes) }
	modulus, word := number(), new(big.Int).Lsh(big.NewInt(1), 64)
	modulus.SetBit(modulus, 0, 1)
	residue := func() *array { return magnitude(new(big.Int).Mod(number(), modulus), n) }
	inverse := -int64(new(big.Int).ModInverse(modulus, word).Uint64())
	result := d.random("int", 8*n)
	result.unwatched = 4 * n
	c := call{args: []argument{residue(), residue(), magnitude(modulus, n), n, inverse, result}, trusted: true}
	if name == "implMontgomerySquare" {
		c.args = c.args[1:]
	}
	return c
}
