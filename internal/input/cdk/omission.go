package cdk

import (
	"slices"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// LocateOmissions finds, for each resource that a helper declares without a timeout, the caller
// that left it out.
func LocateOmissions(found []*Resource) {
	type site struct{ constructor, caller source.Span }
	gives := map[site]bool{}
	for _, r := range found {
		if r.Timeout.Kind != model.Absent {
			gives[site{constructor: r.Span}] = true
			for _, caller := range r.callers {
				gives[site{r.Span, caller}] = true
			}
		}
	}
	for _, r := range found {
		if r.Timeout.Kind != model.Absent || len(r.callers) == 0 {
			continue
		}
		if r.TimeoutOmittedAt = r.nilTimeout(); r.TimeoutOmittedAt.IsValid() || !gives[site{constructor: r.Span}] {
			continue
		}
		// Others get a timeout from this constructor, so the fault is where the ways to it part.
		for _, caller := range slices.Backward(r.callers) {
			if !gives[site{r.Span, caller}] {
				r.TimeoutOmittedAt = caller
				break
			}
		}
	}
}

// nilTimeout returns where a nil was written, or a field left out, that became the timeout.
func (r *Resource) nilTimeout() source.Span {
	timeout := r.props.field("serviceTimeout")
	for _, src := range r.props.s.m.Sources(timeout.Origins()) {
		if src.Kind != Written || src.Span == timeout.span {
			continue
		}
		for _, caller := range slices.Backward(r.callers) {
			if caller.File == src.Span.File && caller.Start <= src.Span.Start && src.Span.End <= caller.End {
				return caller
			}
		}
		return src.Span
	}
	return source.Span{}
}
