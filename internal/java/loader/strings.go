package loader

import (
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/runtime/lock"
	"github.com/jitvm/jitvm/vmiface"
)

// The values of String.coder, each of which is also the shift from a length in chars to one in bytes. A string that fits
// Latin-1 always uses it.
const (
	latin1 = iota
	utf16
)

// minSweep is the size below which the intern table keeps its dead entries.
const minSweep = 1024

type stringTable struct {
	class                    *vmiface.Class
	valueOffset, coderOffset int

	// A string that only String.intern knows of must be free to die, so the table holds it through a cell with one weak
	// field. So must a literal of a class that can be unloaded. Any other literal it holds directly.
	cell     *vmiface.Class
	referent *vmiface.Field

	mu       lock.Mutex[lock.Table]
	interned map[string]internEntry
	sweepAt  int
}

type internEntry struct {
	handle *vmiface.Handle
	weak   bool
}

func (r *Registry) bootStrings(t *vmiface.Thread) (err error) {
	s := &r.strings
	s.class, err = r.Class(t, stringClass)
	if err != nil {
		return err
	}
	value, coder := Of(s.class).field("value", "[B"), Of(s.class).field("coder", "B")
	if value == nil || coder == nil {
		return errors.New("java.lang.String lacks the field value or coder")
	}
	s.valueOffset, s.coderOffset = value.Offset(), coder.Offset()
	s.cell, err = r.boot.defineWithoutFile(t, vmiface.ClassDef{
		Name: "interned string", Fields: []vmiface.FieldDef{{Name: "string", Kind: vmiface.Reference, Strength: vmiface.Phantom}},
	})
	if err != nil {
		return err
	}
	s.referent = s.cell.Fields()[0]
	s.interned = make(map[string]internEntry, minSweep/2)
	s.sweepAt = minSweep
	return nil
}

// StringClass returns java.lang.String.
func (r *Registry) StringClass() *vmiface.Class { return r.strings.class }

// NewString returns a new string with the text that classfile.UTF16 reads from s. The reference is saved.
func (r *Registry) NewString(t *vmiface.Thread, s string) (vmiface.Ref, error) {
	if !isASCII(s) {
		return r.NewStringOfChars(t, classfile.UTF16(s))
	}
	str, value, err := r.allocateString(t, len(s), latin1)
	copy(value, s)
	return str, err
}

func isASCII[T string | []byte](text T) bool {
	var bits byte
	for i := range len(text) {
		bits |= text[i]
	}
	return bits < utf8.RuneSelf
}

// NewStringOfChars returns a new string of UTF-16 code units. The reference is saved.
func (r *Registry) NewStringOfChars(t *vmiface.Thread, chars []uint16) (vmiface.Ref, error) {
	coder := latin1
	if len(chars) > 0 && slices.Max(chars) > 0xFF {
		coder = utf16
	}
	str, value, err := r.allocateString(t, len(chars), coder)
	if err != nil {
		return vmiface.Null, err
	}
	for i, c := range chars {
		value[i<<coder] = byte(c)
		if coder == utf16 {
			value[2*i+1] = byte(c >> 8)
		}
	}
	return str, nil
}

func (r *Registry) allocateString(t *vmiface.Thread, length, coder int) (str vmiface.Ref, value []byte, err error) {
	str, err = t.New(r.strings.class)
	if err != nil {
		return vmiface.Null, nil, err
	}
	array, err := t.AllocateArray(r.primitives[vmiface.Byte].Array(), length<<coder)
	if err != nil {
		return vmiface.Null, nil, err
	}
	t.StoreRef(str, r.strings.valueOffset, array)
	*vmiface.At[int8](str, r.strings.coderOffset) = int8(coder)
	return str, vmiface.Elements[byte](array), nil
}

func (s *stringTable) contentOf(str vmiface.Ref) (value []byte, coder int8) {
	return vmiface.Elements[byte](*vmiface.At[vmiface.Ref](str, s.valueOffset)), *vmiface.At[int8](str, s.coderOffset)
}

