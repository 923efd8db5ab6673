package js

import (
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// unknownSyntax matches valid TypeScript that the grammar lacks. What its group captures does nothing at run time.
var unknownSyntax = []lazy.Regexp{
	lazy.NewRegexp(`(export +type +\*[^;\n]*)`),
	lazy.NewRegexp(`\babstract +(async)\b`),
	lazy.NewRegexp(`(import\(['"][^'"\n]*['"]\)\.)[A-Z]`), // a type from another module
	lazy.NewRegexp(`[<,] *(in out|in|out) +[A-Z]`),
	lazy.NewRegexp(`export [^;\n]*from *['"][^'"\n]*['"] *(with *\{[^}\n]*\})`),
}

// withoutUnknownSyntax returns the text with spaces in place of unknownSyntax, or nil if it has none.
func withoutUnknownSyntax(text *source.Text) *source.Text {
	code := []byte(text.Content)
	for _, pattern := range unknownSyntax {
		for _, at := range pattern.FindAllStringSubmatchIndex(text.Content, -1) {
			copy(code[at[2]:], strings.Repeat(" ", at[3]-at[2]))
		}
	}
	if string(code) == text.Content {
		return nil
	}
	other := *text
	other.Content = string(code)
	return &other
}
