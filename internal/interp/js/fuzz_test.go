package js_test

import (
	"errors"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// FuzzLower checks that any text gives a module, or an error with a place in the text.
func FuzzLower(f *testing.F) {
	for _, c := range fixture.Load(f, "../../../testdata/rules") {
		if c.Extension() != ".py" && c.Extension() != ".go" {
			f.Add(c.Code, true)
			f.Add(c.Code, false)
		}
	}
	f.Fuzz(func(t *testing.T, code string, variant bool) {
		file := source.NewFile("/index", []byte(code))
		module, err := js.Lower(map[bool]string{false: "index.js", true: "index.ts"}[variant], file.Text())
		flaw, isFlaw := errors.AsType[*syntax.Error](err)
		if (module == nil) != isFlaw || isFlaw && flaw.Span.End > len(file.Content) {
			t.Fatalf("got module %v and error %v", module != nil, err)
		}
	})
}
