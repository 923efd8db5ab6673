package grammar

import (
	"errors"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// Each sample is valid from 3.since on, or with a since of 0 in no Python 3.
var samples = []struct {
	code    string
	since   int
	message string
}{
	{"print >>f, x\nmatch = type = 1\nmatch[0]: int = 2\n", 6, ""},
	{"x = [a for a, in b if c if d] + [*e][::2, 1:]\nwith (a), (b) as c: pass", 6, ""},
	{"x = f'{a!r:>{b}} {{ {c[\"k\"]} \\N{DASH}' \\\n  rb'\\''\r\nif x:\r\n\tpass\r\n", 6, ""},
	{"async def f(a, *, b=1, c, **d):\n  async with e as (g, h):\n    yield await i\n", 6, ""},
	{"if (n := 1): pass", 8, "needs Python 3.8"},
	{"match x:\n  case {'a': [1, *_]} if y: pass\n", 10, "needs Python 3.10"},
	{"try: pass\nexcept* A: pass", 11, "needs Python 3.11"},
	{`x = f"{d["k"]}"`, 12, "needs Python 3.12"},
	{"type A[T] = list[T]", 12, "needs Python 3.12"},
	{"def f[T = str](a: T): pass", 13, "needs Python 3."},
	{"try: pass\nexcept A, e: pass", 14, "is Python 2"},
	{"x = t'{a}'", 14, "needs Python 3.14"},
	{"print 'a'", 0, "is Python 2"},
	{"x = 0644", 0, "is Python 2"},
	{"raise A, 'b'", 0, "is Python 2"},
	{"x = {'a': 'b'\n 'c': 'd'}", 0, "a comma is missing"},
	{"x = 'a'b", 0, "`b` is not expected"},
	{"import a import b", 0, "`import` is not expected"},
	{"if a = 1: pass", 0, "`=` is not expected"},
	{"if a\n  pass", 0, "a colon is missing"},
	{"f(a=1, 2)", 0, "a positional argument"},
	{"f(a=1, a=2)", 0, "given twice"},
	{"f() = 1", 0, "nothing can be assigned"},
	{"try: pass\nx = 1", 0, "neither except nor finally"},
	{"if a: pass\nx = 1\nelse: pass", 0, "`else` is not expected"},
	{"return 1", 0, "outside a function"},
	{"def f(a=1, b): pass", 0, "without a default"},
	{"if a:\n\tb\n        c", 0, "mixes tabs"},
	{"if a:\nb", 0, "an indented block is missing"},
	{"a\n  b", 0, "indented for no reason"},
	{"x = a[1\ny = 2\n", 0, "this [ is never closed"},
	{"x = (1", 0, "never closed"},
	{"x = 'a\n'", 0, "never closed"},
	{"x = “a”", 0, "this character"},
}

func check(code string, major, minor int) *syntax.Error {
	_, err := Check(source.NewFile("/index.py", []byte(code)).Text(), stdlib.Version{Major: major, Minor: minor})
	flaw, _ := errors.AsType[*syntax.Error](err)
	return flaw
}

func TestSamples(t *testing.T) {
	for _, sample := range samples {
		for minor := 6; minor <= latestMinor; minor++ {
			flaw := check(sample.code, 3, minor)
			isValid := sample.since != 0 && minor >= sample.since
			if isValid != (flaw == nil) || flaw != nil && (!flaw.Certain || !strings.Contains(flaw.Message, sample.message)) {
				t.Errorf("%q on 3.%d: got %+v", sample.code, minor, flaw)
			}
		}
	}
}

func TestDoubt(t *testing.T) {
	if flaw := check("print 'a', 0644\nexec 'b' in c\n", 0, 0); flaw != nil {
		t.Errorf("an unknown version may be Python 2: got %v", flaw)
	}
	if flaw := check("lazy import json", 3, latestMinor+1); flaw == nil || flaw.Certain {
		t.Errorf("a newer version may have new forms: got %+v", flaw)
	}
	if flaw := check("x = [1 "+source.Placeholder(0)+"]", 3, 12); flaw == nil || flaw.Certain {
		t.Errorf("a placeholder may hold the comma: got %+v", flaw)
	}
	if flaw := check(strings.Repeat("(", 100_000), 3, 12); flaw == nil || !flaw.OverLimit {
		t.Errorf("nesting has a limit: got %+v", flaw)
	}
}

func FuzzCheck(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.code, 3, 12)
	}
	f.Fuzz(func(t *testing.T, code string, major, minor int) {
		if flaw := check(code, major, minor); flaw != nil && flaw.Span.End > len(flaw.Span.File.Content) {
			t.Fatalf("the error %v is outside the text", flaw)
		}
	})
}
