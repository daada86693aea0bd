package symbol

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"größe 😀 <&'>":       "größe 😀 <&'>",
		"a\tb\n\x00\x7f":     `a\u0009b\u000a\u0000\u007f`,
		"\u0085\u2028\u202e": `\u0085\u2028\u202e`,
		"\ufffe😀\U000e0001":  `\ufffe😀\udb40\udc01`,
		"\xed\xb0\x80x\xff":  `\udc00x` + "\ufffd",
	} {
		assert.Equal(t, want, Printable(text))
	}
}
