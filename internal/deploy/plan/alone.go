package plan

import (
	"slices"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
)

// pairAlone compares, as a stack of its own, each nested template with resources that all its parents
// switch off. Someone may deploy it by itself, and those resources would otherwise go unseen.
func (p *planner) pairAlone() {
	type placed struct {
		*template.Template
		id string
	}
	isDeployed := map[placed]bool{}
	for _, v := range slices.Concat(p.before.versions, p.after.versions) {
		if !v.isInSource() {
			isDeployed[placed{v.at.In.Template, v.ID}] = true
		}
	}
	seen := map[*template.Template]bool{}
	for _, nested := range slices.Clone(p.after.all) {
		old := p.otherStack[nested]
		if old == nil || nested.Parent.In == nil || seen[nested.Template] || rootOf(nested).DeployedName() != "" {
			continue
		}
		seen[nested.Template] = true
		isOff := func(r *model.Resource) bool {
			return !isDeployed[placed{old.Template, r.ID}] && !isDeployed[placed{nested.Template, r.ID}]
		}
		if slices.ContainsFunc(p.after.byStack[nested.Stack], isOff) {
			p.pair(p.before.addAlone(old.Template, isOff), p.after.addAlone(nested.Template, isOff))
		}
	}
}

// addAlone adds a template as a top-level stack, with some of its own resources.
func (s *side) addAlone(t *template.Template, wanted func(*model.Resource) bool) *template.Instance {
	first, roots := len(s.versions), template.Instances([]*template.Template{t})
	s.addStacks(roots, func(in *template.Instance, r *model.Resource) bool { return in == roots[0] && wanted(r) })
	for _, v := range s.versions[first:] {
		v.isAlone = true
	}
	return roots[0]
}
