package trace_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/bytecode"
	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []*element `xml:",any"`
}

func (e *element) get(name string) string {
	if i := slices.IndexFunc(e.Attrs, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attrs[i].Value
	}
	return ""
}

func (e *element) number(t *testing.T, name string) int {
	n, err := strconv.ParseInt(e.get(name), 0, 64)
	require.NoError(t, err, "%s of %v", name, e)
	return int(n)
}

// all returns the descendants with a name, and with the given pairs of an attribute and its value.
func (e *element) all(name string, pairs ...string) (found []*element) {
	for _, child := range e.Children {
		matches := child.XMLName.Local == name
		for pair := range slices.Chunk(pairs, 2) {
			matches = matches && child.get(pair[0]) == pair[1]
		}
		if matches {
			found = append(found, child)
		}
		found = append(found, child.all(name, pairs...)...)
	}
	return found
}

func (e *element) first(t *testing.T, name string, pairs ...string) *element {
	t.Helper()
	found := e.all(name, pairs...)
	require.NotEmpty(t, found, "no %s with %q", name, pairs)
	return found[0]
}

// watchLine is what JITWatch, which reads lines, can take.
var watchLine = regexp.MustCompile(`^(<\?xml .*\?>|</\w+>|<\w+( \w+='([^'<>&]|&(lt|gt|apos|amp);)*')*/?>)$`)

// readLog parses a log, and checks what JITWatch relies on.
func readLog(t *testing.T, data []byte) *element {
	t.Helper()
	lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
	for _, line := range lines {
		require.Regexp(t, watchLine, line)
	}
	require.True(t, strings.HasPrefix(lines[0], "<?xml"))
	require.Equal(t, "<tty>", lines[2])
	log := &element{}
	require.NoError(t, xml.Unmarshal(data, log))
	log.first(t, "hotspot_log_done")

	queued := map[string]string{}
	for _, e := range log.first(t, "tty").Children {
		switch id := e.get("compile_id"); {
		case e.XMLName.Local == "task_queued":
			require.Empty(t, queued[id])
			queued[id] = e.get("method")
		case e.XMLName.Local == "nmethod" && e.get("compile_kind") != "c2n":
			require.Equal(t, queued[id], e.get("method"))
			require.Equal(t, e.get("size"), log.first(t, "task", "compile_id", id).first(t, "task_done", "success", "1").get("nmsize"))
		}
	}
	for _, task := range log.all("task") {
		require.Equal(t, queued[task.get("compile_id")], task.get("method"))
		checkIDs(t, task, map[string]string{})
	}
	return log
}

// checkIDs makes sure that each id is defined before its use, and stands for one sort of thing.
func checkIDs(t *testing.T, parent *element, sorts map[string]string) {
	for _, e := range parent.Children {
		switch name := e.XMLName.Local; name {
		case "type", "klass":
			require.Empty(t, sorts[e.get("id")])
			sorts[e.get("id")] = name
		case "method":
			require.Equal(t, "klass", sorts[e.get("holder")])
			for _, id := range strings.Fields(e.get("return") + " " + e.get("arguments")) {
				require.Contains(t, []string{"type", "klass"}, sorts[id])
			}
			require.Contains(t, []string{"", "method"}, sorts[e.get("id")])
			sorts[e.get("id")] = name
		case "call", "parse":
			require.Equal(t, "method", sorts[e.get("method")])
			checkIDs(t, e, sorts)
		case "bc":
			require.Equal(t, "parse", parent.XMLName.Local)
		}
	}
}

// verdicts returns a line for each call in a parse, indented by its depth.
func verdicts(t *testing.T, parse *element, indent string) (lines []string) {
	var at, callee *element
	for _, e := range parse.Children {
		switch name := e.XMLName.Local; name {
		case "bc":
			at = e
		case "method":
			callee = e
		case "inline_success", "inline_fail":
			op := bytecode.Op(at.number(t, "code"))
			lines = append(lines, fmt.Sprintf("%s%d %v %s: %s", indent, at.number(t, "bci"), op, callee.get("name"), name))
			assert.NotEmpty(t, e.get("reason"))
		case "parse":
			lines = append(lines, verdicts(t, e, indent+" ")...)
		}
	}
	return lines
}

