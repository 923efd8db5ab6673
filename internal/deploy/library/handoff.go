package library

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// handOff notes that code out of view may answer, or do the request's work.
func (l *Library) handOff(st *eval.State, call *Call, what string) {
	st.Marks |= HandedOff
	call.Effect = Runs
	l.Log.addHandOff(call)
	if l.serving {
		l.Omit(call.Span, what+call.Name+", whose code is out of view")
	}
}

// followCallbacks follows the functions that foreign code is given during a request. If one of them
// responds, it is up to that code whether and when that happens.
func (l *Library) followCallbacks(c *eval.Call, call *Call) eval.Results {
	if !l.serving {
		return c.Return(nil)
	}
	hadResponded := c.State.Is(Responded)
	results := l.FollowCallbacks(c)
	for _, r := range results {
		if r.State.Is(Responded) && !hadResponded {
			l.Log.ResponseOn(r.State).isUpToLibrary = true
			l.handOff(r.State, call, "the function that responds is given to ")
		}
	}
	return results
}

// onlyComputes tries out a function that foreign code finds among its options, such as one that says
// which errors to retry. If it leaves no trace, it does not matter when it is called.
func (l *Library) onlyComputes(c *eval.Call, function eval.Value) bool {
	if l.isTryingOut {
		return false
	}
	leavesTrace := func(r eval.Result) bool {
		return r.State.Marks&^EmptyInput != c.State.Marks&^EmptyInput || r.State.HasChangedSince(c.State)
	}
	ends, log := l.tryOut(c, function, eval.Origins{})
	return !slices.ContainsFunc(ends, leavesTrace) && !slices.ContainsFunc(log.Calls, func(call *Call) bool { return call.Effect.Changes() })
}

// tryOut calls a function with unknown arguments of some origins, on a path and a log of its own.
func (l *Library) tryOut(c *eval.Call, function eval.Value, from eval.Origins) (eval.Results, *Log) {
	log, visited := l.Log, l.Visited
	l.Log, l.Visited, l.isTryingOut = &Log{}, map[ir.Stmt]struct{}{}, true
	defer func() { l.Log, l.Visited, l.isTryingOut = log, visited, false }()
	return l.FollowCallback(c.On(c.State.Fork()), function, from), l.Log
}

// handOffSilentPaths hands off the paths that end without a response, if a library holds a function that
// would send one. Whether the library calls that function is out of view.
func (l *Library) handOffSilentPaths(ends eval.Results, event eval.Value) {
	isSilent := func(end eval.Result) bool { return !end.State.Is(Responded | HandedOff) }
	first := slices.IndexFunc(ends, isSilent)
	if first < 0 {
		return
	}
	st := ends[first].State
	for _, loan := range l.UncalledLoans() {
		var log *Log
		l.Aside(func() {
			_, log = l.tryOut(&eval.Call{Machine: l.Machine, State: st, Span: loan.Span, Callee: l.Data(eval.Origins{})}, loan.Function, l.OriginsOf(st, event))
		})
		if log.Responses == nil {
			continue
		}
		l.Omit(loan.Span, "a function that responds is given to "+loan.To+", whose code is out of view")
		for _, end := range ends {
			if isSilent(end) {
				end.State.Marks |= HandedOff
			}
		}
		return
	}
}
