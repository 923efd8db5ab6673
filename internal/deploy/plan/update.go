package plan

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
)

// update plans a resource that both versions have. It returns nil if nothing about it changes.
func (p *planner) update(before, after *Version) *Change {
	change, known := p.updates[after]
	if !known {
		p.updates[after] = nil // ends a cycle of references
		change = p.updateAnew(before, after)
		p.updates[after] = change
	}
	return change
}

func (p *planner) updateAnew(before, after *Version) *Change {
	c := &Change{Old: before, New: after, Edit: p.handlerEdit(before, after), Refusal: p.refusal(before, after)}
	c.Properties = p.changedProperties(before, after, c.Edit)
	for _, reason := range c.Properties {
		if reason.Name == timeoutKey {
			reason.Certainty = May // whether this alone sends an Update is not documented
		}
		c.Sends = max(c.Sends, reason.Certainty)
	}
	if p.compare(before.when, after.when).Certainty != No {
		c.Kind, c.Sends, c.Refusal.Certainty = Conditional, min(c.Sends, May), min(c.Refusal.Certainty, May)
	}
	if after.isAlone {
		c.Sends, c.Refusal.Certainty = min(c.Sends, May), min(c.Refusal.Certainty, May)
	}
	if c.Refusal.Certainty == Will {
		c.Kind, c.Sends = Refused, No
		return c
	}
	if c.Kind == Conditional && len(before.when.Args) > 0 {
		c.Events = append(c.Events, Event{Type: Create, Certainty: May, Why: "if its condition now holds and did not", Subjects: after.Subjects})
	}
	if c.Sends != No {
		c.Events = append(c.Events, Event{Type: Update, Certainty: c.Sends, Why: c.Why(), Subjects: after.Subjects})
		p.followUpdate(c)
	}
	if c.Kind == Conditional && len(after.when.Args) > 0 {
		c.Events = append(c.Events, Event{
			Type: Delete, Certainty: May, Why: "if its condition no longer holds", Retained: before.RetainedOnDelete, Subjects: after.Subjects,
		})
	}
	switch {
	case c.Refusal.Certainty != No:
		c.Kind = Refused
	case c.Kind != "":
	case c.Sends != No:
		c.Kind = Updated
	case c.Edit.Certainty != No:
		c.Kind = HandlerChanged
	default:
		return nil
	}
	return c
}

func (p *planner) refusal(before, after *Version) Reason {
	if before.Type.IsScalar() && after.Type.IsScalar() && before.Type.Text != after.Type.Text {
		return Reason{Difference: changed, Name: "Type", Span: after.Type.Span}
	}
	// In CDK source, a token is told by the construct that it comes from.
	if old, current := before.Providers[0].Chain, after.Providers[0].Chain; after.isInSource() && len(old) > 0 && len(current) > 0 {
		reason := Reason{Name: tokenKey, Span: after.Token.Span}
		if old[0].Message != current[0].Message {
			isSure := len(before.Providers) == 1 && len(after.Providers) == 1
			reason.Difference = because(certainIf(isSure), current[0].Span, current[0].Message+" takes the place of "+old[0].Message)
		}
		return reason
	}
	return Reason{Difference: p.compare(before.settings.Get(tokenKey), after.settings.Get(tokenKey)), Name: tokenKey, Span: after.Token.Span}
}

// changedProperties returns the properties that change, the surest first.
func (p *planner) changedProperties(before, after *Version, edit Reason) []Reason {
	var reasons []Reason
	for _, name := range fieldsOf(before.settings, after.settings) {
		value := after.settings.Get(name)
		reason := Reason{Difference: p.compare(before.settings.Get(name), value), Name: name, Span: after.Span}
		if value != nil {
			reason.Span = value.Span.Or(reason.Span)
		}
		if after.isInSource() && edit.Certainty != No {
			reason.Difference = reason.Difference.or(atSynthesis(after.Properties.Get(name), edit))
		}
		if name != tokenKey && reason.Certainty != No {
			reasons = append(reasons, reason)
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return int(b.Certainty - a.Certainty) })
	return reasons
}

// atSynthesis says whether a value of CDK source comes out differently once the handler is edited.
func atSynthesis(value model.Value, edit Reason) Difference {
	d := same
	for _, ref := range value.AllRefs() {
		switch ref.Kind {
		case model.CurrentVersion:
			d = d.or(because(edit.Certainty, ref.Span, "it follows the handler"))
		case model.Timestamp, model.Random:
			d = d.or(because(Will, ref.Span, "each synthesis gives it a new value"))
		case model.Digest, model.Unread:
			d = d.or(because(May, ref.Span, "it is known only after synthesis"))
		default:
		}
	}
	return d
}

// Why says in a few words which properties send the Update.
func (c *Change) Why() string {
	const most = 3
	var clauses []string
	for _, reason := range c.Properties[:min(len(c.Properties), most)] {
		clauses = append(clauses, reason.String())
	}
	switch {
	case len(c.Properties) > most:
		clauses = append(clauses, "and more")
	case c.New.isAlone:
		clauses = append(clauses, "its parents switch it off, so only if the template is deployed by itself")
	case c.OnlyTimeoutChanges():
		return "only " + clauses[0]
	}
	return strings.Join(clauses, "; ")
}

// OnlyTimeoutChanges reports whether ServiceTimeout is the one property that changes.
func (c *Change) OnlyTimeoutChanges() bool {
	return len(c.Properties) == 1 && c.Properties[0].Name == timeoutKey
}

// property says whether a property changes.
func (c *Change) property(name string) Certainty {
	if i := slices.IndexFunc(c.Properties, func(r Reason) bool { return r.Name == name }); i >= 0 {
		return c.Properties[i].Certainty
	}
	return No
}

// customAttribute says whether Ref or GetAtt of a custom resource gives another value.
func (p *planner) customAttribute(before, after template.Deployed, attribute string) Difference {
	old, current := p.before.deployed[before], p.after.deployed[after]
	if old == nil || current == nil {
		return same
	}
	c := p.update(old, current)
	switch {
	case c == nil || c.Sends == No:
		return same
	case attribute != "":
		return because(min(c.Sends, c.changesData()), after.Span, after.ID+" is updated")
	}
	if i := slices.IndexFunc(c.Events, func(e Event) bool { return e.Type == NewID }); i >= 0 {
		return because(c.Events[i].Certainty, after.Span, after.ID+" gets a new id")
	}
	if current.SDKCalls == nil && slices.ContainsFunc(current.Subjects, isOutOfView) {
		return because(May, after.Span, after.ID+" is updated by a handler that is out of view")
	}
	return same
}

// TriggerParameter returns a parameter of the top-level stack that a trigger holds, or "".
// A deployment can bump that without any change to the files.
func (v *Version) TriggerParameter() string {
	trigger := hazard.Trigger(v.Subjects[0])
	if trigger == nil {
		return ""
	}
	return parameterIn(v.settings.Get(trigger.Name))
}

func parameterIn(e *expression) string {
	switch {
	case e == nil:
		return ""
	case e.Op == template.Parameter && !strings.HasPrefix(e.Text, "AWS::"):
		return e.Text
	}
	for _, inner := range e.Args {
		if name := parameterIn(inner); name != "" {
			return name
		}
	}
	return ""
}
