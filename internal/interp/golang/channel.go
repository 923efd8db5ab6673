package golang

import (
	"slices"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A channel of the program is a queue without a bound, so a send never waits; where it could wait for
// ever, that is recorded. Any other channel, such as a timer's, is an unknown value that becomes ready as time passes.

// What Go's statements of concurrency are lowered to.
const (
	spawn       ir.Intrinsic = "%go"      // (function, arguments...)
	makeChannel ir.Intrinsic = "%chan"    // (capacity)
	sendTo      ir.Intrinsic = "%send"    // (channel, value)
	receiveFrom ir.Intrinsic = "%receive" // (channel): the value, and whether it was sent
	drain       ir.Intrinsic = "%drain"   // (channel): all that is sent until it is closed
	awaitClose  ir.Intrinsic = "%closed"  // (channel)
	choose      ir.Intrinsic = "%select"  // (hasDefault, a channel or true for each other clause): a position, or -1
)

const (
	channelPath   = "chan"
	queueField    = "%queue"
	closedField   = "%closed"
	capacityField = "%capacity"
)

func channelFunctions() stdlib.Table {
	return stdlib.Table{
		string(spawn): func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Spawn(c.Args[0], &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, Args: c.Args[1:], More: c.More})
		},
		string(makeChannel): func(l *stdlib.Library, c *eval.Call) eval.Results {
			fields := []eval.Field{{Name: queueField, Value: l.NewList(c.State)}, {Name: closedField, Value: eval.False}, {Name: capacityField, Value: c.Arg(0)}}
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: channelPath, Fields: fields}))
		},
		string(sendTo):      stdlib.AsMethod(send),
		string(receiveFrom): stdlib.AsMethod(receive),
		string(drain):       stdlib.AsMethod(drainChannel),
		string(awaitClose): stdlib.AsMethod(func(l *stdlib.Library, c *eval.Call) eval.Results {
			if !isOwnChannel(c.State, c.Self) {
				return c.Return(nil)
			}
			return await(c, func(st *eval.State) eval.Results { return l.Split(st, st.Field(c.Self, closedField)) })
		}),
		string(choose): chooseClause,
		"close": stdlib.AsMethod(func(_ *stdlib.Library, c *eval.Call) eval.Results {
			if ref, ok := c.Self.(eval.Ref); ok {
				c.State.SetField(ref, closedField, eval.True)
			}
			return c.Return(eval.Undefined)
		}),
	}
}

// isOwnChannel reports whether all that is sent on a channel is in view.
func isOwnChannel(st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	return o != nil && o.Path == channelPath && o.Extra == nil
}

func send(l *stdlib.Library, c *eval.Call) eval.Results {
	channel := c.Self
	c.Self = c.State.Field(channel, queueField)
	return l.EachVersion(c.State, c.Self, func(st *eval.State) eval.Results {
		return stdlib.AppendItems(l, c.On(st)).Then(func(st *eval.State, v eval.Value) eval.Results {
			switch {
			case !isOverfull(st, channel):
			case l.InThread():
				return l.SetMember(st, loadScheduler(l, st), eval.String(overfullVariable), channel)
			case !st.HasParked():
				l.Omit(c.Span, "nothing is seen to receive what is sent on a full channel")
			}
			return st.Gives(v)
		})
	})
}

// isOverfull reports whether a channel holds more than it can, so that a sender would still be waiting.
func isOverfull(st *eval.State, channel eval.Value) bool {
	capacity, isKnown := eval.NumberOf(st.Field(channel, capacityField))
	return isKnown && isOwnChannel(st, channel) && len(st.Object(st.Field(channel, queueField)).Items) > int(capacity)
}

// overfullVariable holds, in the scheduler module, the last channel that a goroutine made overfull.
const overfullVariable = "overfull"

var scheduler = sync.OnceValue(func() *ir.Module {
	scope := ir.NewScope()
	scope.Declare(overfullVariable)
	return &ir.Module{Frame: scope.Frame, Globals: scope.Vars}
})

func loadScheduler(l *stdlib.Library, st *eval.State) *eval.Module {
	return l.Load(st, scheduler())[0].Value.(*eval.Module)
}

func hasWaitingSender(l *stdlib.Library, st *eval.State) bool {
	channels := st.Alternatives(st.Global(loadScheduler(l, st), overfullVariable))
	return slices.ContainsFunc(channels, func(channel eval.Value) bool { return isOverfull(st, channel) })
}

// await waits for other goroutines. If none does what is waited for, that is likelier to have been missed than to be a deadlock.
func await(c *eval.Call, isReady func(*eval.State) eval.Results) eval.Results {
	return c.WaitUntil(c.State, isReady).Then(func(st *eval.State, ready eval.Value) eval.Results {
		if ready != eval.True {
			c.Suppose(st, c.Span, "nothing is seen to send on a channel, or to close it")
		}
		return st.Gives(nil)
	})
}

