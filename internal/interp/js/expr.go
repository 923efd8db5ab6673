package js

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) expr(n *syntax.Node) ir.Expr {
	at := l.at(n)
	if n == nil {
		return &ir.Undefined{At: at}
	}
	switch n.Kind {
	case "identifier", "shorthand_property_identifier":
		return l.name(at, l.Text(n))
	case "this":
		return l.this(at)
	case "meta_property":
		if l.Text(n) == ImportMeta {
			return &ir.Builtin{At: at, Name: ImportMeta}
		}
		if l.setUp != nil { // new.target
			return &ir.Attr{At: at, X: l.this(at), Name: constructorName}
		}
	case "super":
		return l.super(at)
	case "string", "template_string":
		return l.text(n)
	case "number":
		if value, ok := syntax.Number(l.Text(n)); ok {
			return &ir.Number{At: at, Value: value}
		}
	case "regex":
		return at.Call(&ir.Builtin{At: at, Name: "RegExp"}, at.Text(l.Text(n.Get("pattern"))), at.Text(l.Text(n.Get("flags"))))
	case "true", "false":
		return &ir.Bool{At: at, Value: n.Is("true")}
	case "null":
		return &ir.Null{At: at}
	case "undefined":
		return &ir.Undefined{At: at}
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression", "expression_statement":
		return l.expr(n.First())
	case "type_assertion":
		return l.expr(n.Children[len(n.Children)-1])
	case "array":
		return &ir.List{At: at, Items: l.arguments(elements(n))}
	case "object":
		return l.object(n)
	case "function_expression", "function", "generator_function", "arrow_function":
		return l.functionExpr(n)
	case "class":
		return l.class(n)
	case "member_expression", "subscript_expression", "call_expression":
		return l.chain(n, func(x ir.Expr) ir.Expr { return x })
	case "new_expression":
		return &ir.Call{At: at, Func: l.expr(n.Get("constructor")), Args: l.arguments(n.Get("arguments").Named()), New: true}
	case "yield_expression":
		l.usesYielded = l.usesYielded || l.operandOf("__await", n.First()) == nil
		return l.yield(n)
	}
	return l.operation(n)
}

// ImportMeta is the predefined name that import.meta is lowered to.
const ImportMeta = "import.meta"

func (l *lowerer) name(at ir.At, name string) ir.Expr {
	if v := l.scope.Lookup(name); v != nil {
		return l.use(at, v)
	}
	switch name {
	case "NaN":
		return &ir.Opaque{At: at}
	case "undefined":
		return &ir.Undefined{At: at}
	case "arguments":
		if l.owner != nil {
			l.owner.Declare(argumentsVar)
			return at.Use(l.scope.Lookup(argumentsVar))
		}
	case "eval":
		return &ir.Opaque{At: at, Unfollowed: "eval is not followed"}
	}
	if crash := l.commonJSName(at, name); crash != nil {
		return crash
	}
	return &ir.Builtin{At: at, Name: name}
}

func (l *lowerer) text(n *syntax.Node) ir.Expr {
	at := l.at(n)
	if n.Find("template_substitution") == nil {
		quoted := l.Text(n)
		return at.Text(unescape(quoted[1:max(len(quoted)-1, 1)]))
	}
	joined := &ir.Concat{At: at}
	for _, part := range n.Named() {
		if part.Is("template_substitution") {
			joined.Parts = append(joined.Parts, l.at(part).Intrinsic(textOf, l.expr(part.First())))
		} else {
			joined.Parts = append(joined.Parts, at.Text(unescape(l.Text(part))))
		}
	}
	return joined
}

// tagArguments returns what the tag of a template is called with: its texts, and then its values.
func (l *lowerer) tagArguments(template *syntax.Node, isRaw bool) []ir.Expr {
	at, texts := l.at(template), []string{""}
	var values []ir.Expr
	for _, part := range template.Named() {
		switch {
		case part.Is("template_substitution"):
			texts, values = append(texts, ""), append(values, l.expr(part.First()))
		case isRaw:
			texts[len(texts)-1] += l.Text(part)
		default:
			texts[len(texts)-1] += unescape(l.Text(part))
		}
	}
	list := at.List()
	for _, text := range texts {
		list.Items = append(list.Items, ir.Arg{Value: at.Text(text)})
	}
	return append([]ir.Expr{list}, values...)
}

// key lowers the name of a property.
func (l *lowerer) key(n *syntax.Node) ir.Expr {
	switch {
	case n.Is("computed_property_name"):
		return l.expr(n.First())
	case n.Is("string"):
		return l.expr(n)
	}
	return l.at(n).Text(l.Text(n))
}

