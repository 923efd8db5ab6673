// Package explain describes what Create, Update and Delete do to a custom resource, as data for
// JSON and as one screen of text.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/ui/report"
)

// A Document is the JSON form of an explanation.
type Document struct {
	Version   int              `json:"version"`
	Resources []Resource       `json:"resources"`
	Errors    []report.Problem `json:"errors"`
	Notices   []report.Problem `json:"notices"`
}

// A Resource is the explanation of one custom resource. Its lists are never null.
type Resource struct {
	report.Resource
	Type    string `json:"type"`
	Stack   string `json:"stack"`
	Library bool   `json:"library"`
	// Providers has one entry for each place that the token can lead to.
	Providers []Provider `json:"providers"`
}

// A Provider is one place that a token leads to, and what happens there.
type Provider struct {
	Chain    []report.Label `json:"chain"`
	Protocol Protocol       `json:"protocol"`
	Handler  *Handler       `json:"handler,omitempty"`
	// IsComplete is the handler that a Provider polls.
	IsComplete *Handler  `json:"isComplete,omitempty"`
	Role       *Role     `json:"role,omitempty"`
	Unknown    *Unknown  `json:"unknown,omitempty"`
	Requests   []Request `json:"requests"`
	Updates    Updates   `json:"updates"`
	Wait       Wait      `json:"wait"`
}

// A Protocol says who has to answer CloudFormation, and how.
type Protocol struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// A Handler is a function of the user's.
type Handler struct {
	Function string          `json:"function"`
	Runtime  string          `json:"runtime,omitempty"`
	Location report.Location `json:"location"`
	Inferred bool            `json:"inferred"`
	// Problems are the reasons why it may not start.
	Problems []report.Label `json:"problems"`
	// Calls are its outside calls before the first request; for isComplete, those of any request.
	Calls []Call `json:"calls"`
}

// An Unknown says why the handler is out of view, wholly or in part.
type Unknown struct {
	Reason string `json:"reason"`
	Remedy string `json:"remedy,omitempty"`
	// Partial is set if the rest of the handler was followed.
	Partial bool `json:"partial,omitempty"`
}

// Resources explains the subjects' resources, in the order of their files. Paths are relative to dir.
// With a name, it explains those that have it as their logical id, construct id or construct path.
func Resources(dir string, subjects []*lifecycle.Subject, name string) ([]Resource, error) {
	subjects = slices.Clone(subjects)
	slices.SortStableFunc(subjects, func(a, b *lifecycle.Subject) int {
		return cmp.Or(a.Resource.Span.Compare(b.Resource.Span), cmp.Compare(a.Resource.ID, b.Resource.ID))
	})
	resources := []Resource{}
	index := map[*model.Resource]int{}
	var known []string
	for _, s := range subjects {
		names := namesOf(s.Resource)
		if known = append(known, names...); name != "" && !slices.Contains(names, strings.TrimPrefix(name, "/")) {
			continue
		}
		i, ok := index[s.Resource]
		if !ok {
			i, index[s.Resource] = len(resources), len(resources)
			resources = append(resources, Resource{
				Resource: report.NewResource(dir, s.Resource), Type: s.Resource.Type.Text, Stack: s.Resource.Stack.Name, Library: s.Resource.Library,
			})
		}
		resources[i].Providers = append(resources[i].Providers, describer{dir, s}.provider())
	}
	switch {
	case name == "" || len(resources) > 0:
		return resources, nil
	case len(known) == 0:
		return nil, fmt.Errorf("unknown resource %q: no custom resource was found", name)
	}
	lowered := make([]string, len(known))
	for i, candidate := range known {
		lowered[i] = strings.ToLower(candidate)
	}
	return nil, fmt.Errorf("unknown resource %q; did you mean %q?", name, known[slices.Index(lowered, suggest.Nearest(name, lowered))])
}

// namesOf returns the logical id, and each tail of the construct path.
func namesOf(resource *model.Resource) []string {
	names := []string{resource.ID}
	for rest := resource.Path; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		names = append(names, rest)
	}
	return names
}

type describer struct {
	dir string
	*lifecycle.Subject
}

func (d describer) at(span source.Span) report.Location { return report.NewLocation(d.dir, span) }

func (d describer) provider() Provider {
	p := Provider{Chain: report.NewLabels(d.dir, d.Provider.Chain), Protocol: d.protocol(), Updates: d.updates(), Wait: d.wait()}
	if d.Resource.SDKCalls == nil && !d.isLibrary() {
		p.Handler, p.IsComplete = d.handler(d.Provider.Handler, d.Life), d.handler(d.Provider.IsComplete, d.Complete)
	}
	p.Role = d.role(d.Provider.Role)
	if d.Life != nil {
		p.Handler.Calls = d.calls(d.Life.Import.Calls, nil)
	}
	if d.Complete != nil {
		p.IsComplete.Calls = d.calls(slices.Concat(d.Complete.Create.Calls, d.Complete.Update.Calls, d.Complete.Delete.Calls), nil)
	}
	if d.Unseen != nil {
		p.Unknown = &Unknown{d.Unseen.Reason, d.Unseen.Remedy, d.Unseen.Partial}
	} else if d.Life == nil && d.Resource.SDKCalls == nil {
		p.Unknown = &Unknown{Reason: "the handler belongs to the CDK or a construct library, and is not evaluated"}
	}
	for _, requestType := range lifecycle.RequestTypes() {
		p.Requests = append(p.Requests, RequestOf(d.dir, d.Subject, requestType))
	}
	return p
}

func (d describer) isLibrary() bool { return d.Resource.Library || d.Provider.Library }

func (d describer) handler(function *model.Function, life *lifecycle.Lifecycle) *Handler {
	if function == nil {
		return nil
	}
	h := &Handler{Function: function.ID, Location: d.at(function.Span), Inferred: function.Code.Inferred, Problems: []report.Label{}, Calls: []Call{}}
	if function.Runtime.IsScalar() {
		h.Runtime = function.Runtime.Text
	}
	if life != nil {
		h.Location = d.at(life.Declaration())
		for _, problem := range life.LoadProblems {
			h.Problems = append(h.Problems, report.Label{Message: problem.Message, Location: d.at(problem.Span)})
		}
	}
	return h
}

func (d describer) protocol() Protocol {
	switch kind := d.Provider.Kind; {
	case d.Resource.SDKCalls != nil || kind == model.SDKCaller:
		return Protocol{"aws-custom-resource", "AwsCustomResource: the CDK's function makes the call and answers"}
	case kind == model.Direct:
		return Protocol{"direct", "direct: the handler must send the response itself" + d.via()}
	case kind == model.Topic:
		return Protocol{"sns", "through SNS: the subscriber must send the response itself" + d.via()}
	case kind == model.Framework && d.Provider.Polls:
		return Protocol{"provider", "Provider framework: onEvent returns or throws, then isComplete is polled"}
	case kind == model.Framework:
		return Protocol{"provider", "Provider framework: the handler returns or throws, and the framework answers"}
	case kind == model.Core:
		return Protocol{"custom-resource-provider", "CustomResourceProvider: the handler returns or throws, and a wrapper answers"}
	case kind == model.CoreUnwrapped:
		return Protocol{"direct", "CustomResourceProvider with no wrapper: the handler must send the response itself"}
	}
	return Protocol{unknown, unknown}
}

func (d describer) via() string {
	if d.Life == nil || d.Life.OwnResponse() == nil {
		return ""
	}
	return ", and uses " + d.Life.OwnResponse().Via
}
