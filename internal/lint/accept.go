package lint

import (
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint/suppress"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// accept takes out of a result what the user has accepted as not analysed, by a suppression or in the settings.
func (p *Project) accept(result *Result, suppressions *suppress.Set) {
	accepted := map[*model.Resource]bool{}
	result.Unanalysed = slices.DeleteFunc(result.Unanalysed, func(u diag.Unanalysed) bool {
		addSource(suppressions, u.Span.File)
		isAccepted := suppressions.Accepts(u) || p.isAcceptedName(u.Resource) || p.isAcceptedPath(u.Resource.Span.Path())
		if isAccepted {
			accepted[u.Resource] = true
		}
		return isAccepted
	})
	unread := len(result.Unread)
	result.Unread = slices.DeleteFunc(result.Unread, func(input model.UnreadInput) bool { return p.isAcceptedPath(input.Path) })
	result.Accepted = len(accepted) + unread - len(result.Unread)
}

func (p *Project) isAcceptedName(resource *model.Resource) bool {
	return p.Config.AcceptUnanalysed[resource.ID] != "" || p.Config.AcceptUnanalysed[resource.Path] != ""
}

func (p *Project) isAcceptedPath(path string) bool {
	for name := range p.Config.AcceptUnanalysed {
		if filepath.IsAbs(path) && paths.Within(paths.Abs(filepath.Dir(p.Config.Path), filepath.FromSlash(name)), path) {
			return true
		}
	}
	return false
}
