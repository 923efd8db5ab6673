package plan

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
)

// remove plans a resource that only the old version has. If one of the additions takes over from
// it, that becomes a rename.
func (p *planner) remove(v *Version, additions []*Change) {
	event := Event{Type: Delete, Subjects: p.deleters(v), Retained: p.isRetained(v)}
	event.Certainty, event.Why = v.existence()
	if !v.isInSource() && p.otherStack[rootOf(v.at.In)] == nil {
		event.Certainty, event.Why = May, "its template is gone, which deletes nothing until the stack is deleted"
	}
	successor, loss := p.successorOf(v, event.Subjects, additions)
	if successor == nil {
		p.Changes = append(p.Changes, &Change{Kind: Removed, Old: v, Events: []Event{event}})
		return
	}
	if successor.Old != nil {
		successor = &Change{New: successor.New}
		p.Changes = append(p.Changes, successor)
	}
	event.Why = strings.TrimSuffix("of "+v.ID+", "+event.Why, ", ")
	successor.Kind, successor.Old, successor.Events = Renamed, v, append(successor.Events, event)
	if !event.Retained {
		successor.Loss = loss
	}
}

// successorOf returns the addition that takes over from a removed resource, or nil. That is the one
// which loses most by its Delete, or else a copy of it. Several resources can give way to one, and
// each of their Deletes is a loss, but an addition that has no predecessor yet is preferred.
func (p *planner) successorOf(v *Version, deleters []*lifecycle.Subject, additions []*Change) (successor *Change, worst *Loss) {
	for _, added := range additions {
		if !p.deployTogether(v, added.New) {
			continue
		}
		loss, isUnclaimed := p.loss(&Change{Old: v, New: added.New}, deleters), added.Old == nil
		if loss != nil && (worst == nil || loss.Certainty > worst.Certainty || successor.Old != nil && isUnclaimed) {
			successor, worst = added, loss
		} else if successor == nil && isUnclaimed && p.isCopy(v, added.New) {
			successor = added
		}
	}
	return successor, worst
}

// isRetained reports whether the deployed template keeps a resource, or the nested stack that goes with it.
func (p *planner) isRetained(v *Version) bool {
	return v.RetainedOnDelete || slices.ContainsFunc(lineage(v.at), func(d template.Deployed) bool {
		_, kept := p.counterpart(d)
		policy := d.Policy("DeletionPolicy")
		return !kept && p.otherStack[d.In] != nil && policy.Is(template.Literal) && strings.HasPrefix(policy.Text, "Retain")
	})
}

func (p *planner) deployTogether(before, after *Version) bool {
	if before.isInSource() || after.isInSource() {
		return before.at.In == after.at.In && before.StackName == after.StackName
	}
	return p.otherStack[rootOf(before.at.In)] == rootOf(after.at.In)
}

// deleters returns the handlers that get a removed resource's Delete. It comes in the clean-up,
// when a function that stays already has its new code.
func (p *planner) deleters(v *Version) []*lifecycle.Subject {
	subjects := slices.Clone(v.Subjects)
	for i, s := range subjects {
		if s.Life == nil {
			continue
		}
		function, in := p.survivor(s.Provider.Handler, v)
		if function == nil || p.functionEdit(s.Provider.Handler, function, v.at.In, in).Certainty == No {
			continue
		}
		provider := *s.Provider
		provider.Handler, provider.IsComplete = function, nil
		subjects[i] = &lifecycle.Subject{Resource: s.Resource, Provider: &provider}
		if err := p.evaluator.Evaluate(p.ctx, subjects[i]); err != nil {
			p.Errors = append(p.Errors, err)
		}
	}
	return subjects
}

// survivor returns the new version of an old resource's function, or nil if it is removed or replaced.
func (p *planner) survivor(function *model.Function, of *Version) (*model.Function, *template.Instance) {
	if of.isInSource() {
		for _, v := range p.after.versions {
			if handler := v.Providers[0].Handler; p.deployTogether(of, v) && handler != nil && handler.ID == function.ID {
				return handler, nil
			}
		}
		return nil, nil
	}
	before := p.before.deployment(function, of.at.In)
	if before.In == nil {
		return nil, nil
	}
	after, kept := p.counterpart(before)
	if !kept || len(after.Functions()) == 0 || p.replaced(before, after).Certainty == Will {
		return nil, nil
	}
	return after.Functions()[min(slices.Index(before.Functions(), function), len(after.Functions())-1)], after.In
}

// isCopy reports whether two resources differ in nothing but their ids and their providers' ids.
func (p *planner) isCopy(before, after *Version) bool {
	if before.Type.Text != after.Type.Text || len(p.changedProperties(before, after, Reason{})) > 0 {
		return false
	}
	return p.refusal(before, after).Certainty == No || before.Subjects[0].Life != nil && p.handlerEdit(before, after).Certainty == No
}
