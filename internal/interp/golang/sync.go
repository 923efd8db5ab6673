package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func syncFunctions() stdlib.Table {
	return stdlib.Table{
		"sync.Once.Do": func(l *stdlib.Library, c *eval.Call) eval.Results { return once(c, c.Self, c.Arg(0)) },
	}.
		With("sync.", "OnceFunc OnceValue OnceValues", func(l *stdlib.Library, c *eval.Call) eval.Results {
			memory, function := l.NewDict(c.State), c.Arg(0)
			return c.Return(&eval.Native{Call: func(c *eval.Call) eval.Results { return once(c, memory, function) }})
		}).
		With("", "time.AfterFunc context.AfterFunc runtime.SetFinalizer runtime.AddCleanup", stdlib.Ignore)
}

// once calls a function unless an object remembers its result.
func once(c *eval.Call, memory, function eval.Value) eval.Results {
	const field = "%result"
	return c.Cases(c.State, c.State.Field(memory, field), func(st *eval.State, known eval.Value) eval.Results {
		if known != nil {
			return st.Gives(known)
		}
		return c.Invoke(st, c.Span, function).Then(func(st *eval.State, v eval.Value) eval.Results {
			if ref, ok := memory.(eval.Ref); ok {
				st.SetField(ref, field, v)
			}
			return st.Gives(v)
		})
	})
}
