package js

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// named lowers an expression, which takes the name if it is an anonymous function.
func (l *lowerer) named(n *syntax.Node, name string) ir.Expr {
	if isFunction(n) && n.Get("name") == nil {
		return l.lowerFunction(n, name, false)
	}
	return l.expr(n)
}

// functionExpr lowers a function expression, whose own name is in scope inside it.
func (l *lowerer) functionExpr(n *syntax.Node) ir.Expr {
	if n.Get("name") == nil {
		return l.lowerFunction(n, "", false)
	}
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Block()
	at := l.at(n)
	self := at.Use(l.scope.Declare(l.Text(n.Get("name"))))
	return &ir.Assign{At: at, Target: self, Value: l.lowerFunction(n, "", false)}
}

// enter starts a function, and returns what ends it.
func (l *lowerer) enter(function *ir.Func, hasThis bool) (leave func()) {
	outerScope, outer := l.scope, l.context
	l.scope, l.context = outerScope.Function(), context{function: function, owner: outer.owner}
	function.Frame = l.scope.Frame
	if hasThis {
		function.Self, l.owner = l.scope.Declare(thisVar), l.scope
	}
	return func() { l.scope, l.context = outerScope, outer }
}

func (l *lowerer) lowerFunction(n *syntax.Node, name string, yieldAwaits bool) *ir.Func {
	body := n.Get("body")
	if n.Get("name") != nil {
		name = l.Text(n.Get("name"))
	}
	function := &ir.Func{At: ir.At{Span: l.Head(n, body)}, Name: name, Async: n.Has("async") || yieldAwaits}
	defer l.enter(function, !n.Is("arrow_function"))()
	l.yieldAwaits = yieldAwaits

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
	if body.Is("statement_block") {
		function.Body = append(function.Body, l.functionBody(body)...)
	} else {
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
	for _, param := range function.Params {
		list.Items = append(list.Items, ir.Arg{Value: function.Use(param.Var), Spread: param.Kind == ir.RestPositional})
	}
	function.Body = append(one(function.Set(all, list)), function.Body...)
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
	if n.Find("accessibility_modifier") != nil || n.Has("readonly") {
		l.function.Body = append(l.function.Body, at.Store(&ir.Attr{At: at, X: l.this(at), Name: l.Text(pattern)}, at.Use(param.Var)))
	}
	l.function.Params = append(l.function.Params, param)
}

func (l *lowerer) this(at ir.At) ir.Expr { return at.Use(l.scope.Lookup(thisVar)) }

func (l *lowerer) super(at ir.At) ir.Expr {
	if class := l.scope.Lookup(classVar); class != nil {
		return &ir.Super{At: at, Class: at.Use(class), Self: l.this(at)}
	}
	return &ir.Opaque{At: at, Unfollowed: "super is used outside a class"}
}

func (l *lowerer) class(n *syntax.Node) ir.Expr {
	outer := l.scope
	defer func() { l.scope = outer }()
	l.scope = outer.Block()
	at := ir.At{Span: l.Head(n, n.Get("body"))}
	class, self := &ir.Class{At: at, Name: l.Text(n.Get("name"))}, l.scope.Declare(classVar)

	base := n.Find("class_heritage").First()
	if base.Is("extends_clause") {
		base = base.Get("value")
	}
	if base != nil && !base.Is("implements_clause") {
		class.Bases = []ir.Expr{l.expr(base)}
	}
	l.scope.Alias(class.Name, self)

	body := one(at.Set(self, class))
	var fields []*syntax.Node
	for _, member := range n.Get("body").Named() {
		switch {
		case member.Is("method_definition"):
			class.Members = append(class.Members, l.method(member)...)
		case member.Get("value") == nil:
		case member.Has("static"):
			body = append(body, l.field(member, at.Use(self)))
		default:
			fields = append(fields, member)
		}
	}
	if len(fields) > 0 {
		class.Init = &ir.Func{At: at}
		leave := l.enter(class.Init, true)
		for _, field := range fields {
			class.Init.Body = append(class.Init.Body, l.field(field, l.this(at)))
		}
		leave()
	}
	return &ir.Block{At: at, Body: body, Result: at.Use(self)}
}

func (l *lowerer) field(n *syntax.Node, owner ir.Expr) ir.Stmt {
	at, name := l.at(n), n.Get("property")
	if name == nil {
		name = n.Get("name")
	}
	return at.Store(&ir.Index{At: at, X: owner, Key: l.key(name)}, l.named(n.Get("value"), l.Text(name)))
}

// method returns the entry of a method; a setter has none.
func (l *lowerer) method(n *syntax.Node) []ir.Entry {
	if n.Has("set") {
		return nil
	}
	return []ir.Entry{{Key: l.key(n.Get("name")), Value: l.lowerFunction(n, "", false), Getter: n.Has("get") || n.Has("static get")}}
}

// yield collects: a generator is run to its end when it is called.
func (l *lowerer) yield(n *syntax.Node) ir.Expr {
	at, value := l.at(n), l.expr(n.First())
	if l.yieldAwaits || l.function == nil {
		return &ir.Unary{At: at, Op: ir.Await, X: value}
	}
	if l.function.Yields == nil {
		l.function.Yields = l.function.Frame.NewVar("")
	}
	call := at.Intrinsic(ir.Append, at.Use(l.function.Yields), value)
	call.Args[1].Spread = n.Has("*")
	yielded := &ir.Opaque{At: at, Parts: []ir.Expr{call}}
	if !l.function.Async {
		yielded.Unfollowed = "a generator may be resumed with values"
	}
	return yielded
}
