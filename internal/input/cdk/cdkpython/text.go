package cdkpython

import (
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source/lazy"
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

// template is the payload of a string.Template.
type template struct{ text eval.Value }

func (t template) Contents() eval.Value { return t.text }

var placeholder = lazy.NewRegexp(`\$(\$|[A-Za-z_]\w*|\{[A-Za-z_]\w*\})`)

func (t template) substitute(app *untyped.App, c cdk.Call) eval.Results {
	text, isKnown := eval.TextOf(t.text)
	if !isKnown {
		return nil
	}
	from, end := app.OriginsOf(c.State, t.text), 0
	var parts []eval.Value
	for _, match := range placeholder.FindAllStringIndex(text, -1) {
		parts = append(parts, eval.String(text[end:match[0]]).With(from), substitution(app, c, strings.Trim(text[match[0]+1:match[1]], "{}")))
		end = match[1]
	}
	return c.Return(app.Concat(c.State, append(parts, eval.String(text[end:]).With(from))...))
}

// substitution returns the value of a placeholder, from the call's named arguments or its dict.
func substitution(app *untyped.App, c cdk.Call, name string) eval.Value {
	if name == "$" {
		return eval.String(name)
	}
	for _, named := range c.Named {
		if named.Name == name {
			return named.Value
		}
	}
	if mapping := c.State.Object(c.Arg(0)); mapping != nil && mapping.Get(name) != nil {
		return mapping.Get(name)
	}
	return app.Synthesis.Unread()
}
