package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// leastLikeness is the share that two templates must have in common to be one that has moved. Git asks the same.
const leastLikeness = 0.5

// pairMoved pairs each template that is gone with the new one that is most like it.
func (p *planner) pairMoved() {
	type candidate struct {
		before, after *template.Instance
		likeness      float64
	}
	var candidates []candidate
	news := p.movable(p.after)
	for _, old := range p.movable(p.before) {
		for _, current := range news {
			// The lines say little once a template is converted or formatted, and the ids once resources are renamed.
			lines, ids := overlap(old.lines, current.lines), overlap(old.resources, current.resources)
			if max(lines, ids) >= leastLikeness {
				candidates = append(candidates, candidate{old.Instance, current.Instance, lines + ids})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if p.otherStack[c.before] == nil && p.otherStack[c.after] == nil {
			p.pair(c.before, c.after)
			p.Notices = append(p.Notices, &source.Error{Path: c.after.File.Path, Line: 1,
				Message: "compared with " + paths.Rel(p.before.Dir, c.before.File.Path) + ", which it seems to have been moved from"})
		}
	}
}

// A likeness holds what a template is recognised by.
type likeness struct {
	*template.Instance
	lines, resources map[string]bool
}

// movable returns the unpaired templates. A stack of an assembly has a name, and another name is another stack.
func (p *planner) movable(s *side) []likeness {
	var all []likeness
	for _, root := range s.roots {
		if p.otherStack[root] != nil || root.DeployedName() != "" {
			continue
		}
		l := likeness{root, map[string]bool{}, map[string]bool{}}
		for line := range strings.Lines(root.File.Content) {
			l.lines[strings.TrimSpace(line)] = true
		}
		for _, r := range root.Resources() {
			l.resources[r.ID+" "+r.Type] = true
		}
		all = append(all, l)
	}
	return all
}

// overlap returns the share of the larger set that is in both.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}
