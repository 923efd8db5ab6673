package cdk

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Call is a call into the CDK, as a front end has translated it. Its arguments are in
// TypeScript's order, and reading a property is a call without arguments.
type Call struct {
	*eval.Call
	// Class is the class that is constructed, or whose static member is used. It is "" for a third party's.
	Class  string
	Member string // "" for a constructor
	// ArgSpans say where the arguments were written, as far as that is known.
	ArgSpans []source.Span
	// GivesConstruct is set if the result has a node in the construct tree.
	GivesConstruct bool

	s *Synthesis
}

// NewCall wraps a call whose arguments are as they were written.
func (s *Synthesis) NewCall(raw *eval.Call) Call {
	c := Call{Call: raw, s: s}
	if raw.Syntax != nil {
		for _, arg := range raw.Syntax.Args {
			c.ArgSpans = append(c.ArgSpans, arg.Value.Pos())
		}
	}
	return c
}

// Snapshot returns an argument as it is now.
func (c Call) Snapshot(position int) Snapshot {
	arg := Snapshot{c.s, c.State.Fork(), c.Arg(position), c.Span}
	if position >= 0 && position < len(c.ArgSpans) {
		arg.span = c.ArgSpans[position].Or(c.Span)
	}
	return arg
}

// Snapshots returns all the arguments.
func (c Call) Snapshots() []Snapshot {
	all := make([]Snapshot, len(c.Args))
	for i := range all {
		all[i] = c.Snapshot(i)
	}
	return all
}

// inputs returns the origins of the arguments.
func (c Call) inputs() eval.Origins { return c.s.originsOf(c.State, c.Arguments()...) }

// CallBlind calls a function with nothing known of its receiver or arguments.
func (s *Synthesis) CallBlind(st *eval.State, function eval.Value, span source.Span) eval.Results {
	call := &eval.Call{Machine: s.m, State: st, Span: span, Self: s.Unread(), More: s.Unread()}
	if lowered := FuncOf(function); lowered != nil {
		for _, param := range lowered.Params {
			if param.Kind == ir.Positional {
				call.Args = append(call.Args, s.Unread())
			}
		}
	}
	return s.m.Apply(function, call)
}

// FuncOf returns the code of one of the app's own functions, or nil.
func FuncOf(v eval.Value) *ir.Func {
	switch v := v.(type) {
	case *eval.Closure:
		return v.Func
	case *eval.Bound:
		return FuncOf(v.Func)
	}
	return nil
}

// HasRun reports whether a function's first statement is among those that were visited.
func HasRun(visited map[ir.Stmt]struct{}, function *ir.Func) bool {
	if function == nil || len(function.Body) == 0 {
		return true
	}
	_, ok := visited[function.Body[0]]
	return ok
}

// CallOutside performs a call that is not the CDK's. A function among its arguments that the call
// does not run is run afterwards, in case it declares something.
func (s *Synthesis) CallOutside(c *eval.Call) eval.Results {
	if receiver, ok := c.Self.(*eval.Unknown); ok && receiver.Path == "" {
		s.noteOutsideUse(s.NewCall(c)) // it may be a value of the CDK that is not modelled
	}
	if c.Callee.Path == string(ir.Bind) { // its result is what will be called
		return s.Standard.Call(c)
	}
	var callbacks []eval.Value
	for _, arg := range c.Args {
		callback := c.State.Resolve(arg)
		if function := FuncOf(callback); function != nil && len(function.Body) > 0 {
			delete(s.m.Visited, function.Body[0])
			callbacks = append(callbacks, callback)
		}
	}
	results := s.Standard.Call(c)
	for _, callback := range callbacks {
		if !HasRun(s.m.Visited, FuncOf(callback)) {
			results = results.Then(func(st *eval.State, result eval.Value) eval.Results {
				return s.callBack(st, callback, c.Span).Giving(result)
			})
		}
	}
	return results
}

// callBack lets the app go on even if the callback would end it.
func (s *Synthesis) callBack(st *eval.State, callback eval.Value, span source.Span) eval.Results {
	if ends := normal(s.CallBlind(st.Fork(), callback, span)); len(ends) > 0 {
		return ends
	}
	return st.Gives(nil)
}

func normal(results eval.Results) eval.Results {
	return slices.DeleteFunc(slices.Clone(results), func(r eval.Result) bool { return r.Exit != eval.Normal })
}
