package rules

import (
	"regexp"
	"slices"

	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

var missingAttribute = &Rule{
	ID:       "missing-attribute",
	Summary:  "The stack reads an attribute that the handler does not return.",
	Severity: diag.Error,
	check:    checkAttributes,
	Page: func() Page {
		return Page{
			What: doc(`
- **error**: ‹GetAtt› or ‹Sub› reads a key that the ‹Data› of a successful Create lacks. For an ‹AwsCustomResource›,
  ‹outputPaths› drops the field, or there is no call on Create.
- **warning**: only the ‹Data› of an Update lacks it, or has it under a condition that Create does not. An ‹AwsCustomResource›
  without ‹onUpdate› returns none.

Keys are flat: a nested object does not answer a dotted name. ‹Data› whose keys are made at run time is not judged, and
keys that an isComplete handler adds count. In a CDK app, a token counts only if it is used.`),
			Why: doc(`
Each response replaces all of a resource's attributes. Reading one that is not there fails the deployment, after the
handler has done its work.`),
			Bad:        sample{code: echoHandler, rest: modeOutput}.example().with("Setting.Mode", "Setting.Value"),
			Good:       sample{code: echoHandler, rest: modeOutput}.example(),
			References: []string{responsePage},
		}
	},
}

const modeOutput = `
Outputs:
  Mode:
    Value: !GetAtt Setting.Mode`

func checkAttributes(p *pass) {
	reads := slices.DeleteFunc(slices.Clone(p.Resource.Reads), func(read model.Read) bool { return slices.Contains(p.Provider.Unread, read.Attribute) })
	if calls := p.Resource.SDKCalls; calls != nil && len(reads) > 0 {
		p.checkResponseFields(calls, reads)
	}
	if p.Life == nil || p.respondsBehindFramework() || p.Provider.Polls && p.Complete == nil {
		return
	}
	var neverGiven, absentOnCreate, absentOnUpdate []model.Read
	for _, read := range reads {
		mayHave := func(answer *lifecycle.Answer) bool { return !answer.Data.Lacks(read.Attribute) }
		switch isAbsent := p.lacking(p.Life.Create, read) != nil; {
		case isAbsent && read.IsOffered && p.writesKey(read.Attribute): // it is meant for other settings than this resource's
		case isAbsent && !slices.ContainsFunc(p.Life.Create.Successes(), mayHave):
			neverGiven = append(neverGiven, read)
		case isAbsent && read.IsOffered: // it is meant for those settings that give it
		case isAbsent:
			absentOnCreate = append(absentOnCreate, read)
		case p.lacking(p.Life.Update, read) != nil:
			absentOnUpdate = append(absentOnUpdate, read)
		case !read.IsOffered && p.Complete == nil:
			p.doubtAttribute(read)
		}
	}
	// A key that no answer has is a fault of its own, which a path that lacks all keys would hide.
	p.reportAbsent(p.Life.Create, neverGiven, diag.Error, ", so the deployment fails")
	p.reportAbsent(p.Life.Create, absentOnCreate, diag.Error, ", and the deployment then fails")
	p.reportAbsent(p.Life.Update, absentOnUpdate, diag.Warning, ", so any change to its properties fails the deployment")
}

// doubtAttribute lists the resource if it cannot be told whether Data has an attribute: the keys were not computed,
// or Create gives it only under a condition, which may well hold wherever the stack reads it.
func (p *pass) doubtAttribute(read model.Read) {
	for _, request := range []*lifecycle.Request{p.Life.Create, p.Life.Update} {
		for _, answer := range request.Successes() {
			unseen := model.Unseen{Remedy: "check that Data has the attribute wherever it is read", Span: answer.Span, Partial: true}
			switch data := answer.Data; {
			case answer.AfterFault || answer.Doubtful || answer.Flaws != nil:
				continue
			case data.Lost != nil && !slices.Contains(data.Names, read.Attribute):
				unseen.Reason, unseen.Span = data.Lost.Reason+", so Data may lack ", data.Lost.Span
			case !data.Open && slices.Contains(data.Optional, read.Attribute):
				unseen.Reason = "a test that is not computed decides whether Data has "
			default:
				continue
			}
			unseen.Reason = "on " + string(request.Type) + ", " + unseen.Reason + read.Attribute + ", which the stack reads"
			p.doubt(unseen)
			return
		}
	}
}

// writesKey reports whether the handler's source sets a key anywhere, even on a path that this resource never takes.
func (p *pass) writesKey(name string) bool {
	assignment := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `["']?\]?\s*[:=][^=]`)
	return slices.ContainsFunc(p.Files, func(file *source.File) bool { return assignment.MatchString(file.Content) })
}

