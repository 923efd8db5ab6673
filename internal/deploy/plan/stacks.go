package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// pairStacks finds the new version of each old stack, trying the surest signs first.
func (p *planner) pairStacks() {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	keys := []func(file string, in *template.Instance) string{
		func(file string, in *template.Instance) string { return file + "\x00" + in.DeployedName() },
		func(file string, in *template.Instance) string { return stem(file) + "\x00" + in.DeployedName() },
		func(file string, in *template.Instance) string {
			return cmp.Or(in.DeployedName(), strings.TrimSuffix(stem(path.Base(file)), ".template"))
		},
	}
	for round, key := range keys {
		olds, news := p.unpaired(p.before, key), p.unpaired(p.after, key)
		for name, group := range olds {
			// The documents of one file go in order. A mere likeness of names must be the only one.
			if others := news[name]; round == 0 || len(group) == 1 && len(others) == 1 {
				for i := range min(len(group), len(others)) {
					p.pair(group[i], others[i])
				}
			}
		}
	}
	if len(p.before.roots) == 1 && len(p.after.roots) == 1 && p.otherStack[p.before.roots[0]] == nil {
		p.pair(p.before.roots[0], p.after.roots[0])
	}
	p.pairMoved()
}

func (p *planner) unpaired(s *side, key func(string, *template.Instance) string) map[string][]*template.Instance {
	groups := map[string][]*template.Instance{}
	for _, root := range s.roots {
		if p.otherStack[root] == nil {
			name := key(paths.Rel(s.Dir, root.File.Path), root)
			groups[name] = append(groups[name], root)
		}
	}
	return groups
}

// pair records two versions of a stack, and of the stacks that they nest under one logical id.
func (p *planner) pair(before, after *template.Instance) {
	p.otherStack[before], p.otherStack[after] = after, before
	for _, r := range before.Resources() {
		old := template.Deployed{In: before, Resource: r}
		current, kept := p.counterpart(old)
		if !kept || !old.IsStack() || !current.IsStack() || !slices.Contains(after.Resources(), current.Resource) {
			continue
		}
		if a, b := old.Child(), current.Child(); a != nil && b != nil {
			p.pair(a, b)
		} else if a != nil || b != nil {
			p.oneSided[cmp.Or(a, b)] = true
			p.Notices = append(p.Notices, source.ErrorAt(current.Span,
				"the nested stack "+current.ID+" is not compared: its template is in view in only one of the two versions"))
		}
	}
}

// lineage returns a resource and the stack resources that deploy it, innermost first.
func lineage(d template.Deployed) []template.Deployed {
	var all []template.Deployed
	for ; d.Resource != nil; d = d.In.Parent {
		all = append(all, d)
	}
	return all
}

func rootOf(in *template.Instance) *template.Instance {
	for in != nil && in.Parent.In != nil {
		in = in.Parent.In
	}
	return in
}

// stackName names a stack by its construct path, or by its file and the nested stacks that lead to it.
func (s *side) stackName(in *template.Instance) string {
	switch {
	case rootOf(in).DeployedName() != "":
		return in.Stack.Name
	case in.Parent.In != nil:
		return s.stackName(in.Parent.In) + "/" + in.Parent.ID
	}
	return paths.Rel(s.Dir, in.File.Path)
}
