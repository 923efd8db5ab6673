package eval

import (
	"github.com/crlint/crlint/internal/interp/ir"
)

func (m *Machine) deferCall(callee Value, c *Call) Results {
	if u, ok := callee.(*Unknown); !ok || !m.Semantics.(TypedSemantics).OnlyTidies(u, c) {
		c.State.deferred = &task{next: c.State.deferred, call: *c, callee: callee, depth: len(m.stack)}
	}
	return c.Return(nil)
}

// runDeferred makes the calls that the current function put off, last first.
func (m *Machine) runDeferred(r Result) Results {
	pending := r.State.deferred
	if pending == nil || pending.depth != len(m.stack) || r.runsNoMoreCode() {
		return Results{r}
	}
	call, outer := pending.call, r.State.panicked
	call.State = r.State
	r.State.deferred, r.State.panicked = pending.next, nil
	if r.Exit == Throw {
		r.State.panicked = &panicking{depth: pending.depth + 1, value: r.Value}
	}
	return m.Apply(pending.callee, &call).Each(func(after Result) Results {
		if after.Exit == Normal {
			after.Exit, after.Value = r.Exit, r.Value
			if r.Exit == Throw && after.State.panicked == nil {
				after.Exit, after.Value = returned, Undefined
			}
		}
		after.State.panicked = outer
		return m.runDeferred(after)
	})
}

// panicking is a panic whose deferred calls are running.
type panicking struct {
	depth int // of the deferred function, the only one whose recover stops the panic
	value Value
}

func (m *Machine) recoverPanic(st *State, e *ir.Recover) Results {
	if st.panicked == nil || st.panicked.depth != len(m.stack) {
		return st.Gives(Null)
	}
	value := st.Resolve(st.panicked.value)
	st.panicked = nil
	st.Record(Step{Kind: Caught, Span: e.Span})
	if _, isUnknown := value.(*Unknown); !isUnknown && !IsNothing(value) {
		return st.Gives(value)
	}
	return st.Gives(&Exception{Families: []string{}})
}
