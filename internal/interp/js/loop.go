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
		loop.Body = l.turn(n, body)
		return append(start, loop)
	})
}

// captures returns the counters of a for loop that a function in its body reads, and that the body leaves alone.
// It also reports whether such a function reads a variable that the body declares.
func (l *lowerer) captures(loop *syntax.Node) (counters []string, hasOwn bool) {
	captured, changed := map[string]bool{}, map[string]bool{}
	var declared []string
	var visit func(n *syntax.Node, inFunction bool)
	visit = func(n *syntax.Node, inFunction bool) {
		switch n.Kind {
		case "identifier", "shorthand_property_identifier":
			captured[l.Text(n)] = captured[l.Text(n)] || inFunction
		case "assignment_expression", "augmented_assignment_expression", "update_expression":
			for _, name := range l.boundNames(n.First()) {
				changed[name] = true
			}
		case "lexical_declaration":
			if !inFunction {
				declared = append(declared, l.boundNames(n)...)
			}
		}
		for _, child := range n.Children {
			visit(child, inFunction || isFunction(n))
		}
	}
	visit(loop.Get("body"), false)
	if initializer := loop.Get("initializer"); initializer.Has("let") {
		counters = slices.DeleteFunc(l.boundNames(initializer), func(name string) bool { return !captured[name] || changed[name] })
	}
	return counters, slices.ContainsFunc(declared, func(name string) bool { return captured[name] })
}

// turn lowers the body of a loop. To give each turn its own copies of what functions capture, it is run as a loop over one item.
func (l *lowerer) turn(loop *syntax.Node, body func() []ir.Stmt) []ir.Stmt {
	counters, hasOwn := l.captures(loop)
	if len(counters) == 0 && !hasOwn {
		return body()
	}
	at, scope := l.at(loop), l.scope.Loop()
	turn := &ir.Each{At: at, Label: &ir.Label{}, Frame: scope.Frame, X: at.List(&ir.Undefined{At: at})}
	for _, name := range counters {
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
		} else if read := l.undeclaredTarget(n.Get("left")); read != nil {
			value = &ir.Block{At: at, Body: one(&ir.Do{X: read}), Result: value}
		}
		return append(l.assign(n.Get("left"), value), body()...)
	})
	return one(loop)
}
