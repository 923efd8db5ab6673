package library

import (
	"github.com/crlint/crlint/internal/aws/target"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// A Scenario says whether a call's target is known to be in the state that the call cannot cope
// with: absent for one that needs or lists it, and there already for one that makes it once.
type Scenario func(Target, Effect) bool

// applyScenario applies the scenario to a call. It reports whether the call fails, and else returns an
// origin for its result if that lists nothing.
func (l *Library) applyScenario(st *eval.State, call *Call, t Target) (fails bool, result eval.Origins) {
	if l.Function.Scenario == nil || t.Kind == nil || !l.Function.Scenario(t, call.Effect) {
		return false, result
	}
	if !st.Is(Impossible | Responded) {
		l.Log.BlockedCall, l.Log.BlockedBlindly = call, !st.HasAssumed(informedTest)
	}
	if t.Role == target.Lists {
		return false, l.Origin(eval.Source{Kind: origin.EmptyListing, Name: call.Name})
	}
	return true, result
}

// findsSomething reports whether an assumption takes a listing to have an entry.
func findsSomething(assumed eval.Assumption) bool {
	if assumed.Compared == nil {
		return assumed.Truthy
	}
	count, isCount := eval.NumberOf(assumed.Compared)
	return isCount && (count == 0 && !assumed.Equal || count == 1 && assumed.Equal)
}

// Parts of the codes that no service gives for an absent target, and for a name that is taken.
var (
	unlikeAbsence = []string{"already", "duplicate", "inuse", "notempty", "dependency", "conflict", "throttl", "toomany"}
	unlikeClash   = []string{"notfound", "nosuch", "throttl", "toomany"}
)

// block fails a call as the scenario says, with an error that a guard against another kind does not catch.
func (l *Library) block(st *eval.State, call *Call, t Target) eval.Results {
	results := l.failure(st, eval.CallFailed, call)
	failure := &eval.Exception{Classes: []string{"Exception"}, Families: errorFamilies[AWS], Unlike: unlikeAbsence}
	if t.Role == target.MakesOnce {
		failure.Unlike = unlikeClash
	}
	if l.blocked == nil {
		l.blocked = map[source.Span]*eval.Exception{}
	}
	results[0].Value, l.blocked[call.Span] = failure, failure
	return results
}

// mistakesError reports whether an assumption takes the error of a blocked call for one of another kind.
func (l *Library) mistakesError(st *eval.State, assumed eval.Assumption) bool {
	if !st.Faulted() || !assumed.About.From.Has(eval.Failure) || !assumed.Equal || assumed.Compared == nil {
		return false
	}
	failure := l.blocked[st.Fault().Span]
	return failure != nil && failure.IsUnlike(assumed.Compared.String())
}
