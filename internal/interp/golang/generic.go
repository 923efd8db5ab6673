package golang

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A generic function is lowered once. All that it needs of a type argument is the zero value, which
// tells encoding/json what to decode. So a call passes, by name, a function that makes one.

// hiddenField (struct, name) gives a field, or nothing if the struct is nil or lacks it.
const hiddenField ir.Intrinsic = "%field"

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
			args = append(args, ir.Arg{Name: zeroMakerName(parameters.At(i).Obj().Name()), Value: l.zeroMaker(at, argument)})
		}
	}
	return args
}

func (l *lowerer) zeroMaker(at ir.At, t types.Type) ir.Expr {
	defer l.enter(l.scope.Function())()
	return &ir.Func{At: at, Frame: l.scope.Frame, Body: []ir.Stmt{&ir.Return{At: at, X: l.zero(at, t, 0)}}}
}

// zeroMakerFields returns the hidden fields in which a generic struct keeps the makers for its methods.
func (l *lowerer) zeroMakerFields(at ir.At, t types.Type, depth int) (fields []ir.Entry) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.NumMethods() == 0 || depth > 0 || l.isExternal(t) {
		return nil
	}
	for i, argument := range slices.Collect(named.TypeArgs().Types()) {
		fields = append(fields, ir.Entry{Key: at.Text(zeroMakerName(strconv.Itoa(i))), Value: l.zeroMaker(at, argument)})
	}
	return fields
}

// zeroMakersOfReceiver declares a maker for each type parameter of a method's receiver.
func (l *lowerer) zeroMakersOfReceiver(at ir.At, self *ir.Var, receiver *ast.FieldList) (body []ir.Stmt) {
	eachField(receiver, func(_ *ast.Ident, typ ast.Expr) {
		if pointer, ok := typ.(*ast.StarExpr); ok {
			typ = pointer.X
		}
		_, parameters := splitInstance(typ)
		for i, parameter := range parameters {
			maker := at.Intrinsic(hiddenField, at.Use(self), at.Text(zeroMakerName(strconv.Itoa(i))))
			body = append(body, at.Set(l.scope.Declare(zeroMakerName(types.ExprString(parameter))), maker))
		}
	})
	return body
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
