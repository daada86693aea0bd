package irtext

import (
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/vmiface"
)

// A world has what the declarations make. It is used while its thread runs, which keeps its objects alive.
type world struct {
	thread  *vmiface.Thread
	classes vocabulary[*vmiface.Class]
	fields  vocabulary[*vmiface.Field]
	methods vocabulary[*vmiface.Method]
	objects vocabulary[vmiface.Ref]
	// mirrors is the class of the objects that stand for classes. It also owns frames: the methods that only states name.
	mirrors *vmiface.Class
	frames  map[string]*vmiface.Method
}

var declarationKeywords = []string{"class", "field", "method", "object"}

func isDeclaration(l *line) bool { return slices.Contains(declarationKeywords, l.peek()) }

func newWorld(t *vmiface.Thread) *world {
	return &world{
		thread: t, frames: map[string]*vmiface.Method{},
		classes: newVocabulary[*vmiface.Class]("class"), fields: newVocabulary[*vmiface.Field]("field"),
		methods: newVocabulary[*vmiface.Method]("method"), objects: newVocabulary[vmiface.Ref]("object"),
	}
}

// declare reads the fields first, since a class is defined with all of its own.
func (w *world) declare(lines []*line) (err error) {
	byKeyword := map[string][]*line{}
	for _, l := range lines {
		keyword := l.next("a keyword")
		byKeyword[keyword] = append(byKeyword[keyword], l)
	}
	fields := map[string][]vmiface.FieldDef{}
	owners := map[*line]string{}
	for _, l := range byKeyword["field"] {
		owner, def := readField(l)
		fields[owner], owners[l] = append(fields[owner], def), owner
	}
	for _, l := range byKeyword["class"] {
		w.declareClass(l, fields)
	}
	for _, l := range byKeyword["field"] {
		w.classes.find(l, owners[l])
	}
	if w.mirrors == nil {
		w.mirrors, err = w.thread.DefineClass(vmiface.ClassDef{Name: "mirror", Mirrors: true})
		if err != nil {
			return err
		}
	}
	for _, l := range byKeyword["method"] {
		w.declareMethod(l)
	}
	for _, l := range byKeyword["object"] {
		w.declareObject(l)
	}
	return nil
}

// member takes the name of a field or a method.
func member(l *line) (class, name string) {
	word := l.next("a name")
	dot := strings.LastIndex(word, ".")
	if dot < 0 {
		l.fail("%q is not Class.name", word)
	}
	return word[:dot], word[dot+1:]
}

func readField(l *line) (class string, def vmiface.FieldDef) {
	class, def.Name = member(l)
	def.Kind = kinds.read(l)
	for l.more() {
		switch {
		case l.accept("static"):
			def.Access |= vmiface.Static
		case l.accept("constant"):
			def.Traits |= vmiface.Constant
		case l.accept("stable"):
			def.Traits |= vmiface.Stable
		case l.accept("weak"):
			def.Strength = vmiface.Weak
		default:
			l.end()
		}
	}
	return class, def
}

func (w *world) declareClass(l *line, fields map[string][]vmiface.FieldDef) {
	def := vmiface.ClassDef{Name: l.next("a name")}
	def.Fields = fields[def.Name]
	for l.more() {
		switch {
		case l.accept("final"):
			def.Access |= vmiface.Final
		case l.accept("interface"):
			def.Access |= vmiface.Interface | vmiface.Abstract
		case l.accept("mirrors"):
			def.Mirrors = true
		case l.accept("uninitialized"):
			def.Init = func(*vmiface.Thread, *vmiface.Class) error { return errNothingRuns }
		case l.accept("extends"):
			def.Super = w.classes.read(l)
		case l.accept("implements"):
			def.Interfaces = append(def.Interfaces, w.readInterface(l))
		case l.accept("array"):
			w.readElement(l, &def)
		default:
			l.end()
		}
	}
	c, err := w.thread.DefineClass(def)
	l.check(err)
	w.classes.define(l, def.Name, c)
	if def.Mirrors {
		w.mirrors = c
	}
	for _, field := range c.Fields() {
		w.fields.define(l, field.String(), field)
	}
}

