package eval

import "strings"

// A symbol identifies something that a path can learn about: an Unknown or a Selector.
type symbol uint32

func (m *Machine) newSymbol() symbol {
	m.symbols++
	return m.symbols
}

// The cases of an Unknown.
const (
	caseNull uint64 = 1 << iota
	caseEmpty
	caseTruthy

	unknownCases = caseNull | caseEmpty | caseTruthy
)

// A fact is one thing that a path has assumed. Facts form a list, newest first.
type fact struct {
	next  *fact
	depth int

	about    symbol
	cases    uint64 // all the cases that there are
	excluded uint64
	// An Unknown equals value or, without equal, differs from it.
	value *Scalar
	equal bool
	// matchesID is set when a test of the request's physical id held, or the stack's status was tested.
	matchesID bool
	// isGuess is set for a test of literals, which has one answer that the evaluator cannot compute.
	isGuess bool
}

func (f *fact) length() int {
	if f == nil {
		return 0
	}
	return f.depth
}

func (f *fact) exclusions(about symbol) (excluded uint64) {
	for ; f != nil; f = f.next {
		if f.about == about {
			excluded |= f.excluded
		}
	}
	return excluded
}

// equality returns whether an Unknown equals a value, if the path has decided that.
func (f *fact) equality(about symbol, value *Scalar) (equal, decided bool) {
	for ; f != nil; f = f.next {
		if f.about == about && f.value != nil && (f.equal || f.value.equals(value)) {
			return f.equal && f.value.equals(value), true
		}
	}
	return false, false
}

func (st *State) assume(f fact) {
	f.next, f.depth = st.known, st.known.length()+1
	st.known = &f
}

func (st *State) contradicts(f *fact) bool {
	if f.cases != 0 && (st.known.exclusions(f.about)|f.excluded)&f.cases == f.cases {
		return true
	}
	if f.value == nil {
		return false
	}
	equal, decided := st.known.equality(f.about, f.value)
	return decided && equal != f.equal
}

// possible returns the cases that an Unknown can be in on this path.
func (st *State) possible(u *Unknown) uint64 {
	cases := unknownCases &^ st.known.exclusions(u.id)
	if u.Traits.Has(NotNull) {
		cases &^= caseNull
	}
	if u.Traits.Has(Truthy) {
		cases &^= caseEmpty
	}
	return cases
}

// decide tests whether an Unknown is in one of the cases, and forks if both answers are possible.
func (st *State) decide(u *Unknown, cases uint64) Results {
	possible := st.possible(u)
	if possible&cases == 0 || possible&^cases == 0 {
		return st.Gives(Bool(possible&cases != 0))
	}
	return st.either(u,
		fact{excluded: unknownCases &^ cases, matchesID: u.From.Has(PhysicalID) && cases == caseTruthy},
		fact{excluded: cases})
}

// either forks the path on two assumptions about an Unknown, and gives True for the first.
func (st *State) either(u *Unknown, held, failed fact) Results {
	// The request type is known, so this is a test that the evaluator could not compute.
	if u.From.Has(RequestType) && !u.From.Has(ResponseURL) {
		st.Marks |= Unsure
	}
	results := Results{{State: st, Value: True}, {State: st.Fork(), Value: False}}
	for i, assumed := range []fact{held, failed} {
		assumed.about, assumed.cases = u.id, unknownCases
		assumed.matchesID = assumed.matchesID || u.From.Has(StackStatus) && isStatusTest(u, assumed)
		assumed.isGuess = u.From.Has(Property) && st.Literals.Union(u.From) == st.Literals
		results[i].State.assume(assumed)
		if u.Traits.Has(Input) && assumed.excluded&caseTruthy != 0 {
			results[i].State.Marks |= EmptyInput
		}
	}
	return results
}

// isStatusTest tells a test of a stack's status from one of its outputs or tags.
func isStatusTest(u *Unknown, assumed fact) bool {
	tested := u.Text
	if assumed.value != nil {
		tested = assumed.value.Text
	}
	return strings.Contains(tested, "DELETE") || strings.Contains(tested, "UPDATE") || strings.Contains(tested, "CLEANUP")
}

// AssumesEmpty reports whether the path exists only if the value is null or empty.
func (st *State) AssumesEmpty(u *Unknown) bool { return st.possible(u)&caseTruthy == 0 }

// MatchedID reports whether the path exists only if a test of the request's physical id held.
func (st *State) MatchedID() bool {
	for f := st.known; f != nil; f = f.next {
		if f.matchesID {
			return true
		}
	}
	return false
}
