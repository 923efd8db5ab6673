package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func setTimer(l *stdlib.Library, c *eval.Call) eval.Results {
	call := eval.Call{Machine: l.Machine, Span: c.Span}
	if first := 2; len(c.Args) > first {
		call.Args = c.Args[first:]
	}
	callback := c.Arg(0)
	if c.Callee.Path == "setInterval" {
		callback = repeating(l, callback, call)
	}
	c.State.SetTimer(callback, call, l.OriginsOf(c.State, c.Arg(1)).Has(eval.Deadline))
	site := l.Origin(eval.Source{Kind: eval.Timer, Name: "timer", Span: c.Span})
	return c.Return(l.Unknown(eval.Unknown{From: site, Traits: eval.Truthy}))
}

// repeating returns a function that sets its timer again before it calls the callback, which may clear it.
func repeating(l *stdlib.Library, callback eval.Value, call eval.Call) eval.Value {
	tick := &eval.Native{}
	tick.Call = func(c *eval.Call) eval.Results {
		c.State.SetTimer(tick, call, false)
		return l.Apply(callback, c)
	}
	return tick
}

func clearTimer(l *stdlib.Library, c *eval.Call) eval.Results {
	for _, s := range l.Sources(l.Inputs(c)) {
		if s.Kind == eval.Timer {
			c.State.ClearTimer(s.Span)
		}
	}
	return c.Return(eval.Undefined)
}

func pause(l *stdlib.Library, c *eval.Call) eval.Results {
	promise := l.NewPromise(c.State)
	c.State.SetTimer(settler(l, promise, false), eval.Call{Machine: l.Machine, Span: c.Span, Args: []eval.Value{l.OrNothing(c.Arg(1))}}, false)
	return c.Return(promise)
}
