package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// The evaluator cannot suspend a function. So a generator is turned inside out: it is a producer,
// which is called with the body of the loop or with statement, and calls that at each yield.

// An ending is a way in which a block ends.
type ending struct {
	exit  Exit
	label *ir.Label
}

// execProduced runs a loop over what a producer yields. A path that leaves the body early jumps
// out through the producer, which runs its finally clauses and none of its catches.
func (m *Machine) execProduced(st *State, sc *scope, s *ir.Each, producer *Native) Results {
	if s.Frame != nil {
		sc = m.newScope(sc, s.Frame)
	}
	jumps, endings := map[ending]*ir.Label{}, map[*ir.Label]ending{}
	body := m.blockAsFunction(sc, s.Frame, s.Value, s.Body, func(r Result) Result {
		end := ending{r.Exit, r.label}
		if end == (ending{continued, s.Label}) {
			return Result{State: r.State, Value: m.Semantics.Nothing()}
		}
		if jumps[end] == nil {
			jumps[end] = &ir.Label{}
			endings[jumps[end]] = end
		}
		return Result{r.State, r.Value, broke, jumps[end]}
	})
	finished, left := m.Invoke(st, m.spanOrCallSite(s.Span), producer, body).take(Normal, nil)
	for i, r := range left {
		if end, ok := endings[r.label]; ok {
			left[i].Exit, left[i].label = end.exit, end.label
		}
	}
	broken, left := left.take(broke, s.Label)
	return m.Merge(slices.Concat(m.exec(finished, sc, s.Else), broken, left))
}

// execWith hands a block to its manager. The manager sees an exception, but takes a return or a
// jump for a normal end, so those wait in two cells of the heap until it has finished.
func (m *Machine) execWith(st *State, sc *scope, s *ir.With) Results {
	endings := []ending{{}}
	endingCell, valueCell := m.allocate(1), m.allocate(1) // an index into endings, and what is returned
	body := m.blockAsFunction(sc, nil, s.Value, s.Body, func(r Result) Result {
		if r.Exit == Throw {
			return r
		}
		end := ending{r.Exit, r.label}
		if !slices.Contains(endings, end) {
			endings = append(endings, end)
		}
		r.State.heap.set(endingCell, Number(float64(slices.Index(endings, end))))
		r.State.heap.set(valueCell, r.Value)
		return Result{State: r.State, Value: m.Semantics.Nothing()}
	})
	st.heap.set(endingCell, Number(0))
	return m.Merge(m.eval(st, sc, s.Manager).Then(m.Split).Then(func(st *State, manager Value) Results {
		return m.Invoke(st, m.spanOrCallSite(s.Span), manager, body)
	}).Then(func(st *State, _ Value) Results {
		return m.Split(st, st.heap.get(endingCell))
	}).Then(func(st *State, index Value) Results {
		position, _ := NumberOf(index)
		end, v := endings[int(position)], st.Resolve(st.heap.get(valueCell))
		st.heap.set(endingCell, nil)
		st.heap.set(valueCell, nil)
		return Results{{st, v, end.exit, end.label}}
	}))
}

// blockAsFunction returns a function that runs a block with its argument in a variable.
// The frame, if there is one, is made anew for each call. Divert replaces each result that leaves the block early.
func (m *Machine) blockAsFunction(outer *scope, frame *ir.Frame, argument *ir.Var, block []ir.Stmt, divert func(Result) Result) *Native {
	stack := slices.Clip(slices.Clone(m.stack))
	return &Native{func(c *Call) Results {
		// The block is still part of the function that it is written in.
		defer func(producing []activation) { m.stack = producing }(m.stack)
		m.stack = stack
		sc := outer
		if frame != nil {
			sc = m.newScope(outer, frame)
		}
		c.State.heap.set(sc.address(argument), m.OrElse(c.State, c.Arg(0), m.Semantics.Nothing()))
		results := m.exec(c.Return(nil), sc, block).Giving(m.Semantics.Nothing())
		for i, r := range results {
			if r.Exit != Normal && !r.runsNoMoreCode() {
				results[i] = divert(r)
			}
		}
		return results
	}}
}
