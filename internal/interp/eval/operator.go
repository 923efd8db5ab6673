package eval

import (
	"math"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

func (m *Machine) evalUnary(st *State, sc *scope, e *ir.Unary) Results {
	if e.Op == ir.Not {
		return m.test(st, sc, e.X).Then(func(st *State, v Value) Results {
			outcome := v.(*Scalar)
			return st.Gives(Bool(!outcome.IsTruthy()).With(outcome.From))
		})
	}
	return m.eval(st, sc, e.X).Then(func(st *State, x Value) Results {
		switch e.Op {
		case ir.IsNull:
			return m.isNull(st, x)
		case ir.Await:
			return m.Await(st, x)
		case ir.AddressOf:
			if name, ok := e.X.(*ir.Name); ok && st.Object(x) == nil {
				return st.Gives(Pointer{sc.address(name.Var)})
			}
		case ir.Dereference:
			return m.Cases(st, x, func(st *State, x Value) Results { return st.Gives(st.Deref(x)) })
		case ir.Copy:
			return m.Cases(st, x, func(st *State, x Value) Results { return st.Gives(m.copyStruct(st, x)) })
		}
		return st.Gives(x)
	})
}

func (m *Machine) copyStruct(st *State, v Value) Value {
	if o := st.Object(v); o != nil && (o.Kind == Instance || o.Kind == List) && o.Path == "" {
		return m.New(st, *o)
	}
	return v
}

func (m *Machine) evalBinary(st *State, sc *scope, e *ir.Binary) Results {
	if e.Op == ir.And || e.Op == ir.Or || e.Op == ir.Coalesce {
		return m.evalShortCircuit(st, sc, e)
	}
	return m.evalPair(st, sc, e.X, e.Y, func(st *State, x, y Value) Results {
		switch e.Op {
		case ir.Equal, ir.LooseEqual:
			return m.equal(st, x, y, e.Op == ir.LooseEqual, e.Span)
		case ir.In:
			return m.Contains(st, y, x, e.Span)
		case ir.InstanceOf:
			return m.InstanceOf(st, x, y)
		case ir.Less, ir.LessOrEqual:
			return m.eachNumber(st, x, y, func(st *State, x, y Value) Results { return m.evalOrdering(st, e, x, y) })
		default:
			return m.eachNumber(st, x, y, func(st *State, x, y Value) Results { return m.arithmetic(st, e.Op, x, y, e.Span) })
		}
	})
}

// eachNumber splits the path on an operand that is one of several numbers, if the other is a known one.
// That keeps a count in step with the conditions under which it was raised.
func (m *Machine) eachNumber(st *State, x, y Value, operate func(st *State, x, y Value) Results) Results {
	x, y = st.Resolve(x), st.Resolve(y)
	isNumber := func(v Value) bool { _, ok := NumberOf(v); return ok }
	isCount := func(v Value) bool {
		_, ok := v.(*OneOf)
		return ok && slices.ContainsFunc(st.Alternatives(v), isNumber)
	}
	switch {
	case isNumber(y) && isCount(x):
		return m.Cases(st, x, func(st *State, x Value) Results { return operate(st, x, y) })
	case isNumber(x) && isCount(y):
		return m.Cases(st, y, func(st *State, y Value) Results { return operate(st, x, y) })
	}
	return operate(st, x, y)
}

func (m *Machine) evalShortCircuit(st *State, sc *scope, e *ir.Binary) Results {
	return m.Merge(m.eval(st, sc, e.X).Then(func(st *State, x Value) Results {
		outcomes := m.Truth
		if e.Op == ir.Coalesce {
			outcomes = m.isNull
		}
		return outcomes(st, x).Then(func(st *State, outcome Value) Results {
			// Or keeps an x that is true, And one that is false, and Coalesce one that is not null.
			if keepsX := outcome.(*Scalar).IsTruthy() == (e.Op == ir.Or); keepsX {
				return st.Gives(st.Resolve(x))
			}
			return m.eval(st, sc, e.Y)
		})
	}))
}

func (m *Machine) arithmetic(st *State, op ir.Op, x, y Value, span source.Span) Results {
	if results := m.Semantics.Operate(m.At(st, span), op, x, y); results != nil {
		return results
	}
	a, aIsNumber := m.Operand(x)
	b, bIsNumber := m.Operand(y)
	if n, ok := calculate(op, a, b); ok && aIsNumber && bIsNumber {
		return st.Gives(Number(n).With(m.OriginsOf(st, x, y)))
	}
	if op == ir.Subtract {
		if rest, ok := m.Difference(st, x, y); ok {
			return st.Gives(m.NewList(st, rest...))
		}
	}
	if op == ir.Add && (st.isAlwaysText(x) || st.isAlwaysText(y)) {
		return st.Gives(m.Concat(st, x, y))
	}
	result := m.Unknown(Unknown{From: m.OriginsOf(st, x, y).Union(m.Uncomputed(st, span, "an operator", x, y)), Traits: NotNull})
	m.noteShift(result, op, x, y)
	return st.Gives(result)
}

// Operand returns the number that a value is in arithmetic, if that is known.
func (m *Machine) Operand(v Value) (float64, bool) {
	if v == Undefined && m.Semantics.HasZeroValues() {
		return 0, true
	}
	return NumberOf(v)
}

func calculate(op ir.Op, a, b float64) (float64, bool) {
	switch op {
	case ir.Add:
		return a + b, true
	case ir.Subtract:
		return a - b, true
	case ir.Multiply:
		return a * b, !math.IsInf(a*b, 0)
	case ir.Divide:
		return a / b, b != 0
	case ir.Modulo:
		return math.Mod(a, b), a >= 0 && b > 0
	default:
		return 0, false
	}
}
