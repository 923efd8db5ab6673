package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// newError is the Go counterpart of raising: what follows is an error path.
func newError(l *stdlib.Library, c *eval.Call) eval.Results {
	if l.ErrorsAreFaults && !c.State.Faulted() {
		c.Blame(c.State, c.Span, nil, "an error is returned")
	}
	return c.Return(&eval.Exception{})
}

func joinErrors(l *stdlib.Library, c *eval.Call) eval.Results {
	if !c.State.Faulted() {
		return c.Return(eval.Null)
	}
	return c.Return(l.Either(c.State, append(c.Arguments(), eval.Null)...))
}

func testError(l *stdlib.Library, c *eval.Call) eval.Results {
	if eval.IsNothing(c.Arg(0)) {
		return c.Return(eval.False)
	}
	c.State.Store(c.Arg(1), l.Data(l.Inputs(c)))
	sought, _ := eval.TextOf(c.Arg(2))
	return c.Return(l.Unknown(eval.Unknown{From: l.Only(l.OriginsOf(c.State, c.Arg(0)), eval.Failure), Text: sought}))
}
