package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

func (l *lowerer) call(e *ast.CallExpr, want shape) ir.Expr {
	at := l.at(e)
	if len(e.Args) == 1 && l.isType(e.Fun) {
		return l.conversion(e)
	}
	if l.isSentinel(e) {
		return at.Intrinsic(sentinel)
	}
	if l.decodesIntoCopy(e) {
		return at.Intrinsic(refusedTarget, l.expr(e.Args[0]))
	}
	if name, ok := ast.Unparen(e.Fun).(*ast.Ident); ok && l.scope.Lookup(name.Name) == nil {
		if _, isBuiltin := types.Universe.Lookup(name.Name).(*types.Builtin); isBuiltin {
			return l.builtin(name.Name, e)
		}
	}
	if signature, ok := l.typeOf(e.Fun).Underlying().(*types.Signature); ok {
		count := signature.Results().Len()
		want = shape{count, count > 0 && isError(signature.Results().At(count-1).Type())}
	}
	l.called = ast.Unparen(e.Fun)
	call := &ir.Call{At: at, Func: l.callee(e.Fun), Results: want.results, Fails: want.fails}
	var writeBack []ir.Stmt
	for i, arg := range e.Args {
		lowered := l.argument(e, i)
		if field := l.addressedField(arg); field != nil {
			// Only variables have addresses in the IR, so the callee writes to a copy.
			held := l.scope.Temp()
			address := &ir.Unary{At: l.at(arg), Op: ir.AddressOf, X: at.Use(held)}
			lowered.Value = &ir.Block{At: l.at(arg), Body: []ir.Stmt{at.Set(held, l.expr(field))}, Result: address}
			writeBack = append(writeBack, l.store(field, at.Use(held), false))
		}
		call.Args = append(call.Args, lowered)
	}
	call.Args = append(call.Args, l.describerArgs(e.Fun)...)
	call.Args = append(call.Args, l.typeArguments(e)...)
	if writeBack == nil {
		return call
	}
	result := l.scope.Temp()
	return &ir.Block{At: at, Body: slices.Insert(writeBack, 0, at.Set(result, call)), Result: at.Use(result)}
}

// callee lowers what is called. A function that is read from a variable, field or map may be nil.
func (l *lowerer) callee(e ast.Expr) ir.Expr {
	var isStored bool
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		_, isStored = l.info.Uses[e].(*types.Var)
	case *ast.SelectorExpr:
		_, isStored = l.info.Uses[e.Sel].(*types.Var)
	case *ast.IndexExpr:
		_, isStored = l.typeOf(e.X).Underlying().(*types.Map)
	}
	if isStored {
		return l.at(e).Intrinsic(notNil, l.expr(e), l.at(e).Text("a function that is called"))
	}
	return l.expr(e)
}

func (l *lowerer) argument(call *ast.CallExpr, position int) ir.Arg {
	arg := call.Args[position]
	if tuple, ok := l.typeOf(arg).(*types.Tuple); ok && tuple.Len() > 1 {
		return ir.Arg{Value: l.expr(arg), Spread: true}
	}
	want := shape{results: 1}
	if signature, ok := l.typeOf(call.Fun).Underlying().(*types.Signature); ok && !signature.Variadic() {
		params := signature.Params()
		if _, isCall := arg.(*ast.CallExpr); isCall && len(call.Args) == 1 && params.Len() > 1 {
			// As in must(f()): only several results can fill the parameters.
			return ir.Arg{Value: l.results(arg, shape{params.Len(), isError(params.At(params.Len() - 1).Type())}), Spread: true}
		}
		want.fails = position < params.Len() && isError(params.At(position).Type())
	}
	return ir.Arg{Value: l.traceNil(l.valueFor(arg, want)), Spread: call.Ellipsis.IsValid() && position == len(call.Args)-1}
}

// results lowers a call to a list of exactly as many values as are wanted.
func (l *lowerer) results(call ast.Expr, want shape) ir.Expr {
	at := l.at(call)
	first, values := l.values([]ast.Expr{call}, want.results, want.fails)
	return &ir.Block{At: at, Body: first, Result: at.List(values...)}
}

