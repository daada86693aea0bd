package ssa

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// This file writes the text form, which package irtext describes and reads.

// Words of the text form.
var (
	FlagNames = map[Flags]string{
		NonNull: "nonnull", Exact: "exact", NonNegative: "nonnegative", Volatile: "volatile", NoBarrier: "nobarrier",
		Unsigned: "unsigned", HeadsLoop: "headsloop", Speculate: "speculate", Refuted: "refuted",
		Brief: "brief", Counted: "counted",
		Returns: "returns", Open: "open", Scaled: "scaled", Marked: "marked", InBytes: "inbytes",
	}
	FenceNames = map[asm.FenceKind]string{
		asm.Acquire: "acquire", asm.Release: "release", asm.StoreStore: "storestore", asm.Full: "full",
	}
)

// Names has what the text form calls values, blocks and constant objects.
type Names struct {
	Values  map[*Value]string
	Blocks  map[*Block]string
	Objects map[vmiface.Ref]string
}

// String returns the function's text. Values and blocks are numbered in order, and no object's address appears, so the
// text depends only on the structure.
func (f *Func) String() string {
	text, _ := f.Text(Names{})
	return text
}

// Text is String with some names given. It also returns the names of all that it has mentioned.
func (f *Func) Text(given Names) (string, Names) {
	p := printer{
		f: f, values: newNamer(given.Values), blocks: newNamer(given.Blocks), objects: newNamer(given.Objects),
	}
	for _, b := range f.Blocks {
		p.blockName(b)
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if v.Type != Void {
				p.operand(v)
			}
		}
	}
	for _, b := range f.Blocks {
		p.block(b)
	}
	return p.String(), Names{p.values.names, p.blocks.names, p.objects.names}
}

func (v *Value) String() string { return fmt.Sprintf("%v#%d", v.Op, v.ID) }

// Implied returns the flags and the Kind that follow from a value's operation and detail, which its text leaves out.
func (v *Value) Implied() (Flags, vmiface.Kind) {
	switch detail := v.Op.Detail(); {
	case v.IsAllocation():
		return NonNull | Exact, vmiface.Void
	case detail == MethodDetail && v.Method != nil:
		return 0, v.Method.Result()
	case detail == FieldDetail && v.Field != nil:
		return 0, v.Field.Kind()
	case detail == FieldDetail, detail == KindDetail:
		return 0, v.Kind
	}
	return 0, vmiface.Void
}

// A namer gives different things different names.
type namer[T comparable] struct {
	names map[T]string
	taken map[string]bool
	next  map[string]int // by stem
}

func newNamer[T comparable](given map[T]string) namer[T] {
	n := namer[T]{map[T]string{}, map[string]bool{}, map[string]int{}}
	for thing, name := range given {
		n.names[thing], n.taken[name] = name, true
	}
	return n
}

// name returns a thing's name. A new one is the first that is free of those that spell gives for a stem and 0, 1, 2...
func (n namer[T]) name(thing T, stem string, spell func(stem string, i int) string) string {
	for n.names[thing] == "" {
		name := spell(stem, n.next[stem])
		n.next[stem]++
		if !n.taken[name] {
			n.names[thing], n.taken[name] = name, true
		}
	}
	return n.names[thing]
}

func numbered(stem string, i int) string { return fmt.Sprint(stem, i) }

type printer struct {
	strings.Builder
	f       *Func
	values  namer[*Value]
	blocks  namer[*Block]
	objects namer[vmiface.Ref]
}

func (p *printer) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *printer) blockName(b *Block) string { return p.blocks.name(b, "b", numbered) }

func (p *printer) block(b *Block) {
	p.printf("%s:", p.blockName(b))
	if len(b.Preds) > 0 {
		p.printf(" <-")
	}
	for _, pred := range b.Preds {
		p.printf(" %s", p.blockName(pred))
	}
	p.printf("\n")
	for _, v := range slices.Concat(b.Phis, b.Values) {
		p.value(v)
		p.printf("\n")
		if v.Kernel != nil {
			p.printf("%v", v.Kernel)
		}
	}
	p.value(b.End)
	p.successors(b)
	p.printf("\n")
}

