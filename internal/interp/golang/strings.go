package golang

import (
	"path"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func stringFunctions() stdlib.Table {
	join := func(l *stdlib.Library, c *eval.Call) eval.Results {
		return l.Join(c, l.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More}), eval.String("/")).
			Then(func(st *eval.State, joined eval.Value) eval.Results {
				if text, ok := eval.TextOf(joined); ok && text != "" {
					// Empty elements at the start are skipped; they do not make the path absolute.
					for i := 0; i < len(c.Args) && eval.IsFalsy(c.Arg(i)); i++ {
						text = strings.TrimPrefix(text, "/")
					}
					return l.Computed(c.On(st), eval.String(path.Join(text)))
				}
				return st.Gives(joined)
			})
	}
	t := stdlib.Table{
		"fmt.Sprintf":             sprintf,
		"fmt.Sprint":              sprint,
		"strings.Repeat":          repeat,
		"strings.ToLower":         stdlib.AsMethod(stdlib.Transform(strings.ToLower)),
		"strings.ToUpper":         stdlib.AsMethod(stdlib.Transform(strings.ToUpper)),
		"strings.TrimSpace":       stdlib.AsMethod(stdlib.Transform(strings.TrimSpace)),
		"strings.TrimPrefix":      stdlib.AsMethod(stdlib.TransformWith(strings.TrimPrefix)),
		"strings.TrimSuffix":      stdlib.AsMethod(stdlib.TransformWith(strings.TrimSuffix)),
		"strings.Trim":            stdlib.AsMethod(stdlib.TransformWith(strings.Trim)),
		"strings.HasPrefix":       stdlib.AsMethod(stdlib.TestText(strings.HasPrefix)),
		"strings.HasSuffix":       stdlib.AsMethod(stdlib.TestText(strings.HasSuffix)),
		"strings.Contains":        stdlib.AsMethod(stdlib.TestText(strings.Contains)),
		"strings.EqualFold":       stdlib.AsMethod(stdlib.TestText(strings.EqualFold)),
		"strings.Index":           stdlib.AsMethod(stdlib.FindText),
		"strings.Split":           stdlib.AsMethod(stdlib.SplitText),
		"strings.ReplaceAll":      stdlib.AsMethod(stdlib.ReplaceText(-1)),
		"strings.Join":            joinTexts,
		"strings.NewReplacer":     newReplacer,
		replacerPath + ".Replace": stdlib.SplitFirstArg(replaceAll),
	}.
		With("strconv.", "Itoa FormatBool", stdlib.SplitFirstArg(stdlib.ToText)).
		With("strconv.", "Atoi", stdlib.SplitFirstArg(parseInt))
	for _, pkg := range []string{"path.", "path/filepath."} {
		t[pkg+"Join"] = join
		t[pkg+"Dir"] = stdlib.AsMethod(stdlib.Transform(path.Dir))
		t[pkg+"Base"] = stdlib.AsMethod(stdlib.Transform(path.Base))
		t[pkg+"Clean"] = stdlib.AsMethod(stdlib.Transform(path.Clean))
	}
	return t.With("path/filepath.", "FromSlash ToSlash", stdlib.Identity)
}

func parseInt(l *stdlib.Library, c *eval.Call) eval.Results {
	text, isKnown := eval.TextOf(c.Arg(0))
	if _, err := strconv.Atoi(text); !isKnown || err == nil {
		return stdlib.ToNumber(l, c)
	}
	l.NoteUse(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	// The error starts no error path by itself, as programs often try a text and take a default.
	return c.Return(l.NewList(c.State, eval.Number(0), &eval.Exception{}))
}

func repeat(l *stdlib.Library, c *eval.Call) eval.Results {
	const longest = 1 << 16
	text, isText := eval.TextOf(c.Arg(0))
	count, isCount := eval.NumberOf(c.Arg(1))
	if !isText || !isCount || count < 0 || count*float64(max(len(text), 1)) > longest {
		return stdlib.PureText(l, c)
	}
	return l.Computed(c, eval.String(strings.Repeat(text, int(count))))
}

const replacerPath = "strings.Replacer"

func newReplacer(l *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: replacerPath, Items: c.Args, Extra: c.More}))
}

func replaceAll(l *stdlib.Library, c *eval.Call) eval.Results {
	replacer := c.State.Object(c.Self)
	text, isKnown := eval.TextOf(c.Arg(0))
	if replacer == nil || replacer.Extra != nil || len(replacer.Items)%2 != 0 || !isKnown {
		return stdlib.PureText(l, c)
	}
	const maxResult = 1 << 20
	pairs := make([]string, len(replacer.Items))
	for i, item := range replacer.Items {
		if pairs[i], isKnown = eval.TextOf(item); !isKnown || len(pairs[i])*len(text) > maxResult {
			return stdlib.PureText(l, c)
		}
	}
	return l.Computed(c, eval.String(strings.NewReplacer(pairs...).Replace(text)))
}
