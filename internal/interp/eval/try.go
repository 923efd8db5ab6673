package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

func (m *Machine) execThrow(st *State, sc *scope, s *ir.Throw) Results {
	return m.eval(st, sc, s.X).Then(func(st *State, exception Value) Results {
		m.Blame(st, m.spanOrCallSite(s.Span), exception, "an error is raised")
		return st.Throws(exception)
	})
}

func (m *Machine) execTry(st *State, sc *scope, s *ir.Try) Results {
	results, suspicions := m.execGuarded(st, sc, s)

	thrown, results := results.take(Throw, nil)
	results = m.exec(results, sc, s.Else)
	for i := range s.Catches {
		caught, passed, ended := m.sortThrown(thrown, sc, &s.Catches[i])
		thrown, results = passed, append(results, ended...)
		suspicions = slices.DeleteFunc(suspicions, func(suspected suspicion) bool {
			supposed, _, _ := m.sortThrown(m.thrown(suspected), sc, &s.Catches[i])
			if len(caught) == 0 {
				caught = supposed
			}
			return len(supposed) > 0
		})
		for _, r := range m.Merge(caught) {
			results = append(results, m.execCatch(r, sc, &s.Catches[i])...)
		}
	}
	for _, suspected := range suspicions {
		m.MayFail(suspected.state, suspected.fault.Span, suspected.fault.What, suspected.classes...)
	}
	for _, r := range thrown {
		results = append(results, r.State.Throws(r.Value)...)
	}
	results = m.Merge(results)
	if len(s.Finally) == 0 {
		return results
	}
	return m.Merge(results.Each(func(r Result) Results {
		if r.runsNoMoreCode() {
			return Results{r}
		}
		return m.exec(r.State.Gives(nil), sc, s.Finally).Then(func(st *State, _ Value) Results {
			r.State = st
			return Results{r}
		})
	}))
}

// execGuarded runs the body of a try statement.
func (m *Machine) execGuarded(st *State, sc *scope, s *ir.Try) (results Results, suspicions []suspicion) {
	if len(s.Catches) == 0 { // a try with only a finally guards nothing
		return m.exec(st.Gives(nil), sc, s.Body), nil
	}
	outer := m.suspicions
	m.guards, m.suspicions = m.guards+1, &suspicions
	results = m.exec(st.Gives(nil), sc, s.Body)
	m.guards, m.suspicions = m.guards-1, outer
	return results, suspicions
}

// sortThrown divides exceptions into those that a clause catches and those that go on.
// Ended are the paths on which evaluating the clause's class fails.
func (m *Machine) sortThrown(thrown Results, sc *scope, clause *ir.Catch) (caught, passed, ended Results) {
	if clause.Class == nil {
		return thrown, nil, nil
	}
	for _, r := range thrown {
		ended = append(ended, m.eval(r.State, sc, clause.Class).Then(func(st *State, class Value) Results {
			for _, exception := range m.Split(st, r.Value) {
				for _, match := range m.Catches(exception.State, class, exception.Value) {
					if match.Value == True {
						caught = append(caught, match.State.Gives(exception.Value)...)
					} else {
						passed = append(passed, match.State.Gives(exception.Value)...)
					}
				}
			}
			return nil
		})...)
	}
	return caught, passed, ended
}

func (m *Machine) execCatch(r Result, sc *scope, clause *ir.Catch) Results {
	if clause.Var != nil {
		r.State.heap.set(sc.address(clause.Var), r.Value)
	}
	return r.State.Handle(clause.Span, func() Results { return m.exec(r.State.Gives(nil), sc, clause.Body) })
}

// Handle runs code that deals with the path's fault, such as a catch clause.
func (st *State) Handle(span source.Span, run func() Results) Results {
	st.Record(Step{Kind: Caught, Span: span})
	outer := st.handling
	st.handling = true
	results := run()
	for _, r := range results {
		r.State.handling = outer
	}
	return results
}

// Catches tests whether an exception is of a class, or of one of a list of classes. The class of a
// failed call's exception is unknown, so a clause that names a library's class forks the path.
func (m *Machine) Catches(st *State, class, exception Value) Results {
	classes := st.classesIn(class)
	failure, _ := exception.(*Exception)
	mayCatch, narrow := false, false
	for _, class := range classes {
		class = st.Resolve(class)
		name := ClassName(class)
		_, isOwn := class.(*Class)
		if isUnknownClass := !isOwn && name == ""; isUnknownClass || m.isInstance(st, exception, class) != No {
			return st.Gives(True)
		}
		if library, ok := class.(*Unknown); ok && failure.HasUnknownClass() {
			narrow = narrow || slices.Contains(failure.Families, name)
			isFromLibrary := library.Path != name // a built-in class has no module before its name
			mayCatch = mayCatch || narrow || isFromLibrary && (failure.Hint == nil || !failure.Hint.Excludes(name))
		}
	}
	if !mayCatch {
		return st.Gives(False)
	}
	if narrow && failure.Hint != nil { // enough is known of it to be sure of its family
		return st.Gives(True)
	}
	other := st.Fork()
	if narrow && other.fault != nil {
		narrowed := *other.fault
		narrowed.Narrow = true
		other.fault = &narrowed
	}
	return Results{{State: st, Value: True}, {State: other, Value: False}}
}

// Guard runs code whose exceptions the caller deals with, as a try statement would.
func (m *Machine) Guard(run func() Results) Results {
	m.guards++
	results := run()
	m.guards--
	return results
}
