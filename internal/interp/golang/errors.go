package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// newError is the Go counterpart of raising: what follows is an error path.
func newError(l *stdlib.Library, c *eval.Call) eval.Results {
	if l.ErrorsAreFaults && !c.State.Faulted() {
		c.Blame(c.State, c.Span, nil, "an error is returned")
	}
	return c.Return(&eval.Exception{})
}

// joinErrors gives the first argument that is an error.
func joinErrors(l *stdlib.Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		if !c.State.Faulted() {
			return c.Return(eval.Null)
		}
		return c.Return(l.Either(c.State, c.More, eval.Null))
	}
	return l.Cases(c.State, c.Args[0], func(st *eval.State, err eval.Value) eval.Results {
		if _, isUnknown := err.(*eval.Unknown); !eval.IsNothing(err) && (!isUnknown || st.Faulted()) {
			return st.Gives(err)
		}
		rest := c.On(st)
		rest.Args = c.Args[1:]
		return joinErrors(l, rest)
	})
}

// boxError is what a pointer is lowered to where it is returned as an error.
const boxError ir.Intrinsic = "%error"

// asError makes an error of a nil pointer: the interface that holds it is not nil.
func asError(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Arg(0) == eval.Null {
		return newError(l, c)
	}
	return c.Return(c.Arg(0))
}

func errorsIs(l *stdlib.Library, c *eval.Call) eval.Results {
	switch err := c.Arg(0); {
	case eval.IsNothing(err):
		return c.Return(eval.False)
	case err == c.Arg(1):
		return c.Return(eval.True)
	}
	return c.Return(l.Data(eval.Origins{}))
}

func errorsAs(l *stdlib.Library, c *eval.Call) eval.Results {
	if eval.IsNothing(c.Arg(0)) {
		return c.Return(eval.False)
	}
	c.State.Store(c.Arg(1), l.Data(l.Inputs(c)))
	sought, _ := eval.TextOf(c.Arg(2))
	return c.Return(l.Unknown(eval.Unknown{From: l.Only(l.OriginsOf(c.State, c.Arg(0)), eval.Failure), Text: sought}))
}
