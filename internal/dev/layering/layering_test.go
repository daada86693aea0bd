// Package layering holds the test of the design's import rules. The rules name folders, so a new package falls under
// them by its place.
package layering

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/jitvm/jitvm/"

// A group is some packages, with all that lie below them. Those of this module are written as "./vm".
type group []string

func (g group) has(pkg string) bool {
	return slices.ContainsFunc(g, func(root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") })
}

func (g group) and(more ...string) group { return slices.Concat(g, more) }

var (
	everything = group{"."}
	// kit is what generated code is made with. It leaves out ffi, which must be asked for.
	kit = group{"./asm", "./codecache", "./layout", "./stubs", "./vmiface/routine"}
	// process is what all generated code needs of the process that it runs in.
	process = group{"./internal/runtime/goruntime", "./internal/runtime/lifetime", "./internal/runtime/lock", "./internal/runtime/mem"}
	java    = group{"./bytecode", "./internal/java", "./jdbc", "./jni", "./vm"}
	// javaUsers are the programs that may know of Java. Any other example is for any language.
	javaUsers = group{"./cmd", "./examples/embed", "./examples/onebinary", "./examples/templatejit", "./internal/dev"}
)

// list returns, for each package of the module, the packages that a field of go list names. Tests do not count.
func list(t *testing.T, field string) map[string][]string {
	// go test reuses a result until a file or folder that the test itself has opened changes, and does not see what go list reads.
	require.NoError(t, filepath.WalkDir("../../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	}))
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, module+"...").Output()
	require.NoError(t, err)
	all := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(strings.ReplaceAll(line, module, "./"))
		all[words[0]] = words[1:]
	}
	return all
}

// A rule says that the users, but for the exempt ones, use nothing of forbid that is not in allow.
type rule struct {
	why           string
	users, exempt group
	forbid, allow group
}

func (r rule) check(t *testing.T, uses map[string][]string) {
	for _, root := range r.users {
		matched := false
		for pkg, used := range uses {
			if !(group{root}).has(pkg) || r.exempt.has(pkg) {
				continue
			}
			matched = true
			for _, other := range used {
				if r.forbid.has(other) && !r.allow.has(other) {
					t.Errorf("%s uses %s, but %s", pkg, other, r.why)
				}
			}
		}
		assert.True(t, matched, "no package %s", root)
	}
}

func TestInternalHasFewFolders(t *testing.T) {
	entries, err := os.ReadDir("../..")
	require.NoError(t, err)
	folders := slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() })
	assert.LessOrEqual(t, len(folders), 8, "group internal packages by whom they serve")
}

func TestImportsPointDown(t *testing.T) {
	imports := list(t, "Imports")
	for _, r := range []rule{
		{
			why:   "the base stands alone",
			users: group{"./asm", "./bytecode", "./codecache", "./layout"}, forbid: everything, allow: group{"./asm/internal"},
		},
		{
			why:   "the process knows no generated code",
			users: process, forbid: everything, allow: process,
		},
		{
			why:   "the kit and the runtime lie below the interface, and know no compiler, host or tool",
			users: kit.and("./internal/runtime"), forbid: everything, allow: kit.and("./internal/runtime"),
		},
		{
			why:   "the interface stands on the runtime and the kit",
			users: group{"./vmiface"}, forbid: everything, allow: kit.and("./internal/runtime"),
		},
		{
			why:   "only the interface, the stubs and the builder reach into the runtime",
			users: everything, exempt: group{"./internal/runtime", "./jit", "./stubs", "./vmiface"},
			forbid: group{"./internal/runtime"},
			allow:  process.and("./internal/runtime/iface", "./internal/runtime/regabi", "./internal/runtime/table"),
		},
		{
			why:   "C needs no runtime",
			users: group{"./ffi", "./internal/host/cabi"}, forbid: everything, allow: kit.and(process...).and("./internal/host/cabi"),
		},
		{
			why:   "the host's services know no compiler or tool",
			users: group{"./internal/host"}, forbid: everything, allow: kit.and("./internal/host", "./internal/runtime", "./vmiface"),
		},
		{
			why:   "the public interface is enough for a compiler",
			users: group{"./internal/compiler"}, forbid: everything, allow: kit.and("./internal/compiler", "./vmiface"),
		},
		{
			why:   "the public interface is enough for Java's front end",
			users: group{"./internal/java/frontend", "./internal/java/kernel"}, forbid: everything,
			allow: kit.and("./bytecode", "./internal/compiler", "./internal/java/kernel", "./vmiface"),
		},
		{
			why:   "tools only listen to the interface",
			users: group{"./internal/trace", "./trace"}, forbid: everything, allow: kit.and(process...).and("./internal/trace", "./vmiface"),
		},
		{
			why:   "class files need no runtime",
			users: group{"./internal/java/classfile", "./internal/java/verify"}, forbid: everything, allow: group{"./bytecode", "./internal/java/classfile"},
		},
		{
			why:   "examples use public packages",
			users: group{"./examples"}, forbid: group{"./internal"},
		},
		{
			why:   "internal/dev is for tests",
			users: everything, exempt: group{"./internal/dev"}, forbid: group{"./internal/dev"},
		},
	} {
		r.check(t, imports)
	}
}

// These rules hold for all that a package links, through any chain of imports.
func TestWhatIsLinked(t *testing.T) {
	deps := list(t, "Deps")
	for _, r := range []rule{
		{
			why:   "it serves any language",
			users: everything, exempt: java.and(javaUsers...), forbid: java,
		},
		{
			why:   "it proves that a language needs no JVM",
			users: group{"./examples/filter", "./examples/lua", "./jit"}, forbid: java,
		},
		{
			why:   "loading C libraries makes a program link dynamically, so it must be asked for",
			users: group{"./trace", "./vm", "./vmiface"}, forbid: group{"./ffi", "./jni", "runtime/cgo", "github.com/ebitengine/purego"},
		},
	} {
		r.check(t, deps)
	}
}
