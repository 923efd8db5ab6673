package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) loop(n *syntax.Node, name string) []ir.Stmt {
	at, label := l.at(n), &ir.Label{Name: name}
	body := func() []ir.Stmt {
		return l.within(jumpTarget{label: label, isLoop: true, breakable: true}, func() []ir.Stmt { return l.stmt(n.Get("body")) })
	}
	if n.Is("for_in_statement") {
		return l.each(n, label, body)
	}
	if loop := l.forAwait(n, label, body); loop != nil {
		return loop
	}
	return l.in(l.scope.Block(), func() []ir.Stmt {
		loop := &ir.While{At: at, Label: label}
		var start []ir.Stmt
		switch initializer := n.Get("initializer"); {
		case initializer.Is("lexical_declaration"), initializer.Is("variable_declaration"), initializer.Is("expression_statement"):
			start = l.statements([]*syntax.Node{initializer})
		case initializer != nil && !initializer.Is("empty_statement"):
			start = one(&ir.Do{X: l.expr(initializer)})
		}
		if condition := n.Get("condition"); condition != nil && !condition.Is("empty_statement") && l.Text(condition) != "(true)" {
			loop.Test = l.expr(condition)
		}
		if increment := n.Get("increment"); increment != nil {
			loop.Post = one(&ir.Do{X: l.expr(increment)})
		}
		if n.Is("do_statement") && loop.Test != nil {
			loop.Post, loop.Test = one(&ir.If{At: at, Test: loop.Test, Else: one(&ir.Jump{At: at, Label: label})}), nil
		}
		loop.Body = l.withOwnCopies(at, l.capturedCounters(n), body)
		return append(start, loop)
	})
}

// capturedCounters returns the variables of a for loop that a function in its body reads, and that the body leaves alone.
func (l *lowerer) capturedCounters(loop *syntax.Node) []string {
	if !loop.Get("initializer").Has("let") {
		return nil
	}
	captured, changed := map[string]bool{}, map[string]bool{}
	var visit func(n *syntax.Node, inFunction bool)
	visit = func(n *syntax.Node, inFunction bool) {
		switch n.Kind {
		case "identifier", "shorthand_property_identifier":
			captured[l.Text(n)] = captured[l.Text(n)] || inFunction
		case "assignment_expression", "augmented_assignment_expression", "update_expression":
			for _, name := range l.boundNames(n.First()) {
				changed[name] = true
			}
		}
		for _, child := range n.Children {
			visit(child, inFunction || isFunction(n))
		}
	}
	visit(loop.Get("body"), false)
	return slices.DeleteFunc(l.boundNames(loop.Get("initializer")), func(name string) bool { return !captured[name] || changed[name] })
}

// withOwnCopies gives one turn of a loop its own copies of some variables, by running it as a loop over one item.
func (l *lowerer) withOwnCopies(at ir.At, variables []string, body func() []ir.Stmt) []ir.Stmt {
	if len(variables) == 0 {
		return body()
	}
	scope := l.scope.Loop()
	turn := &ir.Each{At: at, Label: &ir.Label{}, Frame: scope.Frame, X: at.List(&ir.Undefined{At: at})}
	for _, name := range variables {
		turn.Body = append(turn.Body, at.Set(scope.Declare(name), at.Use(l.variable(name))))
	}
	turn.Body = append(turn.Body, l.in(scope, body)...)
	return one(turn)
}

func (l *lowerer) each(n *syntax.Node, label *ir.Label, body func() []ir.Stmt) []ir.Stmt {
	at, scope := l.at(n), l.scope.Loop()
	item := scope.Temp()
	loop := &ir.Each{At: at, Label: label, Frame: scope.Frame, Key: item, X: l.expr(n.Get("right"))}
	var value ir.Expr = at.Use(item)
	if n.Has("await") {
		loop.X, value = &ir.Unary{At: at, Op: ir.Await, X: loop.X}, &ir.Unary{At: at, Op: ir.Await, X: value}
	}
	if n.Has("of") {
		loop.Key, loop.Value, loop.X = nil, item, l.at(n.Get("right")).Intrinsic(iterableOf, loop.X)
	} else {
		value = at.Intrinsic(keyName, value)
	}
	loop.Body = l.in(scope, func() []ir.Stmt {
		if kind := n.Get("kind"); kind != nil && !kind.Is("var") {
			l.declarePattern(n.Get("left"))
		}
		return append(l.assign(n.Get("left"), value), body()...)
	})
	return one(loop)
}
