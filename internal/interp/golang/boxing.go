package golang

import (
	"go/ast"
	"go/types"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A struct and its address look the same to the evaluator, but in an interface only the address has
// the pointer methods. So a struct that has any is told how it was put there.

// findBoxed notes the expressions whose value is put in an interface.
func (l *lowerer) findBoxed() {
	l.boxed, l.valueTypes = map[ast.Expr]bool{}, map[*ir.Type]*ir.Type{}
	for _, file := range l.pkg.Files {
		ast.PreorderStack(file.File, nil, func(node ast.Node, stack []ast.Node) bool {
			l.noteBoxed(node, stack)
			return true
		})
	}
}

func (l *lowerer) noteBoxed(node ast.Node, stack []ast.Node) {
	note := func(e ast.Expr, target types.Type) {
		if types.IsInterface(target) {
			l.boxed[e] = true
		}
	}
	switch n := node.(type) {
	case *ast.CallExpr:
		signature, isCall := l.typeOf(n.Fun).Underlying().(*types.Signature)
		for i, arg := range n.Args {
			if isCall {
				note(arg, parameterType(signature, i))
			} else {
				note(arg, l.typeOf(n.Fun))
			}
		}
	case *ast.AssignStmt:
		for i, value := range n.Rhs {
			note(value, l.typeOf(n.Lhs[min(i, len(n.Lhs)-1)]))
		}
	case *ast.ValueSpec:
		for _, value := range n.Values {
			note(value, l.typeOf(n.Type))
		}
	case *ast.ReturnStmt:
		results := l.enclosingResults(stack)
		for i, value := range n.Results[:min(len(n.Results), results.Len())] {
			note(value, results.At(i).Type())
		}
	case *ast.CompositeLit:
		for i, element := range n.Elts {
			var key ast.Expr
			if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
				key, element = pair.Key, pair.Value
			}
			switch t := pointee(l.typeOf(n)).Underlying().(type) {
			case interface{ Elem() types.Type }:
				note(element, t.Elem())
			case *types.Struct:
				if key != nil {
					note(element, l.typeOf(key))
				} else if i < t.NumFields() {
					note(element, t.Field(i).Type())
				}
			}
		}
	}
}

func parameterType(signature *types.Signature, position int) types.Type {
	params := signature.Params()
	if last := params.Len() - 1; signature.Variadic() && position >= last {
		if list, ok := params.At(last).Type().(*types.Slice); ok {
			return list.Elem()
		}
	} else if position <= last {
		return params.At(position).Type()
	}
	return types.Typ[types.Invalid]
}

// enclosingResults returns the results of the innermost function, or nil.
func (l *lowerer) enclosingResults(stack []ast.Node) (results *types.Tuple) {
	for _, node := range stack {
		var function ast.Expr
		switch n := node.(type) {
		case *ast.FuncDecl:
			function = n.Name
		case *ast.FuncLit:
			function = n
		default:
			continue
		}
		results = nil
		if signature, ok := l.typeOf(function).(*types.Signature); ok {
			results = signature.Results()
		}
	}
	return results
}

// inInterface gives a struct the method set that it has where the expression is put in an interface.
func (l *lowerer) inInterface(e ast.Expr, x ir.Expr) ir.Expr {
	if !l.boxed[e] {
		return x
	}
	t := l.typeOf(e)
	if !l.hasMethods(pointee(t)) || !l.isStruct(pointee(t)) || l.irType(t).PointerMethods == nil {
		return x
	}
	described := l.irType(t)
	if !isPointer(t) {
		if l.valueTypes[described] == nil {
			byValue := *described
			byValue.ByValue = true
			l.valueTypes[described] = &byValue
		}
		described = l.valueTypes[described]
	}
	at := l.at(e)
	return at.Intrinsic(withMethodSet, x, &ir.Record{At: at, Type: described})
}
