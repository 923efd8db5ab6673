package golang

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	errgroup      = "golang.org/x/sync/errgroup."
	waitGroupDone = "sync.WaitGroup.Done"

	// The fields of a WaitGroup or an errgroup.
	pendingField = "%pending"
	errorField   = "%error"
	cancelField  = "%cancel"
)

func syncFunctions() stdlib.Table {
	return stdlib.Table{
		"sync.Once.Do":       func(l *stdlib.Library, c *eval.Call) eval.Results { return once(c, c.Self, c.Arg(0)) },
		"time.Sleep":         func(l *stdlib.Library, c *eval.Call) eval.Results { return l.Sleep(c.State).Giving(eval.Undefined) },
		"sync.WaitGroup.Add": func(l *stdlib.Library, c *eval.Call) eval.Results { return countWork(l, c.State, c.Self, c.Arg(0)) },
		waitGroupDone: func(l *stdlib.Library, c *eval.Call) eval.Results {
			return countWork(l, c.State, c.Self, eval.Number(-1))
		},
		errgroup + "WithContext": func(l *stdlib.Library, c *eval.Call) eval.Results {
			context := childContext(l, c.Arg(0))
			fields := []eval.Field{{Name: cancelField, Value: cancelFunction(l, context)}}
			return c.Return(l.NewList(c.State, l.New(c.State, eval.Object{Kind: eval.Instance, Path: errgroup + "Group", Fields: fields}), context))
		},
		errgroup + "Group.SetLimit": stdlib.Ignore,
	}.
		With("", "sync.WaitGroup.Go "+errgroup+"Group.Go "+errgroup+"Group.TryGo", startInGroup).
		With("", "sync.WaitGroup.Wait "+errgroup+"Group.Wait", waitForGroup).
		With("sync.", "OnceFunc OnceValue OnceValues", func(l *stdlib.Library, c *eval.Call) eval.Results {
			memory, function := l.NewDict(c.State), c.Arg(0)
			return c.Return(&eval.Native{Call: func(c *eval.Call) eval.Results { return once(c, memory, function) }})
		}).
		With("", "sync.NewCond golang.org/x/sync/semaphore.NewWeighted", func(l *stdlib.Library, c *eval.Call) eval.Results {
			l.Omit(c.Span, "whether a wait for what "+stdlib.NameOf(c)+" makes will end is not followed")
			return stdlib.Ignore(l, c)
		}).
		With("", "time.AfterFunc context.AfterFunc runtime.SetFinalizer runtime.AddCleanup", stdlib.Ignore)
}

// once calls a function unless an object remembers its result.
func once(c *eval.Call, memory, function eval.Value) eval.Results {
	const field = "%result"
	return c.Cases(c.State, c.State.Field(memory, field), func(st *eval.State, known eval.Value) eval.Results {
		if known != nil {
			return st.Gives(known)
		}
		return c.Invoke(st, c.Span, function).Then(func(st *eval.State, v eval.Value) eval.Results {
			if ref, ok := memory.(eval.Ref); ok {
				st.SetField(ref, field, v)
			}
			return st.Gives(v)
		})
	})
}

// countWork adds to what a group waits for. Where the count is lost, Wait runs every goroutine.
func countWork(l *stdlib.Library, st *eval.State, group, more eval.Value) eval.Results {
	if ref, ok := group.(eval.Ref); ok {
		count, isCounted := eval.NumberOf(l.OrElse(st, st.Field(ref, pendingField), eval.Number(0)))
		if n, isKnown := eval.NumberOf(more); isCounted && isKnown {
			st.SetField(ref, pendingField, eval.Number(count+n))
		} else {
			st.SetField(ref, pendingField, l.Data(eval.Origins{}))
		}
	}
	return st.Gives(eval.Undefined)
}

// startInGroup runs a function as a goroutine, and keeps the first error that such a function returns.
func startInGroup(l *stdlib.Library, c *eval.Call) eval.Results {
	group, work := c.Self, c.Arg(0)
	countWork(l, c.State, group, eval.Number(1))
	run := &eval.Native{Call: func(c *eval.Call) eval.Results {
		return l.Invoke(c.State, c.Span, work).Then(l.Split).Then(func(st *eval.State, err eval.Value) eval.Results {
			if ref, ok := group.(eval.Ref); ok && !eval.IsNothing(err) {
				st.SetField(ref, errorField, l.OrElse(st, st.Field(ref, errorField), err))
			}
			return countWork(l, st, group, eval.Number(-1))
		})
	}}
	return l.Spawn(run, &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span}).Giving(eval.True)
}

func waitForGroup(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.WaitUntil(c.State, func(st *eval.State) eval.Results {
		count, isCounted := eval.NumberOf(l.OrElse(st, st.Field(c.Self, pendingField), eval.Number(0)))
		return st.Gives(eval.Bool(isCounted && count <= 0 || !isCounted && !st.HasParked()))
	}).Then(func(st *eval.State, hasEnded eval.Value) eval.Results {
		if hasEnded == eval.False {
			l.Omit(c.Span, "Wait may never return, as Done is not called for all that was added")
		} else if !l.InThread() && !st.HasParked() && hasWaitingSender(l, st) {
			l.Omit(c.Span, "a goroutine that is waited for may itself be waiting to send")
		}
		return noteDone(l, st, st.Field(c.Self, cancelField)).Giving(l.OrElse(st, st.Field(c.Self, errorField), eval.Null))
	})
}
