package lint

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crlint/crlint/internal/model"
)

// A sourceApp is what the source of one Go module, or of one app, declares.
type sourceApp struct {
	resources []*model.Resource
}

// join adds an assembly's resources to those of the project, so that each that the app's source
// declares too is there once, at its constructor.
//
// The source's view wins, as it is what the user edits. A current assembly's is kept where it shows
// more: a handler that the source does not lead to, or the several resources of one call in a loop.
func (app *sourceApp) join(project, synthesized []*model.Resource, outdated bool) []*model.Resource {
	copies := app.match(synthesized)
	replaced := map[*model.Resource]bool{}
	for _, declared := range app.resources {
		switch its := copies[declared]; {
		case len(its) == 0:
		case outdated || len(its) == 1 && (seesHandler(declared) || !seesHandler(its[0])):
			adopt(declared, its[0], outdated)
			for _, resource := range its {
				declared.Aliases = append(declared.Aliases, resource.Path)
			}
			if !slices.Contains(project, declared) {
				project = append(project, declared)
			}
			for _, resource := range its {
				replaced[resource] = true
			}
		default:
			for _, resource := range its {
				place(resource, declared)
			}
			replaced[declared] = true
		}
	}
	return slices.DeleteFunc(append(project, synthesized...), func(r *model.Resource) bool { return replaced[r] })
}

// match returns, for each resource of the source, those of the assembly that it stands for.
func (app *sourceApp) match(synthesized []*model.Resource) map[*model.Resource][]*model.Resource {
	byPath := map[string][]*model.Resource{}
	for _, declared := range app.resources {
		byPath[declared.Path] = append(byPath[declared.Path], declared)
	}
	copies := map[*model.Resource][]*model.Resource{}
	var rest []*model.Resource
	for _, resource := range synthesized {
		if resource.Path == "" {
			continue
		}
		exact := byPath[resource.Path]
		for _, declared := range exact {
			copies[declared] = append(copies[declared], resource)
		}
		if len(exact) == 0 && !resource.Library {
			rest = append(rest, resource)
		}
	}
	// A name that is decided at synthesis leaves a gap in the source's path.
	open := slices.DeleteFunc(slices.Clone(app.resources), func(r *model.Resource) bool { return len(copies[r]) > 0 })
	for _, resource := range rest {
		if declared := bestFit(open, resource.Path); declared != nil {
			copies[declared] = append(copies[declared], resource)
		}
	}
	return copies
}

// bestFit returns the resource whose path has gaps, fits this one and says the most, unless there is a tie.
func bestFit(open []*model.Resource, path string) (best *model.Resource) {
	most := -1
	for _, declared := range open {
		glob, known := globOf(declared)
		switch {
		case !doublestar.MatchUnvalidated(glob, path):
		case known > most:
			best, most = declared, known
		case known == most:
			best = nil
		}
	}
	return best
}

// globOf returns a glob for the paths that a resource may have, and the length of its known text.
func globOf(declared *model.Resource) (glob string, known int) {
	rest := declared.Path
	if rest == "" {
		rest = "${scope}/" + declared.ID
	}
	escape := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`, "}", `\}`)
	for rest != "" {
		text, gap, found := strings.Cut(rest, "${")
		glob, known = glob+escape.Replace(text), known+len(text)
		if _, rest, _ = strings.Cut(gap, "}"); found && !strings.HasSuffix(glob, "*") {
			glob += "*"
		}
	}
	// An unknown scope can be any number of levels deep.
	if strings.HasPrefix(glob, "*/") {
		glob = "*" + glob
	}
	return glob, known
}

func seesHandler(resource *model.Resource) bool {
	return resource.SDKCalls != nil || slices.ContainsFunc(resource.Providers, func(p *model.Provider) bool {
		return p.Handler != nil && p.Handler.Code.Unseen == nil
	})
}

// place puts a resource of the assembly on the call that declares it.
func place(synthesized, declared *model.Resource) {
	synthesized.Related = slices.Concat(declared.Related, synthesized.Related)
	synthesized.Span, synthesized.Stack = declared.Span, declared.Stack
	synthesized.TimeoutOmittedAt, synthesized.SetTimeout = declared.TimeoutOmittedAt, declared.SetTimeout
	if len(declared.Suppressions) > 0 {
		synthesized.Suppressions = declared.Suppressions
	}
}
