package eval

import "github.com/crlint/crlint/internal/interp/ir"

// An Exit is how a piece of code ended.
type Exit uint8

// The exits. Only Normal, Throw and Halt leave a call.
const (
	Normal Exit = iota
	Throw
	Halt  // the process ended
	stall // it waits for something that has not happened: a promise, or another thread
	returned
	broke
	continued
)

// A Result is one way in which a piece of code can end.
type Result struct {
	State *State
	Value Value // the result, or the exception
	Exit  Exit
	label *ir.Label
}

// runsNoMoreCode reports whether the path has stopped where it is, so that no finally clause or deferred call runs.
func (r Result) runsNoMoreCode() bool { return r.Exit == Halt || r.Exit == stall }

// endsCall reports whether the result is one that a finished call can have.
func (r Result) endsCall() bool { return r.Exit == Normal || r.Exit == Throw || r.Exit == Halt }

// Results are all the ways in which a piece of code can end.
type Results []Result

// Gives returns the one normal result.
func (st *State) Gives(v Value) Results { return Results{{State: st, Value: v}} }

// Then continues each normal result and passes the others on.
func (rs Results) Then(next func(*State, Value) Results) Results {
	if len(rs) == 1 && rs[0].Exit == Normal {
		return next(rs[0].State, rs[0].Value)
	}
	return rs.Each(func(r Result) Results {
		if r.Exit != Normal {
			return Results{r}
		}
		return next(r.State, r.Value)
	})
}

// Each continues every result.
func (rs Results) Each(next func(Result) Results) Results {
	var all Results
	for _, r := range rs {
		all = append(all, next(r)...)
	}
	return all
}

// Giving replaces the value of each normal result.
func (rs Results) Giving(v Value) Results {
	for i := range rs {
		if rs[i].Exit == Normal {
			rs[i].Value = v
		}
	}
	return rs
}

// take moves the results that end in one way out of rs, as normal results.
func (rs Results) take(exit Exit, label *ir.Label) (taken, rest Results) {
	for _, r := range rs {
		if r.Exit == exit && r.label == label {
			taken = append(taken, Result{State: r.State, Value: r.Value})
		} else {
			rest = append(rest, r)
		}
	}
	return taken, rest
}
