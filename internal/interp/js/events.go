package js

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// An emitter keeps the listeners of each event in a field, as one function that calls them in turn.

const emitterPath = "events.EventEmitter"

// unheardPrefix marks an event that had no listener. Callbacks run at once, so a real run may emit it later.
const unheardPrefix = "%unheard "

// capturesField marks an emitter that turns the rejection of a listener into an error event.
const capturesField = "%captures"

// subscriptionsField lists an object for each call of on or once: its event, and its listener until that is removed.
const subscriptionsField = "%subscriptions"

func eventFunctions() stdlib.Table {
	t := stdlib.Table{"events.once": awaitEvent}.
		With("", "events "+emitterPath, func(l *stdlib.Library, c *eval.Call) eval.Results {
			c.Self = l.New(c.State, eval.Object{Kind: eval.Instance, Path: emitterPath})
			return setUpEmitter(l, c)
		})
	for _, class := range []string{"events.", emitterPath + "."} {
		t.With(class, "constructor", setUpEmitter).With(class, "setMaxListeners", stdlib.Receiver).
			With(class, "on addListener prependListener prependOnceListener", listen).With(class, "emit", emit).
			With(class, "off removeListener removeAllListeners", stopListening).With(class, "listeners rawListeners listenerCount", listListeners)
	}
	return t.With(emitterPath+".", "once", listen)
}

func setUpEmitter(_ *stdlib.Library, c *eval.Call) eval.Results {
	if emitter, isObject := c.Self.(eval.Ref); isObject && c.State.Field(c.Arg(0), "captureRejections") == eval.True {
		c.State.SetField(emitter, capturesField, eval.True)
	}
	return c.Return(c.Self)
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
	subscription := l.NewDict(c.State, eval.Field{Name: "event", Value: eval.String(event)}, eval.Field{Name: "listener", Value: c.Arg(1)})
	function, isOnce := &eval.Bound{Func: c.Arg(1), Self: emitter}, strings.Contains(strings.ToLower(c.Callee.Member), "once")
	listener := &eval.Native{Call: func(c *eval.Call) eval.Results {
		return l.Cases(c.State, c.State.Field(subscription, "listener"), func(st *eval.State, current eval.Value) eval.Results {
			if current == nil {
				return st.Gives(eval.Undefined)
			}
			if isOnce {
				st.SetField(subscription, "listener", nil)
			}
			if st.Field(emitter, capturesField) != nil && event != "error" {
				return CallModel(l, st, c.Span, "%captureRejection", append([]eval.Value{emitter, function}, c.Args...)...)
			}
			return l.Apply(function, c.On(st))
		})
	}}
	all := l.NewList(c.State)
	l.Extend(c.State, all, c.State.Field(emitter, subscriptionsField))
	c.State.Update(all, func(o *eval.Object) { o.Items = append(o.Items, subscription) })
	c.State.SetField(emitter, subscriptionsField, all)
	if later := Listeners(c.State, emitter, event); later != nil && strings.HasPrefix(c.Callee.Member, "prepend") {
		c.State.SetField(emitter, "%on "+event, listener)
		Listen(l, c.State, emitter, event, later)
	} else {
		Listen(l, c.State, emitter, event, listener)
	}
	return c.Return(emitter)
}

// subscriptions returns those of a call's receiver that still hold: for the event that the call names, or else for all.
func subscriptions(l *stdlib.Library, c *eval.Call) (found []eval.Ref) {
	st := c.State
	wanted, isKnown := eval.TextOf(st.Resolve(c.Arg(0)))
	isExact := isKnown || len(c.Args) == 0
	if all := st.Field(c.Self, subscriptionsField); all != nil {
		for _, member := range l.Members(st, all) {
			subscription, isObject := st.Resolve(member.Value).(eval.Ref)
			event, _ := eval.TextOf(st.Field(subscription, "event"))
			listener := st.Resolve(st.Field(subscription, "listener"))
			if isExact = isExact && isObject && len(st.Alternatives(listener)) <= 1; isObject && listener != nil && (event == wanted || len(c.Args) == 0) {
				found = append(found, subscription)
			}
		}
	}
	if !isExact {
		l.Approximate(st, c.Span, "which listeners an emitter has is not computed")
	}
	return found
}

func stopListening(l *stdlib.Library, c *eval.Call) eval.Results {
	for _, subscription := range slices.Backward(subscriptions(l, c)) {
		if c.Callee.Member == "removeAllListeners" {
			c.State.SetField(subscription, "listener", nil)
		} else if c.State.Field(subscription, "listener") == c.Arg(1) {
			c.State.SetField(subscription, "listener", nil)
			break
		}
	}
	return c.Return(c.Self)
}

func listListeners(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.State.Object(c.Self) == nil {
		return stdlib.Foreign(l, c)
	}
	var listeners []eval.Value
	for _, subscription := range subscriptions(l, c) {
		listeners = append(listeners, c.State.Field(subscription, "listener"))
	}
	if c.Callee.Member == "listenerCount" {
		return c.Return(eval.Number(float64(len(listeners))))
	}
	return c.Return(l.NewList(c.State, listeners...))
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
