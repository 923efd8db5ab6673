package js

import (
	"regexp"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/source"
)

// unknownSyntax matches valid TypeScript that the grammar lacks. What its group captures does nothing at run time.
var unknownSyntax = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(export +type +\*[^;\n]*)`),
		regexp.MustCompile(`\babstract +(async)\b`),
		regexp.MustCompile(`(import\(['"][^'"\n]*['"]\)\.)[A-Z]`), // a type from another module
		regexp.MustCompile(`[<,] *(in out|in|out) +[A-Z]`),
		regexp.MustCompile(`export [^;\n]*from *['"][^'"\n]*['"] *(with *\{[^}\n]*\})`),
	}
})

// withoutUnknownSyntax returns the text with spaces in place of unknownSyntax, or nil if it has none.
func withoutUnknownSyntax(text *source.Text) *source.Text {
	code := []byte(text.Content)
	for _, pattern := range unknownSyntax() {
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
