package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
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
		if r.TimeoutOmittedAt = r.nilTimeout(); r.TimeoutOmittedAt.IsValid() || !gives[site{constructor: r.Span}] && !r.forwardsTimeout() {
			continue
		}
		// The constructor can be given a timeout, so the fault is with the innermost caller that never gives one.
		for _, caller := range slices.Backward(r.callers) {
			if !gives[site{r.Span, caller}] && !isCallOfBase(caller) {
				r.TimeoutOmittedAt = caller
				break
			}
		}
	}
}

// LocateOmittedOptions puts a missing timeout on the innermost call that could have passed an
// option for it. That takes the source, since no caller may pass the option.
func LocateOmittedOptions(found []*Resource, omits func(constructor, call source.Span) bool) {
	for _, r := range found {
		if r.Timeout.Kind != model.Absent || slices.Contains(r.callers, r.TimeoutOmittedAt) {
			continue
		}
		for _, caller := range slices.Backward(r.callers) {
			if omits(r.Span, caller) {
				r.TimeoutOmittedAt = caller
				break
			}
		}
	}
}

// forwardsTimeout reports whether the constructor sets the timeout to a variable, which was left unset.
func (r *Resource) forwardsTimeout() bool {
	o := r.props.object()
	if o == nil || r.Stack.Notation == model.GoSource { // in Go, nilTimeout follows the nil itself
		return false
	}
	entry := writtenEntry(o, r.props.s.Spell("serviceTimeout"))
	if entry == nil {
		return false
	}
	switch entry.Value.(type) {
	case *ir.Name, *ir.Attr, *ir.Index, *ir.Cond, *ir.Call:
		return r.props.field("serviceTimeout").isUnset()
	}
	return false
}

// isCallOfBase reports whether a call only passes a subclass's arguments on to its base.
func isCallOfBase(call source.Span) bool { return strings.HasPrefix(call.Text(), "super(") }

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
