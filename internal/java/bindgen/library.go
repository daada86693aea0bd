package bindgen

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/corelib"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
)

// A library finds classes as a VM would: in the class library first, and then on the class path.
type library struct {
	image     *jimage.Image   // nil for the embedded core
	core      *classpath.Path // empty for a JDK
	classPath *classpath.Path
	listed    []string // the classes of those two, once a pattern has needed them
	classes   map[string]loaded
	warn      func(error)
	warned    map[string]bool
}

type loaded struct {
	*class
	err error
}

func openLibrary(c Config) (*library, error) {
	l := &library{core: &classpath.Path{}, classPath: c.ClassPath, classes: map[string]loaded{}, warn: c.Warn, warned: map[string]bool{}}
	if c.JDK == "" {
		return l, l.core.AddJar("core.jar", corelib.Jar())
	}
	home, err := jdk.Open(c.JDK)
	if err == nil {
		l.image, err = jimage.Shared(home.Modules())
	}
	return l, err
}

func (l *library) read(name string) ([]byte, error) {
	if l.image != nil {
		if module, ok := l.image.ModuleOf(path.Dir(name)); ok {
			return l.image.Read(module, name+".class")
		}
	}
	file, err := l.core.Find(name + ".class")
	if errors.Is(err, fs.ErrNotExist) {
		file, err = l.classPath.Find(name + ".class")
	}
	return file.Data, err
}

// load takes a name in internal form. The error for a class that does not exist is fs.ErrNotExist.
func (l *library) load(name string) (*class, error) {
	known, ok := l.classes[name]
	if !ok {
		known.class, known.err = l.parse(name)
		l.classes[name] = known
	}
	return known.class, known.err
}

func (l *library) parse(name string) (*class, error) {
	data, err := l.read(name)
	if err != nil {
		return nil, err
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return nil, err
	}
	if file.Name != name {
		return nil, fmt.Errorf("its file holds the class %s", dotted(file.Name))
	}
	return &class{Class: file, generic: file.Generic()}, nil
}

func (l *library) warnOnce(class string, err error) {
	if !l.warned[class] && l.warn != nil {
		l.warned[class] = true
		l.warn(err)
	}
}

func dotted(name string) string { return strings.ReplaceAll(name, "/", ".") }

// selectAll returns the classes in the order in which they get their pick of names: first those that were named, and then
// those of the outer packages.
func (l *library) selectAll(patterns []string) ([]*class, error) {
	var named, matched []*class
	for _, pattern := range patterns {
		var err error
		name := strings.ReplaceAll(pattern, ".", "/")
		if base := path.Base(name); base == "*" || base == "**" {
			before := len(matched)
			matched, err = l.appendPackage(matched, path.Dir(name), base == "**")
			if err == nil && len(matched) == before {
				err = l.absent("no public class matches " + pattern)
			}
		} else {
			var c *class
			c, err = l.named(name)
			named = append(named, c)
		}
		if err != nil {
			return nil, err
		}
	}
	var all []*class
	seen := map[*class]bool{}
	for _, group := range [][]*class{named, matched} {
		slices.SortFunc(group, func(a, b *class) int {
			return cmp.Or(strings.Count(a.Name, "/")-strings.Count(b.Name, "/"), strings.Compare(a.Name, b.Name))
		})
		for _, c := range group {
			if !seen[c] {
				seen[c] = true
				all = append(all, c)
			}
		}
	}
	return all, nil
}

// named also takes a nested class by its name in source.
func (l *library) named(name string) (*class, error) {
	for try := name; ; {
		c, err := l.load(try)
		if err == nil {
			return c, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("cannot read class %s: %w", dotted(try), err)
		}
		slash := strings.LastIndexByte(try, '/')
		if slash < 0 {
			return nil, l.absent(fmt.Sprintf("there is no class %s; a package is written '%[1]s.*'", dotted(name)))
		}
		try = try[:slash] + "$" + try[slash+1:]
	}
}

// absent adds what is wrong with the class path.
func (l *library) absent(text string) error {
	if l.image == nil {
		text += "; the class library is the embedded core"
	}
	for _, err := range l.classPath.Skipped() {
		text += "; " + err.Error()
	}
	return errors.New(text)
}

func (l *library) appendPackage(classes []*class, pkg string, withInner bool) ([]*class, error) {
	matches := func(dir string) bool {
		return dir == pkg || withInner && (pkg == "." || strings.HasPrefix(dir, pkg+"/"))
	}
	names, err := l.list(pkg, matches)
	for _, name := range names {
		if !matches(path.Dir(name)) {
			continue
		}
		if c, err := l.load(name); err != nil {
			l.warnOnce(name, fmt.Errorf("left out class %s: %w", dotted(name), err))
		} else if l.isPublic(c) {
			classes = append(classes, c)
		}
	}
	return classes, err
}

// list returns at least the classes in the packages that match. A pattern with no package is for the class path alone.
func (l *library) list(pkg string, matches func(pkg string) bool) (names []string, err error) {
	if l.listed == nil {
		l.listed, err = l.classPath.AllClasses()
	}
	if err != nil || pkg == "." {
		return l.listed, err
	}
	names, err = l.core.AllClasses()
	if l.image != nil {
		modules := map[string]bool{}
		for name := range l.image.Entries("packages") {
			if module, ok := l.image.ModuleOf(name); ok && matches(strings.ReplaceAll(name, ".", "/")) {
				modules[module] = true
			}
		}
		for module := range modules {
			for entry := range l.image.Entries(module) {
				if name, ok := strings.CutSuffix(entry, ".class"); ok {
					names = append(names, name)
				}
			}
		}
	}
	names = append(names, l.listed...)
	slices.Sort(names)
	return names, err
}

// isPublic reports whether source in another package could name a class.
func (l *library) isPublic(c *class) bool {
	const maxNesting = 64 // which stops at classes that claim to enclose each other
	for range maxNesting {
		i := slices.IndexFunc(c.InnerClasses, func(inner classfile.InnerClass) bool { return inner.Name == c.Name })
		if i < 0 {
			return c.Access.Has(classfile.Public) && !c.Access.Has(classfile.Synthetic)
		}
		inner := c.InnerClasses[i]
		if !inner.Access.Has(classfile.Public) || inner.Access.Has(classfile.Synthetic) || inner.Outer == "" {
			return false
		}
		if c, _ = l.load(inner.Outer); c == nil {
			return true
		}
	}
	return false
}
