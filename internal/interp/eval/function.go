package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// An activation is a call of the program's own code that is under way.
type activation struct {
	function *ir.Func
	site     source.Span
	walks    Value // its first argument, if that is a dict or a list
	scope    *scope
	self     Value
	entry    *recursiveStart // set if the function was already under way
}

// CallSites returns the calls that are under way, outermost first.
func (m *Machine) CallSites() []source.Span {
	sites := make([]source.Span, len(m.stack))
	for i, a := range m.stack {
		sites[i] = a.site
	}
	return sites
}

// spanOrCallSite returns a span, or else that of the call that is under way. Code without places, such as
// the model of a library, is reported where the program called it.
func (m *Machine) spanOrCallSite(span source.Span) source.Span {
	if span.IsValid() || len(m.stack) == 0 {
		return span
	}
	return m.stack[len(m.stack)-1].site
}

func (m *Machine) currentFunction() string {
	if len(m.stack) == 0 {
		return ""
	}
	return m.stack[len(m.stack)-1].function.Name
}

func (m *Machine) callClosure(closure *Closure, c *Call) Results {
	function, st := closure.Func, c.State
	call := activation{function: function, site: c.Span, scope: closure.scope, self: c.Self}
	if ref, ok := c.Arg(0).(Ref); ok && st.Object(ref).IsCollection() {
		call.walks = ref
	}
	if cut, isCut := m.boundRecursion(&call, closure, c); isCut {
		return cut
	}
	if problem := m.Semantics.CheckArguments(function, c); problem != "" {
		return m.At(st, c.Span).crash(WrongArguments, Crashed, problem)
	}
	if function.Name != "" && c.Syntax != nil && c.Syntax.Func != nil {
		st.Record(Step{Kind: Entered, Span: c.Span, Name: function.Name})
	}
	run := func(st *State) Results {
		m.stack = append(m.stack, call)
		results := m.runOrReplay(closure, c.On(st))
		m.stack = m.stack[:len(m.stack)-1]
		m.omitLostReturn(call, results)
		return results
	}
	if function.Yields != nil {
		return m.Lazily(run(st))
	}
	if function.Async {
		return m.Async(st, c.Span, run)
	}
	return run(st)
}

func (m *Machine) runBody(closure *Closure, c *Call) Results {
	function := closure.Func
	sc := m.newScope(closure.scope, function.Frame)
	if function.Self != nil {
		c.State.heap.set(sc.address(function.Self), m.OrElse(c.State, c.Self, Undefined))
	}
	if function.Yields != nil {
		c.State.heap.set(sc.address(function.Yields), m.NewList(c.State))
	}
	for i := 0; i < len(function.Unassigned) && !m.IgnoreApproximations; i++ {
		c.State.heap.set(sc.address(function.Unassigned[i]), unassigned)
	}
	results := m.exec(m.bindParams(function, sc, c), sc, function.Body)
	if function.Defers {
		results = results.Each(m.runDeferred)
	}
	for i := range results {
		r := &results[i]
		if r.Exit != Normal && r.Exit != returned {
			continue
		}
		if r.Exit == Normal {
			r.Value = m.Semantics.Nothing()
			r.State.Record(Step{Kind: Returned, Name: function.Name})
		}
		r.Exit, r.Value = Normal, m.returnValue(r.State, function, sc, r.Value)
	}
	if !m.Semantics.HasPointers() {
		sc.release(results)
	}
	return m.Merge(results)
}

func (m *Machine) returnValue(st *State, function *ir.Func, sc *scope, returned Value) Value {
	if function.Yields != nil {
		return st.heap.get(sc.address(function.Yields))
	}
	var named []Value
	for _, result := range function.Results {
		named = append(named, m.OrElse(st, st.heap.get(sc.address(result)), Undefined))
	}
	switch len(named) {
	case 0:
		return returned
	case 1:
		return named[0]
	}
	return m.NewList(st, named...)
}

func (m *Machine) bindParams(function *ir.Func, sc *scope, c *Call) Results {
	results := c.State.Gives(nil)
	for i, param := range function.Params {
		results = results.Then(func(st *State, _ Value) Results {
			return m.withDefault(st, sc, m.argumentFor(st, function, i, c), param.Default).Then(func(st *State, v Value) Results {
				st.heap.set(sc.address(param.Var), m.OrElse(st, v, Undefined))
				return st.Gives(nil)
			})
		})
	}
	return results
}

// withDefault gives an argument, or the default wherever it is absent or undefined.
func (m *Machine) withDefault(st *State, sc *scope, argument Value, fallback ir.Expr) Results {
	if fallback == nil {
		return st.Gives(argument)
	}
	return m.Cases(st, argument, func(st *State, v Value) Results {
		if s, isScalar := v.(*Scalar); v == nil || isScalar && s.Kind == UndefinedKind {
			return m.eval(st, sc, fallback)
		}
		return st.Gives(v)
	})
}

func (m *Machine) argumentFor(st *State, function *ir.Func, position int, c *Call) Value {
	param := function.Params[position]
	switch param.Kind {
	case ir.RestPositional:
		return m.New(st, Object{Kind: List, Items: c.Args[min(position, len(c.Args)):], Extra: c.More})
	case ir.RestNamed:
		unclaimed := slices.DeleteFunc(slices.Clone(c.Named), func(named Field) bool { return function.TakesName(named.Name) })
		return m.New(st, Object{Fields: unclaimed, Extra: c.More})
	case ir.NamedOnly:
		position = -1
	case ir.Positional:
	}
	return c.Arg(position, param.Var.Name)
}
