package python

import (
	"path"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// textFunctions are the standard functions of strings that are computed where those are known.
func textFunctions() stdlib.Table {
	table := stdlib.Table{
		"textwrap.dedent":          ofKnownTexts(dedent, stdlib.Pure),
		"distutils.util.strtobool": ofKnownTexts(truthOfWord, stdlib.Unmodelled),
		"ast.literal_eval":         ofKnownTexts(namedConstant, stdlib.Unmodelled),
	}
	for _, module := range []string{"os.path.", "posixpath."} {
		table[module+"join"] = ofKnownTexts(joinPath, stdlib.Pure)
		table.With(module, "basename dirname split splitext", ofKnownTexts(splitPath, stdlib.Pure))
	}
	return table
}

// ofKnownTexts falls back on the other behaviour if an argument is unknown, or if compute returns nil.
func ofKnownTexts(compute func(c *eval.Call, texts []string) eval.Value, otherwise stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		texts, isKnown := allTexts(c.State, c.Args)
		if !isKnown || len(texts) == 0 || len(texts) != len(c.Arguments()) {
			return otherwise(l, c)
		}
		l.Spend(len(texts[0]) / 64)
		result := compute(c, texts)
		if result == nil {
			return otherwise(l, c)
		}
		if s, isScalar := result.(*eval.Scalar); isScalar {
			return l.Computed(c, s)
		}
		return c.Return(result)
	}
}

// knownTexts returns the items of a list, if all are known strings.
func knownTexts(st *eval.State, v eval.Value) (texts []string, isKnown bool) {
	if list := exactList(st, v); list != nil {
		return allTexts(st, list.Items)
	}
	return nil, false
}

func allTexts(st *eval.State, values []eval.Value) (texts []string, isKnown bool) {
	for _, v := range values {
		text, isText := eval.TextOf(st.Resolve(v))
		if !isText {
			return nil, false
		}
		texts = append(texts, text)
	}
	return texts, true
}

func dedent(_ *eval.Call, texts []string) eval.Value {
	lines := strings.Split(texts[0], "\n")
	var indents []string
	for i, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest == "" {
			lines[i] = ""
		} else {
			indents = append(indents, strings.TrimSuffix(line, rest))
		}
	}
	if indents != nil {
		// What the first and the last in order have in common, all have.
		margin, last := slices.Min(indents), slices.Max(indents)
		for !strings.HasPrefix(last, margin) {
			margin = margin[:len(margin)-1]
		}
		for i, line := range lines {
			lines[i] = strings.TrimPrefix(line, margin)
		}
	}
	return eval.String(strings.Join(lines, "\n"))
}

func joinPath(_ *eval.Call, parts []string) eval.Value {
	joined := ""
	for _, part := range parts {
		switch {
		case strings.HasPrefix(part, "/"):
			joined = part
		case joined == "" || strings.HasSuffix(joined, "/"):
			joined += part
		default:
			joined += "/" + part
		}
	}
	return eval.String(joined)
}

func splitPath(c *eval.Call, texts []string) eval.Value {
	dir, file := path.Split(texts[0])
	if trimmed := strings.TrimRight(dir, "/"); trimmed != "" {
		dir = trimmed
	}
	switch c.Callee.Member {
	case "basename":
		return eval.String(file)
	case "dirname":
		return eval.String(dir)
	case "split":
		return textList(c, dir, file)
	}
	extension := path.Ext(strings.TrimLeft(file, "."))
	return textList(c, strings.TrimSuffix(texts[0], extension), extension)
}

func truthOfWord(c *eval.Call, texts []string) eval.Value {
	c.NoteUse(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	switch strings.ToLower(texts[0]) {
	case "y", "yes", "t", "true", "on", "1":
		return eval.Number(1)
	case "n", "no", "f", "false", "off", "0":
		return eval.Number(0)
	}
	return nil
}

func namedConstant(c *eval.Call, texts []string) eval.Value {
	c.NoteUse(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	return map[string]eval.Value{"True": eval.True, "False": eval.False, "None": eval.Null}[texts[0]]
}
