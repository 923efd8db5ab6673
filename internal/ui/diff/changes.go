package diff

import (
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/ui/explain"
	"github.com/crlint/crlint/internal/ui/report"
)

// A Document is the JSON report of a comparison.
type Document struct {
	report.Document
	Changes []Change `json:"changes"`
}

// A Change is what the deployment does to one custom resource. Its lists are never null.
type Change struct {
	Kind     plan.Kind        `json:"kind"`
	Resource report.Resource  `json:"resource"`
	Old      *report.Resource `json:"old,omitempty"` // of a renamed resource
	Stack    string           `json:"stack"`
	Library  bool             `json:"library"`
	// Refused is the change to the ServiceToken or the Type.
	Refused    *Reason  `json:"refused,omitempty"`
	Properties []Reason `json:"properties"`
	Handler    *Reason  `json:"handler,omitempty"`
	Events     []Event  `json:"events"`
}

// A Reason is something that changes.
type Reason struct {
	Name    string `json:"name"`
	Certain bool   `json:"certain"`
	Message string `json:"message"`
}

// An Event is a request that CloudFormation sends, or a new id that it is given.
type Event struct {
	Type    plan.EventType `json:"type"`
	Certain bool           `json:"certain"`
	Why     string         `json:"why,omitempty"`
	// Retained is set for a Delete that is not sent.
	Retained bool `json:"retained,omitempty"`
	// Handling is what the handler does with the request, for each branch of the token.
	Handling []explain.Request `json:"handling"`
}

// Describe converts the result's changes. Paths are relative to its working directory.
func (r *Result) Describe() []Change { return r.describe(r.Dir) }

func (r *Result) describe(dir string) []Change {
	changes := []Change{}
	for _, c := range r.Changes {
		v := c.Resource()
		change := Change{
			Kind: c.Kind, Resource: report.NewResource(dir, v.Resource), Stack: v.StackName, Library: v.Library,
			Refused: newReason(c.Refusal), Handler: newReason(c.Edit), Properties: []Reason{}, Events: []Event{},
		}
		if c.Kind == plan.Renamed {
			change.Old = new(report.NewResource(dir, c.Old.Resource))
		}
		for _, property := range c.Properties {
			change.Properties = append(change.Properties, *newReason(property))
		}
		for _, e := range c.Events {
			change.Events = append(change.Events, newEvent(dir, e))
		}
		changes = append(changes, change)
	}
	return changes
}

func newReason(r plan.Reason) *Reason {
	if r.Certainty == plan.No {
		return nil
	}
	return &Reason{r.Name, r.Certainty == plan.Will, r.String()}
}

func newEvent(dir string, e plan.Event) Event {
	event := Event{Type: e.Type, Certain: e.Certainty == plan.Will, Why: e.Why, Retained: e.Retained, Handling: []explain.Request{}}
	for _, s := range e.Subjects {
		if !e.Retained {
			request := explain.RequestOf(dir, s, lifecycle.RequestType(e.Type))
			request.Churn = "" // the events that follow say what happens this time
			event.Handling = append(event.Handling, request)
		}
	}
	return event
}
