// Package hosttest runs the programs of testdata/host on each JDK. They test the families through which Java code reaches
// its surroundings: fileio, nio, zip, network, process, management and timezone.
package hosttest

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/dev/testvm"
	"github.com/jitvm/jitvm/internal/java/jdk"
	"github.com/jitvm/jitvm/vm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A rig starts VMs on a JDK, with the programs of testdata/host.
type rig struct {
	home    *jdk.Home
	classes string
}

func (r rig) start(t *testing.T, options ...vm.Option) *vm.VM {
	v, err := vm.New(append(options, vm.WithJDK(r.home.Dir), vm.WithClassPath(r.classes), vm.WithMaxHeap(128<<20), testvm.Stress())...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, v.Close()) })
	return v
}

func probe(ctx context.Context, v *vm.VM, method, argument string) (string, error) {
	call, err := vm.Func[func(context.Context, string) (string, error)](v, "Probe."+method)
	if err != nil {
		return "", err
	}
	return call(ctx, argument)
}

func expect(t *testing.T, v *vm.VM, method, argument, want string) {
	t.Helper()
	got, err := probe(t.Context(), v, method, argument)
	if err != nil {
		got = err.Error()
	}
	assert.Equal(t, want, got, "%s(%s)", method, argument)
}

func write(t *testing.T, name, text string) string {
	require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	return name
}

func jarOf(t *testing.T, files fstest.MapFS) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	require.NoError(t, w.AddFS(files))
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestOnJDK(t *testing.T) {
	homes := testprog.JDKs(t)
	suite := testprog.Compile(t, homes[0], 17, "host")
	newest := rig{homes[len(homes)-1], suite.Jar}
	t.Run("closing", newest.testClosing)
	t.Run("children", newest.testChildren)
	t.Run("inheriting", newest.testInheriting)
	t.Run("escaping", newest.testEscaping)
	t.Run("waiting", newest.testWaiting)
	t.Run("hoarding", newest.testHoarding)
	t.Run("ecj", rig{homes[0], suite.Jar}.testCompiler)
	t.Run("zones", newest.testZones)
	t.Run("pouring", newest.testPouring)
	t.Run("account", newest.testAccount)
	t.Run("old kernel", newest.testOldKernel)
	for _, home := range homes {
		r := rig{home, suite.Jar}
		t.Run(fmt.Sprintf("%d/grants", home.Release), r.testGrants)
		t.Run(fmt.Sprintf("%d/lesser modules", home.Release), r.testLesserModules)
		for _, program := range suite.Programs {
			t.Run(fmt.Sprintf("%d/%s", home.Release, program.Name), func(t *testing.T) {
				t.Parallel()
				var output bytes.Buffer
				v := r.start(t, vm.WithFiles(), vm.WithProcesses(), vm.WithStdout(&output), vm.WithStderr(&output))
				assert.NoError(t, v.RunMain(t.Context(), program.Name, nil))
				assert.Equal(t, program.Output, output.String())
			})
		}
	}
}

