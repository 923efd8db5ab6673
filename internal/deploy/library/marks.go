package library

import (
	"github.com/crlint/crlint/internal/interp/eval"
)

// The marks on a handler's path.
const (
	// HandedOff: the response URL or a callback went to something that is out of view.
	HandedOff eval.Marks = 1 << iota
	// Responded: a response was started. Log.ResponseOn finds it.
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
	// Impossible: the path finds something in a listing that the Scenario leaves empty, takes its error for
	// another, or finds that an Update changes nothing or has another id.
	Impossible
	// EmptyInput: the path takes a property that the template sets, the id that a call returns, or the text of an error to be empty.
	EmptyInput
	// Allowed: the call that Config.DeniedCall names was made and went through.
	Allowed
	// Denied: it was made and denied.
	Denied
	// MistookDenial: the path takes the denial for another error.
	MistookDenial
	// PerhapsSpared: the way to the denied call takes a side of a test that the deployment settles, and perhaps the other.
	PerhapsSpared
)

// The notes on what a path has assumed.
const (
	// matchedID: a test by which Delete tells a clean-up after Update from a teardown. Either one
	// of the request's physical id held, or the stack's status was tested.
	matchedID eval.Notes = 1 << iota
	// settledTest: its outcome is the same in every deployment, although it is not known.
	settledTest
	// informedTest: by it a handler could learn whether the target of a call is there.
	informedTest
	// LackingResult: something is missing from what an outside call returned.
	LackingResult
	// UnmatchedProperty: a property differs from the constant that it is compared with.
	UnmatchedProperty
)
