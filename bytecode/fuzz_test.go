package bytecode

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzDescriptor compares the parsers with the grammar of section 4.3 of the JVM specification.
func FuzzDescriptor(f *testing.F) {
	const field = `\[{0,255}(?:[ZBCSIJFD]|L[^.;\[/]+(?:/[^.;\[/]+)*;)`
	fieldGrammar, methodGrammar := regexp.MustCompile(`^`+field+`$`), regexp.MustCompile(`^\((?:`+field+`)*\)(?:V|`+field+`)$`)
	for _, seed := range []string{"I", "[[Lp/A;", "()V", "(IJ[Ljava/lang/String;)[D", "(L);)L(;", strings.Repeat("[", 255) + "I"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		require.Equal(t, fieldGrammar.MatchString(text), IsFieldDescriptor(text))
		params, result, err := ParseMethod(text)
		require.Equal(t, methodGrammar.MatchString(text), err == nil)
		if err == nil {
			require.Equal(t, text, "("+strings.Join(params, "")+")"+result)
			for _, param := range params {
				require.True(t, IsFieldDescriptor(param))
			}
		}
	})
}
