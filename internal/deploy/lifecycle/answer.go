package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// An Answer is one response that a request can get.
type Answer struct {
	Via    string      // "cfnresponse.send", "its own PUT"; "" for a framework
	Span   source.Span // where the handler's own code sends or builds it
	Status library.Status
	ID     ID
	Data   Keys
	// Result holds the keys of what a framework handler returns.
	Result Keys
	// ReportsFailure is set if a framework handler returns Status: FAILED.
	ReportsFailure bool
	Sources        Sources // of the id and the data
	Steps          []source.Label

	AfterFault bool // something went wrong on the way
	// Doubtful is set if the path may not exist, or needs a property to be empty.
	Doubtful  bool
	Fault     *eval.Fault // the last thing that went wrong
	Overslept bool        // the path takes the request's Oversleep
	Completes Truth       // what an isComplete handler says
	Body

	supposed *eval.Approximation // what its path rests on
}

// Keys are the keys of an object.
type Keys struct {
	Names []string
	// Optional are the Names that only some of the merged paths have.
	Optional []string
	Open     bool // there may be others
	// Lost says why the others are not known. It is nil if an outside call gives them.
	Lost *eval.Approximation
}

// Lacks reports whether a key is certainly not there.
func (k Keys) Lacks(name string) bool { return !k.Open && !slices.Contains(k.Names, name) }

// NeedsNoFailedCall reports whether the handler gives the answer although no call fails.
func (a *Answer) NeedsNoFailedCall() bool {
	return a.Fault == nil || a.Fault.IsOwn() && !a.Fault.AfterFault
}