func (r rig) testGrants(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(dir+"/classes", 0o755))
	secret, shown := write(t, dir+"/secret", "secret"), write(t, dir+"/classes/shown", "shown")
	write(t, dir+"/second.jar", string(jarOf(t, fstest.MapFS{"second": {Data: []byte("2")}})))
	first := write(t, dir+"/first.jar", string(jarOf(t, fstest.MapFS{"META-INF/MANIFEST.MF": {Data: []byte("Class-Path: second.jar ./\n")}})))
	embedded := fstest.MapFS{
		"lib/a b.jar":  {Data: jarOf(t, fstest.MapFS{"packed": {Data: []byte("from a jar")}})},
		"unlisted":     {},
		"loose/é/file": {Data: []byte("loose")},
	}
	v := r.start(t, vm.WithClassPath(dir+"/classes", first), vm.WithClassPathFS(embedded, "lib/*", "loose"), vm.WithMount("/data", embedded))
	for _, name := range []string{secret, dir + "/classes/../secret", dir + "/classes-too", "/data/../etc/passwd", "/proc/self/environ", "/jitvm-classpath/1/unlisted"} {
		expect(t, v, "read", name, "java.io.FileNotFoundException: "+name+" (Permission denied: the VM is not granted this file)")
	}
	expect(t, v, "walk", dir, "java.nio.file.AccessDeniedException: "+dir)
	for name, want := range map[string]string{"shown": "shown", "second": "2", "secret": "none", "packed": "from a jar", "é/file": "loose"} {
		expect(t, v, "resource", name, want)
	}
	expect(t, v, "map", shown, "shown")
	expect(t, v, "map", "/data/loose/é/file", "loose")
	expect(t, v, "walk", "/data/loose", "[/data/loose, /data/loose/é, /data/loose/é/file]")
	expect(t, v, "read", "/data/none", "java.io.FileNotFoundException: /data/none (No such file or directory)")
	for _, name := range []string{secret, shown, "/data/loose/é/file"} {
		expect(t, v, "change", name, "")
	}
	expect(t, v, "seed", "", "3")
	expect(t, v, "zone", "", "UTC")
	expect(t, v, "input", "", "")

	v = r.start(t, vm.WithFiles(), vm.WithMount("/data", embedded), vm.WithStdin(iotest.OneByteReader(strings.NewReader("typed"))))
	expect(t, v, "change", secret, "append directory link mode move open symlink time setReadOnly delete")
	expect(t, v, "change", "/data/loose/é/file", "")
	expect(t, v, "input", "", "typed")
	_, err := probe(t.Context(), v, "exec", "true")
	assert.ErrorContains(t, err, `java.io.IOException: Cannot run program "true": child processes are not granted: the VM needs the option vm.WithProcesses`)
}

// testCompiler has a large program from a jar read the JDK through the jrt file system, and write a class that then runs.
func (r rig) testCompiler(t *testing.T) {
	t.Parallel()
	const jar = "/usr/share/java/eclipse-jdt-core.jar"
	if _, err := os.Stat(jar); err != nil {
		require.NotEqual(t, "true", os.Getenv("CI"), "CI needs Debian's ecj: %v", err)
		t.Skipf("needs Debian's ecj: %v", err)
	}
	dir := filepath.Join(t.TempDir(), "é é")
	require.NoError(t, os.Mkdir(dir, 0o755))
	source := write(t, dir+"/Größe.java", `record Größe(int n) { public static void main(String[] a) { System.out.print(java.util.List.of(new Größe(3))); } }`)
	var output bytes.Buffer
	v := r.start(t, vm.WithFiles(), vm.WithClassPath(jar), vm.WithStdout(&output), vm.WithStderr(&output))
	require.NoError(t, v.RunMain(t.Context(), "org.eclipse.jdt.internal.compiler.batch.Main", []string{"-17", "-proc:none", "-noExit", source}), "%s", &output)
	require.NoError(t, r.start(t, vm.WithClassPath(dir), vm.WithStdout(&output)).RunMain(t.Context(), "Größe", nil))
	assert.Equal(t, "[Größe[n=3]]", output.String())
}

func (r rig) testHoarding(t *testing.T) {
	t.Parallel()
	v := r.start(t)
	expect(t, v, "hoard", "", "all")
	expect(t, v, "hoard", "keep", "256 zip streams are open: call end or close on those that are done")
	expect(t, v, "hoard", "", "all")
}

func (r rig) testZones(t *testing.T) {
	t.Parallel()
	for tz, want := range map[string]string{":Asia/Tokyo": "Asia/Tokyo", "XYZ-5:30": "GMT+05:30", "<-03>3": "GMT-03:00", "nowhere": "GMT"} {
		expect(t, r.start(t, vm.WithEnv([]string{"TZ=" + tz})), "zone", "", want)
	}
}

func (r rig) testAccount(t *testing.T) {
	t.Parallel()
	account, err := user.Current()
	require.NoError(t, err)
	v := r.start(t, vm.WithFiles())
	expect(t, v, "property", "user.name", account.Username)
	expect(t, v, "property", "user.home", account.HomeDir)
	v = r.start(t)
	expect(t, v, "property", "user.name", "?")
	expect(t, v, "property", "user.home", "?")
}

