package stdlib

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// A function that is given to a library is taken to be called there and then, once, with unknown
// arguments. Whether the library passes an exception on is not known, so such a path is supposed.

// Callbacks returns the arguments of a call that are functions.
func Callbacks(c *eval.Call) []eval.Value {
	var functions []eval.Value
	for _, v := range c.Arguments() {
		if v = c.State.Resolve(v); eval.IsFunction(v) {
			functions = append(functions, v)
		}
	}
	return functions
}

// FollowCallbacks calls each function among the arguments, and gives what the last one returns.
func (l *Library) FollowCallbacks(c *eval.Call) eval.Results {
	return l.followCallbacks(c, l.Inputs(c))
}

func (l *Library) followCallbacks(c *eval.Call, from eval.Origins) eval.Results {
	results := c.Return(nil)
	for _, callback := range Callbacks(c) {
		results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			var unheard eval.Results
			if listensForTrouble(c) {
				unheard = st.Fork().Gives(nil)
			}
			if event, _ := eval.TextOf(c.Arg(0)); event == "abort" {
				l.Suppose(st, c.Span, "a listener for abort is taken to run at once")
			}
			return append(l.FollowCallback(c.On(st), callback, from), unheard...)
		})
	}
	return l.Merge(results)
}

// FollowCallback calls one function with unknown arguments of some origins.
func (l *Library) FollowCallback(c *eval.Call, callback eval.Value, from eval.Origins) eval.Results {
	call := &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, More: l.Unread(from)}
	if closure, ok := callback.(*eval.Closure); ok {
		for _, param := range closure.Func.Params {
			if param.Kind == ir.Positional && param.Default == nil {
				call.Args = append(call.Args, l.Unread(from))
			}
		}
		call.More = nil
	}
	results := l.Apply(callback, call).Then(l.AwaitIfSettled)
	for _, r := range results {
		if r.Exit == eval.Throw {
			l.Suppose(r.State, c.Span, "a function that fails is given to "+NameOf(c)+", whose code is out of view")
		}
	}
	return results
}

// listensForTrouble reports whether a call registers a listener that most runs never need, as on("error", f) does.
func listensForTrouble(c *eval.Call) bool {
	event, _ := eval.TextOf(c.Arg(0))
	return slices.Contains([]string{"error", "timeout", "abort", "aborted"}, event) || c.Callee.Member == "catch"
}

// NameOf returns what a call of a library calls, for a message.
func NameOf(c *eval.Call) string {
	return cmp.Or(WithoutBrackets(c.Callee.Path), c.Callee.Member, "a function")
}

// Wrapped is the payload of what a library made of one function, and which is taken to call it.
type Wrapped struct{ Function eval.Value }

// Contents implements eval.Payload.
func (w Wrapped) Contents() eval.Value { return w.Function }

// CallWrapped calls the function inside a wrapper. It returns nil if the callee is none, or if the arguments do not fit.
func (l *Library) CallWrapped(c *eval.Call) eval.Results {
	wrapped, ok := c.Callee.Payload.(Wrapped)
	if closure, isClosure := wrapped.Function.(*eval.Closure); !ok || isClosure && l.Semantics.CheckArguments(closure.Func, c) != "" {
		return nil
	}
	return l.Apply(wrapped.Function, c)
}

// pureWithCallbacks is Pure for a call that is given a function: a wrapper such as memoize(f), or a
// walk such as map(items, f). One that also takes a text, such as log("calling", f), only looks at
// the function, unless that is written out in the call.
func (l *Library) pureWithCallbacks(c *eval.Call, callbacks []eval.Value, from eval.Origins) eval.Results {
	l.Lend(NameOf(c), c.Span, callbacks...)
	if len(c.Arguments()) == 1 {
		return c.Return(l.AsResult(c, l.Unknown(eval.Unknown{From: from, Payload: Wrapped{callbacks[0]}})))
	}
	isLiteral := func(arg ir.Arg) bool { _, ok := arg.Value.(*ir.Func); return ok }
	if slices.ContainsFunc(c.Args, eval.IsText) && (c.Syntax == nil || !slices.ContainsFunc(c.Syntax.Args, isLiteral)) {
		return c.Return(l.AsResult(c, l.Data(from)))
	}
	given := l.Inputs(c)
	if !slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, isUnknown := c.State.Resolve(v).(*eval.Unknown); return isUnknown }) {
		given = l.Widened(given, c.Span, "what "+NameOf(c)+" passes to its function is not computed").From
	}
	return l.followCallbacks(c, given).Then(func(st *eval.State, v eval.Value) eval.Results {
		if given != l.Inputs(c) && len(st.Alternatives(v)) > 1 { // which of them it takes is not known
			l.Suppose(st, c.Span, "what "+NameOf(c)+" passes to its function is not computed")
		}
		return st.Gives(l.AsResult(c.On(st), l.Data(from.Union(l.OriginsOf(st, v)))))
	})
}