// Chars returns a copy of the UTF-16 code units of a string, which must not be null.
func (r *Registry) Chars(str vmiface.Ref) []uint16 {
	value, coder := r.strings.contentOf(str)
	chars := make([]uint16, len(value)>>coder)
	for i := range chars {
		chars[i] = uint16(value[i<<coder])
		if coder == utf16 {
			chars[i] |= uint16(value[2*i+1]) << 8
		}
	}
	return chars
}

// GoString returns the text of a string, which must not be null, as classfile.Text encodes it.
func (r *Registry) GoString(str vmiface.Ref) string {
	if value, coder := r.strings.contentOf(str); coder == latin1 && isASCII(value) {
		return string(value)
	}
	return classfile.Text(r.Chars(str))
}

// Intern is String.intern. The caller keeps str alive, and the result is saved.
func (r *Registry) Intern(t *vmiface.Thread, str vmiface.Ref) (vmiface.Ref, error) {
	s := &r.strings
	if known := s.lookupASCII(str); known != vmiface.Null {
		return known, t.Save(known)
	}
	text := r.GoString(str)
	cell, err := t.New(s.cell)
	if err != nil {
		return vmiface.Null, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.lookup(text); known != vmiface.Null {
		return known, t.Save(known)
	}
	s.referent.Set(t, cell, str.Value())
	s.put(text, internEntry{t.NewHandle(cell), true})
	return str, t.Save(str)
}

// InternText returns the interned string with the given text. The reference is saved.
func (r *Registry) InternText(t *vmiface.Thread, text string) (vmiface.Ref, error) {
	s := &r.strings
	s.mu.Lock()
	known := s.lookup(text)
	s.mu.Unlock()
	if known != vmiface.Null {
		return known, t.Save(known)
	}
	str, err := r.NewString(t, text)
	if err != nil {
		return vmiface.Null, err
	}
	return r.Intern(t, str)
}

// Literal returns the interned string with the given text, which then lives as long as the class.
func (k *Class) Literal(t *vmiface.Thread, text string) (vmiface.Ref, error) {
	r := k.registry()
	s := &r.strings
	s.mu.Lock()
	entry := s.interned[text]
	s.mu.Unlock()
	if entry.handle != nil && !entry.weak {
		return entry.handle.Ref(), nil
	}
	if t == nil {
		return vmiface.Null, errNeedsThread
	}
	defer t.Release(t.Mark())
	if k.group != nil {
		str, err := r.InternText(t, text)
		k.Keep(t, str)
		return str, err
	}
	str, err := r.NewString(t, text)
	if err != nil {
		return vmiface.Null, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.lookup(text); known != vmiface.Null {
		str = known
	}
	s.put(text, internEntry{t.NewHandle(str), false})
	return str, nil
}

// lookupASCII finds most strings that are interned already, and allocates nothing.
func (s *stringTable) lookupASCII(str vmiface.Ref) vmiface.Ref {
	value, coder := s.contentOf(str)
	if coder != latin1 || !isASCII(value) {
		return vmiface.Null
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stringOf(s.interned[string(value)])
}

func (s *stringTable) lookup(text string) vmiface.Ref { return s.stringOf(s.interned[text]) }

func (s *stringTable) stringOf(entry internEntry) vmiface.Ref {
	switch {
	case entry.handle == nil:
		return vmiface.Null
	case entry.weak:
		return s.referent.Get(entry.handle.Ref()).Ref()
	default:
		return entry.handle.Ref()
	}
}

func (s *stringTable) put(text string, entry internEntry) {
	if old, ok := s.interned[text]; ok {
		old.handle.Free()
	}
	s.interned[text] = entry
	if len(s.interned) < s.sweepAt {
		return
	}
	for text, entry := range s.interned {
		if s.stringOf(entry) == vmiface.Null {
			entry.handle.Free()
			delete(s.interned, text)
		}
	}
	s.sweepAt = max(minSweep, len(s.interned)*3/2)
}
