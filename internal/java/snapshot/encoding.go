package snapshot

import (
	"encoding/binary"
	"errors"

	"github.com/jitvm/jitvm/vmiface"
)

// A snapshot is stored as varints, and as texts and lists that follow their lengths. One walk of it serves both directions.

// Encode returns what Decode reads.
func (s *Snapshot) Encode() []byte {
	var c coder
	s.walk(&c)
	return c.out
}

// Decode returns a snapshot, whose texts are parts of data.
func Decode(data string) (*Snapshot, error) {
	c := coder{reading: true, in: data}
	s := new(Snapshot)
	s.walk(&c)
	if c.short || c.in != "" {
		return nil, errors.New("its heap cannot be read")
	}
	return s, nil
}

func (s *Snapshot) walk(c *coder) {
	list(c, &s.Classes, func(k *class) {
		c.text(&k.Name)
		number(c, &k.Primitive)
		number(c, &k.Layout)
	})
	list(c, &s.Objects, func(o *object) {
		number(c, &o.Form)
		number(c, &o.Class)
		c.values(&o.Values)
		c.text(&o.Text)
	})
	list(c, &s.Statics, func(saved *statics) {
		c.text(&saved.Class)
		c.values(&saved.Values)
		c.flag(&saved.Eager)
	})
	list(c, &s.Modules, func(m *module) { m.walk(c) })
	number(c, &s.BootLayer)
	number(c, &s.UnnamedBootModule)
	c.text(&s.ClassPath)
	list(c, &s.Domains, func(i *index) { number(c, i) })
	list(c, &s.Tables, func(i *index) { number(c, i) })
	list(c, &s.IdentityTables, func(i *index) { number(c, i) })
	list(c, &s.Properties, c.text)
}

func (m *module) walk(c *coder) {
	number(c, &m.Object)
	number(c, &m.Loader)
	c.text(&m.Name)
	c.text(&m.Version)
	c.text(&m.Location)
	c.flag(&m.Open)
	list(c, &m.Packages, c.text)
	list(c, &m.Grants, func(g *grant) {
		c.text(&g.Package)
		number(c, &g.Other)
		c.flag(&g.Reads)
		c.flag(&g.ToAll)
	})
}

// A coder writes each thing that it is shown, or else reads it.
type coder struct {
	reading bool
	out     []byte
	in      string
	short   bool            // in has ended early, and reads as zeros
	spare   []vmiface.Value // from which lists of values are cut
}

func (c *coder) uvarint(v uint64) uint64 {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, v)
		return v
	}
	v, size := binary.Uvarint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
	c.short = c.short || size <= 0
	c.in = c.in[max(size, 0):]
	return v
}

// length passes that of a text or a list, each of whose items takes a byte at least.
func (c *coder) length(n int) int {
	length := c.uvarint(uint64(n))
	if c.reading && length > uint64(len(c.in)) {
		c.short = true
		return 0
	}
	return int(length)
}

func number[T ~uint8 | ~uint32 | ~uint64 | ~int](c *coder, v *T) { *v = T(c.uvarint(uint64(*v))) }

func (c *coder) flag(v *bool) { *v = c.uvarint(uint64(vmiface.BoolValue(*v))) != 0 }

func (c *coder) text(s *string) {
	n := c.length(len(*s))
	if c.reading {
		*s, c.in = c.in[:n], c.in[n:]
	} else {
		c.out = append(c.out, *s...)
	}
}

func list[T any](c *coder, items *[]T, walk func(*T)) {
	n := c.length(len(*items))
	if c.reading {
		*items = make([]T, n)
	}
	for i := range *items {
		walk(&(*items)[i])
	}
}

// values is list for the thousands of short lists that objects have.
func (c *coder) values(values *[]vmiface.Value) {
	const batch = 2048
	n := c.length(len(*values))
	if c.reading {
		if n > len(c.spare) {
			c.spare = make([]vmiface.Value, max(n, batch))
		}
		*values, c.spare = c.spare[:n:n], c.spare[n:]
	}
	for i := range *values {
		number(c, &(*values)[i])
	}
}
