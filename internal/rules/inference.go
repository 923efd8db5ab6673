package rules

import (
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

// qualify makes a finding say which guesses it rests on.
func (p *pass) qualify(finding *diag.Finding) {
	handler := p.Provider.Handler
	if handler == nil {
		return
	}
	relate := func(span source.Span, message string) {
		finding.Related = append(finding.Related, source.Label{Span: span, Message: message})
	}
	if handler.Code.Inferred && p.Life != nil && slices.Contains(p.Files, finding.Span.File) {
		relate(handler.Span, "this file was inferred to be the code of "+handler.ID)
	}
	if sought := p.Provider.Inferred; sought != nil && finding.Rule != "missing-service-timeout" {
		relate(sought.Span, "the provider behind "+sought.Message+" was inferred to be "+handler.ID)
	}
	if p.Resource.StandIn {
		relate(handler.Span, "no resource that uses "+handler.ID+" is in view, so its properties are taken to be unknown")
		// The properties of the real resources may rule a path out, but none of them makes code load.
		if finding.Rule != "handler-cannot-load" {
			finding.Severity = min(finding.Severity, diag.Warning)
		}
	}
}
