package frontend_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/compiler/ssa"
	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/frontend"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// address matches the address of a method, which differs from run to run.
var address = regexp.MustCompile(`\d{10,}L`)

// onRequest is a compiler that shows the requests for the methods of Passes to a function, and declines them all.
type onRequest func(pass string, req vmiface.Request)

func (see onRequest) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	if pass, _, ok := strings.Cut(req.Method.Name(), "_"); ok && !req.OSR {
		see(pass, req)
	}
	return nil, vmiface.ErrDeclined
}

// eachRequest runs Passes so that each method is requested once, after the same calls every time.
func eachRequest(t *testing.T, see onRequest) {
	testprog.NeedCompiler(t)
	v, err := vm.New(vm.WithClassPath("../../../testdata/passes.jar"), vm.WithCompiler(see), vm.WithStress(vm.StressCompile))
	require.NoError(t, err)
	defer v.Close()
	main, err := vm.Func[func([]string) error](v, "Passes.main")
	require.NoError(t, err)
	require.NoError(t, main(nil))
}

// Each golden file has the IR that the front end builds for the method that it is named for.
func TestFrontEndAgainstGoldenFiles(t *testing.T) {
	texts := map[string]string{}
	eachRequest(t, func(subject string, req vmiface.Request) {
		_, err := frontend.Compiler{Check: true, Observe: func(pass string, f *ssa.Func) {
			if pass == "frontend" && subject == pass {
				texts[filepath.Join("testdata", req.Method.Name()+".txt")] = address.ReplaceAllString(f.String(), "ADDRESS")
			}
		}}.Compile(req)
		if err != nil {
			t.Error(req.Method, err)
		}
	})
	if *update {
		for file, text := range texts {
			require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
		}
	}
	files, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.Len(t, texts, len(files))
	for _, file := range files {
		want, err := os.ReadFile(file)
		require.NoError(t, err)
		require.Equal(t, string(want), texts[file], "%s; go test -update rewrites it", file)
	}
}
