package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source/atomicfile"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

// An extension is what a command adds to the report of its findings. Its fields may be nil.
type extension struct {
	// text prints what goes before the findings.
	text func(io.Writer, report.Style) error
	// json returns a document that embeds the usual one.
	json func(report.Document) any
}

// write sends what print produces to standard output, or as a whole to the file of --output.
func (a *app) write(c *config.Config, print func(io.Writer, report.Style) error) error {
	if c.Output == "" {
		return print(a.stdout, a.style(a.stdout))
	}
	var content bytes.Buffer
	if err := print(&content, a.style(&content)); err != nil {
		return err
	}
	if err := deferSignals(context.Background(), func(context.Context) error { return atomicfile.Write(c.Output, content.Bytes()) }); err != nil {
		return fmt.Errorf("cannot write %s: %w", paths.Rel(a.dir, c.Output), err)
	}
	return nil
}

// report prints a result in the chosen format and sets the exit status. Problems always go to
// standard error as well, and so do the counts when the report goes to a file.
func (a *app) report(c *config.Config, result *lint.Result, ext extension) error {
	a.status = exitStatus(c, result)
	err := a.write(c, func(w io.Writer, style report.Style) error {
		err := writeFindings(w, style, c.Format, result, ext)
		a.problems(result)
		if c.Output != "" && c.Format == config.Text {
			err = errors.Join(err, report.Problems(w, result, style))
		}
		if err == nil && (c.Format == config.Text || c.Format == config.GitHub) {
			_, err = fmt.Fprintln(w, report.Summary(result))
		}
		return err
	})
	if err == nil && c.Output != "" {
		a.say("%s", report.Summary(result))
	}
	return err
}

func writeFindings(w io.Writer, style report.Style, format config.Format, result *lint.Result, ext extension) error {
	switch format {
	case config.JSON:
		if ext.json != nil {
			return report.WriteJSON(w, ext.json(report.NewDocument(result)))
		}
		return report.WriteJSON(w, report.NewDocument(result))
	case config.SARIF:
		return report.SARIF(w, result, currentVersion())
	case config.GitHub:
		return report.GitHub(w, result)
	default:
		if ext.text != nil {
			if err := ext.text(w, style); err != nil {
				return err
			}
		}
		return report.Text(w, result, style)
	}
}

// problems prints the notices and the unreadable inputs on standard error.
func (a *app) problems(result *lint.Result) {
	_ = report.Problems(a.stderr, result, a.style(a.stderr)) // there is nowhere else to say so
}

func exitStatus(c *config.Config, result *lint.Result) int {
	switch {
	case len(result.Errors) > 0:
		return exitError
	case slices.ContainsFunc(result.Findings, func(f diag.Finding) bool { return f.Severity >= c.FailOn }):
		return exitFindings
	case c.Strict && len(result.Unanalysed)+len(result.Unread) > 0:
		return exitFindings
	}
	return exitClean
}
