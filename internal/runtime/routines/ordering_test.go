package routines_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/asm"
	"github.com/jitvm/jitvm/internal/compiler"
	"github.com/jitvm/jitvm/internal/dev/testprog"
	"github.com/jitvm/jitvm/internal/java/frontend"
	"github.com/jitvm/jitvm/internal/runtime/routines"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/jitvm/jitvm/vmiface/routine"
)

// A witness names the code that does an operation in the table of docs/memory-model.md.
type witness struct {
	method   string     // of Ordering.java
	byHandle string     // the same, if it needs a JDK
	routine  routine.ID // if there is neither
	inGo     []string   // functions, each of which does all of it
}

var witnesses = map[string]witness{
	"Plain load":  {method: "plainLoad", inGo: []string{"vmiface.Ref.Load"}},
	"Plain store": {method: "plainStore"}, // Go's shares its function with the next
	"Store of a reference, and the barrier's test": {method: "referenceStore", inGo: []string{"vmiface.(*Thread).StoreRef"}},

	"Volatile load":  {method: "volatileLoad", inGo: []string{"vmiface.Ref.LoadVolatile"}},
	"Volatile store": {method: "volatileStore", inGo: []string{"vmiface.(*Thread).StoreVolatile"}},
	"Opaque load":    {byHandle: "opaqueLoad"},
	"Opaque store":   {byHandle: "opaqueStore"},
	"Acquire load":   {byHandle: "acquireLoad"},
	"Release store":  {byHandle: "releaseStore"},

	"Compare-and-set": {byHandle: "compareAndSet", inGo: []string{"internal/java/natives/rawmem.compareAndExchange"}},
	"Get-and-add":     {byHandle: "getAndAdd"},
	"Get-and-set":     {byHandle: "getAndSet"},

	"Acquire fence":     {byHandle: "acquireFence", inGo: []string{"internal/java/natives/rawmem.loadFence"}},
	"Release fence":     {byHandle: "releaseFence", inGo: []string{"internal/java/natives/rawmem.storeFence"}},
	"Store-store fence": {byHandle: "storeStoreFence"},
	"Full fence":        {byHandle: "fullFence", inGo: []string{"internal/java/natives/rawmem.fullFence"}},

	"Monitor entry": {routine: routine.MonitorEnter, inGo: []string{"internal/runtime/monitor.(*Owner).Enter"}},
	"Monitor exit":  {routine: routine.MonitorExit, inGo: []string{"internal/runtime/monitor.(*Owner).unlock"}},

	"Allocation": {method: "allocation", inGo: []string{"vmiface.(*Thread).allocateKept", "vmiface.(*Thread).clone"}},
	"End of a constructor that sets a final field": {method: "<init>", inGo: []string{"internal/java/interp.(*runner).step"}},

	"Load of a static field whose class may not be initialised": {
		method: "initializationCheck", inGo: []string{"vmiface.(*Thread).Initialize"},
	},
	"Use of a resolved pool entry": {routine: routine.Link, inGo: []string{"internal/java/interp.execute"}},
	"Resolution of a pool entry":   {inGo: []string{"vmiface.(*Thread).link"}},

	"Call of Java from Go":              {inGo: []string{"vmiface.(*Thread).Invoke"}},
	"Return from a native method":       {inGo: []string{"vmiface.(*Thread).callNative"}},
	"Objects rebuilt by deoptimization": {inGo: []string{"vmiface.(*rebuilding).allocateObjects"}},
}

// A mapping is a row of the table. Each cell has the instructions of a target.
type mapping struct {
	witness
	operation      string
	compiled, goes map[asm.Arch][]string
}

var quoted = regexp.MustCompile("`([^`]+)`")

