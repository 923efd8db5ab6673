package diff

import (
	"fmt"
	"io"
	"strings"

	"github.com/crlint/crlint/internal/ui/report"
)

// Markdown writes the findings and the changes as a pull request comment.
func (r *Result) Markdown(w io.Writer) error {
	changes := report.Section{Title: "What this deployment does"}
	for _, change := range r.describe(r.Root) {
		item := report.Item{report.Code(fmt.Sprintf("%s:%d", change.Resource.File, change.Resource.Line)) + " " + report.Prose(change.title())}
		for _, line := range change.lines() {
			item = append(item, report.Prose(strings.Replace(line, "-> ", "then ", 1)))
		}
		changes.Items = append(changes.Items, item)
	}
	headline := r.noChange()
	if len(r.Changes) > 0 {
		headline = "This deployment affects " + report.Plural(len(r.Changes), "custom resource") + "."
	}
	return report.Markdown(w, r.Result, "crlint diff", headline, changes)
}
