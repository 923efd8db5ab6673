package library

import (
	"github.com/crlint/crlint/internal/interp/eval"
)

func promises() table {
	return table{
		"Promise":            newPromise,
		"Promise.resolve":    settled(false),
		"Promise.reject":     settled(true),
		"Promise.all":        awaitAll,
		"Promise.allSettled": awaitAll,
		"Promise.race":       awaitFirst,
		"Promise.any":        awaitFirst,
		"Promise.withResolvers": func(l *Library, c *eval.Call) eval.Results {
			promise := l.m.NewPromise(c.State)
			return c.Return(l.m.NewDict(c.State, eval.Field{Name: "promise", Value: promise},
				eval.Field{Name: "resolve", Value: l.settler(promise, false)}, eval.Field{Name: "reject", Value: l.settler(promise, true)}))
		},
		"util.promisify": promisify,
	}.
		with("", "setTimeout setInterval setImmediate process.nextTick queueMicrotask timers.setTimeout", setTimer).
		with("", "clearTimeout clearInterval", clearTimer).
		with("", "timers/promises.setTimeout timers.promises.setTimeout", pause)
}

func promiseMethods() table {
	return table{
		"then":    func(l *Library, c *eval.Call) eval.Results { return l.chain(c, c.Arg(0), c.Arg(1)) },
		"catch":   func(l *Library, c *eval.Call) eval.Results { return l.chain(c, nil, c.Arg(0)) },
		"finally": promiseFinally,
		"promise": receiver, // of an SDK v2 request
	}
}

func (l *Library) settler(promise eval.Ref, rejects bool) eval.Value {
	return &eval.Native{Call: func(c *eval.Call) eval.Results {
		v := l.orNothing(c.Arg(0))
		if rejects && !c.State.Faulted() {
			c.State.Blame(c.Span, v, "a promise is rejected")
		}
		return l.m.Settle(c.State, promise, rejects, v, c.Span)
	}}
}

func newPromise(l *Library, c *eval.Call) eval.Results {
	promise := l.m.NewPromise(c.State)
	return l.m.Invoke(c.State, c.Span, c.Arg(0), l.settler(promise, false), l.settler(promise, true)).Each(func(r eval.Result) eval.Results {
		if r.Exit == eval.Throw {
			return l.m.Settle(r.State, promise, true, r.Value, c.Span)
		}
		return eval.Results{r}
	}).Giving(promise)
}

func settled(rejected bool) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		promise := l.m.NewPromise(c.State)
		return l.m.Apply(l.settler(promise, rejected), c).Giving(promise)
	}
}

func (l *Library) chain(c *eval.Call, onFulfilled, onRejected eval.Value) eval.Results {
	next := l.m.NewPromise(c.State)
	return l.m.WhenSettled(c.State, c.Self, c.Span, func(st *eval.State, rejected bool, v eval.Value) eval.Results {
		var results eval.Results
		switch {
		case rejected && !eval.IsNothing(onRejected):
			results = st.Handle(c.Span, func() eval.Results { return l.m.Invoke(st, c.Span, onRejected, v) })
		case rejected:
			results = st.Throws(v)
		case !eval.IsNothing(onFulfilled):
			results = l.m.Invoke(st, c.Span, onFulfilled, v)
		default:
			results = st.Gives(v)
		}
		return l.m.SettleWith(results, next, c.Span)
	}).Giving(next)
}

func promiseFinally(l *Library, c *eval.Call) eval.Results {
	next := l.m.NewPromise(c.State)
	return l.m.WhenSettled(c.State, c.Self, c.Span, func(st *eval.State, rejected bool, v eval.Value) eval.Results {
		results := l.notify(c.On(st), c.Arg(0)).Then(l.m.Await).Then(func(st *eval.State, _ eval.Value) eval.Results {
			if rejected {
				return st.Throws(v)
			}
			return st.Gives(v)
		})
		return l.m.SettleWith(results, next, c.Span)
	}).Giving(next)
}

func awaitAll(l *Library, c *eval.Call) eval.Results {
	return l.m.Async(c.State, c.Span, func(st *eval.State) eval.Results {
		values := l.m.NewList(st)
		results := st.Gives(nil)
		for _, member := range l.m.Members(st, c.Arg(0)) {
			results = l.m.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
				return l.m.Await(st, member.Value).Each(func(r eval.Result) eval.Results {
					switch {
					case c.Callee.Member == "allSettled" && (r.Exit == eval.Normal || r.Exit == eval.Throw):
						l.m.Extend(r.State, values, l.m.Data(eval.Origins{}))
					case r.Exit != eval.Normal:
						return eval.Results{r}
					case member.Optional:
						l.m.Extend(r.State, values, l.m.Data(l.m.OriginsOf(r.State, r.Value)))
					default:
						l.m.Append(r.State, values, r.Value)
					}
					return r.State.Gives(nil)
				})
			}))
		}
		return results.Giving(values)
	})
}

// awaitFirst lets the work win a race; the other runner is nearly always a time limit.
func awaitFirst(l *Library, c *eval.Call) eval.Results {
	winner := l.m.NewPromise(c.State)
	results := c.Return(nil)
	for _, member := range l.m.Members(c.State, c.Arg(0)) {
		results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			return l.m.Settle(st, winner, false, member.Value, c.Span)
		})
	}
	return results.Giving(winner)
}

func promisify(l *Library, c *eval.Call) eval.Results {
	function := c.Arg(0)
	if pathOf(function) == "setTimeout" {
		return c.Return(l.m.Symbol("timers/promises.setTimeout"))
	}
	return c.Return(&eval.Native{Call: func(c *eval.Call) eval.Results {
		promise := l.m.NewPromise(c.State)
		call := *c
		call.Args = append(c.Arguments(), &eval.Native{Call: func(c *eval.Call) eval.Results {
			if _, failed := c.Arg(0).(*eval.Exception); failed {
				return l.m.Settle(c.State, promise, true, c.Arg(0), c.Span)
			}
			return l.m.Settle(c.State, promise, false, l.orNothing(c.Arg(1)), c.Span)
		}})
		return l.m.Apply(function, &call).Giving(promise)
	}})
}

const timerHandle = "timer"

func setTimer(l *Library, c *eval.Call) eval.Results {
	call := eval.Call{Machine: l.m, Span: c.Span}
	if first := 2; len(c.Args) > first {
		call.Args = c.Args[first:]
	}
	// What a repeating timer does after its first turn is not followed.
	if c.Callee.Path == "setInterval" {
		c.State.Marks |= eval.Unsure
	}
	c.State.SetTimer(c.Arg(0), call, l.m.OriginsOf(c.State, c.Arg(1)).Has(eval.Deadline))
	site := l.m.Origin(eval.Source{Kind: eval.StackFact, Name: timerHandle, Span: c.Span})
	return c.Return(l.m.Unknown(eval.Unknown{From: site, Traits: eval.Truthy}))
}

func clearTimer(l *Library, c *eval.Call) eval.Results {
	for _, s := range l.m.Sources(l.inputs(c)) {
		if s.Name == timerHandle {
			c.State.ClearTimer(s.Span)
		}
	}
	return c.Return(eval.Undefined)
}

func pause(l *Library, c *eval.Call) eval.Results {
	promise := l.m.NewPromise(c.State)
	c.State.SetTimer(l.settler(promise, false), eval.Call{Machine: l.m, Span: c.Span}, false)
	return c.Return(promise)
}
