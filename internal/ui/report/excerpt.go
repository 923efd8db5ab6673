package report

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/crlint/crlint/internal/source"
)

// Sizes of an excerpt, in characters.
const (
	excerptLength = 120
	excerptLead   = 30 // kept before the span when the line is cut
	tabWidth      = 4
)

const ellipsis = "..."

// excerpt returns the first line of a span as it is shown, and the marks that go under it.
// Indentation is left out, and a long line is cut to a window around the span.
func excerpt(span source.Span) (line, marks string) {
	whole := span.File.Line(span.Position().Line)
	text := whole.Text()
	start := min(span.Start-whole.Start, len(text))
	end := min(span.End-whole.Start, len(text))

	from := min(len(text)-len(strings.TrimLeft(text, " \t")), start)
	to := advance(text, from, excerptLength)
	var shown strings.Builder
	if to < len(text) && to < advance(text, start, excerptLead) {
		from = start
		for range excerptLead {
			_, size := utf8.DecodeLastRuneInString(text[:from])
			from -= size
		}
		to = advance(text, from, excerptLength)
		shown.WriteString(ellipsis)
	}

	// The width of ambiguous characters must not depend on the locale: output is the same everywhere.
	widths := runewidth.Condition{StrictEmojiNeutral: true}
	write := func(from, to int) (width int) {
		for offset := from; offset < to; {
			g, size := glyph(text, offset)
			if g == "\t" {
				g = strings.Repeat(" ", tabWidth)
			}
			shown.WriteString(g)
			offset += size
		}
		return widths.StringWidth(shown.String())
	}
	before := write(from, start)
	through := write(start, min(end, to))
	write(end, to)
	if to < len(text) {
		shown.WriteString(ellipsis)
	}
	return strings.TrimRight(shown.String(), " "), strings.Repeat(" ", before) + "^" + strings.Repeat("~", max(through-before-1, 0))
}

// advance returns the offset that is some characters further on, or the end of the text.
func advance(text string, offset, characters int) int {
	for range characters {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}
