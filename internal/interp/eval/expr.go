package eval

import (
	"fmt"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

func (m *Machine) eval(st *State, sc *scope, e ir.Expr) Results {
	if v := m.evalSimple(st, sc, e); v != nil {
		return st.Gives(v)
	}
	m.nesting++
	results := m.afterEdits(m.evalCompound(st, sc, e))
	m.nesting--
	return results
}

// evalSimple returns the value of an expression that cannot fork or fail, and nil for any other.
func (m *Machine) evalSimple(st *State, sc *scope, e ir.Expr) Value {
	m.Spend(1)
	switch e := e.(type) {
	case *ir.String:
		if m.Literal != nil {
			if v := m.Literal(e); v != nil {
				return v
			}
		}
		return String(e.Value)
	case *ir.Number:
		return Number(e.Value)
	case *ir.Bool:
		return Bool(e.Value)
	case *ir.Null:
		return Null
	case *ir.Undefined:
		return Undefined
	case *ir.Func:
		return &Closure{e, sc, Ref{m.allocate(1)}}
	case *ir.Name:
		if function := sc.module.function(e.Var); function != nil {
			return function
		}
		at := sc.address(e.Var)
		if m.recording != nil {
			m.recording.noteRead(st, at)
		}
		if v := st.Resolve(st.heap.get(at)); !MayBeAbsent(v) {
			return m.edited(st, v)
		}
	}
	return nil
}

func (m *Machine) evalCompound(st *State, sc *scope, e ir.Expr) Results {
	switch e := e.(type) {
	case *ir.Name:
		return m.evalUnbound(st, sc, e)
	case *ir.Builtin:
		return m.evalBuiltin(st, sc, e.At, e.Name)
	case *ir.Import:
		return m.evalImport(st, sc, e)
	case *ir.Opaque:
		return m.evalAll(st, sc, e.Parts, func(st *State, parts []Value) Results {
			if e.Unfollowed != "" {
				m.Approximate(st, e.Span, e.Unfollowed)
			}
			return st.Gives(m.Data(m.OriginsOf(st, parts...)))
		})
	case *ir.Concat:
		return m.evalAll(st, sc, e.Parts, func(st *State, parts []Value) Results { return st.Gives(m.Concat(st, parts...)) })
	case *ir.List:
		return m.evalList(st, sc, e)
	case *ir.Record:
		return m.evalEntries(st, sc, e.Entries, func(st *State, o Object) Results {
			if o.Type, o.Span, o.Literal = e.Type, e.Span, e; e.Type != nil && e.Type.Kind != ir.MapType {
				o.Kind = Instance
			}
			return st.Gives(m.New(st, o))
		})
	case *ir.Class:
		return m.evalClass(st, sc, e)
	case *ir.Attr:
		return m.eval(st, sc, e.X).Then(func(st *State, x Value) Results { return m.Attr(st, x, e.Name, e.Span) })
	case *ir.Index:
		return m.evalPair(st, sc, e.X, e.Key, func(st *State, x, key Value) Results { return m.evalIndex(st, x, key, e) })
	case *ir.Super:
		return m.evalPair(st, sc, e.Class, e.Self, func(st *State, class, self Value) Results { return st.Gives(&super{class, self}) })
	case *ir.Unary:
		return m.evalUnary(st, sc, e)
	case *ir.Binary:
		return m.evalBinary(st, sc, e)
	case *ir.Cond:
		held, failed, ended := m.branch(st, sc, e.Test)
		return m.Merge(slices.Concat(m.evalOn(held, sc, e.Then), m.evalOn(failed, sc, e.Else), ended))
	case *ir.Call:
		return m.evalCall(st, sc, e, m.Apply)
	case *ir.Assert:
		return m.eval(st, sc, e.X).Then(func(st *State, x Value) Results { return m.Assert(st, x, e) })
	case *ir.Assign:
		return m.eval(st, sc, e.Value).Then(func(st *State, v Value) Results { return m.assign(st, sc, e.Target, v).Giving(v) })
	case *ir.Block:
		return m.evalOn(m.exec(st.Gives(nil), sc, e.Body), sc, e.Result)
	case *ir.Recover:
		return m.recoverPanic(st, e)
	}
	panic(fmt.Sprintf("eval: unexpected expression %T", e))
}

// EvalClosed evaluates an expression that uses no variable of an enclosing scope.
func (m *Machine) EvalClosed(st *State, e ir.Expr) Results {
	return m.eval(st, &scope{module: &Module{}}, e)
}

func (m *Machine) evalOn(from Results, sc *scope, e ir.Expr) Results {
	return from.Then(func(st *State, _ Value) Results { return m.eval(st, sc, e) })
}

// evalAll evaluates expressions in order, and calls next for each combination of outcomes.
func (m *Machine) evalAll(st *State, sc *scope, exprs []ir.Expr, next func(*State, []Value) Results) Results {
	return m.evalFrom(st, sc, exprs, make([]Value, 0, len(exprs)), next)
}

func (m *Machine) evalFrom(st *State, sc *scope, exprs []ir.Expr, values []Value, next func(*State, []Value) Results) Results {
	var ended Results
	for len(values) < len(exprs) {
		e := exprs[len(values)]
		if v := m.evalSimple(st, sc, e); v != nil {
			values = append(values, v)
			continue
		}
		results := m.Merge(m.eval(st, sc, e))
		if len(results) != 1 || results[0].Exit != Normal {
			var others Results
			results, others = results.take(Normal, nil)
			ended = append(ended, others...)
		}
		if len(results) != 1 {
			return append(results.Then(func(st *State, v Value) Results {
				return m.evalFrom(st, sc, exprs, append(slices.Clip(values), v), next)
			}), ended...)
		}
		st, values = results[0].State, append(values, results[0].Value)
	}
	return append(next(st, values), ended...)
}

func (m *Machine) evalPair(st *State, sc *scope, x, y ir.Expr, next func(st *State, x, y Value) Results) Results {
	return m.eval(st, sc, x).Then(func(st *State, x Value) Results {
		return m.eval(st, sc, y).Then(func(st *State, y Value) Results { return next(st, x, y) })
	})
}

func argValues(args []ir.Arg) []ir.Expr {
	exprs := make([]ir.Expr, len(args))
	for i, arg := range args {
		exprs[i] = arg.Value
	}
	return exprs
}

func (m *Machine) evalList(st *State, sc *scope, e *ir.List) Results {
	return m.evalAll(st, sc, argValues(e.Items), func(st *State, values []Value) Results {
		list := Object{Kind: List, Span: e.Span}
		for i, v := range values {
			if e.Items[i].Spread {
				m.extend(st, &list, v)
			} else {
				m.appendItem(st, &list, v)
			}
		}
		return st.Gives(m.New(st, list))
	})
}

func (m *Machine) evalEntries(st *State, sc *scope, entries []ir.Entry, next func(*State, Object) Results) Results {
	exprs := make([]ir.Expr, 0, 2*len(entries))
	for _, entry := range entries {
		if entry.Key != nil {
			exprs = append(exprs, entry.Key)
		}
		exprs = append(exprs, entry.Value)
	}
	return m.evalAll(st, sc, exprs, func(st *State, values []Value) Results {
		m.Spend(len(entries) * len(entries) / 256)
		o := Object{Fields: make([]Field, 0, len(entries))}
		for _, entry := range entries {
			if entry.Key == nil {
				m.extend(st, &o, values[0])
				values = values[1:]
				continue
			}
			v := values[1]
			if entry.Getter || entry.Setter {
				name, _ := m.KeyName(values[0])
				v = withAccessor(o.Get(name), v, entry.Setter)
			}
			m.putKey(st, &o, values[0], v)
			values = values[2:]
		}
		return next(st, o)
	})
}
