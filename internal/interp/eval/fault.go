package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A FaultKind says what went wrong on a path.
type FaultKind uint8

// The kinds of fault.
const (
	CallFailed     FaultKind = iota + 1 // an outside call
	ForeignFailed                       // a call into code that is out of view
	Raised                              // the program threw, or ended the process
	UndefinedName                       // a name or member that exists on no path
	MissingInput                        // a key that a supplied object lacks
	MisusedLibrary                      // a library is called without what it needs to do anything
	Crashed                             // any other error of the program's own
)

// A Fault is something that went wrong on a path.
type Fault struct {
	Kind FaultKind
	Span source.Span
	// What is the name of the call that failed, or else a clause such as "json is not defined".
	What string
	// Narrow is set when the program catches the call's own errors, and this is another one.
	Narrow bool
	// Unlikely is set for a call that has next to no way to fail. Its paths are kept apart from those of other calls.
	Unlikely bool
	// Follows is set when it happens on a path where something else had gone wrong.
	Follows bool
}

// IsCrash reports whether the fault is a mistake in the program.
func (f *Fault) IsCrash() bool { return f.Kind >= UndefinedName }

func (f *Fault) isLike(other *Fault) bool {
	if f == nil || other == nil {
		return f == other
	}
	return f.Kind == other.Kind && f.Narrow == other.Narrow && f.Unlikely == other.Unlikely && (!f.IsCrash() || *f == *other)
}

// Fail records a fault without throwing anything, as a Go error or a callback's error does.
func (st *State) Fail(fault Fault) {
	fault.Follows = st.fault != nil
	st.fault = &fault
	st.Record(Step{Kind: Faulted, Span: fault.Span, Fault: st.fault})
}

// Throws returns the result of an exception that is already on its way.
func (st *State) Throws(exception Value) Results {
	return Results{{State: st, Value: exception, Exit: Throw}}
}

// Halts returns the result of the process ending.
func (st *State) Halts() Results { return Results{{State: st, Exit: Halt}} }

// Crash throws the error that a mistake in the program causes.
func (st *State) Crash(kind FaultKind, span source.Span, what string, classes ...string) Results {
	st.Fail(Fault{Kind: kind, Span: span, What: what})
	return st.Throws(&Exception{Classes: slices.Concat(classes, []string{"Exception"})})
}

// Blame records that the program itself signals an error, unless it passes on an earlier one.
func (m *Machine) Blame(st *State, span source.Span, exception Value, what string) {
	e, _ := st.Resolve(exception).(*Exception)
	if st.fault != nil && (st.handling || e != nil && e.Families != nil) {
		st.Record(Step{Kind: Noted, Span: span, Name: "the error is passed on"})
		return
	}
	if st.known != nil && st.known.notes&Guess != 0 {
		m.Suppose(st, span, "an error is raised on a test of literals that could not be computed")
	}
	st.Fail(Fault{Kind: Raised, Span: span, What: what})
}

func (m *Machine) execThrow(st *State, sc *scope, s *ir.Throw) Results {
	return m.eval(st, sc, s.X).Then(func(st *State, exception Value) Results {
		m.Blame(st, m.placed(s.Span), exception, "an error is raised")
		return st.Throws(exception)
	})
}

func (m *Machine) execTry(st *State, sc *scope, s *ir.Try) Results {
	guards := min(len(s.Catches), 1)
	m.guards += guards
	results := m.exec(st.Gives(nil), sc, s.Body)
	m.guards -= guards

	thrown, results := results.take(Throw, nil)
	results = m.exec(results, sc, s.Else)
	for i := range s.Catches {
		var caught Results
		caught, thrown, results = m.sortThrown(thrown, results, sc, &s.Catches[i])
		for _, r := range m.Merge(caught) {
			results = append(results, m.execCatch(r, sc, &s.Catches[i])...)
		}
	}
	for _, r := range thrown {
		results = append(results, r.State.Throws(r.Value)...)
	}
	results = m.Merge(results)
	if len(s.Finally) == 0 {
		return results
	}
	return m.Merge(results.Each(func(r Result) Results {
		if r.Exit == Halt || r.Exit == stall {
			return Results{r}
		}
		return m.exec(r.State.Gives(nil), sc, s.Finally).Then(func(st *State, _ Value) Results {
			r.State = st
			return Results{r}
		})
	}))
}

// sortThrown divides exceptions into those that a clause catches and those that go on.
// If evaluating the clause's class fails, that is added to others.
func (m *Machine) sortThrown(thrown, others Results, sc *scope, clause *ir.Catch) (caught, passed, ended Results) {
	if clause.Class == nil {
		return thrown, nil, others
	}
	for _, r := range thrown {
		others = append(others, m.eval(r.State, sc, clause.Class).Then(func(st *State, class Value) Results {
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
	return caught, passed, others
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

// Catches tests whether an exception is of a class, or of one of a list of classes.
func (m *Machine) Catches(st *State, class, exception Value) Results {
	classes := []Value{class}
	if list := st.Object(class); list != nil && list.Kind == List {
		classes = list.Items
	}
	failure, _ := exception.(*Exception)
	maybe, narrow := false, false
	for _, class := range classes {
		class = st.Resolve(class)
		name := ClassName(class)
		if _, isOwn := class.(*Class); !isOwn && name == "" || m.isInstance(st, exception, class) != No {
			return st.Gives(True)
		}
		if library, ok := class.(*Unknown); ok && failure != nil && failure.Families != nil {
			narrow = narrow || slices.Contains(failure.Families, name)
			maybe = maybe || narrow || library.Path != name
		}
	}
	if !maybe {
		return st.Gives(False)
	}
	other := st.Fork()
	if narrow && other.fault != nil {
		narrowed := *other.fault
		narrowed.Narrow = true
		other.fault = &narrowed
	}
	return Results{{State: st, Value: True}, {State: other, Value: False}}
}

// ClassName returns the last part of a library class's path.
func ClassName(class Value) string {
	if u, ok := class.(*Unknown); ok {
		return u.Path[strings.LastIndexByte(u.Path, '.')+1:]
	}
	return ""
}

// Fault returns the latest fault on the path that Steps gives, or nil.
func (st *State) Fault() *Fault {
	if st.fault == nil {
		return nil
	}
	for _, s := range slices.Backward(st.Steps()) {
		if s.Fault != nil {
			latest := *s.Fault
			latest.Narrow = st.fault.Narrow
			return &latest
		}
	}
	return st.fault
}
