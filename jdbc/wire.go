package jdbc

import (
	"database/sql/driver"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/big"
	"time"
	"unicode/utf8"
)

// Arguments and rows cross as one byte array, since a call of Java for each value would cost more than reading it does.
// A tag or a flag takes one byte, and a number eight, little-endian. Bytes, and text in UTF-8, follow their length in four.
//
//	arguments = count value*
//	batch     = [tagColumns count column*] (tagRow value*)* (tagMoreRows | tagMoreSets | tagEnd)
//	value     = a tag, and what its comment says
//
// Encoder.java has the same tags.
type tag byte

const (
	tagNull    tag = iota
	tagBoolean     // a flag
	tagInteger     // a number
	tagFloat       // its bits
	tagText        // text
	tagBytes       // bytes
	tagDecimal     // text
	tagTime        // seconds since 1970, nanoseconds, and seconds east of UTC
	tagColumns
	tagRow
	tagMoreRows
	tagMoreSets
	tagEnd
)

type encoder struct{ data []byte }

func encodeArguments(args []driver.NamedValue) ([]byte, error) {
	var out encoder
	out.number(int64(len(args)))
	for _, arg := range args {
		if err := out.value(arg.Value); err != nil {
			return nil, fmt.Errorf("jdbc: argument %d: %w", arg.Ordinal, err)
		}
	}
	if len(out.data) > math.MaxInt32 {
		return nil, fmt.Errorf("jdbc: the arguments take %d bytes, which no Java array holds", len(out.data))
	}
	return out.data, nil
}

func (e *encoder) number(n int64) { e.data = binary.LittleEndian.AppendUint64(e.data, uint64(n)) }

func (e *encoder) put(t tag, numbers ...int64) {
	e.data = append(e.data, byte(t))
	for _, n := range numbers {
		e.number(n)
	}
}

func putBytes[T string | []byte](e *encoder, t tag, bytes T) {
	e.put(t)
	e.data = binary.LittleEndian.AppendUint32(e.data, uint32(len(bytes)))
	e.data = append(e.data, bytes...)
}

func (e *encoder) value(value driver.Value) error {
	switch v := value.(type) {
	case nil:
		e.put(tagNull)
	case bool:
		e.put(tagBoolean)
		e.data, _ = binary.Append(e.data, binary.LittleEndian, v) // which takes any bool
	case int64:
		e.put(tagInteger, v)
	case float64:
		e.put(tagFloat, int64(math.Float64bits(v)))
	case string:
		if !utf8.ValidString(v) {
			return errors.New("the string is not valid UTF-8; pass a []byte")
		}
		putBytes(e, tagText, v)
	case []byte:
		if v == nil {
			return e.value(nil)
		}
		putBytes(e, tagBytes, v)
	case *big.Int:
		if v == nil {
			return e.value(nil)
		}
		putBytes(e, tagDecimal, v.String())
	case time.Time:
		_, offset := v.Zone()
		e.put(tagTime, v.Unix(), int64(v.Nanosecond()), int64(offset))
	case decimal:
		return e.decimal(v)
	default:
		return fmt.Errorf("JDBC has no type for %T", value)
	}
	return nil
}

// A decimal is what database/sql passes on as it is, from the libraries of decimal numbers that have this method.
type decimal interface {
	Decompose(buffer []byte) (form byte, negative bool, coefficient []byte, exponent int32)
}

func (e *encoder) decimal(d decimal) error {
	form, negative, coefficient, exponent := d.Decompose(nil)
	if form != 0 {
		return errors.New("JDBC has no decimal that is infinite or not a number")
	}
	digits := new(big.Int).SetBytes(coefficient)
	if negative {
		digits.Neg(digits)
	}
	putBytes(e, tagDecimal, fmt.Sprintf("%vE%d", digits, exponent))
	return nil
}

// A decoder reads what the helper has written, and trusts it.
type decoder struct {
	data []byte
	at   int
}

func (d *decoder) take(n int) []byte {
	d.at += n
	return d.data[d.at-n : d.at : d.at]
}

func (d *decoder) tag() tag      { return tag(d.take(1)[0]) }
func (d *decoder) flag() bool    { return d.take(1)[0] != 0 }
func (d *decoder) number() int64 { return int64(binary.LittleEndian.Uint64(d.take(8))) }
func (d *decoder) bytes() []byte { return d.take(int(binary.LittleEndian.Uint32(d.take(4)))) }
func (d *decoder) text() string  { return string(d.bytes()) }

func (d *decoder) peek() tag { return tag(d.data[d.at]) }
func (d *decoder) last() tag { return tag(d.data[len(d.data)-1]) }

func (d *decoder) value(s *slabs) driver.Value {
	switch d.tag() {
	case tagBoolean:
		return d.flag()
	case tagInteger:
		return box(&s.integers, d.number())
	case tagFloat:
		return box(&s.floats, math.Float64frombits(uint64(d.number())))
	case tagText, tagDecimal:
		return s.text(d.bytes())
	case tagBytes:
		return d.bytes()
	case tagTime:
		instant := time.Unix(d.number(), d.number())
		if offset := d.number(); offset != 0 {
			return instant.In(time.FixedZone("", int(offset)))
		}
		return instant.UTC()
	}
	return nil
}
