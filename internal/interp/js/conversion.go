package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// ownText gives what an object's own toString makes of it, and any other value as it is.
func ownText(l *stdlib.Library, c *eval.Call) eval.Results {
	if o := c.State.Object(c.Arg(0)); o != nil && o.Path == "" {
		if method := methodOf(l, c.State, c.Arg(0), "%Symbol.toPrimitive"); method != nil {
			return l.Invoke(c.State, c.Span, method, eval.String("string"))
		}
		if method, ok := methodOf(l, c.State, c.Arg(0), "toString").(*eval.Bound); ok && eval.IsFunction(method.Func) {
			return l.Invoke(c.State, c.Span, method)
		}
	}
	return c.Return(c.Arg(0))
}

// toText is String(x).
func toText(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.State.Object(c.Arg(0)) == nil {
		return stdlib.ToText(l, c)
	}
	return ownText(l, c).Then(func(st *eval.State, v eval.Value) eval.Results { return st.Gives(l.Concat(st, v)) })
}
