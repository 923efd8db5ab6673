package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// Asynchronous work runs as soon as it is started, which keeps each path a straight line. What
// real time would change is whether some piece of work has ended. The host says so with the mark
// Config.Awaited, which is passed only to the code that waits for that work.

// The fields of a Promise.
const (
	promiseRejected = "rejected" // absent while it is pending
	promiseValue    = "value"
	promiseAwaited  = "awaited" // whether the code that settled it had the mark
	promiseWaiting  = "waiting" // a Native to call when it settles
)

// NewPromise returns a pending promise.
func (m *Machine) NewPromise(st *State) Ref { return m.New(st, Object{Kind: Promise}) }

// IsPromise reports whether a value is a promise on this path.
func (st *State) IsPromise(v Value) bool {
	o := st.Object(v)
	return o != nil && o.Kind == Promise
}

// WasSettledByWaiter reports whether the code that settled a promise had the mark Config.Awaited.
func (st *State) WasSettledByWaiter(promise Ref) bool {
	return st.Field(promise, promiseAwaited) == True
}

// RunDetached runs code that the caller does not wait for. An exception in it ends the process.
func (m *Machine) RunDetached(st *State, run func() Results) Results {
	before := st.Marks & m.Awaited
	handling, guards := st.handling, m.guards
	m.guards, m.callbacks = 0, m.callbacks+1
	results := run()
	m.guards, m.callbacks = guards, m.callbacks-1
	for i := range results {
		r := &results[i]
		r.State.Marks, r.State.handling = r.State.Marks&^m.Awaited|before, handling
		if r.Exit == Throw {
			r.Exit = Halt
		}
		r.Value = Undefined
	}
	return m.Merge(results)
}

// Async runs code as an async function does, and gives its promise.
func (m *Machine) Async(st *State, span source.Span, run func(*State) Results) Results {
	promise, guards := m.NewPromise(st), m.guards
	return m.RunDetached(st, func() Results {
		m.guards = guards
		return m.SettleWith(run(st), promise, span)
	}).Giving(promise)
}

// SettleWith fulfils a promise with each normal result, and rejects it with each exception.
func (m *Machine) SettleWith(results Results, promise Ref, span source.Span) Results {
	return results.Each(func(r Result) Results {
		switch r.Exit {
		case Normal, Throw:
			return m.Settle(r.State, promise, r.Exit == Throw, r.Value, span)
		case stall:
			return r.State.Gives(Undefined)
		default:
			return Results{r}
		}
	})
}

// Settle fulfils or rejects a promise, unless it has settled.
func (m *Machine) Settle(st *State, promise Ref, rejected bool, v Value, span source.Span) Results {
	return m.Cases(st, st.Field(promise, promiseRejected), func(st *State, settled Value) Results {
		if settled != nil {
			return st.Gives(Undefined)
		}
		if !rejected && slices.ContainsFunc(st.Alternatives(v), st.IsPromise) {
			return m.WhenSettled(st, v, span, func(st *State, rejected bool, v Value) Results {
				return m.Settle(st, promise, rejected, v, span)
			})
		}
		waiting := st.Field(promise, promiseWaiting)
		st.Update(promise, func(o *Object) {
			o.Fields = []Field{{promiseRejected, Bool(rejected)}, {promiseValue, v}, {promiseAwaited, Bool(st.Is(m.Awaited))}}
		})
		return m.notify(st, waiting, span)
	})
}

func (m *Machine) notify(st *State, waiting Value, span source.Span) Results {
	return m.Cases(st, waiting, func(st *State, waiting Value) Results {
		if waiting == nil {
			return st.Gives(Undefined)
		}
		return m.Invoke(st, span, waiting)
	})
}

// WhenSettled runs code once a promise has settled. Any other value counts as fulfilled.
func (m *Machine) WhenSettled(st *State, v Value, span source.Span, then func(st *State, rejected bool, v Value) Results) Results {
	resume := func(st *State, outcome Results) Results {
		return m.RunDetached(st, func() Results {
			return outcome.Each(func(r Result) Results { return then(r.State, r.Exit == Throw, r.Value) })
		})
	}
	return m.Cases(st, v, func(st *State, v Value) Results {
		if !st.IsPromise(v) {
			return resume(st, st.Gives(v))
		}
		promise := v.(Ref)
		return m.Cases(st, st.Field(promise, promiseRejected), func(st *State, settled Value) Results {
			if settled != nil {
				before := st.Marks & m.Awaited
				results := m.resumeAfter(st, promise).Each(func(r Result) Results { return resume(r.State, Results{r}) })
				for _, r := range results {
					r.State.Marks = r.State.Marks&^m.Awaited | before
				}
				return results
			}
			earlier := st.Field(promise, promiseWaiting)
			st.SetField(promise, promiseWaiting, &Native{func(c *Call) Results {
				return m.notify(c.State, earlier, span).Then(func(st *State, _ Value) Results { return m.WhenSettled(st, promise, span, then) })
			}})
			return st.Gives(Undefined)
		})
	})
}

// resumeAfter resumes a path after a promise that has settled.
func (m *Machine) resumeAfter(st *State, promise Ref) Results {
	return m.Split(st, st.Field(promise, promiseAwaited)).Then(func(st *State, awaited Value) Results {
		if awaited == True {
			st.Marks |= m.Awaited
		}
		if st.Field(promise, promiseRejected) == True {
			return st.Throws(st.Field(promise, promiseValue))
		}
		return st.Gives(m.OrElse(st, st.Field(promise, promiseValue), Undefined))
	})
}

// Await waits for a promise. Any other value is its own result.
func (m *Machine) Await(st *State, v Value) Results { return m.await(st, v, maxTimers) }

func (m *Machine) await(st *State, v Value, timers int) Results {
	return m.Cases(st, v, func(st *State, v Value) Results {
		if !st.IsPromise(v) {
			return st.Gives(v)
		}
		promise := v.(Ref)
		return m.Cases(st, st.Field(promise, promiseRejected), func(st *State, settled Value) Results {
			switch {
			case settled != nil:
				return m.resumeAfter(st, promise)
			case st.timers != nil && timers > 0:
				return m.fireTimer(st).Then(func(st *State, _ Value) Results { return m.await(st, promise, timers-1) })
			}
			// The function cannot be resumed if the promise settles after all.
			return m.WhenSettled(st, promise, source.Span{}, func(st *State, _ bool, _ Value) Results {
				m.Approximate(st, source.Span{}, "a promise settles after the function that awaits it was given up")
				return st.Gives(nil)
			}).Then(func(st *State, _ Value) Results { return Results{{State: st, Exit: stall}} })
		})
	})
}

// AwaitIfSettled gives or throws the outcome of a promise that has settled. Any other value is its own result.
func (m *Machine) AwaitIfSettled(st *State, v Value) Results {
	return m.Cases(st, v, func(st *State, v Value) Results {
		if !st.IsPromise(v) || MayBeAbsent(st.Field(v, promiseRejected)) {
			return st.Gives(v)
		}
		return m.Await(st, v)
	})
}
