package stdlib

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
)

// knownTexts returns the receiver and arguments of a string method, if all are known strings.
func (l *Library) knownTexts(c *eval.Call) (self string, args []string, ok bool) {
	l.NoteUse(c.State, c.Self, eval.ReadAsText, c.Span)
	self, ok = l.textOf(c.Self)
	for _, arg := range c.Args {
		text, isText := l.textOf(c.State.Deref(arg))
		args, ok = append(args, text), ok && isText
	}
	return self, args, ok
}

func (l *Library) textOf(v eval.Value) (string, bool) {
	if v == eval.Undefined && l.Semantics.HasZeroValues() {
		return "", true
	}
	return eval.TextOf(v)
}

// Computed returns a known result with the origins of the call's inputs.
func (l *Library) Computed(c *eval.Call, result *eval.Scalar) eval.Results {
	return c.Return(l.AsResult(c, result.With(l.Inputs(c))))
}

// mapText is a string method that takes a fixed number of strings.
func mapText(arity int, f func(self string, args []string) string) Behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if self, args, ok := l.knownTexts(c); ok && len(args) == arity {
			result := f(self, args)
			l.Spend(len(result) / 64)
			return l.Computed(c, eval.String(result))
		}
		if u, ok := c.Self.(*eval.Unknown); ok && len(c.Args) == 0 {
			return c.Return(l.Derive(u, c.Callee.Member+"()", eval.Unknown{From: u.From, Traits: eval.IsString | u.Traits&eval.Truthy}))
		}
		return PureText(l, c)
	}
}

// Transform is a string method without arguments.
func Transform(f func(string) string) Behaviour {
	transform := mapText(0, func(self string, _ []string) string { return f(self) })
	return func(l *Library, c *eval.Call) eval.Results {
		// Another case or less space makes a string no more of a boolean, so the result keeps its tag.
		if s, isKnown := c.Self.(*eval.Scalar); isKnown && s.Tag != 0 && len(c.Args) == 0 {
			return c.Return(&eval.Scalar{Kind: s.Kind, Text: f(s.Text), From: s.From, Tag: s.Tag})
		}
		return transform(l, c)
	}
}

// TransformWith is a string method with one argument.
func TransformWith(f func(self, arg string) string) Behaviour {
	return mapText(1, func(self string, args []string) string { return f(self, args[0]) })
}

// ReplaceText replaces the first count occurrences of a string, or with -1 all of them.
func ReplaceText(count int) Behaviour {
	replace := mapText(2, func(self string, args []string) string { return strings.Replace(self, args[0], args[1], count) })
	return func(l *Library, c *eval.Call) eval.Results {
		const maxLength = 1 << 24
		if self, args, ok := l.knownTexts(c); ok && len(args) == 2 && (len(self)+1)*len(args[1]) > maxLength {
			return PureText(l, c)
		}
		return replace(l, c)
	}
}

// TestText is a string method that answers yes or no.
func TestText(test func(self, arg string) bool) Behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if self, args, ok := l.knownTexts(c); ok && len(args) == 1 {
			return l.Computed(c, eval.Bool(test(self, args[0])))
		}
		return c.Return(l.UnknownTest(c.State, c.Self, c.Callee.Member, c.Arg(0)))
	}
}

// FindText gives the position of a string in the receiver, or -1.
func FindText(l *Library, c *eval.Call) eval.Results {
	if self, args, ok := l.knownTexts(c); ok && len(args) == 1 {
		return l.Computed(c, eval.Number(float64(strings.Index(self, args[0]))))
	}
	return FindInUnknown(l, c)
}

// FindInUnknown is FindText where the position cannot be computed. A search in an error's text is how
// a program tells errors apart, so it is the same test as Contains.
func FindInUnknown(l *Library, c *eval.Call) eval.Results {
	return searchError(l, c, eval.Number(-1), eval.NotNull|eval.NotNegative)
}

// CountInUnknown is FindInUnknown for the number of times that a string occurs.
func CountInUnknown(l *Library, c *eval.Call) eval.Results {
	return searchError(l, c, eval.Number(0), eval.Truthy|eval.NotNegative)
}

func searchError(l *Library, c *eval.Call, ifAbsent *eval.Scalar, ifFound eval.Traits) eval.Results {
	from := l.Inputs(c)
	if _, isKnown := eval.TextOf(c.Arg(0)); !isKnown || len(c.Args) != 1 || !from.Has(eval.Failure) {
		return Pure(l, c)
	}
	return Contains(l, c).Then(l.Truth).Then(func(st *eval.State, isFound eval.Value) eval.Results {
		if eval.IsFalsy(isFound) {
			return st.Gives(l.AsResult(c.On(st), ifAbsent.With(from)))
		}
		return st.Gives(l.AsResult(c.On(st), l.Unknown(eval.Unknown{From: from, Traits: ifFound})))
	})
}

