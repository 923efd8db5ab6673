package js

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// A jumpTarget is a statement that break or continue can refer to.
type jumpTarget struct {
	outer             *jumpTarget
	label             *ir.Label
	isLoop, breakable bool
}

func (l *lowerer) stmt(n *syntax.Node) []ir.Stmt {
	if n == nil {
		return nil
	}
	at := l.at(n)
	switch n.Kind {
	case "expression_statement":
		if isNamespace(n.First()) {
			return l.namespace(n.First())
		}
		// Whole statements are filled in here.
		if n.First().Is("identifier") && strings.HasPrefix(l.Text(n), source.PlaceholderPrefix) {
			l.module.Dynamic = true
			return one(&ir.Do{X: &ir.Opaque{At: at, Unfollowed: "statements are filled in later"}})
		}
		return one(&ir.Do{X: l.expr(n.First())})
	case "lexical_declaration", "variable_declaration":
		return l.declaration(n)
	case "function_declaration", "generator_function_declaration":
		l.mergeable[l.variable(l.Text(n.Get("name")))] = true
		return l.assign(n.Get("name"), l.lowerFunction(n, "", context{}))
	case "class_declaration", "abstract_class_declaration":
		class := l.variable(l.Text(n.Get("name")))
		l.mergeable[class] = true
		return one(at.Set(class, l.class(n)))
	case "internal_module", "module":
		return l.namespace(n)
	case "import_alias":
		return l.importAlias(n)
	case "enum_declaration":
		return l.enum(n)
	case "statement_block":
		return l.in(l.scope.Block(), func() []ir.Stmt { return l.statements(n.Named()) })
	case "if_statement":
		return one(&ir.If{At: at, Test: l.expr(n.Get("condition")), Then: l.stmt(n.Get("consequence")), Else: l.stmt(n.Get("alternative").First())})
	case "return_statement":
		return one(&ir.Return{At: at, X: l.expr(n.First())})
	case "throw_statement":
		return one(&ir.Throw{At: at, X: l.expr(n.First())})
	case "try_statement":
		return l.try(n)
	case "switch_statement":
		return l.switchStmt(n)
	case "for_statement", "for_in_statement", "while_statement", "do_statement":
		return l.loop(n, "")
	case "labeled_statement":
		return l.labelled(n)
	case "break_statement", "continue_statement":
		return l.jump(n)
	case "import_statement":
		return l.importStmt(n)
	case "export_statement":
		return l.exportStmt(n)
	case "with_statement":
		l.module.Dynamic = true
		return one(&ir.Do{X: &ir.Opaque{At: at, Unfollowed: "a with statement is not followed"}})
	}
	return nil // types, and statements that do nothing
}

func (l *lowerer) declaration(n *syntax.Node) []ir.Stmt {
	var body []ir.Stmt
	for _, declarator := range n.Named() {
		name, value := declarator.Get("name"), declarator.Get("value")
		if value != nil || n.Is("lexical_declaration") {
			body = append(body, l.assign(name, l.named(value, l.Text(name)))...)
		}
	}
	return body
}

// assign stores a value in a target, which may be a pattern.
func (l *lowerer) assign(target *syntax.Node, value ir.Expr) []ir.Stmt {
	at := l.at(target)
	switch {
	case target.Is("identifier"), target.Is("shorthand_property_identifier_pattern"):
		return one(at.Set(l.variable(l.Text(target)), value))
	case target.Is("assignment_pattern"), target.Is("object_assignment_pattern"):
		return l.assign(target.Get("left"), l.orDefault(at, value, target.Get("right")))
	case target.Is("member_expression"), target.Is("subscript_expression"):
		return one(at.Store(l.expr(target), value))
	case target.Is("parenthesized_expression"), target.Is("non_null_expression"), target.Is("as_expression"):
		return l.assign(target.First(), value)
	}
	whole := l.scope.Temp()
	body := one(at.Set(whole, value))
	if target.Is("array_pattern") {
		return append(body, l.assignItems(target, at.Use(whole))...)
	}
	var taken []ir.Expr
	for _, part := range target.Named() {
		at := l.at(part)
		if part.Is("rest_pattern") {
			rest := l.scope.Temp()
			body = append(body, at.Set(rest, &ir.Record{At: at, Entries: []ir.Entry{{Value: at.Use(whole)}}}))
			for _, key := range taken {
				body = append(body, &ir.Do{X: at.Intrinsic(ir.Remove, at.Use(rest), key)})
			}
			body = append(body, l.assign(part.First(), at.Use(rest))...)
			continue
		}
		key, inner := part, part
		if part.Is("pair_pattern") {
			key, inner = part.Get("key"), part.Get("value")
		} else if part.Is("object_assignment_pattern") {
			key = part.Get("left")
		}
		taken = append(taken, l.key(key))
		body = append(body, l.assign(inner, &ir.Index{At: at, X: at.Use(whole), Key: l.key(key)})...)
	}
	return body
}

func (l *lowerer) assignItems(pattern *syntax.Node, whole ir.Expr) []ir.Stmt {
	var body []ir.Stmt
	position := 0
	for _, part := range pattern.Children {
		switch at := l.at(part); {
		case part.Is(","):
			position++
		case part.Is("rest_pattern"):
			rest := at.Intrinsic(ir.Slice, whole, &ir.Number{At: at, Value: float64(position)})
			body = append(body, l.assign(part.First(), rest)...)
		case part.IsNamed:
			body = append(body, l.assign(part, at.Item(whole, position))...)
		}
	}
	return body
}

