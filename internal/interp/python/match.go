package python

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) match(n *syntax.Node) []ir.Stmt {
	at, subject := l.at(n), l.scope.Temp()
	value := l.expr(n.Get("subject"))
	if subjects := n.All("subject"); len(subjects) > 1 {
		value = at.List(l.exprs(subjects)...)
	}
	var branches []*ir.If
	for _, clause := range n.Get("body").Named() {
		head := ir.At{Span: l.Head(clause, clause.Get("consequence"))}
		patterns := slices.DeleteFunc(clause.Named(), func(child *syntax.Node) bool { return !child.Is("case_pattern") })
		var test ir.Expr
		if len(patterns) == 1 {
			test = l.pattern(patterns[0], head.Use(subject))
		} else {
			test = l.sequencePattern(head, patterns, head.Use(subject))
		}
		if guard := clause.Get("guard"); guard != nil {
			test = &ir.Binary{At: head, Op: ir.And, X: test, Y: l.expr(guard.First())}
		}
		branches = append(branches, &ir.If{At: head, Test: test, Then: l.block(clause.Get("consequence"))})
	}
	var chain []ir.Stmt
	for _, branch := range slices.Backward(branches) {
		branch.Else, chain = chain, one(branch)
	}
	return append(one(at.Set(subject, value)), chain...)
}

// pattern returns a test that also binds the pattern's names.
func (l *lowerer) pattern(n *syntax.Node, subject ir.Expr) ir.Expr {
	at := l.at(n)
	always := &ir.Bool{At: at, Value: true}
	switch {
	case n == nil, n.Is("_"):
		return always
	case n.Is("case_pattern") && !n.Has("-"):
		return l.pattern(n.First(), subject)
	case n.Is("union_pattern"):
		var test ir.Expr = &ir.Bool{At: at, Value: n.Has("_")}
		for _, alternative := range n.Named() {
			test = &ir.Binary{At: at, Op: ir.Or, X: test, Y: l.pattern(alternative, subject)}
		}
		return test
	case n.Is("dotted_name") && len(n.Named()) == 1:
		return &ir.Block{At: at, Body: one(at.Set(l.scope.Declare(l.Text(n)), subject)), Result: always}
	case n.Is("as_pattern"):
		parts := n.Named()
		binding := at.Set(l.scope.Declare(l.Text(parts[len(parts)-1])), subject)
		return &ir.Block{At: at, Body: one(binding), Result: l.pattern(parts[0], subject)}
	case n.Is("dict_pattern") && n.Find("splat_pattern") == nil:
		return l.dictPattern(n, subject)
	case (n.Is("tuple_pattern") || n.Is("list_pattern")) && len(n.Named()) > 1:
		return l.sequencePattern(at, n.Named(), subject)
	case slices.Contains([]string{"string", "concatenated_string", "integer", "float", "true", "false", "none", "dotted_name"}, n.Kind):
		return &ir.Binary{At: at, Op: ir.Equal, X: subject, Y: l.expr(n)}
	}
	// The names that such a pattern binds are not followed.
	l.module.Dynamic = true
	return &ir.Opaque{At: at, Parts: []ir.Expr{subject}, Unfollowed: "a pattern of match is not followed"}
}

func (l *lowerer) sequencePattern(at ir.At, items []*syntax.Node, subject ir.Expr) ir.Expr {
	var test ir.Expr = &ir.Bool{At: at, Value: true}
	for i, item := range items {
		test = &ir.Binary{At: at, Op: ir.And, X: test, Y: l.pattern(item, at.Item(subject, i))}
	}
	return test
}

func (l *lowerer) dictPattern(n *syntax.Node, subject ir.Expr) ir.Expr {
	at, values := l.at(n), n.All("value")
	var test ir.Expr = &ir.Bool{At: at, Value: true}
	keys := n.All("key")
	for i, key := range keys[:min(len(keys), len(values))] {
		has := &ir.Binary{At: at, Op: ir.In, X: l.expr(key), Y: subject}
		matches := l.pattern(values[i], &ir.Index{At: at, X: subject, Key: l.expr(key)})
		test = &ir.Binary{At: at, Op: ir.And, X: test, Y: &ir.Binary{At: at, Op: ir.And, X: has, Y: matches}}
	}
	return test
}
