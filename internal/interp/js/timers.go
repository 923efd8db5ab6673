package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func setTimer(l *stdlib.Library, c *eval.Call) eval.Results {
	call := eval.Call{Machine: l.Machine, Span: c.Span}
	callback, delay, first := c.Arg(0), c.Arg(1), 2
	switch c.Callee.Path {
	case "setImmediate", "process.nextTick", "queueMicrotask":
		delay, first = nil, 1
	case "setInterval": // it would be the shortest for ever
		delay = l.Data(l.OriginsOf(c.State, delay))
	}
	if call.Args = c.Args[min(first, len(c.Args)):]; c.Callee.Path == "setInterval" {
		callback = repeating(l, callback, call)
	}
	l.SetTimer(c.State, callback, call, delay)
	site := l.Origin(eval.Source{Kind: eval.Timer, Name: "timer", Span: c.Span})
	return c.Return(l.Unknown(eval.Unknown{From: site, Traits: eval.Truthy}))
}

// repeating returns a function that sets its timer again before it calls the callback, which may clear it.
func repeating(l *stdlib.Library, callback eval.Value, call eval.Call) eval.Value {
	tick := &eval.Native{}
	tick.Call = func(c *eval.Call) eval.Results {
		l.SetTimer(c.State, tick, call, nil)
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
	l.SetTimer(c.State, settler(l, promise, false), eval.Call{Machine: l.Machine, Span: c.Span, Args: []eval.Value{l.OrNothing(c.Arg(1))}}, c.Arg(0))
	return c.Return(promise)
}
