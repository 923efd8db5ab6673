package js

import (
	"encoding/json"
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func stringifyJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	o := c.State.Object(c.Arg(0))
	if o == nil {
		return stdlib.EncodeJSON(l, c)
	}
	document := ownValues(l, c, c.Args[0])
	if inherited, _ := l.Inherited(c.State, o.Class, "toJSON"); inherited != nil || o.Get("toJSON") != nil {
		document = document.Then(func(st *eval.State, _ eval.Value) eval.Results {
			return l.Invoke(st, c.Span, &eval.Bound{Func: stdlib.FirstOf(o.Get("toJSON"), inherited), Self: c.Args[0]})
		})
	}
	return document.Then(func(st *eval.State, document eval.Value) eval.Results {
		call := c.On(st)
		call.Args = []eval.Value{document}
		return stdlib.EncodeJSON(l, call)
	})
}

func parseJSON(l *stdlib.Library, c *eval.Call) eval.Results {
	if s, isKnown := c.Arg(0).(*eval.Scalar); isKnown && !l.IgnoreApproximations && !json.Valid([]byte(s.String())) {
		l.NoteUse(c.State, s, eval.ReadAsText, c.Span)
		return c.State.Crash(eval.Crashed, c.Span, "what JSON.parse is given is not JSON", "SyntaxError")
	}
	return stdlib.DecodeJSON(l, c).Then(func(st *eval.State, document eval.Value) eval.Results {
		// The document is a copy of what was encoded, which JSON has no undefined members of.
		isUndefined := func(field eval.Field) bool {
			s, ok := field.Value.(*eval.Scalar)
			return ok && s.Kind == eval.UndefinedKind
		}
		for _, ref := range l.Reach(st, document).Objects {
			if o := st.Object(ref); o.Path == "" && slices.ContainsFunc(o.Fields, isUndefined) {
				st.Update(ref, func(o *eval.Object) { o.Fields = slices.DeleteFunc(o.Fields, isUndefined) })
			}
		}
		return st.Gives(document)
	})
}
