package rules

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

const thenWaits = ", so the stack waits until it times out"

// A sighting is one kind of hang, with the requests on which it happens.
type hangGroup struct {
	*lifecycle.Hang                // the first
	types           []string       // of the requests
	others          []source.Label // the other places
}

// findHangs gathers the hangs that match, or returns nil.
func findHangs(requests []*lifecycle.Request, match func(*lifecycle.Request, *lifecycle.Hang) bool, other func(*lifecycle.Hang) string) *hangGroup {
	var s hangGroup
	for _, request := range requests {
		for _, hang := range request.Hangs {
			if !match(request, hang) {
				continue
			}
			if s.Hang == nil {
				s.Hang = hang
			}
			if !slices.Contains(s.types, request.Type) {
				s.types = append(s.types, request.Type)
			}
			if label := (source.Label{Span: hang.Span, Message: other(hang)}); hang.Span != s.Span && !slices.Contains(s.others, label) {
				s.others = append(s.others, label)
			}
		}
	}
	if s.Hang == nil {
		return nil
	}
	return &s
}

// endsSilently reports whether a hang needs nothing to go wrong.
func endsSilently(_ *lifecycle.Request, hang *lifecycle.Hang) bool {
	return !hang.NotAwaited && (hang.Fault == nil || hang.Fault.Kind == eval.MisusedLibrary && !hang.Fault.Follows)
}

// updateWouldFail says why an Update is not safe to set off, or returns "".
func updateWouldFail(s *lifecycle.Subject) string {
	if churn := hazard.ChurnOf(s); churn != nil && !churn.OnlyOnFailure && churn.IsHarmful(s) {
		return "change the physical id and set off a Delete"
	}
	if s.Life == nil {
		return ""
	}
	hangs := slices.ContainsFunc(slices.Concat(s.Life.Import.Hangs, s.Life.Update.Hangs), func(hang *lifecycle.Hang) bool {
		return hang.Fault == nil || hang.Certain || hang.Fault.IsCrash() && !hang.Fault.Follows
	})
	if s.Life.CannotLoad() || hangs && !s.Provider.Kind.AnswersForHandler() {
		return "get no response"
	}
	return ""
}

// mendFirst is the caution that goes with any advice to change a resource's properties.
func mendFirst(s *lifecycle.Subject) string {
	if failure := updateWouldFail(s); failure != "" {
		return "Mend the handler first: changing the properties sends an Update, which would " + failure + ".\n"
	}
	return ""
}
