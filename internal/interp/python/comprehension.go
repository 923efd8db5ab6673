package python

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// comprehension runs all of a comprehension at once. Of a generator expression it makes a list.
func (l *lowerer) comprehension(n *syntax.Node) ir.Expr {
	at, element, result := l.at(n), n.Get("body"), l.scope.Temp()
	var empty, finished ir.Expr = at.List(), at.Use(result)
	if element.Is("pair") {
		empty = &ir.Record{At: at}
	} else if n.Is("set_comprehension") {
		finished = at.Intrinsic(opSet, finished)
	}
	loop := l.clauses(n, l.firstIterable(n), func() []ir.Stmt {
		if element.Is("pair") {
			return one(&ir.Do{X: at.Intrinsic(opSetItem, at.Use(result), l.expr(element.Get("key")), l.expr(element.Get("value")))})
		}
		return one(&ir.Do{X: at.Intrinsic(ir.Append, at.Use(result), l.expr(element))})
	})
	return &ir.Block{At: at, Body: []ir.Stmt{at.Set(result, empty), loop}, Result: finished}
}

// firstIterable is evaluated at once and outside, where it may share a name with a loop variable.
func (l *lowerer) firstIterable(n *syntax.Node) ir.Expr {
	return l.expr(n.Find("for_in_clause").Get("right"))
}

// clauses lowers the loops and tests of a comprehension around what is done for each element.
func (l *lowerer) clauses(n *syntax.Node, iterable ir.Expr, innermost func() []ir.Stmt) *ir.Each {
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Block()
	clauses := n.Named()[1:]
	for _, clause := range clauses {
		l.declareTargets(clause.Get("left"))
	}
	body := innermost()
	for _, clause := range slices.Backward(clauses[1:]) {
		if clause.Is("if_clause") {
			body = one(&ir.If{At: l.at(clause), Test: l.expr(clause.First()), Then: body})
		} else {
			body = one(l.each(clause, l.expr(clause.Get("right")), body))
		}
	}
	return l.each(clauses[0], iterable, body)
}

// generatorExpression gives a generator, which runs nothing until it is consumed.
func (l *lowerer) generatorExpression(n *syntax.Node) ir.Expr {
	outer := l.scope
	defer func() { l.scope = outer }()
	at, iterable := l.at(n), l.firstIterable(n)
	l.scope = outer.Function()
	source := l.scope.Temp()
	start := &ir.Func{At: at, Frame: l.scope.Frame, Params: []ir.Param{{Var: source}}}
	start.Frame.Captured = true
	l.scope = l.scope.Function()
	consumer := l.scope.Temp()
	delayed := &ir.Func{At: at, Frame: l.scope.Frame, Params: []ir.Param{{Var: consumer}}}
	delayed.Body = one(l.clauses(n, at.Use(source), func() []ir.Stmt {
		return one(&ir.Do{X: at.Call(at.Use(consumer), l.expr(n.Get("body")))})
	}))
	start.Body = one(&ir.Return{X: at.Intrinsic(opGenerator, delayed)})
	return at.Call(start, iterable)
}

// consumers are the functions and methods that run all of a generator as soon as they are given it.
var consumers = stdlib.SetOf("list tuple set frozenset dict sorted sum min max join extend update")

// callWithGenerator lowers a call whose first argument is a generator expression. It returns nil if that must stay lazy.
func (l *lowerer) callWithGenerator(call *syntax.Node, function ir.Expr, arguments []*syntax.Node) ir.Expr {
	at, generator := l.at(call), arguments[0]
	builtin, isBuiltin := function.(*ir.Builtin)
	switch {
	case isBuiltin && len(arguments) == 1 && (builtin.Name == "any" || builtin.Name == "all"):
		found := l.scope.Temp()
		isAny := builtin.Name == "any"
		search := l.search(generator, func(element ir.Expr, stop ir.Stmt) []ir.Stmt {
			if !isAny {
				element = at.Not(element)
			}
			return one(&ir.If{At: at, Test: element, Then: []ir.Stmt{at.Set(found, &ir.Bool{At: at, Value: isAny}), stop}})
		})
		return &ir.Block{At: at, Body: []ir.Stmt{at.Set(found, &ir.Bool{At: at, Value: !isAny}), search}, Result: at.Use(found)}
	case isBuiltin && builtin.Name == "next" && len(arguments) == 2:
		first := l.scope.Temp()
		search := l.search(generator, func(element ir.Expr, stop ir.Stmt) []ir.Stmt {
			return []ir.Stmt{&ir.Do{X: at.Intrinsic(ir.Append, at.Use(first), element)}, stop}
		})
		return &ir.Block{At: at, Body: []ir.Stmt{at.Set(first, at.List()), search}, Result: at.Call(function, at.Use(first), l.expr(arguments[1]))}
	case len(arguments) == 1 && consumers[stdlib.LastOf(l.Text(call.Get("function")))]:
		return at.Call(function, l.comprehension(generator))
	}
	return nil
}

// search lowers a generator expression to a loop that its consumer can stop.
func (l *lowerer) search(n *syntax.Node, consume func(element ir.Expr, stop ir.Stmt) []ir.Stmt) ir.Stmt {
	label := &ir.Label{}
	loop := l.clauses(n, l.firstIterable(n), func() []ir.Stmt { return consume(l.expr(n.Get("body")), &ir.Jump{At: l.at(n), Label: label}) })
	loop.Label = label
	return loop
}
