package baseline

import (
	"maps"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
)

// An occurrence is a finding on one of its resources.
type occurrence struct {
	Identity
	finding  int             // its index
	resource *model.Resource // nil if the finding has none
}

// unused holds the entries of a baseline that have not covered an occurrence yet.
type unused map[Identity][]diag.Severity

// take uses up the mildest entry of an identity whose severity fits, and reports whether there was one.
func (u unused) take(id Identity, fits func(diag.Severity) bool) bool {
	i := slices.IndexFunc(u[id], fits)
	if i >= 0 {
		u[id] = slices.Delete(slices.Clone(u[id]), i, i+1)
	}
	return i >= 0
}

// Filter returns the findings that are new, each with only the resources that it is new on.
// A finding that has become more severe is new, and so is one more occurrence of an old one.
func (b *Baseline) Filter(findings []diag.Finding) []diag.Finding {
	left := unused(maps.Clone(b.accepted))
	var uncovered []occurrence
	for i, finding := range findings {
		for j, id := range Identify(finding, b.base) {
			if left.take(id, func(accepted diag.Severity) bool { return accepted >= finding.Severity }) {
				continue
			}
			o := occurrence{Identity: id, finding: i}
			if len(finding.Resources) > 0 {
				o.resource = finding.Resources[j]
			}
			uncovered = append(uncovered, o)
		}
	}
	uncovered = slices.DeleteFunc(uncovered, func(o occurrence) bool {
		// A finding that is now on a caller is the one that was accepted on the declaration.
		finding, onDeclaration := findings[o.finding], o.Identity
		onDeclaration.Code = wholeDeclaration
		return o.resource != nil && finding.Span == o.resource.TimeoutOmittedAt &&
			left.take(onDeclaration, func(accepted diag.Severity) bool { return accepted >= finding.Severity })
	})
	if b.revision < revision {
		uncovered = b.withoutEarlier(left, uncovered, findings)
	}
	var fresh []diag.Finding
	for i, o := range uncovered {
		if i == 0 || uncovered[i-1].finding != o.finding {
			fresh = append(fresh, findings[o.finding])
			fresh[len(fresh)-1].Resources = nil
		}
		if last := &fresh[len(fresh)-1]; o.resource != nil {
			last.Resources = append(last.Resources, o.resource)
		}
	}
	return fresh
}

// withoutEarlier drops the occurrences that an earlier release reported in another way.
func (b *Baseline) withoutEarlier(u unused, uncovered []occurrence, findings []diag.Finding) []occurrence {
	byResource := map[string][]Identity{}
	for _, id := range slices.SortedFunc(maps.Keys(u), Identity.compare) {
		byResource[id.Resource] = append(byResource[id.Resource], id)
	}
	// An entry goes to a finding on its very code before one that only passes through it.
	for _, needsSameCode := range []bool{true, false} {
		uncovered = slices.DeleteFunc(uncovered, func(o occurrence) bool {
			if o.resource == nil {
				return false
			}
			finding := findings[o.finding]
			for _, old := range slices.Concat(byResource[o.Resource], byResource[o.resource.ID]) {
				if len(u[old]) == 0 || needsSameCode && old.Code != o.Code || !wasReportedAs(old, finding, o.resource, o.Identity) {
					continue
				}
				if !u.take(old, func(accepted diag.Severity) bool { return accepted >= finding.Severity }) {
					u[old], b.Worsened = u[old][1:], append(b.Worsened, finding)
				}
				return true
			}
			return false
		})
	}
	return uncovered
}
