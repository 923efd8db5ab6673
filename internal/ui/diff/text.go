package diff

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/ui/explain"
	"github.com/crlint/crlint/internal/ui/report"
)

const callsWidth = 100

// Text prints each affected resource with its events, or says that there is none.
func (r *Result) Text(w io.Writer, style report.Style) error {
	var out strings.Builder
	for _, change := range r.Describe() {
		place := fmt.Sprintf("%s:%d:", change.Resource.File, change.Resource.Line)
		out.WriteString(style.Paint(report.Line(place), color.Bold) + " " + report.Line(change.title()) + "\n")
		for _, line := range change.lines() {
			out.WriteString("  " + report.Line(line) + "\n")
		}
		out.WriteString("\n")
	}
	if line := r.noChange(); line != "" {
		out.WriteString(line + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// noChange says that no resource is affected, or returns "".
func (r *Result) noChange() string {
	switch {
	case len(r.Changes) > 0 || len(r.Errors) > 0:
		return ""
	case len(r.Unanalysed)+len(r.Unread)+len(r.Notices)+r.Accepted > 0:
		return "Nothing changes for any custom resource, as far as could be compared."
	}
	return "Nothing changes for any custom resource."
}

func (c Change) title() string {
	name := c.Resource.ID
	if c.Resource.Path != "" {
		name += " (" + c.Resource.Path + ")"
	} else if !strings.HasSuffix(c.Resource.File, c.Stack) && !strings.HasSuffix(c.Stack, ".yaml") && strings.Contains(c.Stack, "/") {
		name += " (in " + c.Stack + ")"
	}
	isCertain := !slices.ContainsFunc(c.Events, func(e Event) bool { return e.Type == plan.Update && !e.Certain })
	switch {
	case c.Kind == plan.Renamed:
		return name + " takes over from " + c.Old.ID
	case c.Kind == plan.Refused && c.Refused.Certain:
		return name + " cannot be updated"
	case c.Kind == plan.Refused:
		return name + " may fail to update"
	case c.Kind == plan.Conditional:
		return name + " has another condition"
	case c.Kind == plan.HandlerChanged:
		return name + ": handler changed, no event"
	case !isCertain:
		return name + " may be updated"
	}
	return name + " is " + string(c.Kind)
}

func (c Change) lines() []string {
	var lines []string
	if c.Refused != nil {
		lines = append(lines, c.Refused.Message+"; CloudFormation refuses that and rolls back")
	}
	if c.Handler != nil {
		lines = append(lines, "in the handler, "+c.Handler.Message)
	}
	for i, event := range c.Events {
		line := event.String()
		if i > 0 {
			line = "-> " + line
		}
		var handling []string
		for _, request := range event.Handling {
			if text := describeHandling(request, c.Library); !slices.Contains(handling, text) {
				handling = append(handling, text)
			}
		}
		if len(handling) > 0 {
			line += ": " + strings.Join(handling, "; or ")
		}
		lines = append(lines, line)
	}
	return lines
}

// String names the event and its cause: "Update (Url changes)", "may Delete of the old id".
func (e Event) String() string {
	text := string(e.Type)
	switch {
	case e.Retained:
		return strings.TrimSpace("no Delete "+ofWhat(e.Why)) + ": its policy is Retain"
	case e.Type == plan.NewID && e.Certain:
		text = "new id"
	case e.Type == plan.NewID:
		text = "may get a new id"
	case !e.Certain:
		text = "may get " + text
	}
	if ofWhat(e.Why) != "" {
		return text + " " + e.Why
	} else if e.Why != "" {
		return text + " (" + e.Why + ")"
	}
	return text
}

// ofWhat returns the reason of a Delete if it says what is deleted.
func ofWhat(why string) string {
	if strings.HasPrefix(why, "of ") {
		return why
	}
	return ""
}

func describeHandling(r explain.Request, isLibrary bool) string {
	switch {
	case !r.Known && isLibrary:
		return "handled by a library"
	case !r.Known:
		return "what the handler does is unknown"
	}
	parts := append([]string{explain.Calls(r.Calls, callsWidth)}, r.Notes...)
	switch {
	case r.Partial:
		parts = append(parts, "one path is unknown")
	case len(r.Answers) > 0 && !slices.ContainsFunc(r.Answers, func(a explain.Answer) bool { return a.Status != "FAILED" }):
		parts = append(parts, "answers FAILED")
	case len(r.Unanswered) > 0 && len(r.Answers) == 0 && len(r.Notes) == 0:
		return strings.Join(append(parts, "never answers"), "; ")
	}
	if len(r.Unanswered) > 0 {
		parts = append(parts, "no response "+r.Unanswered[0].Message)
	}
	return strings.Join(parts, "; ")
}
