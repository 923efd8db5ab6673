package python

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/python/names"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

func (l *lowerer) block(n *syntax.Node) []ir.Stmt {
	var body []ir.Stmt
	for _, child := range n.Named() {
		body = append(body, l.stmt(child)...)
	}
	return body
}

func one(s ir.Stmt) []ir.Stmt { return []ir.Stmt{s} }

func (l *lowerer) stmt(n *syntax.Node) []ir.Stmt {
	at := l.at(n)
	switch n.Kind {
	case "expression_statement":
		return l.block(n)
	case "pass_statement", "global_statement", "nonlocal_statement", "future_import_statement", "type_alias_statement":
		return nil
	case "assignment":
		return l.assignment(n)
	case "augmented_assignment":
		return l.augmentedAssignment(n)
	case "return_statement":
		if n.First() == nil {
			return one(&ir.Return{At: at})
		}
		return one(&ir.Return{At: at, X: l.expr(n.First())})
	case "if_statement":
		return l.conditional(n, n.All("alternative"))
	case "for_statement", "while_statement":
		return l.loopStmt(n)
	case "break_statement", "continue_statement":
		if l.loop == nil {
			return nil
		}
		return one(&ir.Jump{At: at, Label: l.loop, Continue: n.Is("continue_statement")})
	case "try_statement":
		return l.try(n)
	case "with_statement":
		return l.with(n.Find("with_clause").Named(), n.Get("body"))
	case "raise_statement":
		return l.raise(n)
	case "assert_statement":
		failure := &ir.Throw{At: at, X: at.Call(&ir.Builtin{At: at, Name: "AssertionError"})}
		return one(&ir.If{At: at, Test: l.expr(n.First()), Else: one(failure)})
	case "delete_statement":
		return l.delete(n.First())
	case "match_statement":
		return l.match(n)
	case "import_statement", "import_from_statement":
		return l.imports(n)
	case "function_definition", "class_definition", "decorated_definition":
		return l.definition(n)
	case "print_statement", "exec_statement":
		return one(&ir.Do{X: &ir.Opaque{At: at, Parts: l.exprs(n.All("argument"))}})
	case "identifier":
		// Whole statements are filled in here.
		if strings.HasPrefix(l.Text(n), source.PlaceholderPrefix) {
			l.module.Dynamic = true
			return one(&ir.Do{X: &ir.Opaque{At: at, Unfollowed: "statements are filled in later"}})
		}
	}
	return one(&ir.Do{X: l.expr(n)})
}

func (l *lowerer) assignment(n *syntax.Node) []ir.Stmt {
	targets, value := []*syntax.Node{n.Get("left")}, n.Get("right")
	for value.Is("assignment") {
		targets, value = append(targets, value.Get("left")), value.Get("right")
	}
	switch {
	case value == nil:
		return nil
	case len(targets) == 1:
		return l.assign(targets[0], l.expr(value))
	}
	at, shared := l.at(n), l.scope.Temp()
	body := one(at.Set(shared, l.expr(value)))
	for _, target := range targets {
		body = append(body, l.assign(target, at.Use(shared))...)
	}
	return body
}

