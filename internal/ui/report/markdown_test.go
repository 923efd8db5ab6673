package report

import (
	"slices"
	"strings"
	"testing"
)

func TestProseHasNoMarkupButCode(t *testing.T) {
	for text, want := range map[string]string{
		"set `a_b<c>` in x_y":     "set `a_b<c>` in x\\_y",
		"`a` and `b`":             "`a` and `b`",
		"odd ` <img src=x>":       "odd \\` &lt;img src=x&gt;",
		"``<b>``":                 "\\`\\`&lt;b&gt;\\`\\`",
		"@team [a](https://b) #1": "@&#8203;team \\[a\\](https:&#8203;//b) \\#&#8203;1",
		"two\nlines":              `two\\x0alines`,
		"":                        "",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	result := sample()
	result.Findings = slices.Repeat(result.Findings, 2000)
	var out strings.Builder
	if err := Markdown(&out, result, "crlint", ""); err != nil {
		t.Fatal(err)
	}
	text := out.String()
	if len(text) > 65_536 || !strings.Contains(text, "more items did not fit") || strings.Contains(text, "**note**") {
		t.Errorf("%d bytes, which end in %q", len(text), text[len(text)-200:])
	}
	if want := "  - Help: Pass an id:\n    ```\n      send(id)\n    ```\n"; !strings.Contains(text, want) {
		t.Errorf("no %q in %q", want, text[:600])
	}
}
