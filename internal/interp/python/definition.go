package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) definition(n *syntax.Node) []ir.Stmt {
	var decorators []*syntax.Node
	if n.Is("decorated_definition") {
		decorators = slices.DeleteFunc(n.Named(), func(child *syntax.Node) bool { return !child.Is("decorator") })
		n = n.Get("definition")
	}
	var value ir.Expr
	if n.Is("class_definition") {
		value = l.class(n)
	} else {
		value = l.lambdaOrDef(n)
	}
	for _, decorator := range slices.Backward(decorators) {
		// A property's setter would hide its getter.
		if strings.HasSuffix(l.Text(decorator), ".setter") {
			return nil
		}
		value = l.at(decorator).Call(l.expr(decorator.First()), value)
	}
	return l.assign(n.Get("name"), value)
}

func (l *lowerer) lambdaOrDef(n *syntax.Node) *ir.Func {
	outerScope, outer := l.scope, l.context
	defer func() { l.scope, l.context = outerScope, outer }()
	body := n.Get("body")
	function := &ir.Func{At: ir.At{Span: l.Head(n, body)}, Name: l.Text(n.Get("name"))}

	// Defaults see the names around the definition, and the body does not see those of a class.
	l.scope, l.context = outerScope.Function(), context{function: function}
	function.Frame = l.scope.Frame
	function.Params = l.parameters(n.Get("parameters"))
	if outer.outside != nil {
		l.scope.Parent = outer.outside
	}
	for _, param := range function.Params {
		l.scope.Alias(param.Var.Name, param.Var)
	}
	if outer.outside != nil && len(function.Params) > 0 {
		l.scope.Alias(selfVar, function.Params[0].Var)
	}
	l.declareBindings(body)
	if n.Is("lambda") {
		function.Body = one(&ir.Return{At: l.at(body), X: l.expr(body)})
	} else {
		function.Body = l.block(body)
	}
	return function
}

func (l *lowerer) parameters(list *syntax.Node) []ir.Param {
	var params []ir.Param
	kind := ir.Positional
	for _, n := range list.Named() {
		param, name := ir.Param{Kind: kind}, n
		if n.Is("typed_parameter") {
			name = n.First()
		}
		switch {
		case n.Is("positional_separator"):
			continue
		case n.Is("keyword_separator"):
			kind = ir.NamedOnly
			continue
		case name.Is("list_splat_pattern"):
			param.Kind, kind, name = ir.RestPositional, ir.NamedOnly, name.First()
		case name.Is("dictionary_splat_pattern"):
			param.Kind, name = ir.RestNamed, name.First()
		case n.Get("value") != nil:
			param.Default, name = l.expr(n.Get("value")), n.Get("name")
		}
		param.Var = l.scope.Frame.NewVar(l.Text(name))
		params = append(params, param)
	}
	return params
}

func (l *lowerer) class(n *syntax.Node) ir.Expr {
	body := n.Get("body")
	at := ir.At{Span: l.Head(n, body)}
	class := &ir.Class{At: at, Name: l.Text(n.Get("name"))}
	for _, base := range n.Get("superclasses").Named() {
		if !base.Is("keyword_argument") {
			class.Bases = append(class.Bases, l.expr(base))
		}
	}
	outerScope, outer := l.scope, l.context
	defer func() { l.scope, l.context = outerScope, outer }()
	l.context = context{outside: outerScope.Block()}
	self := l.outside.Declare(classVar)
	l.scope = l.outside.Block()

	// A member is declared once it is assigned, since "x = x" reads the x outside.
	var statements []ir.Stmt
	for _, member := range body.Named() {
		if member.Is("expression_statement") {
			member = member.First()
		}
		if member.Is("assignment") && member.Get("type") != nil {
			class.Fields = append(class.Fields, l.Text(member.Get("left")))
		}
		if member.Is("assignment") && member.Get("right") != nil && !member.Get("right").Is("assignment") {
			value := l.expr(member.Get("right"))
			l.declareTargets(member.Get("left"))
			statements = append(statements, l.assign(member.Get("left"), value)...)
		} else if member != nil {
			l.declareBindings(member)
			statements = append(statements, l.stmt(member)...)
		}
	}
	var defaults []ir.Stmt
	for _, name := range slices.Sorted(maps.Keys(l.scope.Vars)) {
		defaults = append(defaults, at.Set(l.scope.Vars[name], &ir.Opaque{At: at}))
		class.Members = append(class.Members, ir.Entry{Key: at.Text(name), Value: at.Use(l.scope.Vars[name])})
	}
	return &ir.Block{At: at, Body: append(defaults, statements...), Result: &ir.Assign{At: at, Target: at.Use(self), Value: class}}
}

// importedAs returns the name that one item of an import statement binds.
func (l *lowerer) importedAs(item *syntax.Node) string {
	if item.Is("aliased_import") {
		return l.Text(item.Get("alias"))
	}
	return l.Text(item.First())
}

func (l *lowerer) imports(n *syntax.Node) []ir.Stmt {
	module := func(at ir.At, path string) *ir.Import {
		imp := &ir.Import{At: at, Path: strings.Join(strings.Fields(path), "")}
		l.module.Imports = append(l.module.Imports, imp)
		return imp
	}
	var body []ir.Stmt
	from := n.Get("module_name")
	if n.Find("wildcard_import") != nil {
		star := module(l.at(n), l.Text(from))
		l.module.Stars = append(l.module.Stars, star)
		return one(&ir.Do{X: star})
	}
	for _, item := range n.All("name") {
		at, name := l.at(item), item
		if item.Is("aliased_import") {
			name = item.Get("name")
		}
		var value ir.Expr
		switch {
		case from != nil:
			value = &ir.Attr{At: at, X: module(l.at(from), l.Text(from)), Name: l.Text(name)}
		case name != item || len(name.Named()) == 1:
			value = module(at, l.Text(name))
		default:
			body = append(body, &ir.Do{X: module(at, l.Text(name))})
			value = module(at, l.importedAs(item))
		}
		body = append(body, at.Set(l.variable(l.importedAs(item)), value))
	}
	return body
}
