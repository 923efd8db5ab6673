package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// An emitter keeps the listeners of each event in a field, as one function that calls them in turn.

const emitterPath = "events.EventEmitter"

// unheardPrefix marks an event that had no listener. Callbacks run at once, so a real run may emit it later.
const unheardPrefix = "%unheard "

func eventFunctions() stdlib.Table {
	t := stdlib.Table{"events.once": awaitEvent}.
		With("", "events "+emitterPath, func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: emitterPath}))
		})
	for _, class := range []string{"events.", emitterPath + "."} {
		t.With(class, "constructor setMaxListeners", stdlib.Receiver).With(class, "on addListener", listen).With(class, "emit", emit)
	}
	return t.With(emitterPath+".", "once", listen)
}

// Listen adds a listener to those that an object has for an event.
func Listen(l *stdlib.Library, st *eval.State, emitter eval.Ref, event string, listener eval.Value) {
	if earlier := Listeners(st, emitter, event); earlier != nil {
		later := listener
		listener = &eval.Native{Call: func(c *eval.Call) eval.Results {
			return l.Notify(c, earlier, c.Args...).Then(func(st *eval.State, _ eval.Value) eval.Results { return l.Notify(c.On(st), later, c.Args...) })
		}}
	}
	st.SetField(emitter, "%on "+event, listener)
}

// Listeners returns a function that calls an object's listeners for an event, or nil if there are none.
func Listeners(st *eval.State, emitter eval.Value, event string) eval.Value {
	return st.Field(emitter, "%on "+event)
}

func listen(l *stdlib.Library, c *eval.Call) eval.Results {
	emitter, isObject := c.Self.(eval.Ref)
	event, isKnown := eval.TextOf(c.Arg(0))
	if !isObject || !isKnown || c.Arg(1) == nil {
		return stdlib.Foreign(l, c)
	}
	if c.State.Field(emitter, unheardPrefix+event) != nil {
		l.Approximate(c.State, c.Span, "the event "+event+" is taken to come before its listener")
	}
	listener := eval.Value(&eval.Bound{Func: c.Arg(1), Self: emitter})
	if c.Callee.Member == "once" {
		function, isPending := listener, l.NewDict(c.State, eval.Field{Name: "listener", Value: eval.True})
		listener = &eval.Native{Call: func(c *eval.Call) eval.Results {
			if c.State.Field(isPending, "listener") == nil {
				return c.Return(eval.Undefined)
			}
			c.State.SetField(isPending, "listener", nil)
			return l.Apply(function, c)
		}}
	}
	Listen(l, c.State, emitter, event, listener)
	return c.Return(emitter)
}

func emit(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(0), func(st *eval.State, name eval.Value) eval.Results {
		event, isKnown := eval.TextOf(name)
		if !isKnown || st.Object(c.Self) == nil {
			return stdlib.Foreign(l, c.On(st))
		}
		listeners := Listeners(st, c.Self, event)
		if emitter, isObject := st.Resolve(c.Self).(eval.Ref); isObject && listeners == nil {
			st.SetField(emitter, unheardPrefix+event, eval.True)
		}
		var thrown eval.Results
		if listeners == nil && event == "error" && !l.IgnoreApproximations {
			const what = "an error is emitted that has no listener"
			unheard := st.Fork()
			l.Suppose(unheard, c.Span, what)
			thrown = unheard.Crash(eval.Crashed, c.Span, what, "Error")
		}
		return append(l.Notify(c.On(st), listeners, c.Args[1:]...).Giving(eval.Bool(listeners != nil)), thrown...)
	})
}

// awaitEvent is events.once, which gives a promise of the arguments of the next event.
func awaitEvent(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.State.Object(c.Self) != nil { // the module is also the class, so this is the method of a subclass
		return listen(l, c)
	}
	promise := l.NewPromise(c.State)
	resolve := &eval.Native{Call: func(c *eval.Call) eval.Results {
		return l.Settle(c.State, promise, false, listOfArguments(l, c), c.Span)
	}}
	subscribe := func(st *eval.State, event, listener eval.Value) eval.Results {
		return l.Attr(st, l.OrNothing(c.Arg(0)), "on", c.Span).Then(func(st *eval.State, on eval.Value) eval.Results {
			return l.Invoke(st, c.Span, &eval.Bound{Func: on, Self: c.Arg(0)}, event, listener)
		})
	}
	return subscribe(c.State, l.OrNothing(c.Arg(1)), resolve).Then(func(st *eval.State, _ eval.Value) eval.Results {
		return subscribe(st, eval.String("error"), settler(l, promise, true))
	}).Giving(promise)
}