// successors leaves out the chances if they are all the same.
func (p *printer) successors(b *Block) {
	percent := func(succ *Block) string { return fmt.Sprintf("%.3g%%", 100*succ.Chance) }
	uneven := slices.ContainsFunc(b.Succs, func(succ *Block) bool { return percent(succ) != percent(b.Succs[0]) })
	if len(b.Succs) > 0 {
		p.printf(" ->")
	}
	for _, succ := range b.Succs {
		p.printf(" %s", p.blockName(succ))
		if uneven {
			p.printf(" %s", percent(succ))
		}
	}
}

// operand returns a constant, or the name of another value.
func (p *printer) operand(v *Value) string {
	v = v.Resolved()
	switch {
	case v.Op != Const:
		return p.values.name(v, "v", numbered)
	case v.Type == Tagged:
		return p.word(v)
	case v.Class != nil && v.Type == Long:
		return "&" + v.Class.Name()
	case v.Class != nil && v.Type == Int:
		return v.Class.Name()
	}
	return p.literal(v.Type, vmiface.Value(v.Aux))
}

func (p *printer) literal(t Type, bits vmiface.Value) string {
	switch t {
	case Long:
		return fmt.Sprintf("%dL", bits.Long())
	case Float:
		return fmt.Sprintf("%vf", bits.Float())
	case Double:
		return fmt.Sprintf("%vd", bits.Double())
	case Ref:
		return p.object(bits.Ref())
	}
	return fmt.Sprint(bits.Int())
}

// word shows a tagged constant by what it holds, or else by its bits.
func (p *printer) word(v *Value) string {
	content := p.f.Content(v)
	if content == Void || content == Ref && v.Class == nil { // a bound of the words of references is no object
		return fmt.Sprintf("%dT", v.Aux)
	}
	return "word:" + p.literal(content, p.f.Encoding(content).Untag(vmiface.Value(v.Aux)))
}

// object names a constant object by its class.
func (p *printer) object(r vmiface.Ref) string {
	if r == vmiface.Null {
		return "null"
	}
	if p.f.Request.Method == nil { // a function with no runtime has pointers of Go's
		return fmt.Sprintf("%#x", uint64(r))
	}
	rt := p.f.Runtime()
	class := rt.ClassOf(r)
	stem := class.Name()
	if IsMirrorClass(class) && rt.Mirrored(r) != nil {
		stem = "mirror:" + rt.Mirrored(r).Name()
	}
	return p.objects.name(r, stem, func(stem string, i int) string {
		if i == 0 {
			return "<" + stem + ">"
		}
		return fmt.Sprintf("<%s#%d>", stem, i+1)
	})
}

// IsMirrorClass reports whether a class's instances are the mirrors: the objects that stand for classes.
func IsMirrorClass(c *vmiface.Class) bool {
	return c.Mirror() != vmiface.Null && c.Runtime().ClassOf(c.Mirror()) == c
}

func (p *printer) value(v *Value) {
	p.printf("  ")
	p.result(v)
	p.printf("%v", v.Op)
	p.detail(v)
	for i, arg := range v.Args {
		if i == 1 && v.Op.Tests() {
			p.printf(" %v", v.Cond)
		}
		p.printf(" %s", p.operand(arg))
	}
	p.attributes(v)
	for s := v.State; s != nil; s = s.Caller {
		p.state(s)
	}
	for _, object := range v.Objects {
		p.virtual(object)
	}
}

func (p *printer) result(v *Value) {
	switch {
	case v.Type == Void:
		return
	case v == v.Block.End: // a Result has the name
		p.printf("_ %v", v.Type)
	default:
		p.printf("%s %v", p.operand(v), v.Type)
	}
	if v.Class != nil && v.Op.Detail() != ClassDetail {
		p.printf(":%v", v.Class)
	}
	p.printf(" = ")
}

