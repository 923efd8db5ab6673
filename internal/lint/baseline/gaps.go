package baseline

import (
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// Gaps are what a run did not see. A finding that is missing there may not have been mended.
type Gaps struct {
	// Damaged is set if an input could not be read. Any finding may rest on it: it can be a
	// handler, a nested stack or the exporter of a token.
	Damaged    bool
	Unread     []model.UnreadInput
	Unanalysed []diag.Unanalysed
}

// hidden returns the entries of an old baseline that the new entries lack, and that the gaps may hide.
func (g Gaps) hidden(old *Baseline, current []entry) []entry {
	found := map[Identity]int{}
	for _, e := range current {
		found[e.Identity]++
	}
	unanalysed := map[Identity]bool{}
	for _, u := range g.Unanalysed {
		unanalysed[Identity{}.on(u.Resource, old.base)] = true
	}
	var hidden []entry
	for id, severities := range old.accepted {
		isInHandler := id.Code != wholeDeclaration && unanalysed[Identity{File: id.File, Resource: id.Resource}]
		if g.Damaged || isInHandler || g.isUnread(paths.Abs(old.base, filepath.FromSlash(id.File))) {
			for _, severity := range severities[min(found[id], len(severities)):] {
				hidden = append(hidden, entry{id, severity.String()})
			}
		}
	}
	return hidden
}

// isUnread reports whether a file is an unread input, or lies in an unread CDK app.
func (g Gaps) isUnread(path string) bool {
	return slices.ContainsFunc(g.Unread, func(input model.UnreadInput) bool {
		return input.Path == path || filepath.Base(input.Path) == "cdk.json" && paths.Within(filepath.Dir(input.Path), path)
	})
}
