package ahead

import (
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jitvm/jitvm/internal/java/classfile"
	"github.com/jitvm/jitvm/internal/java/classpath"
	"github.com/jitvm/jitvm/internal/java/jimage"
)

func overloaded(t *testing.T) []byte {
	b := classfile.NewBuilder(classfile.Public|classfile.Super, "p/A", "java/lang/Object")
	for _, m := range []Method{{"f", "(I)V", false}, {"f", "(J)V", false}, {"has space", "()V", false}, {"g!", "()V", false}} {
		b.Method(classfile.Static, m.Name, m.Descriptor).Return("V")
	}
	data, err := b.Bytes()
	require.NoError(t, err)
	return data
}

func TestAPlanKeepsWhatItCanSpell(t *testing.T) {
	plan := NewPlan([]Step{
		{Module: "java.base", Class: "java/lang/Object"},
		{Class: "p/Has space"},
		{Class: "p/None", Proof: &classpath.Proof{}},
		{Class: "p/Two", Proof: &classpath.Proof{Loaded: []string{"q/X", "q/Y"}}, Methods: []Method{{"f", "()V", true}}},
		{Class: "p/Odd", Proof: &classpath.Proof{Loaded: []string{"q/X", "q/new\nline"}}},
	})
	assert.Equal(t, []jimage.Name{
		{Module: "java.base", Path: "java/lang/Object.class"}, {Path: "p/None.class"}, {Path: "p/Two.class"}, {Path: "p/Odd.class"},
	}, plan.Files())
	var proofs []*classpath.Proof
	for l := range plan.lines {
		proofs = append(proofs, l.proof())
	}
	assert.Equal(t, []*classpath.Proof{nil, {Loaded: []string{}}, {Loaded: []string{"q/X", "q/Y"}}, nil}, proofs)
}

func TestAShelfPreparesThePlannedMethodsOnce(t *testing.T) {
	data := overloaded(t)
	var reads atomic.Int32
	methods := []Method{{"gone", "()V", false}, {"f", "(J)V", true}, {"has space", "()V", false}, {"g!", "()V", false}}
	s := NewShelf(NewPlan([]Step{{Class: "p/Gone"}, {Class: "p/A", Methods: methods}}), func(_, name string) (classpath.File, error) {
		if name != "p/A.class" {
			return classpath.File{}, fs.ErrNotExist
		}
		reads.Add(1)
		return classpath.File{Data: data}, nil
	})
	var racers sync.WaitGroup
	for range 4 {
		racers.Go(s.fill)
	}
	file, err := s.Find("", "p/A.class")
	racers.Wait()
	require.NoError(t, err)
	assert.Equal(t, "p/A", file.Parsed.File.Name)
	assert.EqualValues(t, 1, reads.Load())

	planned := s.find("", "p/A.class").plannedMethods()
	require.Len(t, planned, 2)
	for i, want := range []struct {
		position int
		hot      bool
	}{{1, true}, {3, false}} {
		assert.Equal(t, want.position, planned[i].position)
		assert.Equal(t, want.hot, planned[i].hot)
		assert.NotNil(t, planned[i].draft.Load())
	}

	_, err = s.Find("", "p/Gone.class")
	assert.ErrorIs(t, err, fs.ErrNotExist)
	other, err := s.Find("other.module", "p/A.class")
	require.NoError(t, err)
	assert.Nil(t, other.Parsed, "the plan's is on the class path")
}

func TestAnyTextServesAsAPlan(t *testing.T) {
	data := overloaded(t)
	whole := string(NewPlan([]Step{{Class: "p/A", Methods: []Method{{"f", "(I)V", true}}, Proof: &classpath.Proof{Loaded: []string{"q/X"}}}}))
	for end := range len(whole) {
		for _, text := range []string{whole[:end], whole[:end] + "\n", strings.Repeat(whole[end:], 2)} {
			s := NewShelf(Plan(text), func(string, string) (classpath.File, error) { return classpath.File{Data: data}, nil })
			s.fill()
			file, err := s.Find("", "p/A.class")
			require.NoError(t, err)
			assert.Equal(t, data, file.Data)
		}
	}
}

func TestAVMThatMustWaitGoesOnWithThePlan(t *testing.T) {
	data := overloaded(t)
	begun, secondRead := make(chan struct{}), make(chan struct{})
	s := NewShelf(NewPlan([]Step{{Class: "p/First"}, {Class: "p/Second"}}), func(_, name string) (classpath.File, error) {
		if name == "p/First.class" {
			close(begun)
			<-secondRead
		} else {
			close(secondRead)
		}
		return classpath.File{Data: data}, nil
	})
	var filler sync.WaitGroup
	filler.Go(s.fill)
	<-begun
	file, err := s.Find("", "p/First.class")
	filler.Wait()
	require.NoError(t, err)
	assert.NotNil(t, file.Parsed)
}