func (l *lowerer) object(n *syntax.Node) ir.Expr {
	record := &ir.Record{At: l.at(n)}
	for _, member := range n.Named() {
		switch member.Kind {
		case "pair":
			key := member.Get("key")
			record.Entries = append(record.Entries, ir.Entry{Key: l.key(key), Value: l.namedExpr(member.Get("value"), l.Text(key))})
		case "spread_element":
			record.Entries = append(record.Entries, ir.Entry{Value: l.at(member).Intrinsic(valuesOf, l.expr(member.First()))})
		case "method_definition":
			record.Entries = append(record.Entries, l.method(member))
		default:
			record.Entries = append(record.Entries, ir.Entry{Key: l.key(member), Value: l.expr(member)})
		}
	}
	return record
}

// elements returns those of an array literal, with nil for each hole.
func elements(array *syntax.Node) (all []*syntax.Node) {
	for i, part := range array.Children {
		if part.IsNamed {
			all = append(all, part)
		} else if part.Is(",") && !array.Children[i-1].IsNamed {
			all = append(all, nil)
		}
	}
	return all
}

func (l *lowerer) arguments(nodes []*syntax.Node) []ir.Arg {
	args := make([]ir.Arg, len(nodes))
	for i, n := range nodes {
		if args[i].Spread = n.Is("spread_element"); args[i].Spread {
			args[i].Value = l.at(n).Intrinsic(listOf, l.expr(n.First()))
		} else {
			args[i].Value = l.expr(n)
		}
	}
	return args
}

// chain lowers a link of a.b[c](d). Rest builds what follows it, which a ?. skips.
func (l *lowerer) chain(n *syntax.Node, rest func(ir.Expr) ir.Expr) ir.Expr {
	at := l.at(n)
	var base *syntax.Node
	var link func(ir.Expr) ir.Expr
	switch {
	case n.Is("member_expression"):
		base, link = n.Get("object"), func(x ir.Expr) ir.Expr { return &ir.Attr{At: at, X: x, Name: l.Text(n.Get("property"))} }
	case n.Is("subscript_expression"):
		base, link = n.Get("object"), func(x ir.Expr) ir.Expr { return &ir.Index{At: at, X: x, Key: l.expr(n.Get("index"))} }
	case n.Is("call_expression"):
		args := n.Get("arguments").Named()
		base, link = n.Get("function"), func(x ir.Expr) ir.Expr { return &ir.Call{At: at, Func: x, Args: l.arguments(args)} }
		if template := n.Get("arguments"); template.Is("template_string") {
			link = func(x ir.Expr) ir.Expr { return at.Call(x, l.tagArguments(template, l.Text(base) == "String.raw")...) }
			break
		}
		if filled, call := l.filledVariable(base, args), link; filled != nil {
			link = func(x ir.Expr) ir.Expr { return &ir.Assign{At: at, Target: at.Use(filled), Value: call(x)} }
		}
		if spelt := l.helperCall(at, base, args); spelt != nil {
			return rest(spelt)
		}
		if module := l.moduleCall(base, args); module != nil {
			return rest(module)
		}
		if base.Is("super") {
			return rest(l.superCall(at, l.arguments(args)))
		}
	default:
		return rest(l.expr(n))
	}
	return l.chain(base, func(x ir.Expr) ir.Expr {
		if n.Find("optional_chain") == nil && !n.Has("?.") {
			return rest(link(x))
		}
		held := l.scope.Temp()
		if n.Is("call_expression") {
			x = l.withReceiver(x)
		}
		isNull := &ir.Unary{Op: ir.IsNull, X: &ir.Assign{At: at, Target: at.Use(held), Value: x}}
		return &ir.Cond{At: at, Test: isNull, Then: &ir.Undefined{At: at}, Else: rest(link(at.Use(held)))}
	})
}

// withReceiver makes a member that is read, and called only if it is there, keep its object.
func (l *lowerer) withReceiver(member ir.Expr) ir.Expr {
	var owner *ir.Expr
	switch member := member.(type) {
	case *ir.Attr:
		owner = &member.X
	case *ir.Index:
		owner = &member.X
	default:
		return member
	}
	at, self, method := ir.At{Span: member.Pos()}, l.scope.Temp(), l.scope.Temp()
	*owner = &ir.Assign{At: at, Target: at.Use(self), Value: *owner}
	return &ir.Block{At: at, Body: one(at.Set(method, member)), Result: at.Intrinsic(bindOwn, at.Use(method), at.Use(self))}
}
