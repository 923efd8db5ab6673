package rules

import (
	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

// CheckChanges runs the enabled rules about a deployment.
func CheckChanges(changes []*plan.Change, enabled func(id string) bool) []diag.Finding {
	checks := []struct {
		rule  *Rule
		check func(*pass, *plan.Change)
	}{
		{serviceTokenChanged, checkTokenChange}, {renameDeletes, checkRename}, {noUpdateTrigger, checkIdleEdit}, {physicalIDChurn, checkChurningUpdate},
	}
	var found findings
	for _, c := range checks {
		for _, change := range changes {
			if enabled(c.rule.ID) && change.Old != nil && change.New != nil && !change.New.Library {
				c.check(&pass{Subject: change.New.Subjects[0], rule: c.rule, found: &found}, change)
			}
		}
	}
	return found.finish()
}

// severityOf is an error for what will happen, and a warning for what may.
func severityOf(certainty plan.Certainty) diag.Severity {
	if certainty == plan.Will {
		return diag.Error
	}
	return diag.Warning
}

// causes labels what changes, and what makes it change.
func causes(reason plan.Reason) []source.Label {
	return []source.Label{{Span: reason.Span, Message: reason.String()}}
}

// checkIdleEdit is no-update-trigger for one deployment.
func checkIdleEdit(p *pass, change *plan.Change) {
	if change.Edit.Certainty == plan.No || change.Sends == plan.Will || change.Kind == plan.Refused || runsOnce(change.New) {
		return
	}
	finding := diag.Finding{
		Severity: diag.Note, Related: causes(change.Edit), Help: mendFirst(p.Subject) + triggerAdvice(p.Resource),
		Message: "in the handler of " + who + ", " + change.Edit.String(),
	}
	trigger := hazard.Trigger(p.Subject)
	if trigger != nil && trigger.Value.IsScalar() && len(trigger.Value.Refs) == 0 {
		finding.Help = mendFirst(p.Subject) + "Change " + trigger.Name + " too, if the handler should run again."
		finding.Related = append(finding.Related, source.Label{Span: trigger.Value.Span, Message: trigger.Name + " stays the same"})
	}
	switch parameter := change.New.TriggerParameter(); {
	case change.Sends == plan.May:
		finding.Message += ", but it may not run: " + change.Why()
	case parameter != "":
		finding.Message += ", but it runs only if this deployment gives the parameter " + parameter + " a new value"
	default:
		finding.Message += ", but no property does, so CloudFormation sends no Update and it will not run"
	}
	if change.Edit.Certainty == plan.Will && change.Sends == plan.No {
		finding.Severity = diag.Warning
	}
	p.report(finding)
}

func runsOnce(v *plan.Version) bool {
	for _, s := range v.Subjects {
		if s.Life == nil || !hazard.RunsOnce(s.Life) {
			return false
		}
	}
	return true
}

// checkChurningUpdate is physical-id-churn for one deployment.
func checkChurningUpdate(p *pass, change *plan.Change) {
	churn := change.Churn
	if churn == nil {
		return
	}
	p.Subject = churn.Subject
	finding := churnFinding(p.Subject, churn.Churn)
	finding.Severity = min(finding.Severity, severityOf(churn.Certainty))
	sends := "sends"
	if change.Sends == plan.May {
		sends = "may send"
	}
	finding.Message = "this deployment " + sends + " an Update: " + finding.Message
	finding.Related = append(causes(change.Properties[0]), finding.Related...)
	if churn.Moved != "" {
		finding.Help += "\nThis time " + churn.Moved + " changes too, so check whether anything still uses what its old value names."
	}
	p.report(finding)
}
