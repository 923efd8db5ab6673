package golang

import (
	"go/ast"
	"go/types"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A generic function is lowered once. All that it needs of a type argument is the zero value, which
// tells encoding/json what to decode. So a call passes, by name, a function that makes one.

func zeroMakerName(typeParameter string) string { return "%" + typeParameter }

// zeroMakerParams declares a parameter for each type parameter.
func (l *lowerer) zeroMakerParams(signature *ast.FuncType) (params []ir.Param) {
	eachField(signature.TypeParams, func(name *ast.Ident, _ ast.Expr) {
		if name != nil {
			params = append(params, ir.Param{Var: l.scope.Declare(zeroMakerName(name.Name)), Kind: ir.NamedOnly})
		}
	})
	return params
}

// zeroOfParameter is the zero value of a type parameter, which has no type unless the call told it.
func (l *lowerer) zeroOfParameter(at ir.At, parameter *types.TypeParam) ir.Expr {
	maker := l.scope.Lookup(zeroMakerName(parameter.Obj().Name()))
	if maker == nil {
		return &ir.Undefined{At: at}
	}
	return &ir.Cond{At: at, Test: at.Use(maker), Then: at.Call(at.Use(maker)), Else: &ir.Undefined{At: at}}
}

// zeroMakerArgs returns what a call of one of the user's generic functions passes for its type arguments.
func (l *lowerer) zeroMakerArgs(callee ast.Expr) (args []ir.Arg) {
	name, written := splitInstance(callee)
	function, ok := l.info.Uses[name].(*types.Func)
	if !ok || function.Pkg() == nil || l.module.Own(function.Pkg().Path()) == nil {
		return nil
	}
	at, parameters, inferred := l.at(callee), function.Signature().TypeParams(), l.info.Instances[name].TypeArgs
	for i := range parameters.Len() {
		var argument types.Type
		switch {
		case i < inferred.Len():
			argument = inferred.At(i)
		case i < len(written): // the checker infers nothing from a call that holds anything out of view
			argument = l.typeOf(written[i])
		default:
			continue
		}
		if _, isParameter := argument.(*types.TypeParam); isParameter || l.isStruct(argument) {
			leave := l.enter(l.scope.Function())
			maker := &ir.Func{At: at, Frame: l.scope.Frame, Body: []ir.Stmt{&ir.Return{At: at, X: l.zero(at, argument, 0)}}}
			leave()
			args = append(args, ir.Arg{Name: zeroMakerName(parameters.At(i).Obj().Name()), Value: maker})
		}
	}
	return args
}

// splitInstance returns the f and the types of f[A, B] or pkg.f[A, B].
func splitInstance(e ast.Expr) (name *ast.Ident, typeArguments []ast.Expr) {
	switch instance := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		e, typeArguments = instance.X, []ast.Expr{instance.Index}
	case *ast.IndexListExpr:
		e, typeArguments = instance.X, instance.Indices
	}
	if qualified, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		return qualified.Sel, typeArguments
	}
	name, _ = ast.Unparen(e).(*ast.Ident)
	return name, typeArguments
}