// assign stores a value in a target, which may be a pattern.
func (l *lowerer) assign(target *syntax.Node, value ir.Expr) []ir.Stmt {
	at := l.at(target)
	switch {
	case target == nil:
		return one(&ir.Do{X: value})
	case target.Is("attribute") && names.AnyPython.HasModule(stdlib.RootOf(l.Text(target))):
		noted := at.Intrinsic(opPatch, l.expr(target.Get("object")), at.Text(l.mangled(l.Text(target.Get("attribute")))))
		return []ir.Stmt{at.Store(l.expr(target), value), &ir.Do{X: noted}}
	case target.Is("attribute") && l.isModel:
		return one(at.Store(l.expr(target), value))
	case target.Is("attribute"):
		stored := l.scope.Temp()
		store := at.Intrinsic(opStore, l.expr(target.Get("object")), at.Text(l.mangled(l.Text(target.Get("attribute")))), at.Use(stored))
		return []ir.Stmt{at.Set(stored, value), &ir.Do{X: store}}
	case target.Is("subscript") && l.Text(target.Get("subscript")) == ":":
		return one(&ir.Do{X: at.Intrinsic(opSetItems, at.Intrinsic(opList, value), l.expr(target.Get("value")))})
	case target.Is("subscript"):
		stored := l.scope.Temp()
		store := at.Intrinsic(opSetItem, l.expr(target.Get("value")), l.subscriptKey(target), at.Use(stored))
		return []ir.Stmt{at.Set(stored, value), &ir.Do{X: store}}
	case target.Is("identifier"), target.Is("as_pattern_target") && len(target.Children) == 0:
		return one(at.Set(l.variable(l.Text(target)), value))
	case target.Is("as_pattern_target"), target.Is("parenthesized_expression"):
		return l.assign(target.First(), value)
	}
	whole, parts := l.scope.Temp(), target.Named()
	if target.Is("tuple_pattern") && len(parts) == 1 && !target.Has(",") {
		return l.assign(parts[0], value)
	}
	star := slices.IndexFunc(parts, func(part *syntax.Node) bool { return part.Is("list_splat_pattern") || part.Is("list_splat") })
	body := one(at.Set(whole, at.Intrinsic(opUnpack, value, &ir.Number{At: at, Value: float64(len(parts))}, &ir.Bool{At: at, Value: star >= 0})))
	for i, part := range parts {
		if i == star {
			part = part.First()
		}
		body = append(body, l.assign(part, unpacked(at, at.Use(whole), i, star, len(parts)))...)
	}
	return body
}

func (l *lowerer) conditional(n *syntax.Node, alternatives []*syntax.Node) []ir.Stmt {
	if n.Is("else_clause") {
		return l.block(n.Get("body"))
	}
	s := &ir.If{At: l.at(n), Test: l.expr(n.Get("condition")), Then: l.block(n.Get("consequence"))}
	if len(alternatives) > 0 {
		s.Else = l.conditional(alternatives[0], alternatives[1:])
	}
	return one(s)
}

func (l *lowerer) loopStmt(n *syntax.Node) []ir.Stmt {
	outer, label := l.loop, &ir.Label{}
	l.loop = label
	body := l.block(n.Get("body"))
	l.loop = outer
	otherwise := l.block(n.Get("alternative").Get("body"))
	if n.Is("for_statement") {
		loop := l.each(n, l.expr(n.Get("right")), body)
		loop.Label, loop.Else = label, otherwise
		return l.withSizeCheck(n, loop)
	}
	loop := &ir.While{At: l.at(n), Label: label, Body: body, Else: otherwise}
	if !n.Get("condition").Is("true") {
		loop.Test = l.expr(n.Get("condition"))
	}
	return one(loop)
}

var dictView = lazy.NewRegexp(`^([\w.]+?)(\.(keys|values|items)\(\))?$`)

// withSizeCheck makes a loop fail as Python's does, if its body names the dict that it runs over and changes its size.
func (l *lowerer) withSizeCheck(n *syntax.Node, loop *ir.Each) []ir.Stmt {
	dict, body := n.Get("right"), l.Text(n.Get("body"))
	parts := dictView.FindStringSubmatch(l.Text(dict))
	if !l.python3 || parts == nil || !strings.Contains(body, parts[1]+"[") && !strings.Contains(body, parts[1]+".pop(") {
		return one(loop)
	}
	if dict.Is("call") {
		dict = dict.Get("function").Get("object")
	}
	at, visited, size := l.at(dict), l.scope.Temp(), l.scope.Temp()
	loop.Body = append(loop.Body, &ir.Do{X: at.Intrinsic(opKeepSize, at.Use(visited), at.Use(size))})
	return []ir.Stmt{at.Set(visited, l.expr(dict)), at.Set(size, at.Intrinsic(opKeepSize, at.Use(visited))), loop}
}

// each lowers "for left in right" around a body.
func (l *lowerer) each(n *syntax.Node, right ir.Expr, body []ir.Stmt) *ir.Each {
	at, item := l.at(n), l.scope.Temp()
	body = slices.Concat(l.assign(n.Get("left"), at.Use(item)), body)
	return &ir.Each{At: at, Label: &ir.Label{}, Value: item, X: ir.At{Span: right.Pos()}.Intrinsic(opIterate, right), Body: body}
}