func TestTheLogHasWhatTheProgramIsKnownToDo(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Log: &out}
	v := record(t, r)
	call(t, v, "Known.history")
	call(t, v, "Known.branch", "-1")
	call(t, v, "Known.repeat", "5000")
	hot := method(t, v, "Known.hot")
	_, err := v.Runtime().Compile(v.Compiler(), vmiface.Request{Method: hot})
	require.NoError(t, err)
	require.NoError(t, r.Stop())
	log := readLog(t, out.Bytes())

	assert.Equal(t, []string{
		"11 invokestatic outer: inline_success", " 1 invokestatic spin: inline_success", " 5 invokestatic square: inline_success",
	}, verdicts(t, log.first(t, "task", "method", "Known hot (I)I", "compile_kind", "").first(t, "parse"), ""))
	log.first(t, "task", "method", "Known repeat (I)J").first(t, "inline_fail", "reason", "hot method too big")
	log.first(t, "task", "method", "Known clock ()J").first(t, "inline_fail", "reason", "native method")
	assert.Empty(t, log.first(t, "nmethod", "method", "java.lang.Runtime availableProcessors ()I", "compile_kind", "c2n").get("compiler"))

	loop := log.first(t, "task_queued", "method", "Known spin (I)I", "compile_kind", "osr", "osr_bci", "2")
	log.first(t, "nmethod", "compile_id", loop.get("compile_id"), "compile_kind", "osr")

	branch := log.first(t, "task", "method", "Known branch (I)I")
	planned := branch.first(t, "uncommon_trap", "reason", "unstable_if")
	log.first(t, "uncommon_trap", "compile_id", branch.get("compile_id"), "reason", "unstable_if").
		first(t, "jvms", "method", "Known branch (I)I", "bci", planned.get("bci"))
	log.first(t, "make_not_entrant", "compile_id", branch.get("compile_id"))
	log.first(t, "dependency_failed", "method", "Known sides (LKnown$Shape;)I")

	assert.Len(t, log.all("nmethod", "compiler", "c2"), v.Stats().Compiled)
	caches, cache := log.all("code_cache"), v.Stats().Code
	assert.Equal(t, cache.Budget-cache.Used, caches[len(caches)-1].number(t, "free_code_cache"))
}

func TestAnNmethodHasItsTrueFigures(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Log: &out}
	v := record(t, r)
	var compilation *vmiface.Compilation
	pick := method(t, v, "Known.pick")
	v.Runtime().Listen(func(e vmiface.Event) {
		if e.Request.Method == pick {
			compilation = e.Compilation
		}
	}, vmiface.Compiled)
	for i := 0; !pick.IsCompiled(); i++ {
		call(t, v, "Known.pick", strconv.Itoa(i))
	}
	require.NoError(t, r.Stop())

	lines := compilation.Code.Disassemble(0)
	data := slices.IndexFunc(lines, func(l asm.Line) bool { return strings.HasPrefix(l.Text, ".quad") || strings.HasPrefix(l.Text, ".case") })
	require.Positive(t, data, "the method has a constant and a table")
	e, code := readLog(t, out.Bytes()).first(t, "nmethod", "method", "Known pick (I)I"), pick.Code()
	for name, want := range map[string]int{
		"entry": int(pick.CodeAddress()), "address": int(code.Address()), "size": len(compilation.Code.Bytes), "insts_offset": 0,
		"consts_offset": lines[data].Offset, "relocation_offset": code.Size(), "bytes": len(pick.Bytecode()),
	} {
		assert.Equal(t, want, e.number(t, name), name)
	}
	assert.InDelta(t, pick.Profile().Calls, e.number(t, "count"), 1)
	assert.InDelta(t, pick.Profile().Calls, e.number(t, "iicount"), 1)
	assert.Regexp(t, `^\d+\.\d{3}$`, e.get("stamp"))
}

func TestARequestIsLoggedWhenItIsQueued(t *testing.T) {
	var out bytes.Buffer
	r, entered, release := &trace.Recorder{Log: &out}, make(chan struct{}), make(chan struct{})
	defer close(release)
	enter := sync.OnceFunc(func() { close(entered) })
	v := record(t, r, vm.WithStress(0), vm.WithCompiler(compilerFunc(func(vmiface.Request) (*vmiface.Compilation, error) {
		enter()
		<-release
		return nil, vmiface.ErrDeclined
	})))
	call(t, v, "Known.hot", "100")
	<-entered
	require.NoError(t, r.Stop())
	log := readLog(t, out.Bytes())
	log.first(t, "task_queued", "method", "Known spin (I)I")
	assert.Empty(t, log.all("task"))
}

type compilerFunc func(vmiface.Request) (*vmiface.Compilation, error)

func (f compilerFunc) Compile(req vmiface.Request) (*vmiface.Compilation, error) { return f(req) }

