package trace_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jitvm/jitvm/trace"
	"github.com/jitvm/jitvm/vm"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"
)

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

// query follows a path of descendants, each a tag, a #id or a .class.
func query(root *html.Node, path ...string) (found []*html.Node) {
	if len(path) == 0 {
		return []*html.Node{root}
	}
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && slices.Contains([]string{n.Data, "#" + attribute(n, "id"), "." + attribute(n, "class")}, path[0]) {
			found = append(found, query(n, path[1:]...)...)
		}
	}
	return found
}

func texts(root *html.Node, path ...string) (all []string) {
	for _, match := range query(root, path...) {
		var text strings.Builder
		for n := range match.Descendants() {
			if n.Type == html.TextNode {
				text.WriteString(n.Data + " ")
			}
		}
		all = append(all, strings.Join(strings.Fields(text.String()), " "))
	}
	return all
}

func lines(root *html.Node, path ...string) string { return strings.Join(texts(root, path...), "\n") }

// readPage parses a report, and checks that it loads nothing and that its links lead somewhere.
func readPage(t *testing.T, data *bytes.Buffer) *html.Node {
	assert.NotRegexp(t, `url\(|@import|ZgotmplZ|NaN`, data.String())
	page, err := html.Parse(data)
	require.NoError(t, err)
	for n := range page.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		assert.NotContains(t, []string{"script", "img", "link", "iframe"}, n.Data)
		if href := attribute(n, "href"); href != "" {
			assert.Len(t, query(page, href), 1, href)
		}
	}
	return page
}

func TestTheReportShowsTheHotMethod(t *testing.T) {
	var out bytes.Buffer
	runHot(t, &trace.Recorder{Report: &out}, vm.Tiered)
	page := readPage(t, &out)
	assert.Equal(t, "Known.spin(int)", texts(page, "#methods", "code")[0])
	code := query(page, ".code")[0]
	assert.Equal(t, "Known.hot(int)", texts(code, "summary", "code")[0])
	assert.Equal(t, "#"+attribute(query(code, "p")[0], "id"), attribute(query(page, "#methods", "a")[0], "href"))
	assert.Equal(t, []string{"Known.outer(int)", "Known.spin(int)", "Known.square(int)"}, texts(code, ".tree", ".callee"))
	assert.Equal(t, []string{"Known.spin(int)", "Known.square(int)"}, texts(code, ".tree", "ul", ".callee"))
	assert.Regexp(t, `(?m)^Known.square 2: imul line 4 \+0x\w+ .*mul`, lines(code, ".beside", "tr"))
	assert.Contains(t, lines(code, ".bytecode"), "11: invokestatic Known.outer")
}

func TestTheReportShowsTheHistory(t *testing.T) {
	var out bytes.Buffer
	r := &trace.Recorder{Report: &out}
	v := record(t, r)
	call(t, v, "Known.history")
	call(t, v, "Known.branch", "-1")
	require.NoError(t, r.Stop())
	page, stats := readPage(t, &out), v.Stats()
	assert.Subset(t, texts(page, "#figures", "div"), []string{
		fmt.Sprint(stats.Compiled, " compilations"), fmt.Sprint(stats.Deoptimizations, " deoptimizations"),
	})
	for _, lane := range []string{".compiled", ".deoptimized", ".retired", ".paused"} {
		assert.NotEmpty(t, query(page, "#timeline", lane, "rect"), lane)
	}
	assert.Empty(t, query(page, "#timeline", ".declined", "rect"))
	setbacks := lines(page, "#setbacks", "tr")
	assert.Regexp(t, `1 deoptimized unreached Known.branch\(int\) Known.branch\(Known.java:\d+\)`, setbacks)
	assert.Regexp(t, `1 invalidated .* Known.sides\(Known\$Shape\)`, setbacks)
	areas := query(page, ".chart", "polygon")
	require.Len(t, areas, 3)
	for _, area := range areas {
		assert.Regexp(t, `,\d\d?\.\d`, attribute(area, "points"), "it rises above the axis, which is at 100")
	}
}

func TestNamesStayTextInTheReport(t *testing.T) {
	var out bytes.Buffer
	const title = "</title><script>alert(1)</script>"
	runHostile(t, &trace.Recorder{Report: &out, Title: title})
	page := readPage(t, &out)
	assert.Equal(t, []string{title}, texts(page, "h1"))
	assert.Contains(t, texts(page, "summary", "code"), shownClass+"."+shownMethod+"()")
	assert.Contains(t, texts(page, ".callee"), shownClass+"."+shownMethod+"()")
	assert.Contains(t, lines(page, ".bytecode"), `ldc "</code><img src=x>"`)
}
