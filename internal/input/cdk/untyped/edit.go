package untyped

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// AddElement returns the edit that adds an element to the end of a literal or an argument list,
// in the layout that it has. Last is the place of its last value, if it has one.
func AddElement(literal, last source.Span, element string) (source.Edit, bool) {
	content := literal.File.Content
	closing := literal.End - 1
	if literal.End <= literal.Start || !strings.ContainsRune("})", rune(content[closing])) {
		return source.Edit{}, false
	}
	insert := func(at int, text string) (source.Edit, bool) {
		return source.Edit{Span: source.Span{File: literal.File, Start: at, End: at}, Text: text}, true
	}
	if !last.IsValid() {
		return insert(closing, element)
	}
	last.End += len(typeSuffix.FindString(content[min(last.End, closing):closing]))
	// What follows the last value is known to be no code only if it is a comma, white space and comments.
	tail := commentsAndSpace.ReplaceAllString(content[min(last.End, closing):closing], "")
	if tail != "" && tail != "," {
		return source.Edit{}, false
	}
	closingLine := literal.File.Line(literal.File.Position(closing).Line)
	if strings.TrimSpace(content[closingLine.Start:closing]) != "" {
		return insert(last.End, ", "+element)
	}
	lineEnd := "\n"
	if strings.Contains(content, "\r\n") {
		lineEnd = "\r\n"
	}
	indent := elementIndent(literal)
	if tail == "" {
		// A comment after the last value stays on that value's line.
		between := source.Span{File: literal.File, Start: last.End, End: closingLine.Start}
		return source.Edit{Span: between, Text: "," + between.Text() + indent + element + lineEnd}, true
	}
	return insert(closingLine.Start, indent+element+","+lineEnd)
}

// typeSuffix matches what TypeScript writes after a value, and the value's place leaves out.
var typeSuffix = lazy.NewRegexp(`^(?:!|[ \t]+(?:as|satisfies)[ \t]+[\w.]+(?:<[\w., ]+>)?(?:\[\])?)+`)

var commentsAndSpace = lazy.NewRegexp(`\s+|(//|#).*|(?s:/\*.*?\*/)`)

// elementIndent returns the indentation of the second line of a literal that has one.
func elementIndent(literal source.Span) string {
	for line := literal.Position().Line + 1; ; line++ {
		text := literal.File.Line(line).Text()
		if code := strings.TrimLeft(text, " \t"); code != "" {
			return text[:len(text)-len(code)]
		}
	}
}

// LastValue returns the place of the value that is written last in a literal, or nowhere.
func LastValue(literal *ir.Record) (last source.Span) {
	for _, entry := range literal.Entries {
		if span := entry.Value.Pos(); span.End > last.End {
			last = span
		}
	}
	return last
}

// PlanElement returns the edits that add an element, in which %d stands for the seconds, after any edits that it needs.
// It returns nil if the literal cannot be added to.
func PlanElement(literal, last source.Span, element string, needs ...source.Edit) func(seconds int) []source.Edit {
	if _, ok := AddElement(literal, last, element); !ok {
		return nil
	}
	return func(seconds int) []source.Edit {
		edit, _ := AddElement(literal, last, fmt.Sprintf(element, seconds))
		return append(slices.Clip(needs), edit)
	}
}
