package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/ui/report"
)

// The codes of the diagnostics that no rule gives.
const (
	codeUnreadable = "unreadable-input"
	codeUnanalysed = "unanalysed"
	codeNotice     = "notice"
)

// A problem is a diagnostic, with the finding that it shows if there is one.
type problem struct {
	protocol.Diagnostic
	finding *diag.Finding
}

func (p problem) isSameAs(other problem) bool {
	return p.Range == other.Range && p.Code == other.Code && p.Message == other.Message
}

var severities = map[diag.Severity]protocol.DiagnosticSeverity{
	diag.Error:   protocol.DiagnosticSeverityError,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Note:    protocol.DiagnosticSeverityInformation,
}

func (a *analysis) addResult(result *lint.Result, settings *config.Config) {
	for i := range result.Findings {
		a.addFinding(&result.Findings[i])
	}
	for _, failure := range result.Errors {
		a.addError(failure)
	}
	gap := diag.Note
	if settings.Strict {
		gap = diag.Warning
	}
	if gap >= settings.MinSeverity {
		for _, u := range result.Unanalysed {
			status := "not analysed"
			if u.Partial {
				status = "partly analysed"
			}
			p := newProblem(codeUnanalysed, gap, u.Resource.ID+" was "+status+": "+u.Reason, u.Remedy)
			p.RelatedInformation = related(source.Label{Span: u.Span, Message: "this could not be followed"})
			a.add(u.Resource.Span, p)
		}
		for _, input := range result.Unread {
			a.add(a.line(input.Path, input.Line), newProblem(codeUnanalysed, gap, "not read: "+input.Reason, input.Remedy))
		}
	}
	if settings.MinSeverity == diag.Note {
		for _, notice := range result.Notices {
			a.add(a.line(notice.Path, notice.Line), newProblem(codeNotice, diag.Note, notice.Message))
		}
	}
}

func (a *analysis) addFinding(finding *diag.Finding) {
	withheld := ""
	if finding.FixWithheld != "" {
		withheld = "No fix is offered: " + finding.FixWithheld
	}
	p := newProblem(finding.Rule, finding.Severity, finding.Message, finding.Help, withheld)
	p.finding, p.CodeDescription.Href = finding, uri.URI(report.RuleURL(finding.Rule))

	var labels []source.Label
	for i, step := range finding.Steps {
		labels = append(labels, source.Label{Span: step.Span, Message: fmt.Sprintf("step %d: %s", i+1, step.Message)})
	}
	labels = append(labels, finding.Related...)
	for _, resource := range finding.Resources {
		if resource.Span != finding.Span {
			labels = append(labels, source.Label{Span: resource.Span, Message: "resource " + resource.ID})
		}
	}
	p.RelatedInformation = related(labels...)

	span := finding.Span
	if !canOpen(span) && len(finding.Resources) > 0 {
		span = finding.Resources[0].Span
	}
	a.add(span, p)
}

func (a *analysis) addError(failure *source.Error) {
	a.unreadable = append(a.unreadable, failure.Path)
	a.add(a.line(failure.Path, failure.Line), newProblem(codeUnreadable, diag.Error, failure.Message))
}

// newProblem makes a message of the paragraphs that are not empty.
func newProblem(code string, severity diag.Severity, paragraphs ...string) problem {
	paragraphs = slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" })
	return problem{Diagnostic: protocol.Diagnostic{
		Source: protocol.NewOptional("crlint"), Code: protocol.String(code), Severity: severities[severity],
		Message: protocol.String(strings.Join(paragraphs, "\n")),
	}}
}

// add underlines only the first line of a span, which can be a whole function.
func (a *analysis) add(span source.Span, p problem) {
	if span.Path() != "" {
		p.Range = rangeOf(firstLine(span))
		result := a.file(span.Path())
		result.problems = append(result.problems, p)
	}
}

func related(labels ...source.Label) (all []protocol.DiagnosticRelatedInformation) {
	for _, label := range labels {
		if label.Span.IsValid() {
			location := protocol.Location{URI: uri.File(label.Span.Path()), Range: rangeOf(label.Span)}
			all = append(all, protocol.DiagnosticRelatedInformation{Location: location, Message: label.Message})
		}
	}
	return all
}

// canOpen reports whether an editor can show a span: not if it is in a member of an archive.
func canOpen(span source.Span) bool {
	return span.IsValid() && !strings.Contains(filepath.ToSlash(span.Path()), ".zip/")
}

// line returns the text of a line, or the start of a file that cannot be read.
func (a *analysis) line(path string, number int) source.Span {
	file, err := a.store.Read(path, source.MaxTemplateSize)
	if err != nil {
		return source.Span{File: &source.File{Path: path}}
	}
	line := file.Line(number)
	line.Start += len(indentOf(line))
	return line
}

func indentOf(line source.Span) string {
	text := line.Text()
	return text[:len(text)-len(strings.TrimLeft(text, " \t"))]
}
