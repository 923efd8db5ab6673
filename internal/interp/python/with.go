package python

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// suppressed is the payload of what contextlib.suppress returns.
type suppressed struct{ classes eval.Value }

func (s suppressed) Contents() eval.Value { return s.classes }

func callOwnMethod(l *stdlib.Library, c *eval.Call, owner eval.Value, name string, args ...eval.Value) eval.Results {
	return l.Attr(c.State, owner, name, c.Span).Then(func(st *eval.State, method eval.Value) eval.Results {
		return l.Invoke(st, c.Span, method, args...)
	})
}

func isOwnInstance(st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	return o != nil && o.Class != nil
}

func enterWith(l *stdlib.Library, c *eval.Call) eval.Results {
	manager := c.Arg(0)
	if isOwnInstance(c.State, manager) {
		return callOwnMethod(l, c, manager, "__enter__")
	}
	// The program's own generator can do anything around the block.
	if stdlib.PathOf(manager) == "contextmanager()" {
		l.Approximate(c.State, c.Span, "a generator is used as a context manager")
	}
	return c.Return(manager)
}

func exitWith(l *stdlib.Library, c *eval.Call) eval.Results {
	manager, exception := c.Arg(0), l.OrNothing(c.Arg(1))
	suppressing, isSuppress := eval.PayloadOf[suppressed](manager)
	switch {
	case isOwnInstance(c.State, manager):
		return callOwnMethod(l, c, manager, "__exit__", exception, exception, exception)
	case isSuppress && !eval.IsNothing(exception):
		return l.Split(c.State, exception).Then(func(st *eval.State, exception eval.Value) eval.Results {
			return l.Catches(st, suppressing.classes, exception)
		})
	}
	return c.Return(eval.False)
}