func (p *printer) detail(v *Value) {
	switch detail := v.Op.Detail(); {
	case detail == NumberDetail:
		p.printf(" #%d", v.Aux)
	case detail == FieldDetail && v.Field != nil:
		p.printf(" %v", v.Field)
	case detail == FieldDetail, detail == KindDetail:
		p.printf(" %v", v.Kind)
		if v.Aux != 0 {
			p.printf("%+d", v.Aux)
		}
	case detail == BoxDetail:
		p.printf(" %v %s", v.Field, p.object(vmiface.Ref(v.Aux)))
	case detail == ClassDetail:
		p.printf(" %v", v.Class)
	case detail == MethodDetail && v.Method == nil:
		p.printf(" unknown")
	case detail == MethodDetail:
		p.printf(" %v", v.Method)
	case detail == RoutineDetail:
		p.printf(" %v", routine.ID(v.Aux))
	case detail == FenceDetail:
		p.printf(" %s", FenceNames[asm.FenceKind(v.Aux)])
	case detail == TrapDetail && v.Aux != 0:
		p.printf(" (%v)", vmiface.Trap(v.Aux))
	}
}

func (p *printer) attributes(v *Value) {
	var words []string
	impliedFlags, impliedKind := v.Implied()
	for flag := Flags(1); flag != 0; flag <<= 1 {
		if v.Has(flag &^ impliedFlags) {
			words = append(words, FlagNames[flag])
		}
	}
	if v.Kind != impliedKind {
		words = append(words, "kind="+v.Kind.String())
	}
	if v.HasOperand() {
		words = append(words, fmt.Sprintf("operand=%v%+d", v.Operand.Kind, v.Operand.Disp))
	}
	if v.Operand.Shift != 0 {
		words = append(words, fmt.Sprint("shift=", v.Operand.Shift))
	}
	if v.Op == Switch {
		words = append(words, "table="+commas(v.Block.Table))
	}
	if len(words) > 0 {
		p.printf(" (%s)", strings.Join(words, " "))
	}
}

func commas[T int | int32](numbers []T) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(numbers), "[]"), " ", ",")
}

func (p *printer) state(s *State) {
	p.printf(" [")
	if s.Method != nil {
		p.printf("%s", s.Method.Name())
	}
	p.printf("@%d", s.PC)
	if s.Monitors != 0 {
		p.printf(" monitors=%d", s.Monitors)
	}
	for _, slot := range s.Slots {
		p.printf(" %d:", slot.Index)
		if slot.Tags {
			p.printf("tag:")
		}
		p.printf("%s", p.operand(slot.Value))
	}
	p.printf("]")
}

func (p *printer) virtual(object Object) {
	identity := object.Identity
	p.printf(" {%s %v", p.operand(identity), identity.Class)
	if identity.Class.IsArray() {
		p.printf(" length=%d", identity.Aux)
	} else if identity.Aux != 0 {
		p.printf(" shared=%s", p.object(vmiface.Ref(identity.Aux)))
	}
	if len(object.Locks) > 0 {
		p.printf(" locks=%s", commas(object.Locks))
	}
	for _, field := range object.Fields {
		p.printf(" %s:%s", cellName(identity.Class, field), p.operand(field.Value))
	}
	p.printf("}")
}

// cellName returns the index of an element, or the name of a field.
func cellName(c *vmiface.Class, cell ObjectField) string {
	switch {
	case cell.Offset == vmiface.OffsetExisting:
		return "existing"
	case cell.Offset == vmiface.OffsetAbsent:
		return "absent"
	case c.IsArray():
		return fmt.Sprint((int(cell.Offset) - cell.Kind.ElementOffset(0)) / cell.Kind.Size())
	}
	for ; c != nil; c = c.Super() {
		for _, field := range c.Fields() {
			if field.Offset() == int(cell.Offset) && !field.Access().Has(vmiface.Static) {
				return field.String()
			}
		}
	}
	return fmt.Sprint("?", cell.Offset)
}
