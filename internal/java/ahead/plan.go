package ahead

import (
	"embed"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/internal/java/jimage"
)

// A Plan lists the classes that a run has loaded, in that order, and their methods that it called. It has a line for each:
//
//	java.base java/lang/Integer toString.5f3 valueOf.c2a!
//	- p/Main main.e41 ; java/lang/Throwable
//
// That is the module or "-" for the class path, the class, and its methods in the order of its file. A method has part of the
// checksum of its descriptor, and "!" if it was compiled. After a semicolon comes the proof of a class that was verified.
//
// But for the proofs, a plan that is wrong costs only time.
type Plan string

const (
	onClassPath = "-"
	hotMark     = "!"
	proofMark   = " ;" // which no name can contain
)

// The plans in this folder are of a start with no snapshot, and of opening a directory and a jar. A test writes them.
//
//go:embed boot/*.txt
var boot embed.FS

// BootPlan returns what every VM on a release of the JDK does.
func BootPlan(release jdk.Release) Plan {
	text, _ := boot.ReadFile(fmt.Sprintf("boot/%d.txt", release)) // a release without one is only slower
	return Plan(text)
}

// A Step is a line of a plan.
type Step struct {
	Module, Class string
	Methods       []Method
	// Proof is nil unless the class has passed the verifier.
	Proof *classpath.Proof
}

// A Method is one that a run has called.
type Method struct {
	Name, Descriptor string
	Compiled         bool
}

// NewPlan leaves out whatever has a name that is not one word.
func NewPlan(steps []Step) Plan {
	hasSpace := func(name string) bool { return strings.ContainsAny(name, " \n") }
	var text strings.Builder
	for _, step := range steps {
		if hasSpace(step.Module + step.Class) {
			continue
		}
		if step.Module == "" {
			step.Module = onClassPath
		}
		text.WriteString(step.Module + " " + step.Class)
		for _, m := range step.Methods {
			if hasSpace(m.Name) {
				continue
			}
			fmt.Fprintf(&text, " %s.%x", m.Name, digest(m.Descriptor))
			if m.Compiled {
				text.WriteString(hotMark)
			}
		}
		if step.Proof != nil && !slices.ContainsFunc(step.Proof.Loaded, hasSpace) {
			text.WriteString(strings.Join(append([]string{proofMark}, step.Proof.Loaded...), " "))
		}
		text.WriteByte('\n')
	}
	return Plan(text.String())
}

// digest tells a method from its overloads.
func digest(descriptor string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(descriptor)) & 0xFFF) }

// A line is a step as a plan has it. Most of it is read only when its class is.
type line struct{ module, class, rest string }

func (p Plan) lines(yield func(line) bool) {
	for text := range strings.Lines(string(p)) {
		var l line
		l.module, text, _ = strings.Cut(strings.TrimSuffix(text, "\n"), " ")
		end := strings.IndexByte(text, ' ')
		if end < 0 {
			end = len(text)
		}
		l.class, l.rest = text[:end], text[end:]
		if l.module == onClassPath {
			l.module = ""
		}
		if !yield(l) {
			return
		}
	}
}

// Files returns the names of the class files. Those of the class path have no module.
func (p Plan) Files() (names []jimage.Name) {
	for l := range p.lines {
		names = append(names, jimage.Name{Module: l.module, Path: l.class + ".class"})
	}
	return names
}

func (l line) proof() *classpath.Proof {
	_, loaded, proven := strings.Cut(l.rest, proofMark)
	if !proven {
		return nil
	}
	return &classpath.Proof{Loaded: words(loaded)}
}

// A mention is a method as a plan has it.
type mention struct {
	name   string
	digest uint64
	hot    bool
}

func (l line) methods() []mention {
	list, _, _ := strings.Cut(l.rest, proofMark)
	all := words(list)
	mentions := make([]mention, len(all))
	for i, word := range all {
		m := &mentions[i]
		word, m.hot = strings.CutSuffix(word, hotMark)
		m.name, word, _ = strings.Cut(word, ".")
		m.digest, _ = strconv.ParseUint(word, 16, 64) // or else it matches no method
	}
	return mentions
}

// words splits a text in which a space precedes each word.
func words(text string) []string { return strings.Split(text, " ")[1:] }