func (w *world) readInterface(l *line) *vmiface.Class {
	c := w.classes.read(l)
	if !c.IsInterface() {
		l.fail("%v is no interface", c)
	}
	return c
}

func (w *world) readElement(l *line, def *vmiface.ClassDef) {
	if kinds.has(l.peek()) {
		def.ArrayOf = kinds.read(l)
	} else {
		def.Element = w.classes.read(l)
	}
}

func (w *world) declareMethod(l *line) {
	class, name := member(l)
	def := vmiface.MethodDef{Name: name, Access: vmiface.Static}
	for l.more() && l.peek() != "->" {
		def.Params = append(def.Params, kinds.read(l))
	}
	if l.accept("->") {
		def.Result = kinds.read(l)
	}
	l.end()
	m, err := w.classes.find(l, class).NewMethod(def)
	l.check(err)
	w.methods.define(l, m.String(), m)
}

// frameMethod returns the method that a state names.
func (w *world) frameMethod(l *line, name string) *vmiface.Method {
	if w.frames[name] == nil {
		m, err := w.mirrors.NewMethod(vmiface.MethodDef{Name: name, Access: vmiface.Static})
		l.check(err)
		w.frames[name] = m
	}
	return w.frames[name]
}

func (w *world) declareObject(l *line) {
	name, length := l.next("an object"), 0
	if word, ok := l.option("length="); ok {
		length = l.count(word)
	}
	class, isMirror := w.classOfObject(l, name)
	object := w.allocate(l, name, length)
	for l.more() {
		place, word := l.pair(":", "place:value")
		cell := w.cell(l, class, isMirror, length, place)
		t, bits := w.literal(l, word)
		if t != ssa.TypeOf(cell.Kind) {
			l.fail("%s is no %v", word, cell.Kind)
		}
		w.thread.Store(object, cell.Kind, int(cell.Offset), bits)
	}
}

// classOfObject returns the class that a constant object is an instance of, or else the mirror of.
func (w *world) classOfObject(l *line, name string) (class *vmiface.Class, isMirror bool) {
	if !strings.HasPrefix(name, "<") || !strings.HasSuffix(name, ">") {
		l.fail("%q is no object", name)
	}
	inside, _, _ := strings.Cut(name[1:len(name)-1], "#")
	inside, isMirror = strings.CutPrefix(inside, "mirror:")
	return w.classes.find(l, inside), isMirror
}

func (w *world) allocate(l *line, name string, length int) (object vmiface.Ref) {
	var err error
	switch class, isMirror := w.classOfObject(l, name); {
	case isMirror:
		object = class.Mirror()
	case class.IsArray():
		object, err = w.thread.NewArray(class, length)
	default:
		object, err = w.thread.New(class)
	}
	l.check(err)
	w.thread.NewHandle(object) // never freed, so the object lasts as long as the runtime
	w.objects.define(l, name, object)
	return object
}

// object returns a constant object, and makes it if this is its first mention.
func (w *world) object(l *line, name string) vmiface.Ref {
	switch {
	case name == "null":
		return vmiface.Null
	case w.objects.has(name):
		return w.objects.find(l, name)
	}
	return w.allocate(l, name, 0)
}

// cell returns the place of a field or an element in an instance of a class, or else in its mirror.
func (w *world) cell(l *line, class *vmiface.Class, isMirror bool, length int, place string) ssa.ObjectField {
	switch {
	case place == "existing":
		return ssa.ObjectField{Offset: vmiface.OffsetExisting, Kind: vmiface.Reference}
	case place == "absent":
		return ssa.ObjectField{Offset: vmiface.OffsetAbsent, Kind: vmiface.Int}
	case class.IsArray() && !isMirror:
		index, kind := l.count(place), class.ElementKind()
		if index >= length {
			l.fail("no element %d in an array of length %d", index, length)
		}
		return ssa.ObjectField{Offset: int32(kind.ElementOffset(index)), Kind: kind}
	}
	field := w.fields.find(l, place)
	belongs := field.Class() == class || !isMirror && class.IsSubtypeOf(field.Class())
	if !belongs || field.Access().Has(vmiface.Static) != isMirror {
		l.fail("the object has no field %v", field)
	}
	return ssa.ObjectField{Offset: int32(field.Offset()), Kind: field.Kind()}
}
