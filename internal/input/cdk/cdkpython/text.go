package cdkpython

import (
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
)

// What apps do to the text of inline code. Each gives nil for a text that is not known, and keeps
// the origins of one that is, so that findings land where it was written.

func reindent(app *untyped.App, c cdk.Call, change func(string) string) eval.Results {
	text, isKnown := eval.TextOf(c.Arg(0))
	if !isKnown {
		return nil
	}
	return c.Return(eval.String(change(text)).With(app.OriginsOf(c.State, c.Arg(0))))
}

// dedent removes the indentation that all lines with any text share.
func dedent(text string) string {
	lines, common := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), len(text)
	for _, line := range lines {
		if code := strings.TrimLeft(line, " \t"); code != "" {
			common = min(common, len(line)-len(code))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(common, len(line)):]
	}
	return strings.Join(lines, "\n")
}

// cleandoc is dedent for a text whose first line starts right after the quotes.
func cleandoc(text string) string {
	first, rest, _ := strings.Cut(text, "\n")
	return strings.Trim(strings.TrimSpace(first)+"\n"+dedent(rest), "\n")
}

func lines(app *untyped.App, c cdk.Call, content eval.Value) eval.Results {
	text, isKnown := eval.TextOf(content)
	if !isKnown {
		return nil
	}
	var all []eval.Value
	for line := range strings.Lines(text) {
		all = append(all, eval.String(line).With(app.OriginsOf(c.State, content)))
	}
	return c.Return(app.NewList(c.State, all...))
}
