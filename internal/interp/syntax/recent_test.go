//go:build cgo

package syntax

import (
	"testing"

	"github.com/crlint/crlint/internal/source"
)

func TestEqualTextsKeepTheirOwnPlacesAndGrammars(t *testing.T) {
	for _, c := range []struct {
		path    string
		grammar Grammar
		root    string
	}{{"a.py", Python, "module"}, {"b.py", Python, "module"}, {"c.js", JavaScript, "program"}} {
		tree, err := Parse(c.grammar, source.NewFile(c.path, []byte("x = 1\n")).Text())
		if err != nil {
			t.Fatal(err)
		}
		if path := tree.Span(tree.Root).Path(); path != c.path || tree.Root.Kind != c.root {
			t.Errorf("got a %s in %s, want a %s in %s", tree.Root.Kind, path, c.root, c.path)
		}
	}
}
