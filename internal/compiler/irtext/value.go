package irtext

import (
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

var (
	ops      = enumerated[ssa.Op]("operation", ssa.NumOps)
	conds    = enumerated[ssa.Cond]("condition", ssa.NumConds)
	types    = enumerated[ssa.Type]("type", ssa.NumTypes)
	routines = enumerated[routine.ID]("routine", int(routine.Count))
	flags    = inverted("attribute", ssa.FlagNames)
	fences   = inverted("fence", ssa.FenceNames)
	traps    = trapsByName()
)

func trapsByName() vocabulary[vmiface.Trap] {
	names := map[vmiface.Trap]string{}
	for trap := vmiface.Trap(1); trap != 0; trap <<= 1 {
		names[trap] = trap.String()
	}
	return inverted("trap", names)
}

// startValue reads a line as far as its operation, and adds the value to its block.
func (p *parser) startValue(l *line, b *ssa.Block) *ssa.Value {
	v := p.f.NewValue(ssa.Const, ssa.Void)
	v.Block, p.lineOf[v] = b, l
	if slices.Contains(l.words, "=") {
		p.result(l, v)
	}
	v.Op = ops.read(l)
	switch {
	case v.Op == ssa.Const, v.Op == ssa.Copy, v.Op == ssa.Virtual:
		l.fail("%v stands in no block", v.Op)
	case b.End != nil:
		l.fail("the block has ended")
	case v.Op == ssa.Phi:
		b.Phis = append(b.Phis, v)
	case v.Op.EndsBlock(), slices.Contains(l.words, "->"):
		b.End = v
	default:
		b.Append(v)
	}
	return v
}

func (p *parser) result(l *line, v *ssa.Value) {
	if name := l.next("a name"); name != "_" {
		p.values.define(l, name, v)
	}
	if l.peek() == "=" {
		l.fail("the type is missing")
	}
	typeName, className, hasClass := strings.Cut(l.next("a type"), ":")
	v.Type = types.find(l, typeName)
	if hasClass {
		v.Class = p.classes.find(l, className)
	}
	if !l.accept("=") {
		l.end()
	}
}

// finishValue reads what follows the operation.
func (p *parser) finishValue(l *line, v *ssa.Value) {
	p.detail(l, v)
	v.Flags, v.Kind = v.Implied()
	for l.more() && !endsArguments(l.peek()) {
		v.Args = append(v.Args, p.operand(l, l.next("an argument")))
		if len(v.Args) == 1 && v.Op.Tests() {
			v.Cond = conds.read(l)
		}
	}
	if group := l.group("(", ")"); group != nil {
		attributes(group, v)
	}
	p.deoptimization(l, v)
	if l.accept("->") {
		p.successors(l, v.Block)
	}
	l.end()
}

// endsArguments tells a state from a class, whose name may also start with a bracket.
func endsArguments(word string) bool {
	return word == "->" || word[0] == '(' || word[0] == '{' || word[0] == '[' && strings.Contains(word, "@")
}

func (p *parser) operand(l *line, word string) *ssa.Value {
	switch {
	case p.values.has(word):
		return p.values.find(l, word)
	case p.classes.has(word):
		return p.f.ClassID(p.classes.find(l, word))
	case strings.HasPrefix(word, "&"):
		return p.f.Descriptor(p.classes.find(l, word[1:]))
	}
	t, bits := p.literal(l, word)
	return p.f.Known(t.Kind(), bits)
}

func (p *parser) detail(l *line, v *ssa.Value) {
	switch detail := v.Op.Detail(); {
	case detail == ssa.NumberDetail:
		v.Aux = l.integer(l.prefixed("#", "a number"))
	case detail == ssa.FieldDetail && strings.Contains(l.peek(), "."):
		v.Field = p.fields.read(l)
		v.Aux = int64(v.Field.Offset())
	case detail == ssa.FieldDetail, detail == ssa.KindDetail:
		v.Kind, v.Aux = displacedKind(l, l.next("a kind"))
	case detail == ssa.BoxDetail:
		v.Field = p.fields.read(l)
		v.Aux = int64(p.object(l, l.next("an object")))
	case detail == ssa.ClassDetail:
		v.Class = p.classes.read(l)
	case detail == ssa.MethodDetail:
		if !l.accept("unknown") {
			v.Method = p.methods.read(l)
		}
	case detail == ssa.RoutineDetail:
		v.Aux = int64(routines.read(l))
	case detail == ssa.FenceDetail:
		v.Aux = int64(fences.read(l))
	case detail == ssa.TrapDetail:
		if group := l.group("(", ")"); group != nil {
			v.Aux = int64(traps.find(l, strings.Join(group.words, " ")))
		}
	}
}

// displacedKind reads a word such as int or char+2.
func displacedKind(l *line, word string) (kind vmiface.Kind, displacement int64) {
	if sign := strings.IndexAny(word, "+-"); sign >= 0 {
		word, displacement = word[:sign], l.integer(word[sign:])
	}
	return kinds.find(l, word), displacement
}

func attributes(l *line, v *ssa.Value) {
	for l.more() {
		if kind, ok := l.option("kind="); ok {
			v.Kind = kinds.find(l, kind)
		} else if operand, ok := l.option("operand="); ok {
			kind, displacement := displacedKind(l, operand)
			v.Operand.Kind, v.Operand.Disp = kind, int32(displacement)
		} else if shift, ok := l.option("shift="); ok {
			v.Operand.Shift = uint8(l.count(shift))
		} else if table, ok := l.option("table="); ok {
			v.Block.Table = counts[int32](l, table)
		} else {
			v.Flags |= flags.read(l)
		}
	}
}

func counts[T int | int32](l *line, list string) (all []T) {
	for word := range strings.SplitSeq(list, ",") {
		all = append(all, T(l.count(word)))
	}
	return all
}

// deoptimization reads the states and the objects. The objects go first, since they define names that the states use.
func (p *parser) deoptimization(l *line, v *ssa.Value) {
	states, objects := groups(l, "[", "]"), groups(l, "{", "}")
	for _, group := range objects {
		v.Objects = append(v.Objects, ssa.Object{Identity: p.identity(group)})
	}
	for i, group := range objects {
		p.content(group, &v.Objects[i])
	}
	for _, group := range slices.Backward(states) {
		v.State = p.state(group, v.State)
	}
}

func groups(l *line, opening, closing string) (all []*line) {
	for strings.HasPrefix(l.peek(), opening) {
		all = append(all, l.group(opening, closing))
	}
	return all
}

func (p *parser) state(l *line, caller *ssa.State) *ssa.State {
	method, pc := l.pair("@", "method@position")
	s := &ssa.State{Position: vmiface.Position{Method: p.frameMethod(l, method), PC: int(l.integer(pc))}, Caller: caller}
	if monitors, ok := l.option("monitors="); ok {
		s.Monitors = l.count(monitors)
	}
	for l.more() {
		index, value := l.pair(":", "slot:value")
		value, tags := strings.CutPrefix(value, "tag:")
		s.Slots = append(s.Slots, ssa.Slot{Index: int32(l.count(index)), Tags: tags, Value: p.operand(l, value)})
	}
	return s
}

// identity reads what is the same of an object wherever it is described. The first description defines its name.
func (p *parser) identity(l *line) *ssa.Value {
	name := l.next("a name")
	if !p.values.has(name) {
		p.values.define(l, name, p.f.NewValue(ssa.Virtual, ssa.Ref))
	}
	v := p.values.find(l, name)
	if v.Op != ssa.Virtual {
		l.fail("value %q is defined twice", name)
	}
	v.Class, v.Flags = p.classes.read(l), ssa.NonNull|ssa.Exact
	if v.Class.IsArray() {
		v.Aux = int64(l.count(l.prefixed("length=", "the length")))
	} else if shared, ok := l.option("shared="); ok {
		v.Aux = int64(p.object(l, shared))
	}
	return v
}

func (p *parser) content(l *line, object *ssa.Object) {
	if locks, ok := l.option("locks="); ok {
		object.Locks = counts[int](l, locks)
	}
	for l.more() {
		place, value := l.pair(":", "place:value")
		cell := p.cell(l, object.Identity.Class, false, int(object.Identity.Aux), place)
		cell.Value = p.operand(l, value)
		object.Fields = append(object.Fields, cell)
	}
}
