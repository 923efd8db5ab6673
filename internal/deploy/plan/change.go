package plan

import (
	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A Certainty says whether something happens.
type Certainty int

// The certainties, in rising order.
const (
	No   Certainty = iota
	May            // it depends on a parameter, a condition or something out of view
	Will           // in every deployment
)

// A Difference says whether a value changes, and why if that does not show in the value itself.
type Difference struct {
	Certainty Certainty
	Cause     source.Label // "Bucket is replaced", at the property that replaces it
}

// or returns the more certain of two differences.
func (d Difference) or(other Difference) Difference {
	if other.Certainty > d.Certainty {
		return other
	}
	return d
}

func (d Difference) atMost(limit Certainty) Difference {
	d.Certainty = min(d.Certainty, limit)
	return d
}

// A Reason is a part of a resource or of its handler that changes.
type Reason struct {
	Difference
	Name string      // "Threshold", "the code"
	Span source.Span // in the new version
}

// String gives a clause such as "Name changes, as Bucket is replaced".
func (r Reason) String() string {
	text := r.Name + " changes"
	if r.Certainty < Will {
		text = r.Name + " may change"
	}
	if r.Cause.Message != "" {
		text += ", as " + r.Cause.Message
	}
	return text
}

// A Kind classifies a Change. The values are those of the JSON report.
type Kind string

// The kinds of Change.
const (
	Added          Kind = "added"
	Removed        Kind = "removed"
	Renamed        Kind = "renamed"
	Updated        Kind = "updated"
	Refused        Kind = "refused" // the token or the type changes
	Conditional    Kind = "condition-changed"
	HandlerChanged Kind = "handler-changed" // and nothing else did
)

// An EventType is a request, or the new id that leads from an Update to a Delete.
type EventType string

// The types of Event.
const (
	Create           = EventType(lifecycle.Create)
	Update           = EventType(lifecycle.Update)
	Delete           = EventType(lifecycle.Delete)
	NewID  EventType = "NewID"
)

// An Event is one step of a deployment.
type Event struct {
	Type      EventType
	Certainty Certainty
	Why       string
	// Retained is set for a Delete that a Retain policy holds back.
	Retained bool
	// Subjects are the handlers that get the request: one for each branch of the token.
	Subjects []*lifecycle.Subject
}

// A Version is a resource on one side of the comparison.
type Version struct {
	*model.Resource
	Subjects  []*lifecycle.Subject // at least one
	StackName string               // with the nested stacks that lead to it

	comparedParts
}

// A Change is what a deployment does to one custom resource.
type Change struct {
	Kind     Kind
	Old, New *Version // either is nil for a resource that only the other side has
	Events   []Event

	Refusal    Reason   // the ServiceToken or the Type, if it changes
	Properties []Reason // those that change, ServiceTimeout included
	Edit       Reason   // what changes in the handler, if anything does
	// Sends is whether CloudFormation sends Update.
	Sends Certainty
	Churn *Churn
	Loss  *Loss
}

// Resource returns the resource as it will be, or as it was if it is removed.
func (c *Change) Resource() *Version {
	if c.New != nil {
		return c.New
	}
	return c.Old
}

// A Churn is a new physical id that the deployment's Update has no good reason for.
type Churn struct {
	*hazard.Churn
	Subject   *lifecycle.Subject
	Certainty Certainty
	// Moved names a property that Delete acts on and that changes in the same deployment.
	Moved string
}

// A Loss is the Delete of a renamed resource removing what its successor has just set up.
type Loss struct {
	Certainty Certainty
	Call      source.Label // the destructive call
	Target    []string     // the properties that its arguments come from
}
