package zstream

import "encoding/binary"

// readQuickly decodes the usual items, with its state in registers: literals, and matches that lie within the buffer. It stops
// before any other, and near the end of the input or of the buffer.
func (d *decoder) readQuickly() {
	in, out, literals, distances := d.in, d.out, d.literals, d.distances
	next, written, bits, count := d.next, d.written, d.bits, d.count
	for next+8 <= len(in) && written < len(out) {
		bits |= binary.LittleEndian.Uint64(in[next:]) << (count & 63)
		next += int(63-count) / 8
		count |= 56

		e := literals.table[bits%(1<<tableBits)]
		if e == 0 {
			break
		}
		if e.symbol() < endOfBlock {
			out[written] = byte(e.symbol())
			written++
			bits >>= e.length()
			count -= e.length()
			continue
		}
		if e.symbol() == endOfBlock || e.symbol() >= maxLiterals {
			break
		}

		span := lengthSpans[e.symbol()-firstLength]
		rest := bits >> e.length()
		length := int(span.base) + low(rest, uint(span.extra))
		rest >>= span.extra & 63
		used := e.length() + uint(span.extra)

		e = distances.table[rest%(1<<tableBits)]
		if e == 0 || e.symbol() >= maxDistances {
			break
		}
		span = distanceSpans[e.symbol()]
		distance := int(span.base) + low(rest>>e.length(), uint(span.extra))
		used += e.length() + uint(span.extra)
		if distance > written || length > len(out)-written || length > distance {
			break
		}
		to, from := out[written:][:length], out[written-distance:][:length]
		switch {
		case length > 16:
			copy(to, from)
		case length >= 8: // two words, which may overlap
			binary.LittleEndian.PutUint64(to, binary.LittleEndian.Uint64(from))
			binary.LittleEndian.PutUint64(to[length-8:], binary.LittleEndian.Uint64(from[length-8:]))
		case length >= 4:
			binary.LittleEndian.PutUint32(to, binary.LittleEndian.Uint32(from))
			binary.LittleEndian.PutUint32(to[length-4:], binary.LittleEndian.Uint32(from[length-4:]))
		default:
			to[2], to[1], to[0] = from[2], from[1], from[0]
		}
		written += length
		bits >>= used & 63
		count -= used
	}
	d.next, d.written, d.bits, d.count = next, written, bits, count
}
