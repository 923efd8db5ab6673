package js

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js/names"
	"github.com/crlint/crlint/internal/interp/syntax"
)

func (l *lowerer) operation(n *syntax.Node) ir.Expr {
	at, operator := l.at(n), l.Text(n.Get("operator"))
	switch n.Kind {
	case "await_expression":
		return l.await(at, n.First())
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
		return l.assignment(left, l.namedExpr(n.Get("right"), name[strings.LastIndexByte(name, '.')+1:]))
	case "augmented_assignment_expression":
		left := n.Get("left")
		if operator = strings.TrimSuffix(operator, "="); operator == "&&" || operator == "||" || operator == "??" {
			return binary(at, operator, l.expr(left), l.assignment(left, l.expr(n.Get("right"))))
		}
		return l.assignment(left, binary(at, operator, l.expr(left), l.expr(n.Get("right"))))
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

func (l *lowerer) await(at ir.At, operand *syntax.Node) ir.Expr {
	return &ir.Unary{At: at, Op: ir.Await, X: at.Intrinsic(promiseOf, l.expr(operand))}
}

func (l *lowerer) assignment(target *syntax.Node, value ir.Expr) ir.Expr {
	at := l.at(target)
	if read := l.undeclaredTarget(target); read != nil {
		value = &ir.Block{At: at, Body: one(&ir.Do{X: read}), Result: value}
	}
	switch {
	case target.Is("identifier") && l.constants[l.variable(l.Text(target))]:
		return &ir.Block{At: at, Body: one(&ir.Do{X: value}), Result: l.crash(at, "TypeError", "the constant "+l.Text(target)+" is assigned to")}
	case target.Is("member_expression") && l.Text(target.Get("property")) == "length":
		return at.Intrinsic(assignLength, l.expr(target.Get("object")), value)
	case target.Is("identifier"):
		return &ir.Assign{At: at, Target: at.Use(l.variable(l.Text(target))), Value: value}
	case target.Is("member_expression"), target.Is("subscript_expression"):
		return &ir.Assign{At: at, Target: l.expr(target), Value: value}
	}
	held := l.scope.Temp()
	return &ir.Block{At: at, Body: append(one(at.Set(held, value)), l.assign(target, at.Use(held))...), Result: at.Use(held)}
}

func (l *lowerer) unary(at ir.At, operator string, operand *syntax.Node) ir.Expr {
	if operator == "delete" {
		return l.chain(operand, func(x ir.Expr) ir.Expr { return deleted(at, x) })
	}
	x := l.expr(operand)
	switch operator {
	case "!":
		return at.Not(x)
	case "void":
		return &ir.Block{At: at, Body: one(&ir.Do{X: x}), Result: &ir.Undefined{At: at}}
	case "typeof":
		// This is how a program asks whether a name exists.
		if global, isUndeclared := x.(*ir.Builtin); isUndeclared && l.target.Node > 0 && names.Node(l.target.Node).HasGlobal(global.Name) {
			return at.Text(typeOfGlobal(global.Name))
		} else if isUndeclared {
			l.module.Dynamic = true
		} else if l.commonJSName(at, l.Text(operand)) != nil {
			return at.Text("undefined")
		}
		return at.Intrinsic(typeName, x)
	case "+":
		return at.Call(&ir.Builtin{At: at, Name: "Number"}, x)
	case "-":
		return binary(at, "-", &ir.Number{At: at}, x)
	case "~":
		return binary(at, "-", &ir.Number{At: at, Value: -1}, x)
	}
	return &ir.Opaque{At: at, Parts: []ir.Expr{x}}
}

func deleted(at ir.At, member ir.Expr) ir.Expr {
	switch x := member.(type) {
	case *ir.Attr:
		return deletion(at, x.X, at.Text(x.Name))
	case *ir.Index:
		return deletion(at, x.X, x.Key)
	}
	return &ir.Opaque{At: at, Parts: []ir.Expr{member}}
}

func deletion(at ir.At, object, key ir.Expr) ir.Expr {
	return &ir.Block{At: at, Body: one(&ir.Do{X: at.Intrinsic(ir.Remove, object, key)}), Result: &ir.Bool{At: at, Value: true}}
}

var binaryOperators = map[string]ir.Op{
	"+": ir.Add, "-": ir.Subtract, "*": ir.Multiply, "/": ir.Divide, "%": ir.Modulo,
	"&&": ir.And, "||": ir.Or, "??": ir.Coalesce,
	"===": ir.Equal, "==": ir.LooseEqual, "<": ir.Less, "<=": ir.LessOrEqual, "instanceof": ir.InstanceOf,
}

var negatedOperators = map[string]ir.Op{"!==": ir.Equal, "!=": ir.LooseEqual, ">": ir.LessOrEqual, ">=": ir.Less}

func binary(at ir.At, operator string, x, y ir.Expr) ir.Expr {
	if op, ok := negatedOperators[operator]; ok {
		return at.Not(&ir.Binary{At: at, Op: op, X: x, Y: y, Negated: true})
	}
	if operator == "in" {
		return at.Intrinsic(keyIn, x, y)
	}
	if operator == "**" {
		return at.Call(&ir.Attr{At: at, X: &ir.Builtin{At: at, Name: "Math"}, Name: "pow"}, x, y)
	}
	op, ok := binaryOperators[operator]
	if !ok {
		return at.Intrinsic(bitwise, x, y, at.Text(operator))
	}
	return &ir.Binary{At: at, Op: op, X: x, Y: y}
}

func typeOfGlobal(name string) string {
	switch name {
	case "Infinity":
		return "number"
	case "Atomics", "Intl", "JSON", "Math", "Reflect", "WebAssembly", "console", "crypto", "global", "globalThis", "navigator", "performance", "process":
		return "object"
	}
	return "function"
}
