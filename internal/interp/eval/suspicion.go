package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// Many operations can fail on unknown data, and following each failure would bury the real ones.
// But a catch clause is code that must be looked at:
//
//	try: port = int(text)
//	except ValueError: return   # only int can lead here
//
// So a try statement keeps the first possible failure of each class, and supposes it for a clause
// that nothing else has entered.

// A suspicion is a path just before an operation that may fail.
type suspicion struct {
	state   *State
	fault   Fault
	classes []string
}

// MayFail notes that an operation can throw for some of the values that its unknown input stands for.
func (m *Machine) MayFail(st *State, span source.Span, what string, classes ...string) {
	if m.isWorthSuspecting(st, classes) {
		fault := Fault{Kind: ForeignFailed, Span: m.spanOrCallSite(span), What: what, Suspected: true}
		*m.suspicions = append(*m.suspicions, suspicion{st.Fork(), fault, slices.Clone(classes)})
	}
}

func (m *Machine) isWorthSuspecting(st *State, classes []string) bool {
	return m.Guarded() && m.suspicions != nil && !m.IgnoreApproximations && !st.Faulted() &&
		!slices.ContainsFunc(*m.suspicions, func(s suspicion) bool { return s.classes[0] == classes[0] })
}

// thrown returns the path on which the operation has failed.
func (m *Machine) thrown(s suspicion) Results {
	st := s.state.Fork()
	m.Suppose(st, s.fault.Span, "it is not known whether "+s.fault.What+" can fail")
	st.Fail(s.fault)
	return st.Gives(&Exception{Classes: append(slices.Clip(s.classes), "Exception")})
}

// IsSuspected reports whether the path exists only to reach a catch clause.
func (st *State) IsSuspected() bool { return st.fault != nil && st.fault.Suspected }
