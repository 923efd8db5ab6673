package library

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// known returns the receiver and arguments of a string method, if all are known strings.
func (l *Library) known(c *eval.Call) (self string, args []string, ok bool) {
	l.m.Coerce(c.State, c.Self, eval.ReadAsText, c.Span)
	self, ok = l.textOf(c.Self)
	for _, arg := range c.Args {
		text, isText := l.textOf(c.State.Deref(arg))
		args, ok = append(args, text), ok && isText
	}
	return self, args, ok
}

func (l *Library) textOf(v eval.Value) (string, bool) {
	if l.Language == ir.Go && v == eval.Undefined {
		return "", true
	}
	return eval.TextOf(v)
}

// computed returns a known result with the origins of the call's inputs.
func (l *Library) computed(c *eval.Call, result *eval.Scalar) eval.Results {
	return c.Return(l.shaped(c, result.With(l.inputs(c))))
}

// mapText is a string method that takes a fixed number of strings.
func mapText(arity int, f func(self string, args []string) string) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if self, args, ok := l.known(c); ok && len(args) == arity {
			result := f(self, args)
			l.m.Spend(len(result) / 64)
			return l.computed(c, eval.String(result))
		}
		if u, ok := c.Self.(*eval.Unknown); ok && len(c.Args) == 0 {
			return c.Return(l.m.Derive(u, c.Callee.Member+"()", eval.Unknown{From: u.From, Traits: eval.IsString | u.Traits&eval.Truthy}))
		}
		return pureText(l, c)
	}
}

func transform(f func(string) string) behaviour {
	return mapText(0, func(self string, _ []string) string { return f(self) })
}

func transformWith(f func(self, arg string) string) behaviour {
	return mapText(1, func(self string, args []string) string { return f(self, args[0]) })
}

func replaceText(count int) behaviour {
	return mapText(2, func(self string, args []string) string {
		// Replacing the empty string would multiply the length.
		if args[0] == "" || len(self)*len(args[1]) > 1<<24 {
			return self
		}
		return strings.Replace(self, args[0], args[1], count)
	})
}

func capitalize(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
}

// testText is a string method that answers yes or no.
func testText(test func(self, arg string) bool) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if self, args, ok := l.known(c); ok && len(args) == 1 {
			return l.computed(c, eval.Bool(test(self, args[0])))
		}
		return c.Return(l.m.Relate(c.State, c.Self, c.Callee.Member, c.Arg(0)))
	}
}

func findText(l *Library, c *eval.Call) eval.Results {
	if self, args, ok := l.known(c); ok && len(args) == 1 {
		return l.computed(c, eval.Number(float64(strings.Index(self, args[0]))))
	}
	return pure(l, c)
}

func splitText(l *Library, c *eval.Call) eval.Results {
	self, args, ok := l.known(c)
	if !ok || len(args) != 1 || args[0] == "" {
		return c.Return(l.m.Unknown(eval.Unknown{From: l.inputs(c), Traits: eval.Truthy}))
	}
	var parts []eval.Value
	from := l.inputs(c)
	for part := range strings.SplitSeq(self, args[0]) {
		parts = append(parts, eval.String(part).With(from))
	}
	return c.Return(l.m.NewList(c.State, parts...))
}

func (l *Library) join(c *eval.Call, list, separator eval.Value) eval.Results {
	o := c.State.Object(list)
	if o == nil || o.Kind != eval.List || o.Extra != nil {
		return pureText(l, c)
	}
	parts := []eval.Value{eval.String("")}
	for i, item := range o.Items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return c.Return(l.m.Concat(c.State, parts...))
}

// toText is str(x) and its like.
func toText(l *Library, c *eval.Call) eval.Results {
	l.m.Coerce(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	if len(c.Args) == 0 {
		return c.Return(eval.String(""))
	}
	return c.Return(l.m.Concat(c.State, c.Args[0]))
}

// toNumber is int(x) and its like.
func toNumber(l *Library, c *eval.Call) eval.Results {
	v := c.State.Deref(c.Arg(0))
	l.m.Coerce(c.State, v, eval.ReadAsText, c.Span)
	if s, ok := v.(*eval.Scalar); ok {
		if s.IsNull() && l.Language == ir.Python {
			return l.m.Attr(c.State, s, "a number", c.Span)
		}
		if n, err := strconv.ParseInt(s.Show(l.Language), 10, 64); err == nil {
			return l.computed(c, eval.Number(float64(n)))
		}
	}
	return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{From: l.inputs(c), Traits: eval.NotNull})))
}

// printf fills in %-verbs. Only plain verbs give a known result.
func (l *Library) printf(st *eval.State, format eval.Value, args []eval.Value) eval.Value {
	text, ok := eval.TextOf(st.Deref(format))
	unknown := func() eval.Value {
		from := l.m.OriginsOf(st, args...).Union(l.m.OriginsOf(st, format))
		return l.m.Unknown(eval.Unknown{From: from, Traits: eval.IsString | eval.Truthy})
	}
	if !ok {
		return unknown()
	}
	parts, rest := []eval.Value{eval.String("").With(l.m.OriginsOf(st, format))}, args
	for {
		before, after, found := strings.Cut(text, "%")
		parts = append(parts, eval.String(before))
		verb := strings.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune("+-# .0123456789", r) })
		switch {
		case !found && len(rest) == 0:
			return l.m.Concat(st, parts...)
		case verb == 0 && after[0] == '%':
			parts = append(parts, eval.String("%"))
		case verb < 0 || len(rest) == 0 || after[verb] == '(' || after[verb] == '[':
			return unknown()
		case verb == 0 && strings.IndexByte("sdv", after[0]) >= 0:
			parts, rest = append(parts, rest[0]), rest[1:]
		default:
			parts, rest = append(parts, l.m.Data(l.m.OriginsOf(st, rest[0]))), rest[1:]
		}
		text = after[verb+1:]
	}
}

// matches tests a known string against a known pattern, where Go's syntax covers the pattern.
func (l *Library) matches(c *eval.Call, pattern, subject eval.Value, prefix, suffix string) eval.Results {
	return l.m.Cases(c.State, subject, func(st *eval.State, subject eval.Value) eval.Results {
		l.m.Coerce(st, subject, eval.ReadAsText, c.Span)
		expression, isPattern := eval.TextOf(pattern)
		if text, isText := eval.TextOf(subject); isPattern && isText {
			l.m.Spend(len(expression) + len(text)/16)
			if compiled, err := regexp.Compile(prefix + expression + suffix); err == nil {
				from := l.m.OriginsOf(st, subject)
				if !compiled.MatchString(text) {
					return st.Gives(eval.Null.With(l.m.Without(from, eval.Property)))
				}
				return st.Gives(l.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy}))
			}
		}
		return st.Gives(l.m.Data(l.m.OriginsOf(st, pattern, subject)))
	})
}
