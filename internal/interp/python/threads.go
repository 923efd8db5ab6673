package python

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func newThread(l *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: "thread", Fields: c.Named}))
}

// startThread runs the thread at once. An exception ends only the thread.
func startThread(l *stdlib.Library, c *eval.Call) eval.Results {
	call := &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, More: l.Unread(eval.Origins{})}
	if args := c.State.Object(c.State.Field(c.Self, "args")); args != nil {
		call.Args = args.Items
	}
	return l.Apply(c.State.Field(c.Self, "target"), call).Each(func(r eval.Result) eval.Results {
		if r.Exit == eval.Throw {
			r.Exit = eval.Normal
		}
		return eval.Results{r}
	})
}

// submitWork runs the work at once, and keeps its outcome for the future's result.
func submitWork(l *stdlib.Library, c *eval.Call) eval.Results {
	call := *c
	call.Args = c.Args[min(1, len(c.Args)):]
	return l.Apply(c.Arg(0), &call).Each(func(r eval.Result) eval.Results {
		if r.Exit == eval.Halt {
			return eval.Results{r}
		}
		return r.State.Gives(l.New(r.State, eval.Object{Kind: eval.Instance, Path: "future", Fields: []eval.Field{
			{Name: "%failed", Value: eval.Bool(r.Exit == eval.Throw)}, {Name: "%outcome", Value: r.Value},
		}}))
	})
}

func futureResult(_ *stdlib.Library, c *eval.Call) eval.Results {
	if c.State.Field(c.Self, "%failed") == eval.True {
		return c.State.Throws(c.State.Field(c.Self, "%outcome"))
	}
	return c.Return(c.State.Field(c.Self, "%outcome"))
}
