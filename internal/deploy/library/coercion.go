package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Stringified marks a property that is written as a boolean or number but arrives as a string.
type Stringified struct {
	Property string
	Span     source.Span
	IsBool   bool
}

// A Coercion is one use of a stringified property. Only eval.ReadAsText is right.
type Coercion struct {
	*Stringified
	Use                  eval.Use
	At                   source.Span
	Converts, IsMistaken bool // as in eval.Usage
}

// TagStringified returns a tag for the value of a stringified property, so that its uses become Coercions.
func (l *Library) TagStringified(property Stringified) eval.Tag {
	l.stringified = append(l.stringified, &property)
	return eval.Tag(len(l.stringified))
}

func (l *Library) noteCoercion(usage eval.Usage) {
	coercion := Coercion{l.stringified[usage.Tag-1], usage.Use, usage.Span, usage.Converts, usage.IsMistaken}
	if usage.Use == eval.TestedAsTruth && (!coercion.IsBool || asksIfSet(usage)) {
		return
	}
	isSame := func(c Coercion) bool {
		return c.At == coercion.At && c.Use == coercion.Use && *c.Stringified == *coercion.Stringified
	}
	if !slices.ContainsFunc(l.Coercions, isSame) {
		l.Coercions = append(l.Coercions, coercion)
	}
}

// asksIfSet reports whether a test of truth only asks whether a property is set at all, which is
// right for "false" too. That is taken to be so if the request is rejected without it, or if the
// same test serves for many keys:
//
//	if not props.get("Enabled"): raise ValueError("Enabled is required")
//	missing = [key for key in required if not props.get(key)]
//
// but not in
//
//	if props["Enabled"]: enable()
func asksIfSet(usage eval.Usage) bool {
	if usage.Condition == nil {
		return false
	}
	return usage.Deciding != nil && rejects(branchIfUnset(usage.Deciding, usage.Condition)) || readsAnyKey(usage.Condition)
}

// branchIfUnset returns the branch that one condition of an if statement leads towards when it is false.
func branchIfUnset(s *ir.If, condition ir.Expr) []ir.Stmt {
	isNegated := false
	ir.Walk(s.Test, func(node ir.Node) bool {
		if not, ok := node.(*ir.Unary); ok && not.Op == ir.Not {
			ir.Walk(not.X, func(inner ir.Node) bool {
				isNegated = isNegated != (inner == ir.Node(condition))
				return true
			})
		}
		return true
	})
	if isNegated {
		return s.Then
	}
	return s.Else
}

func rejects(branch []ir.Stmt) bool {
	return slices.ContainsFunc(branch, func(s ir.Stmt) bool {
		switch s := s.(type) {
		case *ir.Throw:
			return true
		case *ir.Do:
			return mentionsFailure(s.X)
		case *ir.Return:
			return mentionsFailure(s.X)
		}
		return false
	})
}

func mentionsFailure(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.String:
		return e.Value == "FAILED"
	case *ir.Attr:
		return e.Name == "FAILED"
	case *ir.Name:
		return e.Var.Name == "FAILED"
	case *ir.Unary:
		return mentionsFailure(e.X)
	case *ir.Call:
		return slices.ContainsFunc(e.Args, func(arg ir.Arg) bool { return mentionsFailure(arg.Value) })
	}
	return false
}

func readsAnyKey(test ir.Expr) bool {
	var key ir.Expr
	switch test := test.(type) {
	case *ir.Index:
		key = test.Key
	case *ir.Call:
		if method, ok := test.Func.(*ir.Attr); ok && method.Name == "get" && len(test.Args) == 1 {
			key = test.Args[0].Value
		}
	}
	name, isVariable := key.(*ir.Name)
	return isVariable && name.Var.Name != strings.ToUpper(name.Var.Name)
}
