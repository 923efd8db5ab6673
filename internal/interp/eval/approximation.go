package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// An Approximation is a place where the evaluator did not follow the program exactly. From there
// on the path may not be a real one, and proves nothing about what does not happen.
type Approximation struct {
	Span   source.Span
	Reason string // a clause, such as "a loop is cut short"
}

// Approximate records an approximation on a path. Without a span, it is placed on the statement
// that is running.
func (m *Machine) Approximate(st *State, span source.Span, reason string) {
	if m.IgnoreApproximations {
		return
	}
	st.approximations = withApproximations(st.approximations, Approximation{span.Or(m.Running()), reason})
}

// Approximations returns those of the path, or of any path that was merged into it.
func (st *State) Approximations() []Approximation { return st.approximations }

// IsApproximate reports whether the path has an approximation. A merge keeps such paths apart from exact ones.
func (st *State) IsApproximate() bool { return st.approximations != nil }

// maxApproximations bounds how many a path remembers; the first are the ones to show.
const maxApproximations = 8

// withApproximations adds to a list without changing it, as forks share it.
func withApproximations(known []Approximation, more ...Approximation) []Approximation {
	for _, approximation := range more {
		if len(known) < maxApproximations && !slices.Contains(known, approximation) {
			known = append(slices.Clip(known), approximation)
		}
	}
	return known
}
