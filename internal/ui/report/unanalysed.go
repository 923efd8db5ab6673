package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/source/paths"
)

// An Unanalysed is a resource that was not analysed completely, or an input that was not read.
type Unanalysed struct {
	Kind Kind `json:"kind"`
	// Resource has, for an input, only its file and line.
	Resource Resource `json:"resource"`
	Extent   Extent   `json:"extent"`
	Reason   string   `json:"reason"`
	Remedy   string   `json:"remedy"`
	// Location is the code that could not be followed, where that is known.
	Location *Location `json:"location,omitempty"`

	at Location // the declaration, or the line of the input
}

// A Kind says what was not analysed.
type Kind string

// The kinds.
const (
	KindResource Kind = "resource"
	KindInput    Kind = "input"
)

// An Extent says how much was not analysed.
type Extent string

// The extents.
const (
	Whole   Extent = "whole"
	Partial Extent = "partial" // the findings about the rest are reported
)

// newUnanalysed lists the inputs that were not read, and then the resources. Paths are relative to dir.
func newUnanalysed(dir string, result *lint.Result) []Unanalysed {
	entries := []Unanalysed{}
	for _, input := range result.Unread {
		at := Location{File: paths.Rel(dir, input.Path), Line: max(input.Line, 1)}
		entries = append(entries, Unanalysed{
			Kind: KindInput, Extent: Whole, Reason: input.Reason, Remedy: input.Remedy,
			Resource: Resource{File: at.File, Line: at.Line}, at: at,
		})
	}
	for _, u := range result.Unanalysed {
		entry := Unanalysed{Kind: KindResource, Extent: Whole, Reason: u.Reason, Remedy: u.Remedy, Resource: NewResource(dir, u.Resource)}
		if u.Partial {
			entry.Extent = Partial
		}
		if u.Span.IsValid() {
			entry.Location = new(NewLocation(dir, u.Span))
		}
		entry.at = NewLocation(dir, u.Resource.Span)
		entries = append(entries, entry)
	}
	return entries
}

// status says in two words what became of the entry.
func (u Unanalysed) status() string {
	switch {
	case u.Kind == KindInput:
		return "not read"
	case u.Extent == Partial:
		return "partly analysed"
	}
	return "not analysed"
}

// message is the entry as one text, for the formats that have no fields for it.
func (u Unanalysed) message() string {
	name, reason := u.Resource.ID, u.Reason
	if u.Kind == KindInput {
		name = u.Resource.File
	}
	if u.Location != nil {
		reason += " (" + u.Location.String() + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("%s was %s: %s\n%s", name, u.status(), reason, u.Remedy))
}

// groupUnanalysed gathers the entries that have one reason, in the order of each group's first.
func groupUnanalysed(entries []Unanalysed) [][]Unanalysed {
	var groups [][]Unanalysed
	indexOf := map[string]int{}
	for _, u := range entries {
		key := u.status() + u.Reason
		if _, ok := indexOf[key]; !ok {
			indexOf[key], groups = len(groups), append(groups, nil)
		}
		groups[indexOf[key]] = append(groups[indexOf[key]], u)
	}
	return groups
}

func remediesOf(group []Unanalysed) []string {
	var remedies []string
	for _, u := range group {
		if u.Remedy != "" && !slices.Contains(remedies, u.Remedy) {
			remedies = append(remedies, u.Remedy)
		}
	}
	return remedies
}
