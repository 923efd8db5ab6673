package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// An arm is one clause of a switch or select. The default has no test.
type arm struct {
	at   ir.At
	test ir.Expr
	body []ir.Stmt
}

// chain tries the arms in turn, and runs the default last.
func chain(at ir.At, label *ir.Label, arms []arm) ir.Stmt {
	var body, otherwise []ir.Stmt
	for _, a := range arms {
		if a.test == nil {
			otherwise = a.body
		} else {
			body = append(body, &ir.If{At: a.at, Test: a.test, Then: append(slices.Clip(a.body), &ir.Jump{At: a.at, Label: label})})
		}
	}
	return &ir.Labelled{At: at, Label: label, Body: append(body, otherwise...)}
}

// anyOf joins the tests of a clause's expressions. It returns nil for none.
func (l *lowerer) anyOf(clause *ast.CaseClause, list []ast.Expr, test func(ast.Expr) ir.Expr) ir.Expr {
	switch len(list) {
	case 0:
		return nil
	case 1:
		return test(list[0])
	}
	at := l.at(clause)
	at.Span.End = max(at.Span.Start, l.file.Offset(clause.Colon))
	half := len(list) / 2
	return &ir.Binary{At: at, Op: ir.Or, X: l.anyOf(clause, list[:half], test), Y: l.anyOf(clause, list[half:], test)}
}

// caseAt covers a clause from its keyword to one of its expressions, which reads well as a step.
func (l *lowerer) caseAt(clause *ast.CaseClause, e ast.Expr) ir.At {
	at := l.at(e)
	at.Span.Start = l.file.Offset(clause.Pos())
	return at
}

func (l *lowerer) switchStmt(s *ast.SwitchStmt, name string) []ir.Stmt {
	defer l.enter(l.scope.Block())()
	label, leave := l.enterTarget(name, false)
	defer leave()
	at, body, tag := l.at(s), l.stmt(s.Init, ""), l.scope.Temp()
	if s.Tag != nil {
		body = append(body, at.Set(tag, l.expr(s.Tag)))
	}
	arms := make([]arm, len(s.Body.List))
	for i, clause := range slices.Backward(s.Body.List) {
		clause := clause.(*ast.CaseClause)
		test := l.anyOf(clause, clause.List, func(e ast.Expr) ir.Expr {
			if s.Tag == nil {
				return l.expr(e)
			}
			return &ir.Binary{At: l.caseAt(clause, e), Op: ir.Equal, X: at.Use(tag), Y: l.expr(e)}
		})
		arms[i] = arm{l.at(clause), test, l.block(clause.Body)}
		if fallsThrough(clause) && i+1 < len(arms) {
			arms[i].body = append(arms[i].body, &ir.Labelled{At: at, Label: &ir.Label{}, Body: arms[i+1].body})
		}
	}
	return append(body, chain(at, label, arms))
}

func fallsThrough(clause *ast.CaseClause) bool {
	if len(clause.Body) == 0 {
		return false
	}
	last, ok := clause.Body[len(clause.Body)-1].(*ast.BranchStmt)
	return ok && last.Tok == token.FALLTHROUGH
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt, name string) []ir.Stmt {
	defer l.enter(l.scope.Block())()
	label, leave := l.enterTarget(name, false)
	defer leave()
	at, body, subject := l.at(s), l.stmt(s.Init, ""), l.scope.Temp()
	variable, guard := typeSwitchGuard(s)
	if guard == nil {
		return do(unsure(at))
	}
	body = append(body, at.Set(subject, l.expr(guard.X)))
	if variable != nil {
		body = append(body, l.store(variable, at.Use(subject), true))
	}
	var arms []arm
	for _, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		test := l.anyOf(clause, clause.List, func(e ast.Expr) ir.Expr {
			at := l.caseAt(clause, e)
			if l.isNil(e) {
				return &ir.Unary{At: at, Op: ir.IsNull, X: at.Use(subject)}
			}
			return at.Item(&ir.Assert{At: at, X: at.Use(subject), Type: l.irType(l.assertedType(e)), Checked: true}, 1)
		})
		arms = append(arms, arm{l.at(clause), test, l.block(clause.Body)})
	}
	return append(body, chain(at, label, arms))
}

func typeSwitchGuard(s *ast.TypeSwitchStmt) (variable ast.Expr, guard *ast.TypeAssertExpr) {
	switch assign := s.Assign.(type) {
	case *ast.ExprStmt:
		guard, _ = ast.Unparen(assign.X).(*ast.TypeAssertExpr)
	case *ast.AssignStmt:
		variable = assign.Lhs[0]
		guard, _ = ast.Unparen(assign.Rhs[0]).(*ast.TypeAssertExpr)
	}
	return variable, guard
}

// selectStmt lets any clause run. One that uses a channel other than a timer's makes its path unsure.
func (l *lowerer) selectStmt(s *ast.SelectStmt, name string) []ir.Stmt {
	label, leave := l.enterTarget(name, false)
	defer leave()
	var arms []arm
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CommClause)
		leaveScope := l.enter(l.scope.Block())
		next := arm{at: l.at(clause), body: append(l.stmt(clause.Comm, ""), l.stmts(clause.Body)...)}
		leaveScope()
		if i < len(s.Body.List)-1 {
			next.test = &ir.Opaque{At: next.at}
		}
		arms = append(arms, next)
	}
	// A default, or a time limit, may only be there for a goroutine whose work is not followed.
	if len(arms) == 0 || slices.ContainsFunc(s.Body.List, func(clause ast.Stmt) bool { return !onlyWaits(clause.(*ast.CommClause)) }) {
		return append(do(unsure(l.at(s))), chain(l.at(s), label, arms))
	}
	return []ir.Stmt{chain(l.at(s), label, arms)}
}

// onlyWaits reports whether a clause waits for a timer or for a context to end.
func onlyWaits(clause *ast.CommClause) bool {
	statement, ok := clause.Comm.(*ast.ExprStmt)
	if !ok {
		return false
	}
	receive, ok := statement.X.(*ast.UnaryExpr)
	return ok && (isTimer(receive.X) || selected(receive.X) == "Done")
}

// isTimer reports whether a channel is time.After(d), time.Tick(d) or a timer's C, which carry no data.
func isTimer(channel ast.Expr) bool {
	return slices.Contains([]string{"After", "Tick", "C"}, selected(channel))
}

// selected returns the name in x.name or x.name(), or "".
func selected(e ast.Expr) string {
	if call, ok := e.(*ast.CallExpr); ok {
		e = call.Fun
	}
	if selector, ok := e.(*ast.SelectorExpr); ok {
		return selector.Sel.Name
	}
	return ""
}
