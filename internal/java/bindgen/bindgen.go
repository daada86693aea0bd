// Package bindgen writes a Go package that binds Java classes. It reads class files, and runs none.
//
// A class becomes a struct that embeds its nearest bound supertype, and at the root a vm.Object. All have one layout, so a
// pointer to one is the Object itself, nil is null, and inherited methods need not be written again. An enum becomes a string.
// Go has no subtyping among structs, so a parameter takes an interface, AnyList for List, which the subtypes implement.
//
// Each member is one line that calls vm.Lazy. Its name spells out its parameters even if it has no overload, so that no
// later version of the library can change it.
package bindgen

import (
	"errors"
	"fmt"
	"go/format"
	"go/token"

	"github.com/jitvm/jitvm/internal/java/classpath"
)

// A Config says what to bind.
type Config struct {
	Package string
	// Patterns are classes, "p.*" for the public classes of a package, or "p.**" for those of the packages below it too.
	Patterns  []string
	ClassPath *classpath.Path
	// JDK is a home directory, or "" for the embedded core.
	JDK string
	// Warn hears, once each, of what makes the bindings incomplete.
	Warn func(error)
}

// A generator holds what is known about the package being written.
type generator struct {
	*library
	bound      map[string]*binding // by the class's name
	hasSubtype map[string]bool     // among the bound classes
	names      namespace           // of the package
	out        output
}

// Generate returns the package's one source file.
func Generate(c Config) ([]byte, error) {
	if !token.IsIdentifier(c.Package) || c.Package == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package", c.Package)
	}
	if len(c.Patterns) == 0 {
		return nil, errors.New("there is nothing to bind")
	}
	lib, err := openLibrary(c)
	if err != nil {
		return nil, err
	}
	classes, err := lib.selectAll(c.Patterns)
	if err != nil {
		return nil, err
	}
	g := &generator{library: lib, bound: map[string]*binding{}, hasSubtype: map[string]bool{}, names: namespace{}}
	for _, b := range g.declare(classes) {
		g.writeClass(b)
	}
	return format.Source(g.out.file(c.Package))
}
