package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// remove plans a resource that only the old version has. If one of the additions takes over from
// it, that becomes a rename.
func (p *planner) remove(v *Version, additions []*Change) {
	event := Event{Type: Delete, Subjects: p.deleters(v), Retained: p.isRetained(v)}
	event.Certainty, event.Why = v.existence()
	if v.at.In != nil && p.stacks[rootOf(v.at.In)] == nil {
		event.Certainty, event.Why = May, "its template is gone, which deletes nothing until the stack is deleted"
	}
	var successor *Change
	var loss *Loss
	for _, added := range additions {
		if !p.deployTogether(v, added.New) {
			continue
		}
		// Several resources can give way to one, and each of their Deletes is a loss.
		if l := p.loss(&Change{Old: v, New: added.New}, event.Subjects); l != nil && (loss == nil || l.Certainty > loss.Certainty || successor.Old != nil && added.Old == nil) {
			successor, loss = added, l
		} else if successor == nil && added.Old == nil && p.isCopy(v, added.New) {
			successor = added
		}
	}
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

// isRetained reports whether the deployed template keeps a resource, or the nested stack that goes with it.
func (p *planner) isRetained(v *Version) bool {
	return v.RetainedOnDelete || slices.ContainsFunc(lineage(v.at), func(d template.Deployed) bool {
		_, kept := p.counterpart(d)
		policy := d.Policy("DeletionPolicy")
		return !kept && p.stacks[d.In] != nil && policy.Is(template.Literal) && strings.HasPrefix(policy.Text, "Retain")
	})
}

func (p *planner) deployTogether(before, after *Version) bool {
	if before.at.In == nil || after.at.In == nil {
		return before.at.In == after.at.In && before.StackName == after.StackName
	}
	return p.stacks[rootOf(before.at.In)] == rootOf(after.at.In)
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
		if function == nil || p.editOf(s.Provider.Handler, function, v.at.In, in).Certainty == No {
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
	if of.at.In == nil {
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
	return p.refusal(before, after).Certainty == No || before.Subjects[0].Life != nil && p.edit(before, after).Certainty == No
}

func labelOf(call *lifecycle.Call) source.Label {
	return source.Label{Span: call.Span, Message: call.Name}
}

// sdkDamage returns the onDelete call of an AwsCustomResource, and whether it removes or undoes something.
func sdkDamage(call *model.SDKCall) (source.Label, bool) {
	if call == nil || call.Action == "" {
		return source.Label{}, false
	}
	effect := library.EffectOfCall(call.Service, call.Action)
	return source.Label{Span: call.Span, Message: call.Service + "." + call.Action}, effect.Changes()
}

// loss returns what the Delete of c.Old removes from under c.New, or nil.
func (p *planner) loss(c *Change, deleters []*lifecycle.Subject) (worst *Loss) {
	if c.Old.SDKCalls != nil {
		worst = p.sdkLoss(c)
	}
	for _, s := range deleters {
		if s.Life == nil {
			continue
		}
		for _, call := range hazard.Damage(s.Life) {
			if loss := p.callLoss(c, s, call); loss != nil && (worst == nil || loss.Certainty > worst.Certainty) {
				worst = loss
			}
		}
	}
	if worst != nil && (c.New.isAlone || p.compare(c.Old.when, c.New.when).Certainty != No) {
		worst.Certainty = May
	}
	return worst
}

func (p *planner) callLoss(c *Change, deleter *lifecycle.Subject, call *lifecycle.Call) *Loss {
	sources := call.Sources
	if sources.Has(origin.PhysicalID) {
		// The id names the target, so that is the same only if both Creates answer alike.
		made, ok := sharedID(c.Old.Subjects[0], c.New.Subjects[0])
		if !ok {
			return nil
		}
		sources = slices.Concat(sources, made)
	}
	loss := &Loss{Certainty: Will, Call: labelOf(call)}
	for _, s := range sources {
		switch {
		case s.Kind == origin.LogicalID, s.Kind == origin.StackID && p.stacks[c.Old.at.In] != c.New.at.In:
			return nil
		case s.Kind != origin.Property || slices.Contains(loss.Target, s.Name):
		case p.compare(c.Old.settings.Get(s.Name), c.New.settings.Get(s.Name)).Certainty != No:
			return nil
		default:
			loss.Target = append(loss.Target, s.Name)
			if c.Old.at.In == nil && slices.ContainsFunc(c.Old.Properties.Get(s.Name).AllRefs(), func(ref model.Ref) bool { return ref.Kind == model.Unread }) {
				loss.Certainty = May
			}
		}
	}
	if !p.managesAlike(c, deleter, call, len(loss.Target) > 0) {
		return nil
	}
	return loss
}

// sharedID returns what the id of a Create is made from, if two handlers make it in one way and of nothing fresh.
func sharedID(before, after *lifecycle.Subject) (lifecycle.Sources, bool) {
	if before.Life == nil || after.Life == nil || len(before.Life.Create.Successes()) == 0 || len(after.Life.Create.Successes()) == 0 {
		return nil, false
	}
	a, b := before.Life.Create.Successes()[0].ID, after.Life.Create.Successes()[0].ID
	isSettled := !a.Sources.Has(origin.Volatile|origin.Creation|eval.Unread) && (a.Known || len(a.Sources) > 0)
	return a.Sources, isSettled && a.Text == b.Text && a.String() == b.String()
}

// managesAlike reports whether the new resource looks after the kind of thing that a call of the
// old one removes. Without properties that name the target, the handler itself has to be the same.
func (p *planner) managesAlike(c *Change, deleter *lifecycle.Subject, call *lifecycle.Call, isNamed bool) bool {
	return slices.ContainsFunc(c.New.Subjects, func(s *lifecycle.Subject) bool {
		if s.Life == nil {
			return isNamed && c.Old.Type.Text == c.New.Type.Text && strings.HasPrefix(c.New.Type.Text, "Custom::")
		}
		// Its properties can send a shared handler down another path.
		removesAlike := slices.ContainsFunc(hazard.Damage(s.Life), func(own *lifecycle.Call) bool { return own.Name == call.Name })
		old := c.Old.Subjects[0].Provider.Handler
		if survivor, _ := p.survivor(deleter.Life.Function, c.Old); old == nil || deleter.Life.Function == s.Life.Function || survivor == s.Life.Function {
			return removesAlike || isNamed && c.Old.Type.Text == c.New.Type.Text && len(hazard.Damage(s.Life)) == 0 && createsAlike(deleter, s)
		}
		if !isNamed {
			return removesAlike && p.editOf(old, s.Life.Function, c.Old.at.In, c.New.at.In).Certainty == No
		}
		return (removesAlike || createsAlike(deleter, s)) && p.environment(old, s.Life.Function, c.Old.at.In, c.New.at.In, true).Certainty == No
	})
}

// createsAlike reports whether two Creates share a call that changes something.
func createsAlike(a, b *lifecycle.Subject) bool {
	return slices.ContainsFunc(a.Life.Create.Calls, func(call *lifecycle.Call) bool {
		return call.IsOutside() && call.Effect.Changes() &&
			slices.ContainsFunc(b.Life.Create.Calls, func(other *lifecycle.Call) bool { return other.Name == call.Name })
	})
}

// sdkLoss is callLoss for an AwsCustomResource: its onDelete names what the new resource's calls name.
func (p *planner) sdkLoss(c *Change) *Loss {
	before, after := c.Old.SDKCalls, c.New.SDKCalls
	call, destroys := sdkDamage(before.Delete)
	if !destroys || after == nil {
		return nil
	}
	isSame := func(a, b model.Value) bool { return p.compareModels(c, a, b).Certainty == No }
	isSameCall := func(a, b *model.SDKCall) bool {
		return a != nil && b != nil && strings.EqualFold(a.Service, b.Service) && strings.EqualFold(a.Action, b.Action)
	}
	made, makes := cmp.Or(before.Create, before.Update), cmp.Or(after.Create, after.Update)
	if before.Delete.UsesID && (made == nil || makes == nil || made.ID.Kind == model.Absent || !isSame(made.ID, makes.ID)) {
		return nil
	}
	namer := after.Delete
	if !isSameCall(before.Delete, namer) {
		if namer = makes; !isSameCall(made, makes) {
			return nil
		}
	}
	loss := &Loss{Certainty: Will, Call: call}
	for _, field := range before.Delete.Parameters.Fields {
		if !isSame(field.Value, namer.Parameters.Get(field.Name)) {
			return nil
		}
		loss.Target = append(loss.Target, field.Name)
	}
	if before.Delete.Parameters.Kind == model.Unknown {
		return nil
	}
	return loss
}
