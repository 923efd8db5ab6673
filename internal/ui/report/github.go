package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
)

// GitHub prints a workflow annotation for each finding, unanalysed resource, notice and error.
// Paths are relative to the repository root, as GitHub needs them.
func GitHub(w io.Writer, result *lint.Result) error {
	var out strings.Builder
	root, style := result.Root, Style{Dir: result.Root}
	for _, f := range result.Findings {
		level := "notice"
		if f.Severity > diag.Note {
			level = f.Severity.String()
		}
		// A log shows the message alone, so it starts as the text format does.
		lines := []string{fmt.Sprintf("%s: %s [%s]", style.Place(f.Span), f.Message, f.Rule)}
		for i, step := range f.Steps {
			lines = append(lines, fmt.Sprintf("%d. %s: %s", i+1, style.Place(step.Span), step.Message))
		}
		out.WriteString(annotation(level, f.Rule, NewLocation(root, f.Span), strings.Join(append(lines, f.Help), "\n")))
	}
	for _, u := range newUnanalysed(root, result) {
		out.WriteString(annotation("notice", u.status(), u.at, u.message()))
	}
	for _, p := range each(root, result.Notices, newProblem) {
		out.WriteString(annotation("notice", "crlint", Location{File: p.File, Line: p.Line}, p.Message))
	}
	for _, p := range each(root, result.Errors, newProblem) {
		out.WriteString(annotation("error", "crlint", Location{File: p.File, Line: p.Line}, p.Message))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func annotation(level, title string, at Location, message string) string {
	place := ""
	if at.File != "" {
		place = fmt.Sprintf("file=%s,line=%d,", escapeProperty(at.File), at.Line)
	}
	// GitHub takes columns only within one line.
	if at.EndLine > at.Line {
		place += fmt.Sprintf("endLine=%d,", at.EndLine)
	} else if at.Column > 0 {
		place += fmt.Sprintf("endLine=%d,col=%d,endColumn=%d,", at.EndLine, at.Column, at.EndColumn)
	}
	return fmt.Sprintf("::%s %stitle=%s::%s\n", level, place, escapeProperty(title), escapeData(Lines(strings.TrimSpace(message))))
}

func escapeData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace(text)
}

func escapeProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeData(Line(text)))
}
