package plan

import (
	"context"
	"slices"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
)

// A Plan is what a deployment does.
type Plan struct {
	// Changes are those of the new version's resources, in their order, and then the removals.
	Changes []*Change
	// Unanalysed are the resources whose handlers are out of view, so that an edit may go unseen.
	Unanalysed      []diag.Unanalysed
	Errors, Notices []*source.Error
}

type planner struct {
	Plan
	ctx           context.Context
	before, after *side
	evaluator     *lifecycle.Evaluator // of the new version

	otherStack map[*template.Instance]*template.Instance // the other version of each, both ways
	oneSided   map[*template.Instance]bool               // nested stacks whose other version is out of view
	compared   map[[2]*expression]Difference
	updates    map[*Version]*Change // by the new version; nil if nothing changes
	edits      map[editKey]Reason
}

// Compare plans the deployment of one version over another.
func Compare(ctx context.Context, before, after Side) *Plan {
	p := &planner{
		ctx: ctx, before: newSide(before), after: newSide(after), evaluator: lifecycle.NewEvaluator(after.Store),
		otherStack: map[*template.Instance]*template.Instance{}, oneSided: map[*template.Instance]bool{},
		compared: map[[2]*expression]Difference{}, updates: map[*Version]*Change{}, edits: map[editKey]Reason{},
	}
	p.pairStacks()
	p.pairAlone()

	var additions []*Change
	for _, v := range p.after.versions {
		p.noteUnseen(v, "")
		if old := p.otherVersion(v, p.after, p.before); old != nil {
			if !isUnseen(v) {
				p.noteUnseen(old, "in the old version, ")
			}
			if change := p.update(old, v); change != nil {
				p.Changes = append(p.Changes, change)
			}
		} else if p.isComparable(v) {
			change := p.addition(v)
			p.Changes, additions = append(p.Changes, change), append(additions, change)
		}
	}
	for _, v := range p.before.versions {
		if p.otherVersion(v, p.before, p.after) == nil && p.isComparable(v) {
			p.noteUnseen(v, "")
			p.remove(v, additions)
		}
	}
	for _, in := range slices.Concat(p.before.all, p.after.all) {
		if err := in.Err(); err != nil {
			p.Errors = append(p.Errors, err)
		}
	}
	return &p.Plan
}

// otherVersion returns the resource that CloudFormation takes for the same one, or nil.
func (p *planner) otherVersion(v *Version, own, other *side) *Version {
	if !v.isInSource() {
		d, _ := p.counterpart(v.at)
		return other.deployed[d]
	}
	key := v.sourceKey()
	if i := slices.Index(own.declared[key], v); i < len(other.declared[key]) {
		return other.declared[key][i]
	}
	return nil
}

// isComparable reports whether the other version is known to lack a resource, and not just unread.
func (p *planner) isComparable(v *Version) bool {
	if slices.ContainsFunc(lineage(v.at), func(d template.Deployed) bool { return p.oneSided[d.In] }) {
		return false
	}
	return !p.before.Damaged && !p.after.Damaged || p.otherStack[v.at.In] != nil
}

func isUnseen(v *Version) bool {
	return slices.ContainsFunc(v.Subjects, func(s *lifecycle.Subject) bool { return s.Unseen != nil })
}

func (p *planner) noteUnseen(v *Version, prefix string) {
	for _, s := range v.Subjects {
		if s.Unseen != nil {
			entry := diag.Unanalysed{Resource: v.Resource, Unseen: *s.Unseen}
			entry.Reason = prefix + entry.Reason
			p.Unanalysed = append(p.Unanalysed, entry)
		}
	}
}

// existence says whether a resource is deployed at all, and why that is open.
func (v *Version) existence() (Certainty, string) {
	if len(v.when.Args) == 0 {
		return Will, ""
	}
	for _, d := range lineage(v.at) {
		if name := d.Condition(); name != "" {
			return May, "if the condition " + name + " holds"
		}
	}
	return May, "if its condition holds"
}

func (p *planner) addition(v *Version) *Change {
	event := Event{Type: Create, Subjects: v.Subjects}
	event.Certainty, event.Why = v.existence()
	if event.Why == "" && !v.isInSource() && p.otherStack[v.at.In] == nil {
		event.Why = "its stack is new"
	}
	return &Change{Kind: Added, New: v, Events: []Event{event}}
}
