// Package origin names the places that a value in a handler can come from, besides those that
// any program has, such as eval.Clock.
package origin

import "github.com/crlint/crlint/internal/interp/eval"

// Property is a property of the resource, named by its top-level key.
const Property = eval.Supplied

// The parts of a request and of its surroundings, and the results of calls.
const (
	LogStream eval.OriginKind = eval.FirstHostOrigin << iota
	RequestID
	RequestType
	ResponseURL
	PhysicalID   // the id in the request
	StackID      // the stack's ARN
	LogicalID    // the resource's name in its stack
	Setting      // anything else that is the same for each request, such as the function's name
	OldProperty  // OldResourceProperties
	Parameter    // a template parameter that came through the code or the environment
	Lookup       // the result of an outside call that reads
	Creation     // the result of an outside call that changes something
	StackStatus  // what CloudFormation says of a stack, by which Delete can tell a clean-up from a teardown
	Credentials  // credentials that the handler chose, in place of its role's
	Content      // the value holds this part of some data, and is not just computed from it; see library/part.go
	Entry        // an entry of a listing, in a loop over them all; the Span is the listing's
	Length       // the length of a text that holds a part, which is named as for Content
	EmptyListing // the result of a call that is known to list nothing
)

// Volatile is what differs from one request to the next.
const Volatile = LogStream | RequestID | eval.Clock | eval.Random
