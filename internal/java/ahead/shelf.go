// Package ahead does the work of a VM's start that needs no VM, before the VM asks for it and on another core.
//
// More than half of a short run goes into reading class files and translating their methods. Neither depends on the VM, and a
// [Plan] tells which will be wanted. So a goroutine follows the plan, and puts the results on a [Shelf]. A VM that gets
// somewhere first does the work itself, and the goroutine passes over it. The VMs of a process share the shelf.
//
// Nothing is loaded early: a class is defined only when its VM asks, so no program can tell.
package ahead

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/interp"
	"github.com/jitvm/jitvm/internal/java/outline"
	"github.com/jitvm/jitvm/vmiface"
)

// A Reader returns a class file of a module or, for "", of the class path. Any goroutine may call it.
type Reader func(module, name string) (classpath.File, error)

// A Shelf has the classes of a plan, each made ready by the first to need it.
type Shelf struct {
	read    Reader
	classes []class
	byName  map[string]*class

	next   atomic.Int64 // the first class that nobody has set out to prepare, as far as is known
	wanted atomic.Int64 // the class that a VM last asked for
}

type class struct {
	line
	number  int64
	taken   atomic.Bool // by whoever prepares it
	ready   atomic.Bool
	once    sync.Once
	file    classpath.File
	err     error
	methods atomic.Pointer[[]method] // nil until the file is parsed
}

type method struct {
	position int
	code     *byte // the first of its bytecode, which tells it from any other class's method
	hot      bool
	taken    atomic.Bool // by whoever makes the draft
	draft    atomic.Pointer[interp.Draft]
}

// NewShelf reads nothing yet.
func NewShelf(plan Plan, read Reader) *Shelf {
	n := strings.Count(string(plan), "\n")
	s := &Shelf{read: read, classes: make([]class, n), byName: make(map[string]*class, n)}
	i := 0
	for l := range plan.lines {
		if i < n {
			s.classes[i].line, s.classes[i].number = l, int64(i)
			s.byName[l.class] = &s.classes[i]
			i++
		}
	}
	return s
}

// Start has another core do first, and then fill the shelf. With one core that would only be in the VM's way.
func (s *Shelf) Start(first func()) {
	if runtime.GOMAXPROCS(0) > 1 {
		go func() {
			first()
			s.fill()
		}()
	}
}

// fill keeps a lead of parsed classes, since a VM may load hundreds before it runs a method. The rest of its time goes to drafts.
func (s *Shelf) fill() {
	const lead = 32
	for i := range s.classes {
		c := &s.classes[i]
		s.await(c)
		methods := c.plannedMethods()
		for j := range methods {
			for s.next.Load() < s.wanted.Load()+lead && s.prepareNext() {
			}
			c.draft(&methods[j])
		}
	}
}

// prepareNext prepares a class that nobody else has taken, and reports whether there was one.
func (s *Shelf) prepareNext() bool {
	for {
		i := s.next.Add(1) - 1
		if i >= int64(len(s.classes)) {
			return false
		}
		if c := &s.classes[i]; !c.taken.Swap(true) {
			s.prepare(c)
			return true
		}
	}
}

// await returns once a class is ready. While another goroutine is at it, this one goes on with the plan, and does not sleep:
// most classes take less time to parse than a goroutine does to be woken.
func (s *Shelf) await(c *class) {
	if c.ready.Load() {
		return
	}
	if c.taken.Swap(true) {
		for !c.ready.Load() && s.prepareNext() {
		}
	}
	s.prepare(c)
}

// Has reports whether the plan has a class file, as in "p/Main.class".
func (s *Shelf) Has(module, name string) bool { return s.find(module, name) != nil }

func (s *Shelf) find(module, name string) *class {
	if c := s.byName[strings.TrimSuffix(name, ".class")]; c != nil && c.module == module {
		return c
	}
	return nil
}

// Find is the Reader, but gives the classes of the plan parsed.
func (s *Shelf) Find(module, name string) (classpath.File, error) {
	c := s.find(module, name)
	if c == nil {
		return s.read(module, name)
	}
	s.wanted.Store(c.number)
	s.await(c)
	return c.file, c.err
}

func (s *Shelf) prepare(c *class) {
	c.once.Do(func() {
		defer c.ready.Store(true)
		c.file, c.err = s.read(c.module, c.class+".class")
		if c.err != nil {
			return
		}
		c.file.Proof = c.proof()
		Parse(&c.file)
		if c.file.Parsed != nil {
			methods := c.match(c.file.Parsed.File.Methods)
			c.methods.Store(&methods)
		}
	})
}

// Parse sets a file's Parsed, unless it is malformed: a loader then parses it again, to throw the error.
func Parse(file *classpath.File) {
	parse := classfile.Parse
	if file.Trusted || file.Proof != nil {
		parse = classfile.ParseTrusted
	}
	if parsed, err := parse(file.Data); err == nil {
		file.Parsed = outline.Of(parsed, outline.Options{Privileged: file.Trusted})
	}
}

// match finds the plan's methods among a file's.
func (l line) match(members []classfile.Member) []method {
	mentions := l.methods()
	methods := make([]method, 0, len(mentions))
	next := 0
	for _, m := range mentions {
		for i := next; i < len(members); i++ {
			if member := &members[i]; member.Name == m.name && member.Code != nil && digest(member.Descriptor) == m.digest {
				methods = append(methods, method{position: i, code: &member.Code.Bytes[0], hot: m.hot})
				next = i + 1
				break
			}
		}
	}
	return methods
}

func (c *class) plannedMethods() []method {
	if methods := c.methods.Load(); methods != nil {
		return *methods
	}
	return nil
}

// draft returns nil while another goroutine is at it: to translate a method again takes less time than to be woken.
func (c *class) draft(m *method) *interp.Draft {
	if !m.taken.Load() && m.taken.CompareAndSwap(false, true) {
		m.draft.Store(interp.NewDraft(sourceOf(c.file.Parsed, m.position)))
	}
	return m.draft.Load()
}

func sourceOf(class *outline.Class, position int) interp.Source {
	isFinal := func(f classfile.Member) bool { return f.Access&(classfile.Final|classfile.Static) == classfile.Final }
	m := &class.File.Methods[position]
	var result vmiface.Kind
	for descriptor := range classfile.Types(m.Descriptor) {
		result = outline.KindOf(descriptor)
	}
	return interp.Source{
		Code: m.Code.Bytes, Handlers: m.Code.Handlers, MaxLocals: m.Code.MaxLocals, MaxStack: m.Code.MaxStack, Result: result,
		Constants: class, Synchronized: m.Access.Has(classfile.Synchronized),
		SetsFinals: m.Name == "<init>" && slices.ContainsFunc(class.File.Fields, isFinal),
	}
}

// methodOf returns nil unless a method with bytecode is in the plan, and was defined from the shelf's own file.
func (s *Shelf) methodOf(m *vmiface.Method) (*class, *method) {
	c := s.byName[m.Class().Name()]
	if c == nil {
		return nil, nil
	}
	methods := c.plannedMethods()
	for i := range methods {
		if methods[i].code == &m.Bytecode()[0] {
			return c, &methods[i]
		}
	}
	return nil, nil
}

// Draft is interp.Drafter's.
func (s *Shelf) Draft(m *vmiface.Method) *interp.Draft {
	if c, planned := s.methodOf(m); planned != nil {
		return c.draft(planned)
	}
	return nil
}

// WasHot reports whether the plan's run compiled a method.
func (s *Shelf) WasHot(m *vmiface.Method) bool {
	_, planned := s.methodOf(m)
	return planned != nil && planned.hot
}
