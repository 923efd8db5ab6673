package rules

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

const thenWaits = ", so the stack waits until it times out"

// A sighting is one kind of hang, with the requests on which it happens.
type hangGroup struct {
	*lifecycle.Hang                         // the first
	types           []lifecycle.RequestType // of the requests
	others          []source.Label          // the other places
	isUnlikely      bool                    // each needs an unlikely fault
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
				s.Hang, s.isUnlikely = hang, true
			}
			s.isUnlikely = s.isUnlikely && hang.Fault != nil && hang.Fault.Unlikely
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
	return !hang.NotAwaited && (hang.Fault == nil || hang.Fault.Kind == eval.MisusedLibrary && !hang.Fault.AfterFault)
}

func (g *hangGroup) isOnUpdateOnly() bool { return isOnlyUpdate(g.types) }
