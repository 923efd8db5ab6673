package eval

import "github.com/crlint/crlint/internal/interp/ir"

// unassigned is what a variable of ir.Func.Unassigned starts with. Unlike an empty cell, it outlasts every merge.
var unassigned Value = &Unknown{}

// evalUnbound reads a variable that is unbound on some path.
func (m *Machine) evalUnbound(st *State, sc *scope, e *ir.Name) Results {
	cell := st.heap.get(sc.address(e.Var))
	return m.Cases(st, cell, func(st *State, v Value) Results {
		switch {
		case v == unassigned && cell != unassigned: // the conditions that lead here may rule each other out
			m.Suppose(st, e.Span, e.Var.Name+" is not assigned on every way to here")
			return m.At(st, e.Span).crash(UnboundVariable, Crashed, e.Var.Name+" is not yet assigned")
		case v != nil && v != unassigned:
			return st.Gives(v)
		case e.Var.MustBeAssigned && sc.of(e.Var).callbacks == m.callbacks && !m.IgnoreApproximations: // a callback really runs later
			return m.At(st, e.Span).crash(UndeclaredName, UndefinedName, e.Var.Name+" is read before its declaration")
		case m.tolerates(UnboundVariable) || sc.module.Dynamic || e.Var.Name == "":
			return st.Gives(m.Unread(Origins{}))
		case e.Var.Frame == sc.module.Frame:
			return m.evalBuiltin(st, sc, e.At, e.Var.Name)
		}
		m.tally.unbound++
		return m.At(st, e.Span).crash(UnboundVariable, Crashed, e.Var.Name+" is not yet assigned")
	})
}

func (m *Machine) evalBuiltin(st *State, sc *scope, at ir.At, name string) Results {
	if v := m.starImported(st, sc.module, name); v != nil {
		return st.Gives(v)
	}
	if v := m.Library.Builtin(st, name); v != nil {
		return st.Gives(v)
	}
	if v := m.starImportedFromLibrary(st, sc.module, name); v != nil {
		return st.Gives(v)
	}
	if sc.module.Dynamic || m.tolerates(UndeclaredName) {
		return st.Gives(m.Unread(Origins{}))
	}
	return m.At(st, at.Span).crash(UndeclaredName, UndefinedName, name+" is not defined")
}

func (m *Machine) assign(st *State, sc *scope, target ir.Expr, v Value) Results {
	switch target := target.(type) {
	case *ir.Name:
		st.heap.set(sc.address(target.Var), v)
	case *ir.Attr:
		return m.evalContainer(st, sc, target.X).Then(func(st *State, x Value) Results { return m.SetMember(st, x, String(target.Name), v) })
	case *ir.Index:
		return m.evalPair(st, sc, target.X, target.Key, func(st *State, x, key Value) Results { return m.SetMember(st, x, key, v) })
	case *ir.Unary:
		return m.eval(st, sc, target.X).Then(m.Split).Then(func(st *State, pointer Value) Results {
			st.Store(pointer, v)
			return st.Gives(v)
		})
	}
	return st.Gives(v)
}

// evalContainer evaluates the x of "x.f = v". The zero value of a type that is out of view
// proves here to be a struct.
func (m *Machine) evalContainer(st *State, sc *scope, x ir.Expr) Results {
	return m.eval(st, sc, x).Then(func(st *State, container Value) Results {
		if !m.Semantics.HasZeroValues() || container != Undefined {
			return st.Gives(container)
		}
		container = m.New(st, Object{Kind: Instance})
		return m.assign(st, sc, x, container).Giving(container)
	})
}
