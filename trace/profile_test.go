package trace_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// runHot runs Known.hot for long enough to be sampled. Unless the VM only interprets, that is one frame of compiled code.
func runHot(t *testing.T, r *trace.Recorder, mode vm.Mode) {
	v := record(t, &trace.Recorder{}, vm.WithMode(mode))
	call(t, v, "Known.hot", "100")
	require.NoError(t, r.Start(v.Runtime()))
	calls := "50"
	if mode != vm.Interpreted {
		_, err := v.Runtime().Compile(v.Compiler(), vmiface.Request{Method: method(t, v, "Known.hot")})
		require.NoError(t, err)
		calls = "1000"
	}
	for start := cpuTime(t); cpuTime(t)-start < 250*time.Millisecond; {
		call(t, v, "Known.hot", calls)
	}
	require.NoError(t, r.Stop())
}

func cpuTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// stackText joins the calls of a frame with a space, and the frames with a bar.
func stackText(s *profile.Sample) string {
	var frames []string
	for _, location := range s.Location {
		var calls []string
		for _, line := range location.Line {
			calls = append(calls, fmt.Sprintf("%s(%s:%d)", line.Function.Name, line.Function.Filename, line.Line))
		}
		frames = append(frames, strings.Join(calls, " "))
	}
	return s.Label["mode"][0] + ": " + strings.Join(frames, "|")
}

const collectorStack = "collector: [garbage collector](:0)"

func readProfile(t *testing.T, data *bytes.Buffer) (stacks map[string]time.Duration, total time.Duration) {
	p, err := profile.Parse(data)
	require.NoError(t, err)
	require.NoError(t, p.CheckValid())
	stacks = map[string]time.Duration{}
	for _, s := range p.Sample {
		stacks[stackText(s)] += time.Duration(s.Value[1])
		total += time.Duration(s.Value[1])
	}
	return stacks, total
}

func timeIn(stacks map[string]time.Duration, pattern string) (sum time.Duration) {
	matches := regexp.MustCompile(pattern).MatchString
	for stack, took := range stacks {
		if matches(stack) {
			sum += took
		}
	}
	return sum
}

func TestTheProfileFindsTheHotLine(t *testing.T) {
	calls := []string{
		fmt.Sprintf("Known.spin(Known.java:%d)", lineOf(t, "Known.java", "the hot line")),
		fmt.Sprintf("Known.outer(Known.java:%d)", lineOf(t, "Known.java", "the call of spin")),
		fmt.Sprintf("Known.hot(Known.java:%d)", lineOf(t, "Known.java", "the call of outer")),
	}
	for mode, want := range map[vm.Mode]string{
		vm.Tiered: "compiled: " + strings.Join(calls, " "), vm.Interpreted: "interpreted: " + strings.Join(calls, "|"),
	} {
		var out bytes.Buffer
		start := cpuTime(t)
		runHot(t, &trace.Recorder{Profile: &out}, mode)
		stacks, total := readProfile(t, &out)
		assert.Greater(t, stacks[want], total/2, "%s in %v", want, stacks)
		assert.Less(t, total, cpuTime(t)-start)
	}
}

func TestAMethodWithNoSyncPointIsFoundWithItsCaller(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Profile: &out}
	v := record(t, r)
	for start := cpuTime(t); cpuTime(t)-start < 250*time.Millisecond; {
		call(t, v, "Known.repeat", "200000")
	}
	require.NoError(t, r.Stop())
	stacks, _ := readProfile(t, &out)
	found := timeIn(stacks, `^compiled: Known.bulky\(Known.java:\d+\)\|Known.repeat\(Known.java:\d+\)$`)
	assert.Greater(t, found, timeIn(stacks, `^compiled`)/2, stacks)
}

func TestTheTimeOfANativeMethodIsItsOwn(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Profile: &out}
	v := record(t, r, vm.WithMode(vm.Interpreted))
	for start := cpuTime(t); cpuTime(t)-start < 250*time.Millisecond; {
		call(t, v, "Known.copy", "200")
	}
	require.NoError(t, r.Stop())
	stacks, total := readProfile(t, &out)
	found := timeIn(stacks, `^native: java.lang.Object.clone\(.*\|Known.copy\(`)
	assert.Greater(t, found, (total-stacks[collectorStack])/2, stacks)
}

func TestTheProfileHasTheCollectorAndNoSleeper(t *testing.T) {
	var out bytes.Buffer
	v, r := record(t, &trace.Recorder{}), &trace.Recorder{Profile: &out}
	call(t, v, "java.lang.Thread.sleep(long)", "1")
	before := v.Stats().TotalPause
	require.NoError(t, r.Start(v.Runtime()))
	call(t, v, "java.lang.System.gc")
	call(t, v, "java.lang.Thread.sleep(long)", "100")
	require.NoError(t, r.Stop())
	stacks, total := readProfile(t, &out)
	collector := stacks[collectorStack]
	assert.Positive(t, collector)
	assert.Equal(t, v.Stats().TotalPause-before, collector)
	assert.Less(t, total-collector, 50*time.Millisecond, stacks)
}
