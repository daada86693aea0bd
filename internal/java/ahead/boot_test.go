package ahead_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/ahead"
	"github.com/jitvm/jitvm/internal/java/bundle/warm"
	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/vm"
)

var update = flag.Bool("update", false, "rewrite the boot plans")

// learnBoot runs a program from a directory, and then loads a class from a jar.
func learnBoot(t *testing.T, home *jdk.Home) string {
	program := classfile.NewBuilder(classfile.Public|classfile.Super, "Empty", "java/lang/Object")
	program.Method(classfile.Public|classfile.Static, "main", "([Ljava/lang/String;)V").Return("V")
	data, err := program.Bytes()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Empty.class"), data, 0o644))

	v, err := vm.New(vm.WithJDK(home.Dir), vm.WithClassPath(dir, "../../../testdata/launcher.jar"), vm.WithStdout(io.Discard))
	require.NoError(t, err)
	defer v.Close()
	require.NoError(t, v.RunMain(t.Context(), "Empty", nil))
	require.NoError(t, v.RunMain(t.Context(), "Hello", nil))
	shelf, err := ahead.Installed(home)
	require.NoError(t, err)
	return strings.ReplaceAll(string(warm.Learn(v.Runtime(), shelf)), "!", "") // what is compiled depends on timing
}

func TestBootPlansAreCurrent(t *testing.T) {
	testprog.NeedCompiler(t)
	for _, home := range testprog.JDKs(t) {
		learnt := learnBoot(t, home)
		if *update {
			require.NoError(t, os.WriteFile(fmt.Sprintf("boot/%d.txt", home.Release), []byte(learnt), 0o644))
			continue
		}
		planned := map[string]bool{}
		for line := range strings.Lines(string(ahead.BootPlan(home.Release))) {
			planned[line] = true
		}
		same := 0
		for line := range strings.Lines(learnt) {
			if planned[line] {
				same++
			}
		}
		// Updates of a JDK, and the machine's settings, change a little.
		assert.Greater(t, same, strings.Count(learnt, "\n")*3/4, "the plan of JDK %d has fallen behind: run this test with -update", home.Release)
	}
}
