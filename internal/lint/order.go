package lint

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// merge sorts findings by place, and makes one of those that share rule, place and message.
func merge(findings []diag.Finding) []diag.Finding {
	compare := func(a, b diag.Finding) int {
		return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(findings, func(a, b diag.Finding) int { return cmp.Or(compare(a, b), cmp.Compare(b.Severity, a.Severity)) })
	var merged []diag.Finding
	for _, finding := range findings {
		if len(merged) == 0 || compare(merged[len(merged)-1], finding) != 0 {
			finding.Resources, finding.Related = slices.Clone(finding.Resources), slices.Clone(finding.Related)
			merged = append(merged, finding)
			continue
		}
		into := &merged[len(merged)-1]
		into.Resources = append(into.Resources, finding.Resources...)
		into.Related = append(into.Related, finding.Related...)
		// One edit serves all the resources, so it must be safe for each.
		if into.FixWithheld = cmp.Or(into.FixWithheld, finding.FixWithheld); into.FixWithheld != "" {
			into.Fix = nil
		}
	}
	for i := range merged {
		f := &merged[i]
		f.Resources, f.Steps = distinct(f.Resources), slices.Compact(slices.Clone(f.Steps))
		f.Related = slices.DeleteFunc(distinct(f.Related), func(label source.Label) bool { return slices.Contains(f.Steps, label) })
		slices.SortStableFunc(f.Resources, compareResources)
	}
	return merged
}

// distinct removes repeats, and keeps the order.
func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

func compareResources(a, b *model.Resource) int {
	return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path))
}

func sortUnanalysed(entries []diag.Unanalysed) []diag.Unanalysed {
	return slices.SortedFunc(slices.Values(distinct(entries)), func(a, b diag.Unanalysed) int {
		return cmp.Or(compareResources(a.Resource, b.Resource), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Remedy, b.Remedy), a.Span.Compare(b.Span))
	})
}

func sortUnread(inputs []model.UnreadInput) []model.UnreadInput {
	return slices.SortedFunc(slices.Values(distinct(inputs)), func(a, b model.UnreadInput) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Reason, b.Reason))
	})
}

func sortProblems(problems []*source.Error) []*source.Error {
	sorted := slices.SortedFunc(slices.Values(problems), func(a, b *source.Error) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b *source.Error) bool { return *a == *b })
}
