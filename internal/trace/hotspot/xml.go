package hotspot

import (
	"bytes"
	"strconv"
	"strings"
	"time"
)

// JITWatch reads lines, not XML: it needs one tag on each, single quotes, and <x/> for an element with no children. It
// decodes no numeric reference. That rules out encoding/xml.

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "'", "&apos;")

// An attr is an attribute as it is written, with the space before it.
type attr string

// text takes a value that is printable.
func text(name, value string) attr { return attr(" " + name + "='" + escaper.Replace(value) + "'") }

func number[T int | int64 | uint32](name string, value T) attr {
	return text(name, strconv.FormatInt(int64(value), 10))
}

func stamp(since time.Duration) attr {
	return text("stamp", strconv.FormatFloat(max(since, 0).Seconds(), 'f', 3, 64))
}

type document struct{ bytes.Buffer }

func (d *document) open(name string, attrs ...attr) { d.tag(name, attrs, ">\n") }
func (d *document) leaf(name string, attrs ...attr) { d.tag(name, attrs, "/>\n") }
func (d *document) end(name string)                 { d.tag("/"+name, nil, ">\n") }

func (d *document) tag(name string, attrs []attr, end string) {
	d.WriteString("<" + name)
	for _, a := range attrs {
		d.WriteString(string(a))
	}
	d.WriteString(end)
}