// addressedField returns the x.f of an argument &x.f, unless a struct is known to be there.
func (l *lowerer) addressedField(arg ast.Expr) ast.Expr {
	address, ok := arg.(*ast.UnaryExpr)
	if !ok || address.Op != token.AND || l.isStruct(l.typeOf(address.X)) {
		return nil
	}
	for e := address.X; ; {
		switch x := e.(type) {
		case *ast.SelectorExpr:
			e = x.X
		case *ast.Ident:
			if e == address.X {
				return nil
			}
			return address.X
		default:
			return nil
		}
	}
}

func (l *lowerer) builtin(name string, e *ast.CallExpr) ir.Expr {
	at := l.at(e)
	switch {
	case name == "recover":
		return &ir.Recover{At: at}
	case name == "make" && len(e.Args) > 0:
		return l.make(e)
	case name == "new" && len(e.Args) == 1:
		return l.new(at, e.Args[0])
	case name == "panic" && len(e.Args) == 1:
		return &ir.Block{At: at, Body: []ir.Stmt{&ir.Throw{At: at, X: l.expr(e.Args[0])}}, Result: &ir.Undefined{At: at}}
	case name == "delete" && len(e.Args) == 2:
		return at.Intrinsic(ir.Remove, l.expr(e.Args[0]), l.expr(e.Args[1]))
	case name == "println":
		name = "print"
	}
	call := &ir.Call{At: at, Func: &ir.Builtin{At: at, Name: name}, Results: 1}
	for i, arg := range e.Args {
		_, isTuple := l.typeOf(arg).(*types.Tuple)
		call.Args = append(call.Args, ir.Arg{Value: l.valueFor(arg, shape{results: 1}), Spread: isTuple || e.Ellipsis.IsValid() && i == len(e.Args)-1})
	}
	if name == "append" && l.function != nil && l.function.walked != nil {
		return at.Intrinsic(inMapOrder, call, at.Use(l.function.walked))
	}
	return call
}

func (l *lowerer) make(e *ast.CallExpr) ir.Expr {
	at, t := l.at(e), l.typeOf(e.Args[0])
	_, isChannel := t.Underlying().(*types.Chan)
	if _, isWritten := e.Args[0].(*ast.ChanType); isChannel || isWritten {
		if len(e.Args) == 1 {
			return at.Intrinsic(makeChannel, &ir.Number{At: at})
		}
		return at.Intrinsic(makeChannel, l.expr(e.Args[1]))
	}
	switch underlying := t.Underlying().(type) {
	case *types.Slice:
		if len(e.Args) > 1 {
			if length, ok := l.folded(e.Args[1]).(*ir.Number); ok {
				return l.zeros(at, underlying.Elem(), int64(length.Value), 0)
			}
			if item := underlying.Elem(); isKnown(item.Underlying()) && !types.Identical(item, types.Typ[types.Byte]) {
				return at.Intrinsic(makeSlice, l.expr(e.Args[1]), l.zero(at, item, 0))
			}
		}
	default:
		if len(e.Args) == 1 || isKnown(underlying) {
			return &ir.Record{At: at, Type: l.mapType(t)}
		}
	}
	return unknownList(at)
}

func unknownList(at ir.At) ir.Expr {
	return &ir.List{At: at, Items: []ir.Arg{{Value: &ir.Opaque{At: at}, Spread: true}}}
}

func (l *lowerer) new(at ir.At, arg ast.Expr) ir.Expr {
	var value ir.Expr
	switch t := l.typeOf(arg); {
	case !l.isType(arg):
		value = l.valueFor(arg, shape{results: 1})
	case !isKnown(t.Underlying()):
		return &ir.Record{At: at, Type: l.irType(t)}
	default:
		value = l.zero(at, t, 0)
	}
	// A call gives each evaluation a variable of its own.
	frame := &ir.Frame{}
	held := frame.NewVar("")
	address := &ir.Return{At: at, X: &ir.Unary{At: at, Op: ir.AddressOf, X: at.Use(held)}}
	return at.Call(&ir.Func{At: at, Frame: frame, Params: []ir.Param{{Var: held}}, Body: []ir.Stmt{address}}, value)
}
