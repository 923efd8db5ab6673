package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A context is an unknown value. A path that has cancelled it, or received from its Done channel,
// assumes that it has ended, and only there does Err give an error.

// ofContext is the payload of a Done channel and of a cancel function.
type ofContext struct{ context eval.Value }

func (o ofContext) Contents() eval.Value { return o.context }

const cancelPath = "context.CancelFunc"

func contextFunctions() stdlib.Table {
	return stdlib.Table{
		cancelPath:      func(l *stdlib.Library, c *eval.Call) eval.Results { return noteDone(l, c.State, c.Callee) },
		"context.Cause": stdlib.AsMethod(contextError),
	}.With("context.", "WithCancel WithCancelCause WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause", func(l *stdlib.Library, c *eval.Call) eval.Results {
		context := l.Unknown(eval.Unknown{Traits: eval.Truthy})
		return c.Return(l.NewList(c.State, context, l.Unknown(eval.Unknown{Path: cancelPath, Traits: eval.Truthy, Payload: ofContext{context}})))
	})
}

func hasEnded(l *stdlib.Library, context eval.Value) *eval.Unknown {
	return l.Derive(context, "has ended", eval.Unknown{Traits: eval.NotNull})
}

// noteDone ends the context that a value belongs to, if it belongs to one.
func noteDone(l *stdlib.Library, st *eval.State, v eval.Value) eval.Results {
	if of, ok := eval.PayloadOf[ofContext](v); ok {
		// The first result is the path that assumes it has ended.
		return l.Truth(st, hasEnded(l, of.context))[:1].Giving(eval.Undefined)
	}
	return st.Gives(eval.Undefined)
}

func doneChannel(l *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(l.Unknown(eval.Unknown{Traits: eval.Truthy, Payload: ofContext{c.Self}}))
}

func contextError(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.State.AssumesTrue(hasEnded(l, c.Self)) {
		return newError(l, c)
	}
	return c.Return(eval.Null)
}
