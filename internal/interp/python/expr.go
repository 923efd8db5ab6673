package python

import (
	"maps"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) exprs(nodes []*syntax.Node) []ir.Expr {
	exprs := make([]ir.Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = l.expr(n)
	}
	return exprs
}

func (l *lowerer) expr(n *syntax.Node) ir.Expr {
	at := l.at(n)
	if n == nil {
		return &ir.Null{At: at}
	}
	switch n.Kind {
	case "identifier":
		return l.name(at, l.Text(n))
	case "dotted_name":
		x := l.expr(n.First())
		for _, part := range n.Named()[1:] {
			x = &ir.Attr{At: at, X: x, Name: l.Text(part)}
		}
		return x
	case "string", "concatenated_string":
		return l.text(n)
	case "integer", "float":
		if value, ok := syntax.Number(l.Text(n)); ok {
			return &ir.Number{At: at, Value: value}
		}
	case "true", "false":
		return &ir.Bool{At: at, Value: n.Is("true")}
	case "none":
		return &ir.Null{At: at}
	case "parenthesized_expression", "await":
		return l.expr(n.First())
	case "attribute":
		return &ir.Attr{At: at, X: l.expr(n.Get("object")), Name: l.Text(n.Get("attribute"))}
	case "subscript":
		return l.subscript(n)
	case "call":
		return l.call(n)
	case "list", "tuple", "set", "expression_list", "pattern_list":
		return &ir.List{At: at, Items: l.arguments(n)}
	case "dictionary":
		return l.dictionary(n)
	case "list_comprehension", "set_comprehension", "generator_expression", "dictionary_comprehension":
		return l.comprehension(n)
	case "lambda":
		return l.lambdaOrDef(n)
	case "named_expression":
		return &ir.Assign{At: at, Target: at.Use(l.variable(l.Text(n.Get("name")))), Value: l.expr(n.Get("value"))}
	case "yield":
		return l.yield(n)
	}
	return l.operation(n)
}

func (l *lowerer) operation(n *syntax.Node) ir.Expr {
	at, operator := l.at(n), l.Text(n.Get("operator"))
	switch parts := n.Named(); {
	case n.Is("conditional_expression") && len(parts) == 3:
		return &ir.Cond{At: at, Then: l.expr(parts[0]), Test: l.expr(parts[1]), Else: l.expr(parts[2])}
	case n.Is("not_operator"):
		return at.Not(l.expr(n.Get("argument")))
	case n.Is("boolean_operator") && operator == "and":
		return &ir.Binary{At: at, Op: ir.And, X: l.expr(n.Get("left")), Y: l.expr(n.Get("right"))}
	case n.Is("boolean_operator"):
		return &ir.Binary{At: at, Op: ir.Or, X: l.expr(n.Get("left")), Y: l.expr(n.Get("right"))}
	case n.Is("binary_operator"):
		return &ir.Binary{At: at, Op: arithmetic(operator), X: l.expr(n.Get("left")), Y: l.expr(n.Get("right"))}
	case n.Is("unary_operator"):
		return &ir.Binary{At: at, Op: arithmetic(operator), X: &ir.Number{At: at}, Y: l.expr(n.Get("argument"))}
	case n.Is("comparison_operator"):
		return l.comparison(n)
	default:
		return &ir.Opaque{At: at, Parts: l.exprs(parts)}
	}
}

func arithmetic(operator string) ir.Op {
	switch operator {
	case "+":
		return ir.Add
	case "-":
		return ir.Subtract
	case "*":
		return ir.Multiply
	case "/":
		return ir.Divide
	case "%":
		return ir.Modulo
	}
	return ir.Bitwise
}

func (l *lowerer) comparison(n *syntax.Node) ir.Expr {
	at, operands := l.at(n), l.exprs(n.Named())
	var all ir.Expr
	for _, operator := range n.Children {
		if operator.Field != "operators" || len(operands) < 2 {
			continue
		}
		test := &ir.Binary{At: at, Op: ir.Equal, X: operands[0], Y: operands[1]}
		var link ir.Expr = test
		switch operator.Kind {
		case "!=", "<>", "is not":
			link = at.Not(test)
		case "in":
			test.Op = ir.In
		case "not in":
			test.Op, link = ir.In, at.Not(test)
		case "<":
			test.Op = ir.Less
		case "<=":
			test.Op = ir.LessOrEqual
		case ">":
			test.Op, link = ir.LessOrEqual, at.Not(test)
		case ">=":
			test.Op, link = ir.Less, at.Not(test)
		}
		if operands = operands[1:]; all != nil {
			link = &ir.Binary{At: at, Op: ir.And, X: all, Y: link}
		}
		all = link
	}
	if all == nil {
		return &ir.Opaque{At: at, Parts: operands}
	}
	return all
}

func (l *lowerer) name(at ir.At, name string) ir.Expr {
	if v := l.scope.Lookup(name); v != nil {
		return at.Use(v)
	}
	switch name {
	case "globals", "locals", "vars", "exec", "eval", "dir":
		l.module.Dynamic = true
	}
	return &ir.Builtin{At: at, Name: name}
}