func readMappings(t *testing.T) (rows []mapping) {
	page, err := os.ReadFile("../../../docs/memory-model.md")
	require.NoError(t, err)
	instructions := func(cell string) (names []string) {
		for _, match := range quoted.FindAllStringSubmatch(cell, -1) {
			names = append(names, match[1])
		}
		return names
	}
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \n"), " | ")
		if len(cells) != 5 || cells[0] == "Operation" || cells[0] == "---" {
			continue
		}
		require.Contains(t, witnesses, cells[0])
		rows = append(rows, mapping{
			witness: witnesses[cells[0]], operation: cells[0],
			compiled: map[asm.Arch][]string{asm.AMD64: instructions(cells[1]), asm.ARM64: instructions(cells[2])},
			goes:     map[asm.Arch][]string{asm.AMD64: instructions(cells[3]), asm.ARM64: instructions(cells[4])},
		})
	}
	require.Len(t, rows, len(witnesses))
	return rows
}

var (
	// private matches an address in the frame, the thread or the goroutine.
	private = regexp.MustCompile(`\[(rsp|r15|r14|sp|x26|x28)\b`)
	// access captures the name of an instruction, without its width.
	access = regexp.MustCompile(`^(lock \w+|xchg|mov|cmp|ldaxr|stlxr|ldar|stlr|ldr|str).*\[`)
)

// memoryInstruction returns the table's name for an instruction, or "" if it neither orders nor touches shared memory.
func memoryInstruction(text string) string {
	match := access.FindStringSubmatch(text)
	switch {
	case strings.HasPrefix(text, "dmb"):
		return text
	case match == nil, private.MatchString(text) && !isFence(match[1]):
		return ""
	}
	return match[1]
}

func isFence(name string) bool {
	return name == "xchg" || strings.HasPrefix(name, "lock") || strings.HasPrefix(name, "dmb")
}

// fastPath returns the memory instructions up to the first return.
func fastPath(code *asm.Code) (names []string) {
	for _, line := range code.Disassemble(0) {
		if strings.HasPrefix(line.Text, "ret") {
			break
		}
		if name := memoryInstruction(line.Text); name != "" {
			names = append(names, name)
		}
	}
	return names
}

var targets = []asm.Arch{asm.AMD64, asm.ARM64}

// A lister is a compiler that notes the fast path of each method of Ordering.java for both targets, and installs nothing.
type lister map[string]map[asm.Arch][]string

func (l lister) Compile(req vmiface.Request) (*vmiface.Compilation, error) {
	if !strings.HasPrefix(req.Method.Class().Name(), "Ordering") {
		return nil, vmiface.ErrDeclined
	}
	paths := map[asm.Arch][]string{}
	for _, req.Arch = range targets {
		compilation, err := frontend.Compiler(compiler.Default()).Compile(req)
		if err != nil {
			return nil, err
		}
		paths[req.Arch] = fastPath(compilation.Code)
	}
	l[req.Method.Name()] = paths
	return nil, vmiface.ErrDeclined
}

func checkMethods(t *testing.T, class string, methodOf func(mapping) string, options ...vm.Option) {
	testprog.NeedCompiler(t)
	listed := lister{}
	v, err := vm.New(append(options, vm.WithClassPath("../../../testdata/tiers.jar"), vm.WithCompiler(listed), vm.WithStress(vm.StressCompile))...)
	require.NoError(t, err)
	defer v.Close()
	require.NoError(t, v.RunMain(t.Context(), class, nil))
	for _, row := range readMappings(t) {
		if method := methodOf(row); method != "" {
			assert.Equal(t, row.compiled, listed[method], row.operation)
		}
	}
}

func TestCompiledFieldAccessesAreOrderedAsDocumented(t *testing.T) {
	checkMethods(t, "Ordering", func(row mapping) string { return row.method })
}

func TestCompiledVarHandlesAreOrderedAsDocumentedOnAJDK(t *testing.T) {
	checkMethods(t, "Ordering$ByHandle", func(row mapping) string { return row.byHandle }, vm.WithJDK(testprog.JDKs(t)[0].Dir))
}

func TestRoutinesAreOrderedAsDocumented(t *testing.T) {
	rows := slices.DeleteFunc(readMappings(t), func(row mapping) bool { return row.routine == 0 })
	require.Len(t, rows, 3)
	for _, row := range rows {
		for _, arch := range targets {
			code, err := routines.Assemble(arch, row.routine)
			require.NoError(t, err)
			assert.Equal(t, row.compiled[arch], fastPath(code), "%s on %v", row.operation, arch)
		}
	}
}
