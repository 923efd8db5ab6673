package eval

import (
	"slices"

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
	// Narrow is set when the program catches the errors that the call is known for, such as
	// ClientError, and the call fails with some other, such as a timeout.
	Narrow bool
	// Unlikely is set for a call that has next to no way to fail. Its paths are kept apart from those of other calls.
	Unlikely bool
	// Suspected is set if the evaluator only supposes the failure, to reach a catch clause. See MayFail.
	Suspected bool
	// AfterFault is set when it happens on a path where something else had gone wrong.
	AfterFault bool
}

// IsCrash reports whether the fault is a mistake in the program.
func (f *Fault) IsCrash() bool { return f.IsOwn() && f.Kind != Raised }

// IsOwn reports whether the program itself went wrong or threw, and not something that it called.
func (f *Fault) IsOwn() bool { return f.Kind != CallFailed && f.Kind != ForeignFailed }

func (f *Fault) isLike(other *Fault) bool {
	if f == nil || other == nil {
		return f == other
	}
	return f.Kind == other.Kind && f.Narrow == other.Narrow && f.Suspected == other.Suspected && f.Unlikely == other.Unlikely && (!f.IsCrash() || *f == *other)
}

// Fail records a fault without throwing anything, as a Go error or a callback's error does.
func (st *State) Fail(fault Fault) {
	fault.AfterFault = st.fault != nil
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
	if st.fault != nil && (st.handling || e.HasUnknownClass()) {
		st.Record(Step{Kind: Noted, Span: span, Name: "the error is passed on"})
		return
	}
	st.Fail(Fault{Kind: Raised, Span: span, What: what})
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
