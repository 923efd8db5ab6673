package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

const (
	numberKey  ir.Intrinsic = "%number"   // (key): a map keeps each key as its text
	iterator   ir.Intrinsic = "%iterator" // (function): what a loop runs over, with a pair for each yield
	isFunction ir.Intrinsic = "%isfunc"   // (value)
)

func isIterator(t types.Type) bool {
	return qualifiedName(t) == "iter.Seq" || qualifiedName(t) == "iter.Seq2"
}

func (l *lowerer) forStmt(s *ast.ForStmt, name string) []ir.Stmt {
	defer l.enter(l.scope.Block())()
	label, leave := l.enterTarget(name, true)
	defer leave()
	init, loop := l.stmt(s.Init, ""), &ir.While{At: l.at(s), Label: label}
	if s.Cond != nil {
		loop.Test = l.expr(s.Cond)
	}
	loop.Post = l.stmt(s.Post, "")
	loop.Body = l.withTurnFrame(loop.At, func() []ir.Stmt {
		var copies []ir.Stmt
		for _, name := range perTurn(s) {
			copies = append(copies, l.store(name, l.expr(name), true))
		}
		return append(copies, l.block(s.Body.List)...)
	})
	return append(init, loop)
}

// perTurn returns the loop's variables that its body only reads. Each turn can have a copy of those.
func perTurn(s *ast.ForStmt) []ast.Expr {
	init, ok := s.Init.(*ast.AssignStmt)
	if !ok || init.Tok != token.DEFINE {
		return nil
	}
	changed := map[string]bool{}
	for node := range ast.Preorder(s.Body) {
		var targets []ast.Expr
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = node.Lhs
		case *ast.IncDecStmt:
			targets = []ast.Expr{node.X}
		case *ast.RangeStmt:
			targets = []ast.Expr{node.Key, node.Value}
		}
		for _, target := range targets {
			if name, ok := target.(*ast.Ident); ok {
				changed[name.Name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(init.Lhs), func(e ast.Expr) bool {
		name, ok := e.(*ast.Ident)
		return !ok || changed[name.Name]
	})
}

// withTurnFrame lowers the body of a While with variables of its own for each turn, so that pointers and
// closures from different turns do not share them. Only an Each has such a frame.
func (l *lowerer) withTurnFrame(at ir.At, lower func() []ir.Stmt) []ir.Stmt {
	defer l.enter(l.scope.Loop())()
	once := at.List(&ir.Null{At: at})
	return []ir.Stmt{&ir.Each{At: at, Label: &ir.Label{}, Frame: l.scope.Frame, X: once, Body: lower()}}
}

func (l *lowerer) rangeStmt(s *ast.RangeStmt, name string) []ir.Stmt {
	at, x := l.at(s), l.expr(s.X)
	label, leave := l.enterTarget(name, true)
	defer leave()
	collection := l.typeOf(s.X).Underlying()
	if basic, ok := collection.(*types.Basic); ok && basic.Info()&types.IsInteger != 0 {
		return l.rangeOverInt(s, label, x)
	}
	held, iterates := l.scope.Temp(), l.scope.Temp()
	if isIterator(l.typeOf(s.X)) {
		collection = new(types.Signature)
	}
	defer l.enter(l.scope.Loop())()
	loop := &ir.Each{At: at, Label: label, Frame: l.scope.Frame, X: x, Key: l.scope.Temp(), Value: l.scope.Temp()}
	key, value := ir.Expr(at.Use(loop.Key)), ir.Expr(at.Use(loop.Value))
	switch collection := collection.(type) {
	case *types.Chan:
		key, loop.X = value, at.Intrinsic(drain, &ir.Assign{At: at, Target: at.Use(held), Value: x})
		loop.Else = do(at.Intrinsic(awaitClose, at.Use(held)))
	case *types.Map:
		defer func(outer *ir.Var) { l.function.walked = outer }(l.function.walked)
		l.function.walked, loop.X = held, &ir.Assign{At: at, Target: at.Use(held), Value: x}
		if basic, ok := collection.Key().Underlying().(*types.Basic); ok && basic.Info()&types.IsInteger != 0 && s.Key != nil {
			key = at.Intrinsic(numberKey, key)
		}
	case *types.Signature:
		pair := at.Use(loop.Value)
		key, value, loop.X = at.Item(pair, 0), at.Item(pair, 1), at.Intrinsic(iterator, x)
	case *types.Basic:
		if isString(collection) && s.Value != nil && types.ExprString(s.Key) == "_" { // the key would count bytes
			loop.X = at.Intrinsic(toRunes, x)
		}
		if !isKnown(collection) { // what a library returns may be an iterator
			pair, test := at.Use(loop.Value), at.Use(iterates)
			loop.X = &ir.Block{
				At: at, Body: []ir.Stmt{at.Set(held, x), at.Set(iterates, at.Intrinsic(isFunction, at.Use(held)))},
				Result: &ir.Cond{At: at, Test: test, Then: at.Intrinsic(iterator, at.Use(held)), Else: at.Use(held)},
			}
			key, value = &ir.Cond{At: at, Test: test, Then: at.Item(pair, 0), Else: key}, &ir.Cond{At: at, Test: test, Then: at.Item(pair, 1), Else: value}
		}
	}
	if s.Value != nil {
		value = l.copied(at, value, l.typeOf(s.Value), 0)
	}
	loop.Body = append(l.bindRange(s, s.Key, key), l.bindRange(s, s.Value, value)...)
	loop.Body = append(loop.Body, l.block(s.Body.List)...)
	return []ir.Stmt{loop}
}

func (l *lowerer) bindRange(s *ast.RangeStmt, variable ast.Expr, value ir.Expr) []ir.Stmt {
	if variable == nil {
		return nil
	}
	return []ir.Stmt{l.store(variable, value, s.Tok == token.DEFINE)}
}

func (l *lowerer) rangeOverInt(s *ast.RangeStmt, label *ir.Label, count ir.Expr) []ir.Stmt {
	at, i, limit := l.at(s), l.scope.Temp(), l.scope.Temp()
	return []ir.Stmt{at.Set(limit, count), at.Set(i, &ir.Number{At: at}), &ir.While{
		At: at, Label: label,
		Test: &ir.Binary{At: l.at(s.X), Op: ir.Less, X: at.Use(i), Y: at.Use(limit)},
		Post: []ir.Stmt{at.Set(i, &ir.Binary{At: at, Op: ir.Add, X: at.Use(i), Y: &ir.Number{At: at, Value: 1}})},
		Body: l.withTurnFrame(at, func() []ir.Stmt { return append(l.bindRange(s, s.Key, at.Use(i)), l.block(s.Body.List)...) }),
	}}
}