func (r rig) testLesserModules(t *testing.T) {
	t.Parallel()
	account, err := user.Current()
	require.NoError(t, err)
	groups, err := os.Getgroups()
	require.NoError(t, err)
	v := r.start(t, vm.WithFiles(), vm.WithProperty("jdk.module.addopens.0", "java.rmi/sun.rmi.transport=ALL-UNNAMED"))
	try := func(method, argument string) string { return call(t.Context(), v, "Lesser."+method, argument) }
	assert.Equal(t, fmt.Sprintf("%s %d %d %d", account.Username, os.Getuid(), os.Getgid(), len(groups)), try("user", ""))
	assert.Equal(t, "java.lang.UnsupportedOperationException: this VM has no SCTP", try("sctp", ""))
	assert.Equal(t, "false false", try("recorder", ""))
	assert.Equal(t, "true", try("age", ""))
}

// blockingPipe returns descriptors that block, unlike os.Pipe's, as those that a shell gives a process do.
func blockingPipe(t *testing.T) (r, w *os.File) {
	var ends [2]int
	require.NoError(t, unix.Pipe2(ends[:], unix.O_CLOEXEC))
	r, w = os.NewFile(uintptr(ends[0]), "reader"), os.NewFile(uintptr(ends[1]), "writer")
	t.Cleanup(func() {
		r.Close()
		w.Close()
	})
	return r, w
}

func (r rig) testPouring(t *testing.T) {
	t.Parallel()
	name := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, unix.Mkfifo(name, 0o600))
	fifo, err := os.OpenFile(name, os.O_RDWR, 0)
	require.NoError(t, err)
	defer fifo.Close()
	output, stdout := blockingPipe(t)
	v := r.start(t, vm.WithFiles(), vm.WithStdout(stdout))
	for name, from := range map[string]io.Reader{name: fifo, "": output} {
		read := make(chan error, 1)
		go func() {
			_, err := io.CopyN(io.Discard, from, 2_000_000)
			read <- err
		}()
		got, err := probe(t.Context(), v, "pour", name)
		require.NoError(t, err)
		require.Equal(t, "1000000 1000000", got)
		assert.NoError(t, <-read)
	}
}

func (r rig) testWaiting(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	require.NoError(t, unix.Mkfifo(dir+"/fifo", 0o600))
	silent, unused := io.Pipe()
	defer unused.Close()
	unread, full := blockingPipe(t)

	holder := r.start(t, vm.WithFiles(), vm.WithStdin(unread))
	expect(t, holder, "lock", dir+"/lock", "true")
	v := r.start(t, vm.WithFiles(), vm.WithStdin(silent), vm.WithStdout(full))
	for _, c := range []struct {
		v                *vm.VM
		method, argument string
	}{{holder, "input", ""}, {v, "input", ""}, {v, "read", dir + "/fifo"}, {v, "lock", dir + "/lock"}, {v, "flood", ""}, {v, "pour", ""}} {
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			_, err := probe(ctx, c.v, c.method, c.argument)
			ended <- err
		}()
		time.Sleep(100 * time.Millisecond)
		expect(t, c.v, "collect", "", "")
		cancel()
		assert.ErrorIs(t, <-ended, context.Canceled, c.method)
	}
	require.NoError(t, holder.Close())
	expect(t, r.start(t, vm.WithFiles()), "lock", dir+"/lock", "true")
}

func (r rig) testClosing(t *testing.T) {
	name := write(t, filepath.Join(t.TempDir(), "mapped"), "x")
	inUse := func() (descriptors, mappings int) {
		open, err := os.ReadDir("/proc/self/fd")
		require.NoError(t, err)
		maps, err := os.ReadFile("/proc/self/maps")
		require.NoError(t, err)
		return len(open), bytes.Count(maps, []byte(name)) + bytes.Count(maps, []byte(r.home.Modules()))
	}
	require.NoError(t, r.start(t).Close()) // the JDK's image then stays mapped, once for all VMs
	descriptors, shared := inUse()
	assert.Equal(t, 1, shared)
	goroutines := runtime.NumGoroutine()
	v := r.start(t, vm.WithFiles(), vm.WithStdin(os.Stdin), vm.WithStdout(os.Stdout))
	expect(t, v, "leak", name, "")
	during, mappings := inUse()
	assert.Greater(t, during, descriptors+5)
	assert.Greater(t, mappings, shared)
	require.NoError(t, v.Close())
	after, mappings := inUse()
	assert.Equal(t, descriptors, after)
	assert.Equal(t, shared, mappings)
	// Eventually itself takes a goroutine.
	assert.Eventually(t, func() bool { return runtime.NumGoroutine() <= goroutines+1 }, 10*time.Second, time.Millisecond)
}