func TestFailuresAreLogged(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Log: &out}
	v := record(t, r, vm.WithCodeCache(32))
	for name, compile := range map[string]compilerFunc{
		"square": func(vmiface.Request) (*vmiface.Compilation, error) { panic("it's <broken>") },
		"branch": func(vmiface.Request) (*vmiface.Compilation, error) { return nil, vmiface.ErrDeclined },
		"pick":   v.Compiler().Compile,
	} {
		_, err := v.Runtime().Compile(compile, vmiface.Request{Method: method(t, v, "Known."+name)})
		require.Error(t, err)
	}
	require.NoError(t, r.Stop())
	log := readLog(t, out.Bytes())
	for name, reason := range map[string]string{"square": "it's <broken>", "branch": "declined", "pick": "code cache is full"} {
		task := log.first(t, "task", "method", "Known "+name+" (I)I")
		assert.Contains(t, task.first(t, "failure").get("reason"), reason)
		task.first(t, "task_done", "success", "0")
	}
	log.first(t, "code_cache_full")
}

func TestNamesStayTextInTheLog(t *testing.T) {
	var out bytes.Buffer
	v := runHostile(t, &trace.Recorder{Log: &out})
	log, logged := readLog(t, out.Bytes()), shownClass+" "+shownMethod+" ()Ljava/lang/String;"
	log.first(t, "nmethod", "method", logged)
	log.first(t, "task", "method", "Entry run ()V").first(t, "klass", "name", shownClass)
	m, err := v.LoggedMethod(t.Context(), logged)
	require.NoError(t, err)
	assert.Equal(t, hostileMethod, m.Name())
}

func TestPolymorphicMethodsHaveTheSignaturesOfTheirCalls(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Log: &out}
	v := record(t, &trace.Recorder{}, vm.WithJDK(testprog.JDKs(t)[0].Dir))
	require.NoError(t, r.Start(v.Runtime()))
	call(t, v, "Handles.run")
	require.NoError(t, r.Stop())
	log := readLog(t, out.Bytes())
	for name, descriptor := range map[string]string{
		"linkToStatic": "(Ljava/lang/Object;ILjava/lang/invoke/MemberName;)V",
		"invokeBasic":  "(Ljava/lang/Object;I)V",
		"invokeExact":  "(Ljava/lang/Object;I)V",
	} {
		logged := "java.lang.invoke.MethodHandle " + name + " " + descriptor
		log.first(t, "nmethod", "method", logged, "compile_kind", "c2n")
		m, err := v.LoggedMethod(t.Context(), logged)
		require.NoError(t, err)
		assert.Equal(t, "java/lang/invoke/MethodHandle."+name+"([Ljava/lang/Object;)Ljava/lang/Object;", m.String())
	}
	assert.NotContains(t, out.String(), "linkToStatic ([Ljava/lang/Object;)")
	for _, e := range log.all("nmethod") {
		_, err := v.LoggedMethod(t.Context(), e.get("method"))
		assert.NoError(t, err)
	}

	_, err := v.LoggedMethod(t.Context(), "java.lang.invoke.VarHandle compareAndSet ([III)Z")
	assert.NoError(t, err)
	for _, logged := range []string{
		"java.lang.invoke.MethodHandle linkToStatic (LLI)L",
		"java.lang.invoke.MethodHandle invokeWithArguments ([Ljava/lang/Object;)V", // varargs, but not native
	} {
		_, err := v.LoggedMethod(t.Context(), logged)
		assert.ErrorContains(t, err, "declares no method", logged)
	}
}

func TestALoggedSignatureMatchesExactly(t *testing.T) {
	v := record(t, &trace.Recorder{})
	for logged, want := range map[string]string{
		"Known square (I)I":                  "Known.square(I)I",
		" Known square (I)I\r\n":             "Known.square(I)I",
		"Known$Square sides ()I":             "Known$Square.sides()I",
		"java/lang/String valueOf (J)" + str: "java/lang/String.valueOf(J)" + str,
		"java.lang.Object &lt;init&gt; ()V":  "java/lang/Object.<init>()V",
		"java.lang.Object clone ()V":         "declares no method clone ()V",
		"Known history ()Ljava/lang/Object;": "declares no method",
		"Known square (I)":                   "declares no method",
		"Known square (J)I":                  "declares no method",
		"Known hashCode ()I":                 "declares no method",
		"Unknown square (I)I":                "is not on the class path",
		"Known.square(I)I":                   "is not of the form",
		"":                                   "is not of the form",
	} {
		if m, err := v.LoggedMethod(context.Background(), logged); err != nil {
			assert.ErrorContains(t, err, want)
		} else {
			assert.Equal(t, want, m.String())
		}
	}
}

const str = "Ljava/lang/String;"
