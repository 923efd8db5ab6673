package report

import (
	"fmt"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/model"
)

// Summary returns the last line of a report, without its line end.
func Summary(result *lint.Result) string {
	summary := "No custom resources found"
	if result.Resources > 0 {
		summary = Plural(result.Files, "file") + ", " + Plural(result.Resources, "custom resource")
	} else if result.Files > 0 {
		summary += " in " + Plural(result.Files, "file")
	}
	var counts severityCounts
	for _, f := range result.Findings {
		counts[f.Severity]++
	}
	if len(result.Findings) > 0 {
		summary += ": " + Plural(len(result.Findings), "finding") + " (" + counts.String() + ")"
	} else if result.Resources > 0 {
		summary += ": no findings"
	}
	add := func(count int, text string) {
		if count > 0 {
			summary += fmt.Sprintf(", %d %s", count, text)
		}
	}
	add(result.Suppressed, "suppressed")
	add(result.Baselined, "in the baseline")
	add(len(result.Unfiltered)-result.Baselined-len(result.Findings), "below the minimum severity")
	whole, partial := countUnanalysed(result.Unanalysed)
	add(whole, "not analysed")
	add(partial, "partly analysed")
	if count := len(result.Unread); count > 0 {
		summary += ", " + Plural(count, "input") + " not read"
	}
	add(result.Accepted, "accepted as not analysed")
	if count := len(result.Errors); count > 0 {
		summary += ", " + Plural(count, "input error")
	}
	return summary
}

// countUnanalysed counts resources, each of which may be listed for several reasons.
func countUnanalysed(entries []diag.Unanalysed) (whole, partial int) {
	isWhole := map[*model.Resource]bool{}
	for _, entry := range entries {
		isWhole[entry.Resource] = isWhole[entry.Resource] || !entry.Partial
	}
	for _, is := range isWhole {
		if is {
			whole++
		}
	}
	return whole, len(isWhole) - whole
}

// severityCounts are numbers of findings, by severity.
type severityCounts [diag.Error + 1]int

// String returns "1 error, 2 notes".
func (c severityCounts) String() string {
	var parts []string
	for severity := diag.Error; severity >= diag.Note; severity-- {
		if c[severity] > 0 {
			parts = append(parts, Plural(c[severity], severity.String()))
		}
	}
	return strings.Join(parts, ", ")
}
