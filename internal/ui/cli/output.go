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
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/atomicfile"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

// An extension is what a command adds to the report of its findings. Its fields may be nil.
type extension struct {
	// before and after print the text on either side of the findings.
	before, after func(io.Writer, report.Style) error
	// json returns a document that embeds the usual one.
	json func(report.Document) any
	// markdown writes the whole report.
	markdown func(io.Writer) error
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
	shown, summary := a.worthShowing(c, result), report.Summary(result)
	if hidden := len(result.Notices) - len(shown.Notices); hidden > 0 {
		summary += ", " + report.Plural(hidden, "inference") + " (see --verbose)"
	}
	err := a.write(c, func(w io.Writer, style report.Style) (err error) {
		switch c.Format {
		case config.Text:
			err = writeText(w, style, c.Quiet, shown, ext)
		case config.GitHub:
			err = report.GitHub(w, shown)
		default:
			defer a.problems(shown)
			return writeDocument(w, c.Format, result, ext)
		}
		a.problems(shown)
		if c.Output != "" && c.Format == config.Text {
			err = errors.Join(err, report.Problems(w, shown, style))
		}
		if err == nil && !c.Quiet {
			_, err = fmt.Fprintln(w, summary)
		}
		return err
	})
	if err == nil && c.Output != "" && !c.Quiet {
		a.say("%s", summary)
	}
	return err
}

// worthShowing returns the part of a result that is printed for people. A run that passes does not
// repeat its inferences, and a quiet one shows only what fails it.
func (a *app) worthShowing(c *config.Config, result *lint.Result) *lint.Result {
	shown := *result
	switch {
	case a.verbose:
	case c.Quiet:
		shown.Findings = slices.DeleteFunc(slices.Clone(shown.Findings), func(f diag.Finding) bool { return f.Severity < min(c.FailOn, diag.Error) })
		if shown.Notices = nil; !c.Strict {
			shown.Unanalysed, shown.Unread = nil, nil
		}
	case a.status == exitClean:
		shown.Notices = slices.DeleteFunc(slices.Clone(shown.Notices), func(n *source.Error) bool { return slices.Contains(result.Inferences, n) })
	}
	return &shown
}

func writeText(w io.Writer, style report.Style, isQuiet bool, result *lint.Result, ext extension) error {
	var err error
	if ext.before != nil && !isQuiet {
		err = ext.before(w, style)
	}
	if err == nil {
		err = report.Text(w, result, style)
	}
	if err == nil && ext.after != nil && !isQuiet {
		err = ext.after(w, style)
	}
	return err
}

// writeDocument writes the formats that hold the whole result, whatever is worth showing.
func writeDocument(w io.Writer, format config.Format, result *lint.Result, ext extension) error {
	switch {
	case format == config.SARIF:
		return report.SARIF(w, result, currentVersion())
	case format == config.Markdown && ext.markdown != nil:
		return ext.markdown(w)
	case format == config.Markdown:
		return report.Markdown(w, result, "crlint", "")
	case ext.json != nil:
		return report.WriteJSON(w, ext.json(report.NewDocument(result)))
	}
	return report.WriteJSON(w, report.NewDocument(result))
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
