package python

import (
	"maps"
	"math"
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
		if prefix, _, _ := strings.Cut(strings.ReplaceAll(l.Text(n), "'", `"`), `"`); strings.ContainsAny(prefix, "bB") {
			return at.Intrinsic(opBytes, l.text(n))
		}
		return l.text(n)
	case "integer", "float":
		if value, ok := syntax.Number(l.Text(n)); ok {
			if n.Is("float") && value == math.Trunc(value) {
				return at.Intrinsic(opFloat, &ir.Number{At: at, Value: value})
			}
			return &ir.Number{At: at, Value: value}
		}
	case "true", "false":
		return &ir.Bool{At: at, Value: n.Is("true")}
	case "ellipsis":
		return &ir.Builtin{At: at, Name: "Ellipsis"}
	case "none":
		return &ir.Null{At: at}
	case "parenthesized_expression":
		return l.expr(n.First())
	case "await":
		return at.Intrinsic(opAwait, l.expr(n.First()))
	case "set":
		return at.Intrinsic(opSet, &ir.List{At: at, Items: l.arguments(n)})
	case "attribute":
		name := l.mangled(l.Text(n.Get("attribute")))
		if name == "__cause__" {
			name = causeField
		}
		return &ir.Attr{At: at, X: l.expr(n.Get("object")), Name: name}
	case "subscript":
		return l.readItem(n)
	case "call":
		return l.call(n)
	case "tuple", "expression_list":
		tuple := at.Intrinsic(opTuple)
		tuple.Args = l.arguments(n)
		return tuple
	case "list", "pattern_list":
		return &ir.List{At: at, Items: l.arguments(n)}
	case "dictionary":
		return l.dictionary(n)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension":
		return l.comprehension(n)
	case "generator_expression":
		return l.generatorExpression(n)
	case "lambda":
		return l.lambdaOrDef(n)
	case "named_expression":
		return &ir.Assign{At: at, Target: at.Use(l.variable(l.Text(n.Get("name")))), Value: l.expr(n.Get("value"))}
	case "yield":
		return l.yield(n)
	}
	return l.operation(n)
}

func (l *lowerer) name(at ir.At, name string) ir.Expr {
	if v := l.scope.Lookup(name); v != nil {
		return at.Use(v)
	}
	switch name {
	case "globals", "locals", "exec", "eval", "dir":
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
				parts = append(parts, l.interpolation(part))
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

func (l *lowerer) interpolation(n *syntax.Node) ir.Expr {
	at, value, format := l.at(n), l.expr(n.Get("expression")), n.Get("format_specifier")
	if n.Has("=") || format.First() != nil {
		return &ir.Opaque{At: at, Parts: []ir.Expr{value}}
	}
	conversion := strings.TrimPrefix(l.Text(n.Get("type_conversion")), "!")
	return at.Intrinsic(opField, value, at.Text(conversion), at.Text(strings.TrimPrefix(l.Text(format), ":")))
}

// subscriptKey returns the key of x[key], which is a tuple if it has commas.
func (l *lowerer) subscriptKey(n *syntax.Node) ir.Expr {
	if n.Has(",") {
		return l.at(n).List(l.exprs(n.All("subscript"))...)
	}
	return l.expr(n.Get("subscript"))
}

func (l *lowerer) subscript(n *syntax.Node) ir.Expr {
	if l.isOwnModule(n) {
		l.module.Dynamic = true
		return ownModule(l.at(n))
	}
	at, x, key := l.at(n), l.expr(n.Get("value")), n.Get("subscript")
	if !key.Is("slice") {
		return &ir.Index{At: at, X: x, Key: l.subscriptKey(n)}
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
	return at.Intrinsic(ir.Slice, x, l.expr(bounds[0]), l.expr(bounds[1]), l.expr(bounds[2]))
}

func (l *lowerer) call(n *syntax.Node) ir.Expr {
	if lookUp := l.lookUpInModule(n); lookUp != nil {
		return lookUp
	}
	at, function, arguments := l.at(n), l.expr(n.Get("function")), n.Get("arguments")
	if builtin, ok := function.(*ir.Builtin); ok {
		class, self := l.scope.Lookup(classVar), l.scope.Lookup(selfVar)
		switch {
		case builtin.Name == "super" && class != nil && self != nil:
			return at.Intrinsic(opSuper, at.Use(class), at.Use(self))
		case builtin.Name == "vars" && arguments.First() == nil:
			l.module.Dynamic = true
		case builtin.Name == "globals":
			return l.globals(at)
		}
	}
	given := arguments.Named()
	if arguments.Is("generator_expression") {
		given = []*syntax.Node{arguments}
	}
	if len(given) > 0 && given[0].Is("generator_expression") {
		if consumed := l.callWithGenerator(n, function, given); consumed != nil {
			return consumed
		}
	}
	if arguments.Is("generator_expression") {
		return at.Call(function, l.expr(arguments))
	}
	return &ir.Call{At: at, Func: function, Args: l.arguments(arguments)}
}

// globals gives a dict of the module's variables as they are now.
func (l *lowerer) globals(at ir.At) ir.Expr {
	l.module.Dynamic = true
	globals := &ir.Record{At: at, Entries: []ir.Entry{{Value: &ir.Opaque{At: at}}}}
	for _, name := range slices.Sorted(maps.Keys(l.top.Vars)) {
		globals.Entries = append(globals.Entries, ir.Entry{Key: at.Text(name), Value: at.Use(l.top.Vars[name])})
	}
	return globals
}

func (l *lowerer) arguments(list *syntax.Node) []ir.Arg {
	var args []ir.Arg
	for _, n := range list.Named() {
		switch n.Kind {
		case "keyword_argument":
			args = append(args, ir.Arg{Name: l.Text(n.Get("name")), Value: l.expr(n.Get("value"))})
		case "list_splat", "parenthesized_list_splat":
			args = append(args, ir.Arg{Value: l.at(n).Intrinsic(opList, l.expr(n.First())), Spread: true})
		case "dictionary_splat":
			operands := []ir.Expr{l.expr(n.First())}
			for _, other := range list.Named() {
				if other.Is("keyword_argument") {
					operands = append(operands, l.at(other).Text(l.Text(other.Get("name"))))
				}
			}
			args = append(args, ir.Arg{Value: l.at(n).Intrinsic(opMapping, operands...), SpreadNamed: true})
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
			record.Entries = append(record.Entries, ir.Entry{Key: l.key(item.Get("key")), Value: l.expr(item.Get("value"))})
		} else {
			record.Entries = append(record.Entries, ir.Entry{Value: l.at(item).Intrinsic(opMapping, l.expr(item.First()))})
		}
	}
	return record
}

func (l *lowerer) key(n *syntax.Node) ir.Expr {
	if n.Is("string") {
		return l.expr(n)
	}
	return l.at(n).Intrinsic(opKey, l.expr(n))
}

// yield calls the code that consumes the generator.
func (l *lowerer) yield(n *syntax.Node) ir.Expr {
	at, value, consumer := l.at(n), l.expr(n.First()), l.scope.Lookup(consumerVar)
	if consumer == nil {
		return value
	}
	if !n.Has("from") {
		return at.Call(at.Use(consumer), value)
	}
	item := l.scope.Temp()
	passOn := one(&ir.Do{X: at.Call(at.Use(consumer), at.Use(item))})
	loop := &ir.Each{At: at, Label: &ir.Label{}, Value: item, X: at.Intrinsic(opIterate, value), Body: passOn}
	return &ir.Block{At: at, Body: one(loop), Result: &ir.Opaque{At: at}}
}