// checkResponseFields judges what the stack reads of an AwsCustomResource.
func (p *pass) checkResponseFields(calls *model.SDKCalls, reads []model.Read) {
	if calls.Create == nil {
		p.report(diag.Finding{
			Severity: diag.Error, Span: reads[0].Span,
			Message: "the stack reads " + reads[0].Attribute + " of " + who + ", which makes no call on Create, so the deployment fails",
			Help:    "Give it an onCreate or onUpdate call that returns the field.",
		})
		return
	}
	switch {
	case p.reportDropped(calls.Create, reads, diag.Error, "the deployment fails"):
	case calls.Update != nil:
		p.reportDropped(calls.Update, reads, diag.Warning, "any change to it fails the deployment")
	default:
		p.report(diag.Finding{
			Severity: diag.Warning, Span: reads[0].Span,
			Message: who + " has no onUpdate, so it returns no " + reads[0].Attribute + " on Update and any change to it fails the deployment",
			Help:    "Give it an onUpdate call that returns the same fields.",
		})
	}
}

// reportDropped reports the first field that is read although a call's outputPaths drops it, and whether there is one.
func (p *pass) reportDropped(call *model.SDKCall, reads []model.Read, severity diag.Severity, consequence string) bool {
	i := slices.IndexFunc(reads, func(read model.Read) bool { return !hazard.Keeps(call, read.Attribute) })
	if i >= 0 {
		p.report(diag.Finding{
			Severity: severity, Span: reads[i].Span,
			Message: "the stack reads " + reads[i].Attribute + " of " + who + ", but its outputPaths drops that field, so " + consequence,
			Help:    "Add " + reads[i].Attribute + " to outputPaths.",
			Related: []source.Label{{Span: call.OutputPaths.Span, Message: "only fields that start so are kept"}},
		})
	}
	return i >= 0
}

// lacking returns the fullest of the successful answers that lack an attribute, or nil.
func (p *pass) lacking(request *lifecycle.Request, read model.Read) *lifecycle.Answer {
	mayHave := func(answer *lifecycle.Answer) bool { return !answer.Data.Lacks(read.Attribute) }
	if request.IsOpenEnded() || p.Complete != nil && slices.ContainsFunc(p.Complete.Requests(), func(r *lifecycle.Request) bool {
		return r.Type == request.Type && slices.ContainsFunc(r.Answers, mayHave)
	}) {
		return nil
	}
	var fullest *lifecycle.Answer
	for _, answer := range request.Successes() {
		isSound := !answer.AfterFault && !answer.Doubtful && !answer.ReportsFailure && !slices.Contains(answer.Result.Names, "data")
		if isSound && (!mayHave(answer) || p.dropsOnSomePath(request, answer, read)) && (fullest == nil || len(answer.Data.Names) > len(fullest.Data.Names)) {
			fullest = answer
		}
	}
	return fullest
}

// dropsOnSomePath reports whether an Update adds an attribute only under a condition, though Create always
// gives it. A condition that Create has too is taken to hold wherever the stack reads the attribute.
func (p *pass) dropsOnSomePath(request *lifecycle.Request, answer *lifecycle.Answer, read model.Read) bool {
	isOptional := func(a *lifecycle.Answer) bool { return slices.Contains(a.Data.Optional, read.Attribute) }
	return request.Type == lifecycle.Update && !answer.Data.Open && isOptional(answer) && !slices.ContainsFunc(p.Life.Create.Successes(), isOptional)
}

func (p *pass) reportAbsent(request *lifecycle.Request, reads []model.Read, severity diag.Severity, consequence string) {
	if len(reads) == 0 {
		return
	}
	answer := p.lacking(request, reads[0])
	keys := "no keys"
	isDropped := func(name string) bool {
		return slices.ContainsFunc(reads, func(read model.Read) bool { return read.Attribute == name && p.dropsOnSomePath(request, answer, read) })
	}
	if names := slices.DeleteFunc(slices.Clone(answer.Data.Names), isDropped); len(names) > 0 {
		keys = "only " + list(names)
	}
	related := []source.Label{{Span: answer.Span, Message: "this answer has " + keys}}
	var attributes []string
	for i, read := range reads {
		if !slices.Contains(attributes, read.Attribute) {
			attributes = append(attributes, read.Attribute)
		}
		if i > 0 {
			related = append(related, source.Label{Span: read.Span, Message: read.Attribute + " is read here"})
		}
	}
	finding := diag.Finding{
		Severity: severity, Span: reads[0].Span, Related: related,
		Message: "the stack reads " + list(attributes) + " of " + who + ", but its " + string(request.Type) + " can answer with " + keys + " in Data" + consequence,
		Help:    "Return the same keys from every successful Create and Update, and read them by their exact names.",
		Steps:   then(answer.Steps, related[0]),
	}
	if request.Type == lifecycle.Update {
		p.latent(&finding)
	}
	p.report(finding)
}
