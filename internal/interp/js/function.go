package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// namedExpr lowers an expression, which takes the name if it is an anonymous function.
func (l *lowerer) namedExpr(n *syntax.Node, name string) ir.Expr {
	if isFunction(n) && n.Get("name") == nil {
		return l.lowerFunction(n, name, context{})
	}
	return l.expr(n)
}

// functionExpr lowers a function expression, whose own name is in scope inside it.
func (l *lowerer) functionExpr(n *syntax.Node) ir.Expr {
	if n.Get("name") == nil {
		return l.lowerFunction(n, "", context{})
	}
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Block()
	at := l.at(n)
	self := at.Use(l.scope.Declare(l.Text(n.Get("name"))))
	return &ir.Assign{At: at, Target: self, Value: l.lowerFunction(n, "", context{})}
}

// enter starts a function, and returns what ends it.
func (l *lowerer) enter(function *ir.Func, hasThis bool, inner context) (leave func()) {
	outerScope, outer := l.scope, l.context
	inner.function, inner.owner = function, outer.owner
	if !hasThis {
		inner.setUp = outer.setUp
	}
	l.scope, l.context = outerScope.Function(), inner
	function.Frame = l.scope.Frame
	if hasThis {
		function.Self, l.owner = l.scope.Declare(thisVar), l.scope
	}
	return func() { l.scope, l.context = outerScope, outer }
}

func (l *lowerer) lowerFunction(n *syntax.Node, name string, inner context) *ir.Func {
	body := n.Get("body")
	if n.Get("name") != nil {
		name = l.Text(n.Get("name"))
	}
	function := &ir.Func{At: ir.At{Span: l.Head(n, body)}, Name: name}
	function.Async = (n.Has("async") || l.wasAsync(body)) && !n.Has("*") || inner.yieldAwaits
	defer l.enter(function, !n.Is("arrow_function"), inner)()

	params := n.Get("parameters").Named()
	if single := n.Get("parameter"); single != nil {
		params = []*syntax.Node{single}
	}
	for _, param := range params {
		l.declarePattern(param)
	}
	for _, param := range params {
		l.parameter(param)
	}
	if inner.setUp != nil && !inner.setUp.isDerived {
		function.Body = append(function.Body, l.setUpInstance(function.At)...)
	} else if inner.setUp != nil {
		function.Body = append(function.Body, l.withoutSuper(n)...)
	}
	switch {
	case n.Has("*") && !inner.yieldAwaits:
		function.Body = append(function.Body, l.generatorBody(function.At, body)...)
	case body.Is("statement_block"):
		function.Body = append(function.Body, l.functionBody(body)...)
	case body.Is("object"): // x => { a: x } is a block with a label, which the grammar takes for an object
		function.Body = append(function.Body, &ir.Do{X: l.expr(body)})
	default:
		function.Body = append(function.Body, &ir.Return{At: l.at(body), X: l.expr(body)})
	}
	if all := l.scope.Vars[argumentsVar]; all != nil {
		l.gatherArguments(all)
	}
	return function
}

// gatherArguments sets the variable that stands for arguments, before anything else runs.
func (l *lowerer) gatherArguments(all *ir.Var) {
	function := l.function
	function.Params = append(function.Params, ir.Param{Var: l.scope.Temp(), Kind: ir.RestPositional})
	list := &ir.List{At: function.At}
	var defaults []ir.Stmt // are not among the arguments, so are applied afterwards
	for i, param := range function.Params {
		if param.Default != nil {
			defaults = append(defaults, function.Set(param.Var, orDefault(function.At, function.Use(param.Var), param.Var, param.Default)))
			function.Params[i].Default = nil
		}
		list.Items = append(list.Items, ir.Arg{Value: function.Use(param.Var), Spread: param.Kind == ir.RestPositional})
	}
	function.Body = slices.Concat(one(function.Set(all, function.Intrinsic(argumentsOf, list))), defaults, function.Body)
}

func (l *lowerer) parameter(n *syntax.Node) {
	at, pattern := l.at(n), n
	var param ir.Param
	switch {
	case n.Get("pattern").Is("this"):
		return
	case n.Get("pattern") != nil:
		pattern = n.Get("pattern")
		if n.Get("value") != nil {
			param.Default = l.expr(n.Get("value"))
		}
	case n.Is("assignment_pattern"):
		pattern, param.Default = n.Get("left"), l.expr(n.Get("right"))
	}
	if pattern.Is("rest_pattern") {
		pattern, param.Kind = pattern.First(), ir.RestPositional
	}
	if pattern.Is("identifier") {
		param.Var = l.variable(l.Text(pattern))
	} else {
		param.Var = l.scope.Temp()
		l.function.Body = append(l.function.Body, l.assign(pattern, at.Use(param.Var))...)
	}
	// TypeScript's constructor(private x) also sets this.x.
	if l.setUp != nil && (n.Find("accessibility_modifier") != nil || n.Find("override_modifier") != nil || n.Has("readonly")) {
		l.setUp.properties = append(l.setUp.properties, param.Var)
	}
	l.function.Params = append(l.function.Params, param)
}

// generatorBody returns the statement that gives a generator, whose body takes the function to call at each yield.
func (l *lowerer) generatorBody(at ir.At, body *syntax.Node) []ir.Stmt {
	inner := &ir.Func{At: at}
	leave := l.enter(inner, false, context{})
	inner.Params = []ir.Param{{Var: l.scope.Declare(yieldVar)}}
	inner.Body = l.functionBody(body)
	usesYielded := l.usesYielded
	leave()
	give := &ir.Return{At: at, X: at.Intrinsic(generatorOf, inner)}
	if usesYielded {
		return []ir.Stmt{&ir.Do{X: &ir.Opaque{At: at, Unfollowed: "a generator may be resumed with values"}}, give}
	}
	return one(give)
}

func (l *lowerer) yield(n *syntax.Node) ir.Expr {
	if promise := l.operandOf("__await", n.First()); promise != nil {
		return l.await(l.at(n), promise)
	}
	at, consumer := l.at(n), l.scope.Lookup(yieldVar)
	if l.yieldAwaits || consumer == nil {
		return l.await(at, n.First())
	}
	value := l.expr(n.First())
	if !n.Has("*") {
		return at.Call(at.Use(consumer), value)
	}
	item := l.scope.Temp()
	each := &ir.Each{At: at, Label: &ir.Label{}, Value: item, X: at.Intrinsic(iterableOf, value), Body: one(&ir.Do{X: at.Call(at.Use(consumer), at.Use(item))})}
	return &ir.Block{At: at, Body: one(each), Result: &ir.Opaque{At: at}}
}
