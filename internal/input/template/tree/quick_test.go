package tree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/source"
)

// usual is YAML that the quick reader must not decline.
var usual = []string{
	"# note\n---\na: b # note\nc:\n  d: 1\n\n  e:\nf: ~\n",
	"a:\n- b\n-\n- - c\n  - d\n- e: f\n  g: h\ni:\n  - j\n",
	"a: !Ref b\nc: !If\n  - d\n  - !GetAtt e.f\ng: !GetAZs\nh: !Join\n- i\nj: !Base64\n  Fn::Sub: 1\n",
	"a: [b, 'c', !Ref d, {e: f, \"g\": [1,\n   2], }, []] # note\nh: !If [i, !Sub 'j', k:l]\n",
	"a: 'it''s'\nb: \"c\\n\\\"d\"\n'e' : \"\\u00e9\\\n  f\"\ng: 'h\n\n  i'\n",
	"a: b\n  c\n\n  d\ne: f#g h:i é\nj:\n  k\n",
	"a: |\n\n  b\n   \tc\n\n  # d\n\ne: !Sub |- # note\n  f\ng:\n- >\n  h\n  i\n\n  j\n    k\n  l\n- >-\n  m",
	"a: [1, -1.5, 08, 0x1F, 1e3, 1_000, .inf, 2012-10-17, 1.2.3, 10.0.0.0/16, -c, yes, True, null]\n",
	"a: 1\nb: 2\na: 3\n",
	"a:\n  b: [c: d, 'e': !Ref f, g,\n    {h: i\n  }\n  ]\n  j:\n  - :k\n  - 'l'",
}

// describe shows all that a node holds.
func describe(n *Node) string {
	text := fmt.Sprintf("(%d %d %q %d-%d", n.Kind, n.Style, n.Text, n.Span.Start, n.Span.End)
	for _, item := range n.Items {
		text += describe(item)
	}
	for _, field := range n.Fields {
		text += describe(field.Key) + describe(field.Value)
	}
	return text + ")"
}

// compareReaders fails if the quick reader gives a tree that the library does not.
func compareReaders(t *testing.T, content string) (accepted bool) {
	t.Helper()
	file := &source.File{Content: maskUnusual(content)}
	quick := readQuickly(file, file.Content)
	if quick == nil {
		return false
	}
	documents, err := parseWithLibrary(file, file.Content)
	if err != nil || len(documents) != 1 {
		t.Errorf("%q: the library gives %d documents and the error %v", content, len(documents), err)
	} else if got, want := describe(quick), describe(documents[0]); got != want {
		t.Errorf("%q:\n got %s\nwant %s", content, got, want)
	}
	return true
}

func TestQuickReaderTakesUsualYAML(t *testing.T) {
	for _, content := range usual {
		if !compareReaders(t, content) {
			t.Errorf("declined %q", content)
		}
	}
}

func TestQuickReaderAgreesAfterEdits(t *testing.T) {
	pieces := append(strings.Split(" \n\t\r:-#'\"\\[]{},!|>&*?%+.01aé\u00a0", ""),
		"", "", "  ", "\n ", "\n  ", "\n    ", ": ", "- ", " #", "---", "...", "<<", "!Ref ", "|\n", ">-\n", "k: v")
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 50_000 {
		content := usual[random.IntN(len(usual))]
		for range 1 + random.IntN(4) {
			at := random.IntN(len(content) + 1)
			cut := []int{0, 0, 0, 1, 1, 2, 5, 20}[random.IntN(8)]
			content = content[:at] + pieces[random.IntN(len(pieces))] + content[min(at+cut, len(content)):]
		}
		if compareReaders(t, content) {
			accepted++
		}
	}
	if accepted < 5000 {
		t.Errorf("only %d texts were compared", accepted)
	}
}

func FuzzQuickReader(f *testing.F) {
	for _, content := range usual {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) { compareReaders(t, content) })
}
