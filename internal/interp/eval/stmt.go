package eval

import (
	"fmt"

	"github.com/crlint/crlint/internal/interp/ir"
)

// exec runs statements on each normal result, and passes the other results on.
func (m *Machine) exec(from Results, sc *scope, body []ir.Stmt) Results {
	if len(body) == 0 {
		return from
	}
	running, ended := from.take(Normal, nil)
	if len(running) > 0 {
		m.Visited[body[0]] = struct{}{}
	}
	var next Results
	outer := m.running
	for _, s := range body {
		running, next = m.Merge(running), next[:0]
		m.running = s
		for _, r := range running {
			for _, after := range m.execStmt(r.State, sc, s) {
				if after.Exit == Normal {
					next = append(next, Result{State: after.State})
				} else {
					ended = append(ended, after)
				}
			}
		}
		running, next = next, running
	}
	m.running = outer
	return m.Merge(append(running, ended...))
}

func (m *Machine) execStmt(st *State, sc *scope, s ir.Stmt) Results {
	m.Spend(1)
	switch s := s.(type) {
	case *ir.Do:
		if call := lastCall(s.X); call != nil && call.Span.IsValid() {
			return m.Unawaited(st, call.Span, func() Results { return m.eval(st, sc, s.X) })
		}
		return m.eval(st, sc, s.X)
	case *ir.If:
		outer := m.deciding
		m.deciding = s
		held, failed, ended := m.branch(st, sc, s.Test)
		m.deciding = outer
		m.supposeWaiting(s, held, failed)
		return append(append(m.exec(held, sc, s.Then), m.exec(failed, sc, s.Else)...), ended...)
	case *ir.While:
		return m.execWhile(st, sc, s)
	case *ir.Each:
		return m.eval(st, sc, s.X).Then(func(st *State, x Value) Results {
			return m.Cases(st, x, func(st *State, x Value) Results {
				if producer, ok := x.(*Native); ok {
					return m.execProduced(st, sc, s, producer)
				}
				return m.EachVersion(st, x, func(st *State) Results { return m.execEach(st, sc, s, x) })
			})
		})
	case *ir.With:
		return m.execWith(st, sc, s)
	case *ir.Labelled:
		left, rest := m.exec(st.Gives(nil), sc, s.Body).take(broke, s.Label)
		return append(left, rest...)
	case *ir.Jump:
		if s.Continue {
			return Results{{State: st, Exit: continued, label: s.Label}}
		}
		return Results{{State: st, Exit: broke, label: s.Label}}
	case *ir.Return:
		return m.execReturn(st, sc, s)
	case *ir.Throw:
		return m.execThrow(st, sc, s)
	case *ir.Try:
		return m.execTry(st, sc, s)
	case *ir.Defer:
		return m.evalCall(st, sc, s.Call, m.deferCall)
	case *ir.Unbind:
		st.heap.set(sc.address(s.Var), nil)
		return st.Gives(nil)
	}
	panic(fmt.Sprintf("eval: unexpected statement %T", s))
}

func (m *Machine) execReturn(st *State, sc *scope, s *ir.Return) Results {
	results := st.Gives(m.Semantics.Nothing())
	if s.X != nil {
		results = m.eval(st, sc, s.X)
	}
	for i := range results {
		if r := &results[i]; r.Exit == Normal {
			r.Exit = returned
			r.State.Record(Step{Kind: Returned, Span: s.Span, Name: m.currentFunction()})
		}
	}
	return results
}

// branch evaluates a condition, and sorts the paths by its outcome.
func (m *Machine) branch(st *State, sc *scope, test ir.Expr) (held, failed, ended Results) {
	results := m.test(st, sc, test)
	if len(results) == 1 {
		m.tally.decidedBranches++
	}
	for _, r := range results {
		if r.Exit != Normal {
			ended = append(ended, r)
			continue
		}
		outcome, kind := r.Value.(*Scalar), SkippedBranch
		if outcome.IsTruthy() {
			held, kind = append(held, Result{State: r.State}), TookBranch
		} else {
			failed = append(failed, Result{State: r.State})
		}
		// A condition that always has the same outcome explains nothing.
		if len(results) > 1 || outcome.From.Has(m.Decisive) {
			r.State.Record(Step{Kind: kind, Span: test.Pos()})
		}
	}
	return m.merge(held, oneOutcome), m.merge(failed, oneOutcome), ended
}

// test evaluates a condition. Each normal result is a Scalar.
func (m *Machine) test(st *State, sc *scope, test ir.Expr) Results {
	logic, ok := test.(*ir.Binary)
	if !ok || logic.Op != ir.And && logic.Op != ir.Or {
		return m.eval(st, sc, test).Then(func(st *State, v Value) Results {
			m.noteUsage(st, v, Usage{Use: TestedAsTruth, Span: test.Pos(), Condition: test, Deciding: m.deciding})
			return m.Truth(st, v)
		})
	}
	m.nesting++
	m.Spend(1)
	var settled, open Results
	for _, r := range m.test(st, sc, logic.X) {
		if r.Exit == Normal && r.Value.(*Scalar).IsTruthy() == (logic.Op == ir.And) {
			open = append(open, r)
		} else {
			settled = append(settled, r)
		}
	}
	m.nesting--
	return append(settled, m.Merge(open).Then(func(st *State, first Value) Results {
		return m.test(st, sc, logic.Y).Then(func(st *State, second Value) Results {
			return st.Gives(second.(*Scalar).With(m.OriginsOf(st, first)))
		})
	})...)
}
