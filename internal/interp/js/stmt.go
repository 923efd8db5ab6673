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
		if n.First().Is("yield_expression") {
			return one(&ir.Do{X: l.yield(n.First())})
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
		return append(one(at.Set(class, l.class(n))), l.decoratedClass(n, class)...)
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
					l.noteLexical(s)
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
		isMeant := target.breakable
		if name != "" {
			isMeant = name == target.label.Name
		}
		if isMeant && (target.isLoop || !isContinue) {
			return one(&ir.Jump{At: l.at(n), Label: target.label, Continue: isContinue})
		}
	}
	return nil
}
