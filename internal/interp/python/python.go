// Package python lowers Python to the IR.
package python

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// Lower lowers one module. With python3, forms that only Python 2 has are syntax errors.
// An error is a *syntax.Error or syntax.ErrNoParser.
func Lower(name string, text *source.Text, python3 bool) (*ir.Module, error) {
	tree, err := syntax.Parse(syntax.Python, text)
	if err != nil {
		return nil, err
	}
	if err := checkLayout(text, tree.Flaw != nil); err != nil {
		return nil, err
	}
	if tree.Flaw != nil {
		return nil, &syntax.Error{Span: tree.Span(tree.Flaw), Message: "this Python could not be parsed"}
	}
	top := ir.NewScope()
	l := &lowerer{Tree: tree, module: &ir.Module{Name: name, Frame: top.Frame}, top: top, scope: top, python3: python3}
	tree.Root.Walk(func(n *syntax.Node) bool {
		if n.Is("global_statement") {
			for _, name := range n.Named() {
				top.Declare(l.Text(name))
			}
		}
		return true
	})
	l.declareBindings(tree.Root)
	l.module.Body, l.module.Globals = l.block(tree.Root), top.Vars
	if l.rejected != nil {
		return nil, l.rejected
	}
	return l.module, nil
}

type lowerer struct {
	*syntax.Tree
	module   *ir.Module
	top      *ir.Scope
	scope    *ir.Scope
	python3  bool
	rejected *syntax.Error
	context
}

// A context is what a nested function starts afresh.
type context struct {
	function *ir.Func
	loop     *ir.Label
	caught   *ir.Var   // what a bare raise raises
	outside  *ir.Scope // in a class body: the scope that its methods see
}

// Names that the program cannot write, for super().
const (
	classVar = "%class"
	selfVar  = "%self"
)

func (l *lowerer) at(n *syntax.Node) ir.At { return ir.At{Span: l.Span(n)} }

// declareBindings declares the names that a body assigns, which are local to all of it.
func (l *lowerer) declareBindings(body *syntax.Node) {
	body.Walk(func(n *syntax.Node) bool {
		switch n.Kind {
		case "global_statement", "nonlocal_statement":
			for _, name := range n.Named() {
				outer := l.scope.Lookup(l.Text(name))
				if n.Is("global_statement") {
					outer = l.top.Declare(l.Text(name))
				}
				if outer != nil {
					l.scope.Alias(l.Text(name), outer)
				}
			}
		case "function_definition", "class_definition":
			l.scope.Declare(l.Text(n.Get("name")))
			return false
		case "lambda":
			return false
		case "assignment", "augmented_assignment", "for_statement":
			if n.Get("right") != nil {
				l.declareTargets(n.Get("left"))
			}
		case "named_expression":
			l.declareTargets(n.Get("name"))
		case "as_pattern", "except_clause":
			l.declareTargets(n.Get("alias"))
		case "import_statement", "import_from_statement":
			for _, name := range n.All("name") {
				l.scope.Declare(l.importedAs(name))
			}
		}
		return true
	})
}

func (l *lowerer) declareTargets(target *syntax.Node) {
	target.Walk(func(n *syntax.Node) bool {
		if n.Is("identifier") || n.Is("as_pattern_target") && len(n.Children) == 0 {
			l.scope.Declare(l.Text(n))
		}
		return !n.Is("attribute") && !n.Is("subscript")
	})
}

// variable returns the variable that an assignment to a name sets.
func (l *lowerer) variable(name string) *ir.Var {
	if v := l.scope.Lookup(name); v != nil {
		return v
	}
	return l.scope.Declare(name)
}

func (l *lowerer) rejectInPython3(n *syntax.Node, message string) {
	if l.python3 && l.rejected == nil {
		l.rejected = &syntax.Error{Span: l.Span(n), Message: message, Certain: true}
	}
}
