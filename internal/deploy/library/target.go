package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/target"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// A Target is the thing that an AWS call makes, reads or removes.
type Target struct {
	target.Use
	Names []Name // those that the call is given
}

// A Name is an argument that names a target, or what holds it.
type Name struct {
	Parameter string
	Text      string // equal for equal arguments; "" for a structure
	Sources   []eval.Source
}

// IsFrom reports whether some name comes from one of the kinds of origin.
func (t Target) IsFrom(kinds eval.OriginKind) bool {
	return slices.ContainsFunc(t.Names, func(name Name) bool {
		return slices.ContainsFunc(name.Sources, func(s eval.Source) bool { return s.Kind&kinds != 0 })
	})
}

// Compare counts the names that both targets have, and reports whether they could be one thing.
func (t Target) Compare(other Target) (shared int, agree bool) {
	for _, name := range t.Names {
		for _, theirs := range other.Names {
			if name.Parameter != theirs.Parameter {
				continue
			}
			if shared++; name.Text != theirs.Text {
				return shared, false
			}
		}
	}
	return shared, t.Kind == other.Kind
}

// arguments is the input of an AWS call on one path.
type arguments struct {
	l     *Library
	st    *eval.State
	input eval.Value
}

// get returns a parameter; nil if it is certain to be left out.
func (a arguments) get(parameter string) eval.Value {
	input := a.st.Deref(a.input)
	o := a.l.View(a.st, input)
	if o == nil {
		return stdlib.FirstOf(input)
	}
	for _, field := range o.Fields {
		if v := a.st.Deref(field.Value); strings.EqualFold(field.Name, parameter) && !eval.IsNothing(v) { // Go capitalises each
			return v
		}
	}
	return o.Extra
}

// names returns the parameters that are given, and whether those are all.
func (a arguments) names() (names []string, isAll bool) {
	input := a.st.Deref(a.input)
	o := a.l.View(a.st, input)
	if o == nil {
		return nil, eval.IsNothing(input)
	}
	for _, field := range o.Fields {
		if !eval.IsNothing(a.st.Deref(field.Value)) {
			names = append(names, field.Name)
		}
	}
	return names, o.Extra == nil
}

func (a arguments) isTrue(parameter string) bool {
	s, isKnown := a.get(parameter).(*eval.Scalar)
	return isKnown && s.String() == "true"
}

// MayBeTrue implements target.Arguments.
func (a arguments) MayBeTrue(parameter string) bool {
	return slices.ContainsFunc(a.st.Alternatives(a.get(parameter)), func(v eval.Value) bool {
		s, isKnown := v.(*eval.Scalar)
		return v != nil && (!isKnown || s.IsTruthy())
	})
}

// Holds implements target.Arguments.
func (a arguments) Holds(word string) bool {
	return slices.Contains(strings.Fields(a.l.literalText(a.st, []eval.Value{a.input})), word)
}

// targetOf returns the target of a call that is being made. Its Kind is nil if that is not known.
func (l *Library) targetOf(st *eval.State, call Call) Target {
	if call.Operation == nil || call.Operation.Form == Waiter {
		return Target{}
	}
	given := arguments{l, st, call.Operation.Inputs[0].Parameters}
	t := Target{Use: target.UseOf(call.Operation.API, given)}
	if t.Kind == nil {
		return t
	}
	for _, parameter := range t.Kind.Names {
		if _, isTaken := call.Operation.API.Input.Member(parameter); isTaken && given.get(parameter) != nil {
			v := given.get(parameter)
			name := Name{Parameter: parameter, Sources: l.Sources(l.OriginsOf(st, v))}
			if st.Object(v) == nil {
				name.Text = l.describe(st, v)
			}
			t.Names = append(t.Names, name)
		}
	}
	return t
}

// maxTargets bounds the targets that are kept for one call site.
const maxTargets = 8

func (c *Call) addTarget(t Target) {
	isKnown := slices.ContainsFunc(c.Targets, func(known Target) bool {
		_, agree := known.Compare(t)
		return agree && known.Role == t.Role
	})
	if t.Kind != nil && !isKnown && len(c.Targets) < maxTargets {
		c.Targets = append(c.Targets, t)
	}
}

// A Scenario says whether a call's target is known to be in the state that the call cannot cope
// with: absent for one that needs or lists it, and there already for one that makes it once.
type Scenario func(Target, Effect) bool

// informedTest notes a test by which a handler could learn whether its target is there.
const informedTest = settledTest << 1

// LackingResult notes an assumption that something is missing from what an outside call returned.
const LackingResult = informedTest << 1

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

// thwart fails a call as the scenario says, with an error that a guard against another kind does not catch.
func (l *Library) thwart(st *eval.State, call *Call, t Target) eval.Results {
	results := l.failure(st, eval.CallFailed, call)
	failure := &eval.Exception{Classes: []string{"Exception"}, Families: errorFamilies[AWS], Unlike: unlikeAbsence}
	if t.Role == target.MakesOnce {
		failure.Unlike = unlikeClash
	}
	if l.thwarted == nil {
		l.thwarted = map[source.Span]*eval.Exception{}
	}
	results[0].Value, l.thwarted[call.Span] = failure, failure
	return results
}

// mistakesError reports whether an assumption takes the error of a thwarted call for one of another kind.
func (l *Library) mistakesError(st *eval.State, assumed eval.Assumption) bool {
	if !st.Faulted() || !assumed.About.From.Has(eval.Failure) || !assumed.Equal || assumed.Compared == nil {
		return false
	}
	failure := l.thwarted[st.Fault().Span]
	return failure != nil && failure.IsUnlike(assumed.Compared.String())
}