func (l *lowerer) try(n *syntax.Node) []ir.Stmt {
	s := &ir.Try{At: l.at(n), Body: l.block(n.Get("body"))}
	for _, clause := range n.Named() {
		switch clause.Kind {
		case "except_clause", "except_group_clause":
			s.Catches = append(s.Catches, l.except(clause))
		case "else_clause":
			s.Else = l.block(clause.Get("body"))
		case "finally_clause":
			s.Finally = l.block(clause.Find("block"))
		}
	}
	return one(s)
}

func (l *lowerer) except(clause *syntax.Node) ir.Catch {
	body := clause.Find("block")
	at := l.head(clause, body)
	catch := ir.Catch{At: at, Var: l.scope.Temp()}
	class, alias := clause.Get("value"), clause.Get("alias")
	if class.Is("as_pattern") {
		class, alias = class.First(), class.Get("alias")
	}
	switch classes := clause.All("value"); {
	case len(classes) == 2 && !l.python3:
		catch.Class, alias = l.expr(class), classes[1]
	case len(classes) > 1:
		catch.Class = at.List(l.exprs(classes)...)
	case class != nil:
		catch.Class = l.expr(class)
	}
	if clause.Is("except_group_clause") || clause.Has("*") {
		if name := l.Text(class); name != "Exception" && name != "BaseException" {
			doubt := &ir.Opaque{At: at, Unfollowed: "except* is taken to catch every group of exceptions"}
			catch.Class = &ir.Block{At: at, Body: one(&ir.Do{X: doubt}), Result: &ir.Builtin{At: at, Name: "Exception"}}
		}
		if alias != nil {
			catch.Body, alias = l.assign(alias, &ir.Opaque{At: at, Parts: []ir.Expr{at.Use(catch.Var)}}), nil
		}
	}
	if alias != nil && catch.Class != nil {
		catch.Body = l.assign(alias, at.Intrinsic(opCaught, at.Use(catch.Var), catch.Class))
	}
	outer := l.caught
	l.caught = catch.Var
	catch.Body = append(catch.Body, l.block(body)...)
	l.caught = outer
	// Every name in a class body is read at its end, so none may be unbound.
	if v := l.scope.Lookup(l.Text(alias)); v != nil && l.python3 && l.outside == nil {
		catch.Body = append(catch.Body, &ir.Unbind{At: at, Var: v})
	}
	return catch
}

func (l *lowerer) raise(n *syntax.Node) []ir.Stmt {
	s := &ir.Throw{At: l.at(n), X: &ir.Opaque{At: l.at(n)}}
	if cause := n.Get("cause"); cause != nil {
		s.X = s.Intrinsic(opException, l.expr(n.First()), l.expr(cause))
	} else if n.First() != nil {
		s.X = s.Intrinsic(opException, l.expr(n.First()))
	} else if l.caught != nil {
		s.X = s.Use(l.caught)
	}
	return one(s)
}

func (l *lowerer) with(items []*syntax.Node, body *syntax.Node) []ir.Stmt {
	if len(items) == 0 {
		return l.block(body)
	}
	value := items[0].Get("value")
	var target *syntax.Node
	if value.Is("parenthesized_expression") && value.First().Is("as_pattern") {
		value = value.First()
	}
	if value.Is("as_pattern") {
		value, target = value.First(), value.Get("alias")
	}
	at, entered := l.at(items[0]), l.scope.Temp()
	manager := at.Intrinsic(opManage, l.expr(value))
	return one(&ir.With{At: at, Manager: manager, Value: entered, Body: append(l.assign(target, at.Use(entered)), l.with(items[1:], body)...)})
}

func (l *lowerer) delete(target *syntax.Node) []ir.Stmt {
	at := l.at(target)
	if target.Is("subscript") {
		return one(&ir.Do{X: at.Intrinsic(opDelete, l.expr(target.Get("value")), l.subscriptKey(target))})
	}
	if target.Is("attribute") {
		return one(&ir.Do{X: at.Intrinsic(opDeleteAttribute, l.expr(target.Get("object")), at.Text(l.mangled(l.Text(target.Get("attribute")))))})
	}
	if v := l.scope.Lookup(l.Text(target)); v != nil && l.outside == nil {
		return one(&ir.Unbind{At: at, Var: v})
	}
	var body []ir.Stmt
	if target.Is("expression_list") {
		for _, part := range target.Named() {
			body = append(body, l.delete(part)...)
		}
	}
	return body
}
