package js

import (
	"strings"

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
		return &ir.List{At: at, Items: l.arguments(n.Named())}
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
		return l.yield(n)
	}
	return l.operation(n)
}

// ImportMeta is the predefined name that import.meta is lowered to.
const ImportMeta = "import.meta"

func (l *lowerer) name(at ir.At, name string) ir.Expr {
	if v := l.scope.Lookup(name); v != nil {
		return at.Use(v)
	}
	switch name {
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
	return &ir.Builtin{At: at, Name: name}
}

func (l *lowerer) text(n *syntax.Node) ir.Expr {
	at := l.at(n)
	if n.Find("template_substitution") == nil {
		quoted := l.Text(n)
		return at.Text(syntax.Unescape(quoted[1:max(len(quoted)-1, 1)], false))
	}
	joined := &ir.Concat{At: at}
	for _, part := range n.Named() {
		if part.Is("template_substitution") {
			joined.Parts = append(joined.Parts, l.expr(part.First()))
		} else {
			joined.Parts = append(joined.Parts, at.Text(syntax.Unescape(l.Text(part), false)))
		}
	}
	return joined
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
			record.Entries = append(record.Entries, ir.Entry{Key: l.key(key), Value: l.named(member.Get("value"), l.Text(key))})
		case "spread_element":
			record.Entries = append(record.Entries, ir.Entry{Value: l.expr(member.First())})
		case "method_definition":
			record.Entries = append(record.Entries, l.method(member))
		default:
			record.Entries = append(record.Entries, ir.Entry{Key: l.key(member), Value: l.expr(member)})
		}
	}
	return record
}

func (l *lowerer) arguments(nodes []*syntax.Node) []ir.Arg {
	args := make([]ir.Arg, len(nodes))
	for i, n := range nodes {
		if args[i].Spread = n.Is("spread_element"); args[i].Spread {
			n = n.First()
		}
		args[i].Value = l.expr(n)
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
		if n.Get("arguments").Is("template_string") {
			args = []*syntax.Node{n.Get("arguments")}
		}
		base, link = n.Get("function"), func(x ir.Expr) ir.Expr { return &ir.Call{At: at, Func: x, Args: l.arguments(args)} }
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
		isNull := &ir.Unary{Op: ir.IsNull, X: &ir.Assign{At: at, Target: at.Use(held), Value: x}}
		return &ir.Cond{At: at, Test: isNull, Then: &ir.Undefined{At: at}, Else: rest(link(at.Use(held)))}
	})
}

func (l *lowerer) operation(n *syntax.Node) ir.Expr {
	at, operator := l.at(n), l.Text(n.Get("operator"))
	switch n.Kind {
	case "await_expression":
		return &ir.Unary{At: at, Op: ir.Await, X: l.expr(n.First())}
	case "ternary_expression":
		return &ir.Cond{At: at, Test: l.expr(n.Get("condition")), Then: l.expr(n.Get("consequence")), Else: l.expr(n.Get("alternative"))}
	case "sequence_expression":
		parts := n.Named()
		var body []ir.Stmt
		for _, part := range parts[:len(parts)-1] {
			body = append(body, &ir.Do{X: l.expr(part)})
		}
		return &ir.Block{At: at, Body: body, Result: l.expr(parts[len(parts)-1])}
	case "assignment_expression":
		left := n.Get("left")
		name := l.Text(left)
		return l.assignment(left, l.named(n.Get("right"), name[strings.LastIndexByte(name, '.')+1:]))
	case "augmented_assignment_expression":
		return l.assignment(n.Get("left"), binary(at, strings.TrimSuffix(operator, "="), l.expr(n.Get("left")), l.expr(n.Get("right"))))
	case "update_expression":
		one := &ir.Number{At: at, Value: 1}
		updated := l.assignment(n.Get("argument"), binary(at, operator[:1], l.expr(n.Get("argument")), one))
		if n.Children[0].IsNamed {
			return binary(at, map[string]string{"++": "-", "--": "+"}[operator], updated, one)
		}
		return updated
	case "binary_expression":
		return binary(at, operator, l.expr(n.Get("left")), l.expr(n.Get("right")))
	case "unary_expression":
		return l.unary(at, operator, n.Get("argument"))
	}
	return &ir.Opaque{At: at}
}

func (l *lowerer) assignment(target *syntax.Node, value ir.Expr) ir.Expr {
	at := l.at(target)
	switch {
	case target.Is("identifier"):
		return &ir.Assign{At: at, Target: at.Use(l.variable(l.Text(target))), Value: value}
	case target.Is("member_expression"), target.Is("subscript_expression"):
		return &ir.Assign{At: at, Target: l.expr(target), Value: value}
	}
	held := l.scope.Temp()
	return &ir.Block{At: at, Body: append(one(at.Set(held, value)), l.assign(target, at.Use(held))...), Result: at.Use(held)}
}

func (l *lowerer) unary(at ir.At, operator string, operand *syntax.Node) ir.Expr {
	x := l.expr(operand)
	switch operator {
	case "!":
		return at.Not(x)
	case "void":
		return &ir.Block{At: at, Body: one(&ir.Do{X: x}), Result: &ir.Undefined{At: at}}
	case "typeof":
		// This is how a program asks whether a name exists.
		if _, isUndeclared := x.(*ir.Builtin); isUndeclared {
			l.module.Dynamic = true
		}
		return at.Intrinsic(ir.TypeOf, x)
	case "delete":
		switch x := x.(type) {
		case *ir.Attr:
			return at.Intrinsic(ir.Remove, x.X, at.Text(x.Name))
		case *ir.Index:
			return at.Intrinsic(ir.Remove, x.X, x.Key)
		}
	case "+":
		return at.Call(&ir.Builtin{At: at, Name: "Number"}, x)
	case "-":
		return binary(at, "-", &ir.Number{At: at}, x)
	case "~":
		return binary(at, "-", &ir.Number{At: at, Value: -1}, x)
	}
	return &ir.Opaque{At: at, Parts: []ir.Expr{x}}
}

var binaryOperators = map[string]ir.Op{
	"+": ir.Add, "-": ir.Subtract, "*": ir.Multiply, "/": ir.Divide, "%": ir.Modulo,
	"&&": ir.And, "||": ir.Or, "??": ir.Coalesce,
	"===": ir.Equal, "==": ir.LooseEqual, "<": ir.Less, "<=": ir.LessOrEqual, "in": ir.In, "instanceof": ir.InstanceOf,
}

var negatedOperators = map[string]ir.Op{"!==": ir.Equal, "!=": ir.LooseEqual, ">": ir.LessOrEqual, ">=": ir.Less}

func binary(at ir.At, operator string, x, y ir.Expr) ir.Expr {
	if op, ok := negatedOperators[operator]; ok {
		return at.Not(&ir.Binary{At: at, Op: op, X: x, Y: y})
	}
	op, ok := binaryOperators[operator]
	if !ok {
		op = ir.Bitwise
	}
	return &ir.Binary{At: at, Op: op, X: x, Y: y}
}
