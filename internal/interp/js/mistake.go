package js

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
)

// Two mistakes with let and const throw at run time. TypeScript's compiler refuses both, so only JavaScript is checked.

func (l *lowerer) crash(at ir.At, class, what string) ir.Expr {
	return at.Intrinsic(crash, at.Text(class), at.Text(what))
}

// noteConstants remembers the variables that a const declares.
func (l *lowerer) noteConstants(declaration *syntax.Node) {
	if declaration.Has("const") && !l.isTypeScript {
		for _, name := range l.boundNames(declaration) {
			l.constants[l.scope.Vars[name]] = true
		}
	}
}

// earlyRead finds the first statement of a block that is certain to read a let or const before its declaration.
func (l *lowerer) earlyRead(nodes []*syntax.Node) (statement, name *syntax.Node) {
	pending := map[string]bool{}
	for _, n := range nodes {
		if n.Is("lexical_declaration") && !l.isTypeScript {
			for _, name := range l.boundNames(n) {
				pending[name] = true
			}
		}
	}
	arrows := map[string]*syntax.Node{} // the bodies of the functions that are one expression without parameters
	for _, n := range nodes {
		if len(pending) == 0 {
			break
		}
		values := []*syntax.Node{n}
		if n.Is("lexical_declaration") {
			values = n.Named()
		} else if !n.Is("expression_statement") {
			continue
		}
		for _, value := range values {
			name := value.Get("name")
			if value.Is("variable_declarator") {
				value = value.Get("value")
			}
			if early := l.certainRead(value, pending, arrows); early != nil {
				return n, early
			}
			if value.Is("arrow_function") && !value.Has("async") && value.Get("parameter") == nil && value.Get("parameters").First() == nil {
				arrows[l.Text(name)] = value.Get("body")
			}
			for _, declared := range l.boundNames(name) {
				delete(pending, declared)
			}
		}
	}
	return nil, nil
}

// certainRead finds one of the names where evaluating an expression cannot skip it.
func (l *lowerer) certainRead(n *syntax.Node, names map[string]bool, arrows map[string]*syntax.Node) (found *syntax.Node) {
	n.Walk(func(n *syntax.Node) bool {
		switch n.Kind {
		case "identifier", "shorthand_property_identifier":
			if names[l.Text(n)] && found == nil {
				found = n
			}
		case "call_expression":
			if body := arrows[l.Text(n.Get("function"))]; body != nil && found == nil {
				found = l.certainRead(body, names, nil)
			}
			return n.Find("optional_chain") == nil
		case "expression_statement", "arguments", "await_expression", "member_expression", "new_expression", "object", "pair", "array", "template_string", "template_substitution":
			return n.Find("optional_chain") == nil
		}
		return false
	})
	return found
}
