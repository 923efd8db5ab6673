package python_test

import (
	"errors"
	"testing"

	"github.com/crlint/crlint/internal/deploy/fixture"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// FuzzLower checks that any text gives a module, or an error with a place in the text.
func FuzzLower(f *testing.F) {
	for _, c := range fixture.Load(f, "../../../testdata/rules") {
		if c.Extension() == ".py" {
			f.Add(c.Code, true)
			f.Add(c.Code, false)
		}
	}
	f.Fuzz(func(t *testing.T, code string, variant bool) {
		file := source.NewFile("/index", []byte(code))
		var version stdlib.Version
		if variant {
			version.Major = 3
		}
		module, err := python.Lower(version, "index.py", file.Text())
		flaw, isFlaw := errors.AsType[*syntax.Error](err)
		if (module == nil) != isFlaw || isFlaw && flaw.Span.End > len(file.Content) {
			t.Fatalf("got module %v and error %v", module != nil, err)
		}
	})
}
