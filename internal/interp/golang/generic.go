package golang

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A generic function is lowered once. For each type argument a call passes, by name, a describer:
// a function that gives the zero value and the type. A generic struct keeps those in hidden fields.

const (
	hiddenField     ir.Intrinsic = "%field"  // (struct, name): a field, or nothing if the struct is nil or lacks it
	assertParameter ir.Intrinsic = "%assert" // (value, type, isChecked): an assertion to a type parameter
)

// The positions in a describer's result.
const (
	describedZero = iota
	describedType
)

func genericFunctions() stdlib.Table {
	return stdlib.Table{
		string(hiddenField): stdlib.AsMethod(func(l *stdlib.Library, c *eval.Call) eval.Results {
			name, _ := eval.TextOf(c.Arg(0))
			return c.Return(l.OrElse(c.State, c.State.Field(c.Self, name), eval.Undefined))
		}),
		string(assertParameter): func(l *stdlib.Library, c *eval.Call) eval.Results {
			t := dynamicType(c.State, c.Arg(1))
			if t == nil {
				t = &ir.Type{Kind: ir.AnyType}
			}
			return l.Assert(c.State, c.Args[0], &ir.Assert{At: ir.At{Span: c.Span}, Type: t, Checked: c.Arg(2) == eval.True})
		},
	}
}

func describerName(typeParameter string) string { return "%" + typeParameter }

// describerParams declares a parameter for each type parameter.
func (l *lowerer) describerParams(signature *ast.FuncType) (params []ir.Param) {
	eachField(signature.TypeParams, func(name *ast.Ident, _ ast.Expr) {
		if name != nil {
			params = append(params, ir.Param{Var: l.scope.Declare(describerName(name.Name)), Kind: ir.NamedOnly})
		}
	})
	return params
}

// described is the zero value or the type of a type parameter, or nothing if the call did not tell.
func (l *lowerer) described(at ir.At, parameter *types.TypeParam, position int) ir.Expr {
	describer := l.scope.Lookup(describerName(parameter.Obj().Name()))
	if describer == nil {
		return &ir.Undefined{At: at}
	}
	return &ir.Cond{At: at, Test: at.Use(describer), Then: at.Item(at.Call(at.Use(describer)), position), Else: &ir.Undefined{At: at}}
}

// describerArgs returns what a call of one of the user's generic functions passes for its type arguments.
func (l *lowerer) describerArgs(callee ast.Expr) (args []ir.Arg) {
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
			argument = l.assertedType(written[i])
		default:
			continue
		}
		args = append(args, ir.Arg{Name: describerName(parameters.At(i).Obj().Name()), Value: l.describer(at, argument, 0)})
	}
	return args
}

func (l *lowerer) describer(at ir.At, t types.Type, depth int) ir.Expr {
	defer l.enter(l.scope.Function())()
	result := at.List(l.zero(at, t, depth), l.typeValue(at, t))
	return &ir.Func{At: at, Frame: l.scope.Frame, Body: []ir.Stmt{&ir.Return{At: at, X: result}}}
}

// describerFields returns the hidden fields of a generic struct that has methods.
func (l *lowerer) describerFields(at ir.At, t types.Type, depth int) (fields []ir.Entry) {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.NumMethods() == 0 || l.isExternal(t) {
		return nil
	}
	for i, argument := range slices.Collect(named.TypeArgs().Types()) {
		fields = append(fields, ir.Entry{Key: at.Text(describerName(strconv.Itoa(i))), Value: l.describer(at, argument, depth+1)})
	}
	return fields
}

// describersOfReceiver declares a describer for each type parameter of a method's receiver.
func (l *lowerer) describersOfReceiver(at ir.At, self *ir.Var, receiver *ast.FieldList) (body []ir.Stmt) {
	eachField(receiver, func(_ *ast.Ident, typ ast.Expr) {
		if pointer, ok := typ.(*ast.StarExpr); ok {
			typ = pointer.X
		}
		_, parameters := splitInstance(typ)
		for i, parameter := range parameters {
			describer := at.Intrinsic(hiddenField, at.Use(self), at.Text(describerName(strconv.Itoa(i))))
			body = append(body, at.Set(l.scope.Declare(describerName(types.ExprString(parameter))), describer))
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
