package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/target"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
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
	unlikeClash   = []string{"notfound", "nosuch", "throttl", "toomany", "limitexceeded"}
)

// hidesAbsence holds the services that can deny a call because its target is absent.
var hidesAbsence = stdlib.SetOf("s3 secretsmanager glue")

// aboutAbsence matches a text that speaks of an absent target, whatever else is in it, as "already deleted" does.
var aboutAbsence = lazy.NewRegexp(`(?i)delet|remov|gone|not.?(exist|found)|no.?such`)

// block fails a call as the scenario says, with an error that a guard against another kind does not catch.
func (l *Library) block(st *eval.State, call *Call, t Target) eval.Results {
	results := l.failure(st, eval.CallFailed, call)
	failure := &eval.Exception{Classes: []string{"Exception"}, Families: errorFamilies[AWS], Unlike: unlikeAbsence}
	switch {
	case t.Role == target.MakesOnce:
		failure.Unlike = unlikeClash
	case !hidesAbsence[t.Kind.Service] && !t.IsFrom(origin.PhysicalID): // a policy may well not cover a placeholder id
		failure.Unlike = slices.Concat(unlikeAbsence, []string{"accessdenied", "unauthorized"})
	}
	if l.blocked == nil {
		l.blocked = map[source.Span]*eval.Exception{}
	}
	results[0].Value, l.blocked[call.Span] = failure, failure
	return results
}

// mistakesError reports whether an assumption takes the error of a blocked call for one of another kind.
func (l *Library) mistakesError(st *eval.State, assumed eval.Assumption) bool {
	if l.blocked == nil || !st.Faulted() || !assumed.About.From.Has(eval.Failure) {
		return false
	}
	switch failure := l.blocked[st.Fault().Span]; {
	case failure == nil:
		return false
	case assumed.Compared != nil:
		return assumed.Equal && failure.IsUnlike(assumed.Compared.String())
	case !assumed.Truthy || assumed.About.Traits.Has(eval.IsString):
		return false
	default: // a test of its class or its text, for any of several
		return !slices.ContainsFunc(strings.Split(assumed.About.Text, "|"), func(sought string) bool {
			return !failure.IsUnlike(sought) || failure.IsUnlike("already") && aboutAbsence.MatchString(sought)
		})
	}
}