// SplitText splits the receiver at a separator.
func SplitText(l *Library, c *eval.Call) eval.Results {
	self, args, ok := l.knownTexts(c)
	if !ok || len(args) != 1 || args[0] == "" {
		return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.Truthy}))
	}
	var parts []eval.Value
	from := l.Inputs(c)
	for part := range strings.SplitSeq(self, args[0]) {
		parts = append(parts, eval.String(part).With(from))
	}
	return c.Return(l.NewList(c.State, parts...))
}

// Join gives the items of a list with a separator between them.
func (l *Library) Join(c *eval.Call, list, separator eval.Value) eval.Results {
	o := c.State.Object(list)
	if o == nil || o.Kind != eval.List || o.Extra != nil {
		return PureText(l, c)
	}
	parts := []eval.Value{eval.String("")}
	for i, item := range o.Items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return c.Return(l.Concat(c.State, parts...))
}

// ToText is str(x) and its like.
func ToText(l *Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		return c.Return(eval.String(""))
	}
	// A string stays what it is, tag and all: this neither parses it nor checks its type.
	if s, ok := c.Args[0].(*eval.Scalar); ok && s.Kind == eval.StringKind {
		return c.Return(s)
	}
	return c.Return(l.Concat(c.State, c.Args[0]))
}

// ToNumber is int(x) and its like.
func ToNumber(l *Library, c *eval.Call) eval.Results {
	v := c.State.Deref(c.Arg(0))
	l.NoteConversion(c.State, v, c.Span)
	if s, ok := v.(*eval.Scalar); ok {
		if n, err := strconv.ParseInt(l.Semantics.Show(s), 10, 64); err == nil {
			return l.Computed(c, eval.Number(float64(n)))
		}
	}
	return c.Return(l.AsResult(c, l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.NotNull})))
}

// Printf fills in %-verbs. Only plain verbs give a known result.
func (l *Library) Printf(st *eval.State, format eval.Value, args []eval.Value) eval.Value {
	text, ok := eval.TextOf(st.Deref(format))
	unknown := func() eval.Value {
		from := l.OriginsOf(st, args...).Union(l.OriginsOf(st, format))
		return l.Unknown(eval.Unknown{From: from, Traits: eval.IsString | eval.Truthy})
	}
	if !ok {
		return unknown()
	}
	parts, rest := []eval.Value{eval.String("").With(l.OriginsOf(st, format))}, args
	for {
		before, after, found := strings.Cut(text, "%")
		parts = append(parts, eval.String(before))
		verb := strings.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune("+-# .0123456789", r) })
		switch {
		case !found && len(rest) == 0:
			return l.Concat(st, parts...)
		case verb == 0 && after[0] == '%':
			parts = append(parts, eval.String("%"))
		case verb < 0 || len(rest) == 0 || after[verb] == '(' || after[verb] == '[':
			return unknown()
		case verb == 0 && strings.IndexByte("sdv", after[0]) >= 0:
			parts, rest = append(parts, rest[0]), rest[1:]
		case IsPartialVerb(after[:verb+1]):
			parts, rest = append(parts, l.Data(l.Without(l.OriginsOf(st, rest[0]), l.Parts.Kinds))), rest[1:]
		default:
			parts, rest = append(parts, l.Data(l.OriginsOfText(st, rest[0]))), rest[1:]
		}
		text = after[verb+1:]
	}
}

// IsPartialVerb reports whether a %-verb shows only the type or the start of its operand.
func IsPartialVerb(verb string) bool {
	return strings.HasSuffix(verb, "T") || strings.Contains(verb, ".")
}

// Matches tests a known string against a known pattern, where Go's syntax covers the pattern.
func (l *Library) Matches(c *eval.Call, pattern, subject eval.Value, prefix, suffix string) eval.Results {
	return l.Cases(c.State, subject, func(st *eval.State, subject eval.Value) eval.Results {
		l.NoteUse(st, subject, eval.ReadAsText, c.Span)
		expression, isPattern := eval.TextOf(pattern)
		if text, isText := eval.TextOf(subject); isPattern && isText {
			l.Spend(len(expression) + len(text)/16)
			if compiled, err := regexp.Compile(prefix + expression + suffix); err == nil {
				from := l.OriginsOf(st, subject)
				if !compiled.MatchString(text) {
					return st.Gives(eval.Null.With(l.Without(from, eval.Supplied)))
				}
				return st.Gives(l.Unknown(eval.Unknown{From: from, Traits: eval.Truthy}))
			}
		}
		return st.Gives(l.Data(l.OriginsOf(st, pattern, subject)))
	})
}