// canReceive tests whether a channel of the program holds a value or is closed.
func canReceive(m *eval.Machine, st *eval.State, channel eval.Value) eval.Results {
	queue := st.Field(channel, queueField)
	return m.EachVersion(st, queue, func(st *eval.State) eval.Results {
		if o := st.Object(queue); len(o.Items) > 0 || o.Extra != nil {
			return st.Gives(eval.True)
		}
		return st.Gives(st.Field(channel, closedField))
	}).Then(m.Split)
}

func receive(l *stdlib.Library, c *eval.Call) eval.Results {
	if !isOwnChannel(c.State, c.Self) {
		return l.Sleep(c.State).Then(func(st *eval.State, _ eval.Value) eval.Results { return noteDone(l, st, c.Self) }).
			Then(func(st *eval.State, _ eval.Value) eval.Results {
				return st.Gives(l.NewList(st, l.Data(l.OriginsOf(st, c.Self)), l.Data(eval.Origins{})))
			})
	}
	queue := c.State.Field(c.Self, queueField).(eval.Ref)
	return await(c, func(st *eval.State) eval.Results { return canReceive(l.Machine, st, c.Self) }).Then(func(st *eval.State, _ eval.Value) eval.Results {
		return l.EachVersion(st, queue, func(st *eval.State) eval.Results {
			switch o := st.Object(queue); {
			case len(o.Items) > 0:
				st.Update(queue, func(o *eval.Object) { o.Items = o.Items[1:] })
				return st.Gives(l.NewList(st, o.Items[0], eval.True))
			case o.Extra != nil:
				return st.Gives(l.NewList(st, o.Extra, l.Data(eval.Origins{})))
			}
			return st.Gives(l.NewList(st, eval.Undefined, eval.False))
		})
	})
}

func drainChannel(l *stdlib.Library, c *eval.Call) eval.Results {
	if !isOwnChannel(c.State, c.Self) {
		items := eval.Unknown{From: l.OriginsOf(c.State, c.Self)}
		if u, ok := c.Self.(*eval.Unknown); ok && !u.From.Has(eval.Unread) {
			items.Traits = eval.Endless | eval.Truthy // a ticker
		}
		return l.Sleep(c.State).Giving(l.Unknown(items))
	}
	// A goroutine takes what there is, and then waits for the close. Others let all senders run first.
	results := c.Return(nil)
	if !l.InThread() {
		results = l.WaitUntil(c.State, func(st *eval.State) eval.Results { return l.Split(st, st.Field(c.Self, closedField)) })
	}
	queue := c.State.Field(c.Self, queueField).(eval.Ref)
	return results.Then(func(st *eval.State, _ eval.Value) eval.Results {
		return l.EachVersion(st, queue, func(st *eval.State) eval.Results {
			taken := l.New(st, *st.Object(queue))
			st.Update(queue, func(o *eval.Object) { o.Items, o.Extra = nil, nil })
			return st.Gives(taken)
		})
	})
}

// chooseClause gives each clause of a select that can run, on a path of its own.
func chooseClause(l *stdlib.Library, c *eval.Call) eval.Results {
	hasDefault, clauses := c.Args[0] == eval.True, slices.Clone(c.Args[1:])
	var timed []eval.Value
	for i, clause := range clauses {
		if clauses[i] = c.State.Deref(clause); clauses[i] != eval.True && clauses[i] != eval.Null && !isOwnChannel(c.State, clauses[i]) {
			timed = append(timed, eval.Number(float64(i)))
		}
	}
	results := c.Return(nil)
	if !hasDefault && (timed == nil || !l.InThread()) {
		anyIsReady := func(st *eval.State) eval.Results {
			return readyClauses(l, st, clauses, nil, func(st *eval.State, ready []eval.Value) eval.Results { return st.Gives(eval.Bool(ready != nil)) })
		}
		if timed == nil {
			results = await(c, anyIsReady)
		} else {
			results = l.WaitUntil(c.State, anyIsReady)
		}
	}
	return results.Then(func(st *eval.State, _ eval.Value) eval.Results {
		return readyClauses(l, st, clauses, nil, func(st *eval.State, ready []eval.Value) eval.Results {
			choices := ready
			// A goroutine's time limit is only followed where it is the one way on.
			if !l.InThread() || ready == nil && !hasDefault {
				choices = append(slices.Clip(choices), timed...)
			}
			if ready == nil && hasDefault || choices == nil {
				choices = append(choices, eval.Number(-1))
			}
			return st.Gives(l.Either(st, choices...))
		})
	})
}

// readyClauses calls next with the positions of the sends, and of the program's channels that can be received from.
func readyClauses(l *stdlib.Library, st *eval.State, clauses, ready []eval.Value, next func(*eval.State, []eval.Value) eval.Results) eval.Results {
	if len(clauses) == 0 {
		return next(st, ready)
	}
	last := len(clauses) - 1
	outcomes := st.Gives(eval.Bool(clauses[last] == eval.True))
	if isOwnChannel(st, clauses[last]) {
		outcomes = canReceive(l.Machine, st, clauses[last])
	}
	return outcomes.Then(func(st *eval.State, isReady eval.Value) eval.Results {
		found := ready
		if isReady == eval.True {
			found = append(slices.Clip(ready), eval.Number(float64(last)))
		}
		return readyClauses(l, st, clauses[:last], found, next)
	})
}
