package cdkgo

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

const timeoutField = "ServiceTimeout"

// omitsTimeoutOption reports whether a call could have passed a functional option that sets the
// timeout of a constructor. One that hands on options of its own leaves that to its caller.
func (g *callGraph) omitsTimeoutOption(constructor, call source.Span) bool {
	callee := g.callees[call]
	if callee == nil || !callee.Signature().Variadic() || g.handsOnOptions(call) {
		return false
	}
	params := callee.Signature().Params()
	options, ok := params.At(params.Len() - 1).Type().(*types.Slice)
	if !ok {
		return false
	}
	fields := g.timeoutFields(constructor)
	return slices.ContainsFunc(g.functions, func(d *declaration) bool { return d.gives(options.Elem()) && assignsAny(d.decl, fields) })
}

// enclosing returns the function that holds a span, or nil.
func (g *callGraph) enclosing(span source.Span) *declaration {
	for _, d := range g.functions {
		if whole := d.file.Span(d.decl); whole.File == span.File && whole.Start <= span.Start && span.End <= whole.End {
			return d
		}
	}
	return nil
}

// handsOnOptions reports whether a call spreads a list, in a function that takes options itself.
func (g *callGraph) handsOnOptions(call source.Span) bool {
	d := g.enclosing(call)
	if d == nil || d.signature() == nil || !d.signature().Variadic() {
		return false
	}
	for node := range ast.Preorder(d.decl) {
		if e, ok := node.(*ast.CallExpr); ok && e.Ellipsis.IsValid() && d.file.Span(e) == call {
			return true
		}
	}
	return false
}

// timeoutFields returns the names of the fields from which the function around a constructor takes the timeout.
func (g *callGraph) timeoutFields(constructor source.Span) []string {
	fields, d := []string{timeoutField}, g.enclosing(constructor)
	if d == nil {
		return fields
	}
	for node := range ast.Preorder(d.decl) {
		var value ast.Expr
		switch node := node.(type) {
		case *ast.KeyValueExpr:
			if memberName(node.Key) == timeoutField {
				value = node.Value
			}
		case *ast.AssignStmt:
			if memberName(node.Lhs[0]) == timeoutField {
				value = node.Rhs[0]
			}
		}
		if value == nil {
			continue
		}
		for part := range ast.Preorder(value) {
			if e, ok := part.(*ast.SelectorExpr); ok && d.pkg.Info.Selections[e] != nil {
				fields = append(fields, e.Sel.Name)
			}
		}
	}
	return fields
}

func (d *declaration) signature() *types.Signature {
	if function, ok := d.pkg.Info.Defs[d.decl.Name].(*types.Func); ok {
		return function.Signature()
	}
	return nil
}

// gives reports whether a function returns an option of a type, or is one itself.
func (d *declaration) gives(option types.Type) bool {
	s := d.signature()
	return s != nil && (types.Identical(s, option.Underlying()) || s.Results().Len() == 1 && types.Identical(s.Results().At(0).Type().Underlying(), option.Underlying()))
}

func assignsAny(function *ast.FuncDecl, fields []string) bool {
	for node := range ast.Preorder(function) {
		if assign, ok := node.(*ast.AssignStmt); ok && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return slices.Contains(fields, memberName(e)) }) {
			return true
		}
	}
	return false
}

// memberName returns the name in x.Name, x["Name"], or the key of a literal.
func memberName(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.IndexExpr:
		return memberName(e.Index)
	case *ast.Ident:
		return e.Name
	case *ast.BasicLit:
		return strings.Trim(e.Value, "\"`")
	}
	return ""
}
