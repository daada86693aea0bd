package bindgen

import (
	"fmt"
	"go/doc"
	"go/token"
	"hash/crc32"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jitvm/jitvm/internal/java/goname"
)

// A namespace is the Go names that are taken.
type namespace map[string]bool

// take returns the first candidate that is free, or else the first with a hash of the identity. A name thus depends on
// others only if they collide, and then the one that came first keeps its own.
func (n namespace) take(identity string, isBarred func(string) bool, candidates ...string) string {
	hashed := fmt.Sprintf("%s_%08x", candidates[0], crc32.ChecksumIEEE([]byte(identity)))
	for i := 0; ; i++ {
		name := hashed + strings.Repeat("_", max(0, i-len(candidates)))
		if i < len(candidates) {
			name = candidates[i]
		}
		if !n[name] && (isBarred == nil || !isBarred(name)) {
			n[name] = true
			return name
		}
	}
}

// typeNames puts the last part of the package before a name that is taken.
func typeNames(class string) []string {
	name := goname.Exported(goname.Class(class))
	if pkg := path.Dir(class); pkg != "." {
		return []string{name, goname.Exported(path.Base(pkg)) + name}
	}
	return []string{name}
}

// methodNames spells the parameters with their packages if the short name is taken.
func methodNames(stem, descriptor string) []string {
	return []string{stem + goname.Params(descriptor, goname.Class), stem + goname.Params(descriptor, goname.Identifier)}
}

// reservedMethods are the names that every type has already, and those for which go vet knows another signature.
var reservedMethods = []string{
	"Object", "JavaClass",
	"GobDecode", "GobEncode", "MarshalJSON", "MarshalXML", "UnmarshalJSON", "UnmarshalXML",
	"ReadByte", "ReadRune", "UnreadByte", "UnreadRune", "WriteByte",
}

// paramNames makes Java's names distinct, and keeps them from hiding what a function's body needs.
func (g *generator) paramNames(java []string) []string {
	taken := namespace{"ctx": true, "v": true, "o": true}
	names := make([]string, len(java))
	for i, name := range java {
		name = goname.Identifier(name)
		if first, _ := utf8.DecodeRuneInString(name); strings.Trim(name, "_") == "" || unicode.IsDigit(first) {
			name = fmt.Sprint("arg", i+1)
		}
		for taken[name] || token.IsKeyword(name) || doc.IsPredeclared(name) || g.names[name] || isImported(name) {
			name += "_"
		}
		taken[name] = true
		names[i] = name
	}
	return names
}

func isImported(name string) bool {
	return slices.ContainsFunc(importable, func(importPath string) bool { return path.Base(importPath) == name })
}
