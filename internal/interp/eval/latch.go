package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A latch is a test by which the last of many callbacks, or of the turns of a loop, goes on for them all:
//
//	items.forEach((item) => remove(item, () => { if (--pending === 0) done(); }));
//
// One call stands for all if the items are unknown, so a path that stays at the latch need not be real.

// supposeWaiting marks the paths that wait at a test which could go either way, if that is a latch.
func (m *Machine) supposeWaiting(s *ir.If, held, failed Results) {
	if len(held) == 0 || len(failed) == 0 || len(m.stack) == 0 || !m.isLatch(s) {
		return
	}
	waiting := failed
	if len(s.Then) == 1 && isBareReturn(s.Then[0]) {
		waiting = held
	}
	for _, r := range waiting {
		m.Suppose(r.State, s.Test.Pos(), "the turns that this test counts are not all followed")
		r.State.waitsAtLatch = !m.IgnoreApproximations
	}
}

func isBareReturn(s ir.Stmt) bool {
	leave, isReturn := s.(*ir.Return)
	if !isReturn {
		return false
	}
	_, isUndefined := leave.X.(*ir.Undefined)
	return leave.X == nil || isUndefined
}

// isLatch reports whether a test compares a position with the last, or is about a count that the running function keeps outside itself.
func (m *Machine) isLatch(s *ir.If) bool {
	is, isKnown := m.latches[s]
	if isKnown {
		return is
	}
	running, operands := m.stack[len(m.stack)-1], operandsOf(s.Test)
	is = comparesTurnWithLength(running.function, s) || hasNode(s.Test, isSumOfLengths) || slices.ContainsFunc(operands, func(e ir.Expr) bool {
		name, isName := e.(*ir.Name)
		isPosition := isName && running.scope.holds(name.Var) && isTestForLast(s.Test, name)
		return isPosition || running.scope.holds(variableUnder(e)) && countsWith(running.function, e)
	})
	if m.latches == nil {
		m.latches = map[*ir.If]bool{}
	}
	m.latches[s] = is
	return is
}

// operandsOf returns the variables and fields that a test compares, or whose length it does.
func operandsOf(e ir.Expr) []ir.Expr {
	switch e := e.(type) {
	case *ir.Assign:
		return operandsOf(e.Target)
	case *ir.Unary:
		return operandsOf(e.X)
	case *ir.Binary:
		return append(operandsOf(e.X), operandsOf(e.Y)...)
	case *ir.Attr:
		if e.Name == "length" {
			return operandsOf(e.X)
		}
	}
	if variableUnder(e) == nil {
		return nil
	}
	return []ir.Expr{e}
}

// variableUnder returns the variable that an expression such as a.b.c starts from, or nil.
func variableUnder(e ir.Expr) *ir.Var {
	switch e := e.(type) {
	case *ir.Name:
		return e.Var
	case *ir.Attr:
		return variableUnder(e.X)
	}
	return nil
}

func isSamePlace(a, b ir.Expr) bool {
	x, isField := a.(*ir.Attr)
	y, isOtherField := b.(*ir.Attr)
	if isField || isOtherField {
		return isField && isOtherField && x.Name == y.Name && isSamePlace(x.X, y.X)
	}
	return variableUnder(a) != nil && variableUnder(a) == variableUnder(b)
}

// comparesTurnWithLength recognises a test in a loop such as i == len(items) - 1.
func comparesTurnWithLength(function *ir.Func, s *ir.If) bool {
	test, isBinary := s.Test.(*ir.Binary)
	if !isBinary || test.Op != ir.Equal && test.Op != ir.LooseEqual {
		return false
	}
	_, isVariable := test.X.(*ir.Name)
	isLoopAroundTest := func(node ir.Node) bool {
		_, isEach := node.(*ir.Each)
		_, isWhile := node.(*ir.While)
		return (isEach || isWhile) && hasNode(node, func(inner ir.Node) bool { return inner == ir.Node(s) })
	}
	return isVariable && hasNode(test.Y, isLength) && hasNode(function, isLoopAroundTest)
}

func isLength(node ir.Node) bool {
	field, isField := node.(*ir.Attr)
	builtin, isBuiltin := node.(*ir.Builtin)
	return isField && field.Name == "length" || isBuiltin && builtin.Name == "len"
}

// isSumOfLengths recognises succeeded.length + failed.length.
func isSumOfLengths(node ir.Node) bool {
	sum, isBinary := node.(*ir.Binary)
	return isBinary && sum.Op == ir.Add && isLength(sum.X) && isLength(sum.Y)
}

func hasNode(root ir.Node, isSought func(ir.Node) bool) (found bool) {
	ir.Walk(root, func(node ir.Node) bool {
		found = found || isSought(node)
		return !found
	})
	return found
}

// isTestForLast recognises position === items.length - 1.
func isTestForLast(test ir.Expr, position *ir.Name) bool {
	comparison, isBinary := test.(*ir.Binary)
	if !isBinary || comparison.X != ir.Expr(position) {
		return false
	}
	last, isBinary := comparison.Y.(*ir.Binary)
	return isBinary && isLength(last.X)
}

// countsWith reports whether a function adds a number to a variable or field, takes one from it, or pushes an item on it.
func countsWith(function *ir.Func, count ir.Expr) bool {
	return hasNode(function, func(node ir.Node) bool {
		switch node := node.(type) {
		case *ir.Assign:
			if step, isArithmetic := node.Value.(*ir.Binary); isArithmetic && isSamePlace(node.Target, count) && isSamePlace(step.X, count) {
				_, isByNumber := step.Y.(*ir.Number)
				return isByNumber
			}
		case *ir.Attr:
			return node.Name == "push" && isSamePlace(node.X, count)
		}
		return false
	})
}
