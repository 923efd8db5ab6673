package eval

import "github.com/crlint/crlint/internal/interp/ir"

// positions tells a loop that counts through unknown data, so that xs[i] in it is a turn over xs,
// as the variable of a for-each loop is.
type positions struct {
	// ofLength and ofCounter hold the origins of a position in the data that is measured or counted through.
	ofLength  map[symbol]Origins
	ofCounter map[Value]Origins
	// visitsAll says of a loop's test whether the loop passes over no position below its bound.
	visitsAll map[ir.Expr]bool
}

// originsOfPosition returns where the index of a turn over unknown data comes from. It reports
// whether the host tells such a turn from the data as a whole.
func (m *Machine) originsOfPosition(from Origins) (Origins, bool) {
	position := m.withoutContent(m.originsOfMember(from, EachMember))
	return position, position != m.withoutContent(from)
}

// NoteLength notes that a value is the length of some unknown data, and returns it.
func (m *Machine) NoteLength(length, of *Unknown) *Unknown {
	if position, isTold := m.originsOfPosition(of.From); isTold {
		if m.positions.ofLength == nil {
			m.positions = positions{map[symbol]Origins{}, map[Value]Origins{}, map[ir.Expr]bool{}}
		}
		m.positions.ofLength[length.id] = position
	}
	return length
}

// PositionBelow returns the origins of a position that runs up to a bound, if that is the length of unknown data.
func (m *Machine) PositionBelow(st *State, bound Value) (position Origins, isLength bool) {
	if m.positions.ofLength == nil {
		return position, false
	}
	for _, v := range st.Alternatives(bound) {
		if n, isNumber := NumberOf(v); isNumber && n == 0 { // where the data is empty
			continue
		}
		length, isUnknown := v.(*Unknown)
		if !isUnknown {
			return position, false
		}
		if position, isLength = m.positions.ofLength[length.id]; !isLength {
			break
		}
	}
	return position, isLength
}

// noteCounter notes the value of i in the test i < len(xs) of the loop that is running.
func (m *Machine) noteCounter(st *State, test *ir.Binary, counter, bound Value) {
	position, isLength := m.PositionBelow(st, bound)
	loop, isLoop := m.running.(*ir.While)
	if !isLength || !isLoop || loop.Test != test {
		return
	}
	visitsAll, isKnown := m.positions.visitsAll[test]
	if !isKnown {
		name, isName := test.X.(*ir.Name)
		visitsAll = isName && !decidesBy(loop.Body, name.Var)
		m.positions.visitsAll[test] = visitsAll
	}
	if visitsAll {
		m.positions.ofCounter[counter] = position
	}
}

// decidesBy reports whether some code uses a counter, or a copy of it, for more than an index.
func decidesBy(body []ir.Stmt, counter *ir.Var) (decides bool) {
	counters := map[*ir.Var]bool{counter: true}
	isCounter := func(node ir.Node) bool {
		name, isName := node.(*ir.Name)
		return isName && counters[name.Var]
	}
	var visit func(node ir.Node) bool
	visit = func(node ir.Node) bool {
		switch node := node.(type) {
		case *ir.Index:
			if isCounter(node.Key) {
				ir.Walk(node.X, visit)
				return false
			}
		case *ir.Assign:
			if copied, isName := node.Target.(*ir.Name); isName && isCounter(node.Value) {
				counters[copied.Var] = true
				return false
			}
		}
		decides = decides || isCounter(node)
		return !decides
	}
	for _, s := range body {
		ir.Walk(s, visit)
	}
	return decides
}