func (l *lowerer) orDefault(at ir.At, value ir.Expr, fallback *syntax.Node) ir.Expr {
	return &ir.Binary{At: at, Op: ir.Coalesce, X: value, Y: l.expr(fallback)}
}

func (l *lowerer) try(n *syntax.Node) []ir.Stmt {
	s := &ir.Try{At: l.at(n), Body: l.stmt(n.Get("body")), Finally: l.stmt(n.Get("finalizer").Get("body"))}
	if clause := n.Get("handler"); clause != nil {
		catch := ir.Catch{At: ir.At{Span: l.Head(clause, clause.Get("body"))}, Var: l.scope.Temp()}
		catch.Body = l.in(l.scope.Block(), func() []ir.Stmt {
			l.declarePattern(clause.Get("parameter"))
			return append(l.assign(clause.Get("parameter"), catch.Use(catch.Var)), l.stmt(clause.Get("body"))...)
		})
		s.Catches = []ir.Catch{catch}
	}
	return one(s)
}

// within lowers the body of a statement that can be jumped out of.
func (l *lowerer) within(target jumpTarget, lower func() []ir.Stmt) []ir.Stmt {
	target.outer, l.targets = l.targets, &target
	defer func() { l.targets = target.outer }()
	return lower()
}

// switchStmt nests one Labelled for each case, so that a jump lands on it and falls through.
func (l *lowerer) switchStmt(n *syntax.Node) []ir.Stmt {
	at, subject, end := l.at(n), l.scope.Temp(), &ir.Label{}
	cases := n.Get("body").Named()
	body := one(at.Set(subject, l.expr(n.Get("value"))))
	return l.in(l.scope.Block(), func() []ir.Stmt {
		labels, otherwise := make([]*ir.Label, len(cases)), end
		for i, clause := range cases {
			labels[i] = &ir.Label{}
			for _, s := range clause.All("body") {
				if s.Is("lexical_declaration") {
					l.declarePattern(s)
				}
			}
			if clause.Is("switch_default") {
				otherwise = labels[i]
				continue
			}
			head := ir.At{Span: l.Head(clause, clause.Get("body"))}
			test := &ir.Binary{At: head, Op: ir.Equal, X: head.Use(subject), Y: l.expr(clause.Get("value"))}
			body = append(body, &ir.If{At: head, Test: test, Then: one(&ir.Jump{At: head, Label: labels[i]})})
		}
		body = append(body, &ir.Jump{At: at, Label: otherwise})
		return l.within(jumpTarget{label: end, breakable: true}, func() []ir.Stmt {
			for i, clause := range cases {
				body = one(&ir.Labelled{At: at, Label: labels[i], Body: body})
				for _, s := range clause.All("body") {
					body = append(body, l.stmt(s)...)
				}
			}
			return one(&ir.Labelled{At: at, Label: end, Body: body})
		})
	})
}

func (l *lowerer) labelled(n *syntax.Node) []ir.Stmt {
	name, body := l.Text(n.Get("label")), n.Get("body")
	if body != nil && slices.Contains([]string{"for_statement", "for_in_statement", "while_statement", "do_statement"}, body.Kind) {
		return l.loop(body, name)
	}
	label := &ir.Label{Name: name}
	return one(&ir.Labelled{At: l.at(n), Label: label, Body: l.within(jumpTarget{label: label}, func() []ir.Stmt { return l.stmt(body) })})
}

func (l *lowerer) jump(n *syntax.Node) []ir.Stmt {
	name, isContinue := l.Text(n.Get("label")), n.Is("continue_statement")
	for target := l.targets; target != nil; target = target.outer {
		if (name == "" && target.breakable || name != "" && name == target.label.Name) && (target.isLoop || !isContinue) {
			return one(&ir.Jump{At: l.at(n), Label: target.label, Continue: isContinue})
		}
	}
	return nil
}

func (l *lowerer) loop(n *syntax.Node, name string) []ir.Stmt {
	at, label := l.at(n), &ir.Label{Name: name}
	body := func() []ir.Stmt {
		return l.within(jumpTarget{label: label, isLoop: true, breakable: true}, func() []ir.Stmt { return l.stmt(n.Get("body")) })
	}
	if n.Is("for_in_statement") {
		return l.each(n, label, body)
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
		loop.Body = body()
		return append(start, loop)
	})
}

func (l *lowerer) each(n *syntax.Node, label *ir.Label, body func() []ir.Stmt) []ir.Stmt {
	at, scope := l.at(n), l.scope.Loop()
	item := scope.Temp()
	loop := &ir.Each{At: at, Label: label, Frame: scope.Frame, Key: item, X: l.expr(n.Get("right"))}
	if n.Has("of") {
		loop.Key, loop.Value = nil, item
	}
	if n.Has("await") {
		loop.X = &ir.Unary{At: at, Op: ir.Await, X: loop.X}
	}
	loop.Body = l.in(scope, func() []ir.Stmt {
		if kind := n.Get("kind"); kind != nil && !kind.Is("var") {
			l.declarePattern(n.Get("left"))
		}
		return append(l.assign(n.Get("left"), at.Use(item)), body()...)
	})
	return one(loop)
}
