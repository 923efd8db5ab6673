package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Stringified marks a property that is written as a boolean or number but arrives as a string.
type Stringified struct {
	Property string
	Span     source.Span
	IsBool   bool
}

// A Use is a way of using a stringified property.
type Use uint8

// The uses. Only ReadAsText is right.
const (
	ReadAsText Use = iota
	TestedAsTruth
	ComparedWithNative
	AssertedAsNative
)

// A Coercion is one use of a stringified property.
type Coercion struct {
	*Stringified
	Use Use
	At  source.Span
}

// Coerce reports a use of a value, if it is a stringified property.
func (m *Machine) Coerce(st *State, v Value, use Use, span source.Span) {
	var property *Stringified
	switch v := v.(type) {
	case *Scalar:
		property = v.Stringified
	case *Unknown:
		property = v.Stringified
	case *OneOf:
		for _, alternative := range st.Alternatives(v) {
			m.Coerce(st, alternative, use, span)
		}
	}
	if property != nil && m.Coerced != nil && (use != TestedAsTruth || property.IsBool) {
		m.Coerced(Coercion{property, use, span})
	}
}

// coerceAgainst reports a comparison of v with other.
func (m *Machine) coerceAgainst(st *State, v, other Value, loose bool, span source.Span) {
	s, ok := other.(*Scalar)
	switch {
	case !ok:
	case s.Kind == StringKind && s.Text != "":
		m.Coerce(st, v, ReadAsText, span)
	case s.Kind == BoolKind, s.Kind == NumberKind && !loose:
		m.Coerce(st, v, ComparedWithNative, span)
	}
}

// A test of truth can also ask whether a property is set at all, which is right for "false" too.
// That is so if one outcome rejects the request, or if the same test serves for many keys.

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
