package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// The marks on a handler's path.
const (
	// HandedOff: the response URL or a callback went to something that is out of view.
	HandedOff eval.Marks = 1 << iota
	// Responded: a response was started. The state's Memo is its index in Log.Responses.
	Responded
	// Delivered: the code now running waited for a response to end.
	Delivered
	// CutShort: the invocation was told to end by code that had not waited for a response.
	CutShort
	// SaidSuccess and SaidFailed give the status of the response, until a timer fires.
	SaidSuccess
	SaidFailed
	// Overslept: before it responds, the path pauses for as long as the function may run.
	Overslept
	// Impossible: the path finds something in a listing that the Scenario leaves empty.
	Impossible
	// EmptyInput: the path takes a property that the template sets to be empty.
	EmptyInput
	// Allowed: the call that Config.Refused names was made and went through.
	Allowed
	// Denied: it was made and denied.
	Denied
	// MistookDenial: the path takes the denial for another error.
	MistookDenial
	// PerhapsSpared: the way to the denied call takes a side of a test that the deployment settles, and perhaps the other.
	PerhapsSpared
)

// matchedID notes an assumption by which Delete tells a clean-up after Update from a teardown:
// a test of the request's physical id held, or the stack's status was tested.
const matchedID = eval.FirstHostNote

// observer is the library as an eval.Observer.
type observer struct{ l *Library }

func (o observer) Used(usage eval.Usage) { o.l.noteCoercion(usage) }

func (o observer) Compared(from eval.Origins) {
	if from.Has(origin.OldProperty) {
		o.l.Log.ComparedWithOld = o.l.Log.ComparedWithOld.Union(from)
	}
}

func (o observer) Assumed(st *eval.State, assumed eval.Assumption) (notes eval.Notes) {
	from := assumed.About.From
	noteMistakenDenial(st, assumed)
	o.l.noteFilter(from)
	if from.Has(origin.EmptyListing) && findsSomething(assumed) {
		st.Marks |= Impossible
	}
	// The request type is known, so this is a test that the evaluator could not compute.
	if from.Has(origin.RequestType) && (!from.Has(origin.ResponseURL) || testsRequestType(assumed)) {
		o.l.Approximate(st, source.Span{}, "the request type is lost before it is tested")
	}
	if assumed.Falsy && assumed.About.Traits.Has(eval.Input) {
		st.Marks |= EmptyInput
	}
	if from.Has(origin.PhysicalID) && (assumed.Equal || assumed.Truthy) || from.Has(origin.StackStatus) && testsStatus(assumed) {
		notes |= matchedID
	}
	if isOnlyLiterals := from.Has(origin.Property) && o.l.Literals.Union(from) == o.l.Literals; isOnlyLiterals {
		notes |= eval.Guess
	}
	if o.l.isSettled(from) {
		notes |= settledTest
	}
	return notes
}

// testsRequestType tells a test of the request's type from one of anything else that was made of the whole request.
func testsRequestType(assumed eval.Assumption) bool {
	tested := assumed.About.Text
	if assumed.Compared != nil {
		tested = assumed.Compared.Text
	}
	return slices.ContainsFunc(splitWords(tested), func(word string) bool { return word == "create" || word == "update" || word == "delete" })
}

// testsStatus tells a test of a stack's status from one of its outputs or tags.
func testsStatus(assumed eval.Assumption) bool {
	tested := assumed.About.Text
	if assumed.Compared != nil {
		tested = assumed.Compared.Text
	}
	return strings.Contains(tested, "DELETE") || strings.Contains(tested, "UPDATE") || strings.Contains(tested, "CLEANUP")
}

func (o observer) Escaped(st *eval.State) {
	st.Marks |= HandedOff
	o.l.Log.Escape = o.l.Log.Escape.Or(o.l.Running())
}

func (o observer) Edited(st *eval.State, data *eval.Unknown, key, value eval.Value) {
	o.l.noteEdit(st, data.From, key, value)
	o.l.noteEdited(data.From)
}

// Paused counts a pause after a PUT as waiting for it. That is crude, but it works.
func (observer) Paused(st *eval.State) {
	if st.Is(Responded) {
		st.Marks = st.Marks&^(SaidSuccess|SaidFailed) | Delivered
	}
}
