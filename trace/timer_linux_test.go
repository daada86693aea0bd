package trace_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
	"github.com/jitvm/jitvm/vmiface"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func timerInterval(t *testing.T) time.Duration {
	timer, err := unix.Getitimer(unix.ItimerVirtual)
	require.NoError(t, err)
	return time.Duration(timer.Interval.Nano())
}

func TestTheTimerRunsOnlyWhileCodeIsSampled(t *testing.T) {
	first, second := &trace.Recorder{Profile: io.Discard}, &trace.Recorder{Profile: io.Discard}
	a, b := record(t, first), record(t, second)
	require.NoError(t, errors.Join(a.Runtime().StartCode(), b.Runtime().StartCode(), first.Stop()))
	assert.Positive(t, timerInterval(t))
	_, err := b.Runtime().AllocPages(1)
	require.NoError(t, err)
	assert.Zero(t, timerInterval(t), "C might enter that page")

	stop, err := a.Runtime().SampleCode(func(vmiface.Interrupt) {})
	require.NoError(t, err)
	defer stop()
	assert.Positive(t, timerInterval(t))
	require.NoError(t, a.Close())
	assert.Zero(t, timerInterval(t))
}

func TestAnEmbeddersTimerIsLeftAlone(t *testing.T) {
	_, err := unix.Setitimer(unix.ItimerVirtual, unix.MakeItimerval(time.Hour, time.Hour))
	require.NoError(t, err)
	defer unix.Setitimer(unix.ItimerVirtual, unix.Itimerval{})
	var out bytes.Buffer
	runHot(t, &trace.Recorder{Profile: &out}, vm.Tiered)
	assert.Equal(t, time.Hour, timerInterval(t))
	stacks, total := readProfile(t, &out)
	assert.Greater(t, timeIn(stacks, `^compiled: .*Known.hot`), total/2)
}
