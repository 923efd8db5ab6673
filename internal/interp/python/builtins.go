package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func newException(_ *stdlib.Library, c *eval.Call) eval.Results {
	name := c.Callee.Path
	return c.Return(&eval.Exception{Classes: slices.Concat([]string{name, "Exception"}, exceptionBases[name])})
}

func raiseSystemExit(_ *stdlib.Library, c *eval.Call) eval.Results {
	c.Blame(c.State, c.Span, nil, c.Callee.Path+" ends the process")
	return c.State.Throws(&eval.Exception{Classes: []string{"SystemExit"}})
}

func newDict(l *stdlib.Library, c *eval.Call) eval.Results {
	dict := l.FromEntries(c.State, stdlib.FirstOf(c.Args...))
	l.Extend(c.State, dict, l.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
	return c.Return(dict)
}

func setDefault(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Get(c, c.Self, l.OrNothing(c.Arg(0)), func(st *eval.State) eval.Value {
		l.SetMember(st, c.Self, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)))
		return l.OrNothing(c.Arg(1))
	})
}

// maxRange is the longest range that is listed in full. Of a longer one, the first and the
// last number are enough to reach what a retry loop does.
const maxRange = 3

func newRange(l *stdlib.Library, c *eval.Call) eval.Results {
	low, high, isKnown := 0.0, 0.0, len(c.Args) <= 2
	for _, arg := range c.Args {
		n, ok := eval.NumberOf(c.State.Resolve(arg))
		low, high, isKnown = high, n, isKnown && ok
	}
	if !isKnown {
		return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.Truthy}))
	}
	if high-low > maxRange {
		return c.Return(l.NewList(c.State, eval.Number(low), eval.Number(high-1)))
	}
	var numbers []eval.Value
	for i := range int(max(high-low, 0)) {
		numbers = append(numbers, eval.Number(low+float64(i)))
	}
	return c.Return(l.NewList(c.State, numbers...))
}

// quantify is all and any.
func quantify(l *stdlib.Library, c *eval.Call) eval.Results {
	list, decisive := c.State.Object(c.Arg(0)), c.Callee.Path == "any"
	if list == nil || list.Kind != eval.List || list.Extra != nil {
		return stdlib.Pure(l, c)
	}
	var decided eval.Results
	open := c.Return(nil)
	for _, item := range list.Items {
		open = l.Merge(open.Then(func(st *eval.State, _ eval.Value) eval.Results {
			return l.Truth(st, item).Then(func(st *eval.State, v eval.Value) eval.Results {
				if v.(*eval.Scalar).IsTruthy() == decisive {
					decided = append(decided, st.Gives(eval.Bool(decisive))...)
					return nil
				}
				return st.Gives(nil)
			})
		}))
	}
	return append(decided, open.Giving(eval.Bool(!decisive))...)
}

func typeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	v := c.Arg(0)
	l.NoteUse(c.State, v, eval.ReadAsText, c.Span)
	switch o := c.State.Object(v); {
	case eval.IsText(v):
		return c.Return(l.Builtin(c.State, "str"))
	case o != nil && o.Kind == eval.Dict:
		return c.Return(l.Builtin(c.State, "dict"))
	case o != nil && o.Kind == eval.List:
		return c.Return(l.Builtin(c.State, "list"))
	case o != nil && o.Class != nil:
		return c.Return(o.Class)
	}
	return stdlib.Pure(l, c)
}

func isCallable(l *stdlib.Library, c *eval.Call) eval.Results {
	if v := c.Arg(0); eval.IsFunction(v) || eval.IsNothing(v) {
		return c.Return(eval.Bool(eval.IsFunction(v)))
	}
	return stdlib.Pure(l, c)
}

// GetAttribute is getattr.
func GetAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(1), func(st *eval.State, key eval.Value) eval.Results {
		name, ok := eval.TextOf(key)
		switch owner := c.Arg(0); {
		case !ok, c.Arg(2) != nil && st.Object(owner) == nil && stdlib.PathOf(owner) == "":
			return st.Gives(l.Unread(l.Inputs(c.On(st))))
		}
		return l.Attr(st, c.Arg(0), name, c.Span)
	})
}

func percentFormat(l *stdlib.Library, c *eval.Call) eval.Results {
	args := c.Args[1:]
	if tuple := c.State.Object(c.Arg(1)); tuple != nil && tuple.Kind == eval.List && tuple.Extra == nil {
		args = tuple.Items
	}
	return c.Return(l.Printf(c.State, c.Arg(0), args))
}

// braceFormat is str.format. Only plain fields give a known result.
func braceFormat(l *stdlib.Library, c *eval.Call) eval.Results {
	text, ok := eval.TextOf(c.Self)
	parts, next := []eval.Value{eval.String("")}, 0
	for ok {
		before, after, found := strings.Cut(text, "{")
		if parts = append(parts, eval.String(before)); !found {
			return c.Return(l.Concat(c.State, parts...))
		}
		var field string
		field, text, ok = strings.Cut(after, "}")
		position, err := strconv.Atoi(field)
		switch {
		case field == "":
			position, next = next, next+1
		case err != nil:
			position = -1
		}
		v := c.Arg(position, field)
		parts, ok = append(parts, v), ok && v != nil
	}
	return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.IsString | eval.Truthy}))
}

func compareSets(l *stdlib.Library, c *eval.Call) eval.Results {
	x, y := c.Self, c.Arg(0)
	if c.Callee.Member == "issuperset" {
		x, y = y, x
	}
	switch rest, ok := l.Difference(c.State, x, y); {
	case !ok:
		return stdlib.Pure(l, c)
	case c.Callee.Member == "difference":
		return c.Return(l.NewList(c.State, rest...))
	default:
		return c.Return(eval.Bool(len(rest) == 0))
	}
}

func capitalize(s string) string {
	if s == "" {
		return s
	}
	return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
}

// HoldsException reports whether json.dumps would meet an exception object. Only an error path has one.
func HoldsException(m *eval.Machine, st *eval.State, values ...eval.Value) bool {
	return st.Faulted() && m.Reach(st, values...).Exceptions
}

// NotSerializable throws what json.dumps does for an exception object.
func NotSerializable(c *eval.Call) eval.Results {
	return c.State.Crash(eval.Crashed, c.Span, "an exception object cannot be turned into JSON", "TypeError")
}

func dumpJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Arg(-1, "default", "cls") == nil && HoldsException(l.Machine, c.State, c.Arg(0, "obj")) {
		return NotSerializable(c)
	}
	return stdlib.EncodeJSON(l, c)
}

// toInt is int(x), which refuses None.
func toInt(l *stdlib.Library, c *eval.Call) eval.Results {
	if s, ok := c.Arg(0).(*eval.Scalar); ok && s.IsNull() {
		return l.Attr(c.State, s, "a number", c.Span)
	}
	return stdlib.ToNumber(l, c)
}
