package python

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// comprehension makes a list of a generator expression too, so all of that is run at once.
func (l *lowerer) comprehension(n *syntax.Node) ir.Expr {
	outer := l.scope
	defer func() { l.scope = outer }()
	at, element, clauses := l.at(n), n.Get("body"), n.Named()[1:]
	// The first iterable is evaluated outside, where it may share a name with a loop variable.
	iterable := l.expr(n.Find("for_in_clause").Get("right"))
	l.scope = outer.Block()
	for _, clause := range clauses {
		l.declareTargets(clause.Get("left"))
	}
	result := l.scope.Temp()
	var empty, finished ir.Expr = at.List(), at.Use(result)
	var add ir.Expr
	if element.Is("pair") {
		empty, add = &ir.Record{At: at}, at.Intrinsic(opSetItem, at.Use(result), l.expr(element.Get("key")), l.expr(element.Get("value")))
	} else {
		add = at.Intrinsic(ir.Append, at.Use(result), l.expr(element))
	}
	if n.Is("set_comprehension") {
		finished = at.Intrinsic(opSet, finished)
	}
	body := one(&ir.Do{X: add})
	for i, clause := range slices.Backward(clauses) {
		switch {
		case clause.Is("if_clause"):
			body = one(&ir.If{At: l.at(clause), Test: l.expr(clause.First()), Then: body})
		case i == 0:
			body = one(l.each(clause, iterable, body))
		default:
			body = one(l.each(clause, l.expr(clause.Get("right")), body))
		}
	}
	return &ir.Block{At: at, Body: append(one(at.Set(result, empty)), body...), Result: finished}
}