func (l *lowerer) text(n *syntax.Node) ir.Expr {
	at, literals := l.at(n), []*syntax.Node{n}
	if n.Is("concatenated_string") {
		literals = n.Named()
	}
	var parts []ir.Expr
	for _, literal := range literals {
		prefix := strings.ToLower(l.Text(literal.Find("string_start")))
		for _, part := range literal.Children {
			switch part.Kind {
			case "string_content":
				text := l.Text(part)
				if !strings.Contains(prefix, "r") {
					text = syntax.Unescape(text, true)
				}
				if strings.Contains(prefix, "f") {
					text = strings.ReplaceAll(strings.ReplaceAll(text, "{{", "{"), "}}", "}")
				}
				parts = append(parts, at.Text(text))
			case "interpolation":
				value := l.expr(part.Get("expression"))
				if len(part.Named()) > 1 || part.Has("=") {
					value = &ir.Opaque{At: at, Parts: []ir.Expr{value}}
				}
				parts = append(parts, value)
			}
		}
	}
	if len(parts) == 1 {
		if literal, ok := parts[0].(*ir.String); ok {
			return literal
		}
	}
	return &ir.Concat{At: at, Parts: parts}
}

func (l *lowerer) subscript(n *syntax.Node) ir.Expr {
	at, x, key := l.at(n), l.expr(n.Get("value")), n.Get("subscript")
	if !key.Is("slice") {
		return &ir.Index{At: at, X: x, Key: l.expr(key)}
	}
	var bounds [3]*syntax.Node
	position := 0
	for _, part := range key.Children {
		if part.IsNamed {
			bounds[min(position, 2)] = part
		} else {
			position++
		}
	}
	if bounds[2] != nil {
		return &ir.Opaque{At: at, Parts: []ir.Expr{x}}
	}
	return at.Intrinsic(ir.Slice, x, l.expr(bounds[0]), l.expr(bounds[1]))
}

func (l *lowerer) call(n *syntax.Node) ir.Expr {
	at, function, arguments := l.at(n), l.expr(n.Get("function")), n.Get("arguments")
	if builtin, ok := function.(*ir.Builtin); ok {
		class, self := l.scope.Lookup(classVar), l.scope.Lookup(selfVar)
		switch {
		case builtin.Name == "super" && class != nil && self != nil:
			return &ir.Super{At: at, Class: at.Use(class), Self: at.Use(self)}
		case builtin.Name == "globals":
			globals := &ir.Record{At: at, Entries: []ir.Entry{{Value: &ir.Opaque{At: at}}}}
			for _, name := range slices.Sorted(maps.Keys(l.top.Vars)) {
				globals.Entries = append(globals.Entries, ir.Entry{Key: at.Text(name), Value: at.Use(l.top.Vars[name])})
			}
			return globals
		}
	}
	if arguments.Is("generator_expression") {
		return at.Call(function, l.expr(arguments))
	}
	return &ir.Call{At: at, Func: function, Args: l.arguments(arguments)}
}

func (l *lowerer) arguments(list *syntax.Node) []ir.Arg {
	var args []ir.Arg
	for _, n := range list.Named() {
		switch n.Kind {
		case "keyword_argument":
			args = append(args, ir.Arg{Name: l.Text(n.Get("name")), Value: l.expr(n.Get("value"))})
		case "list_splat", "parenthesized_list_splat":
			args = append(args, ir.Arg{Value: l.expr(n.First()), Spread: true})
		case "dictionary_splat":
			args = append(args, ir.Arg{Value: l.expr(n.First()), SpreadNamed: true})
		default:
			args = append(args, ir.Arg{Value: l.expr(n)})
		}
	}
	return args
}

func (l *lowerer) dictionary(n *syntax.Node) ir.Expr {
	record := &ir.Record{At: l.at(n)}
	for _, item := range n.Named() {
		if item.Is("pair") {
			record.Entries = append(record.Entries, ir.Entry{Key: l.expr(item.Get("key")), Value: l.expr(item.Get("value"))})
		} else {
			record.Entries = append(record.Entries, ir.Entry{Value: l.expr(item.First())})
		}
	}
	return record
}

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
	var empty ir.Expr = at.List()
	var body []ir.Stmt
	if element.Is("pair") {
		empty = &ir.Record{At: at}
		body = one(at.Store(&ir.Index{At: at, X: at.Use(result), Key: l.expr(element.Get("key"))}, l.expr(element.Get("value"))))
	} else {
		body = one(&ir.Do{X: at.Intrinsic(ir.Append, at.Use(result), l.expr(element))})
	}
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
	return &ir.Block{At: at, Body: append(one(at.Set(result, empty)), body...), Result: at.Use(result)}
}

// yield collects: a generator is run to its end when it is called.
func (l *lowerer) yield(n *syntax.Node) ir.Expr {
	at, value := l.at(n), l.expr(n.First())
	if l.function == nil {
		return value
	}
	if l.function.Yields == nil {
		l.function.Yields = l.function.Frame.NewVar("")
	}
	call := at.Intrinsic(ir.Append, at.Use(l.function.Yields), value)
	call.Args[1].Spread = n.Has("from")
	return &ir.Opaque{At: at, Parts: []ir.Expr{call}}
}
