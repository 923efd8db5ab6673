package cli

import (
	"context"
	"io"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/lint/fix"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/ui/report"
)

// applyFixes edits the files, and returns the result of linting them again.
func (a *app) applyFixes(ctx context.Context, c *config.Config, result *lint.Result, lintAgain func() (*lint.Result, error)) (_ *lint.Result, err error) {
	var (
		fixes, files int
		failures     []*source.Error
	)
	err = deferSignals(ctx, func(ctx context.Context) error {
		for _, change := range fix.Plan(result.Unfiltered) {
			if ctx.Err() != nil {
				break
			}
			if err := change.Apply(); err != nil {
				failures = append(failures, &source.Error{Path: change.File.Path, Line: 1, Message: "cannot fix: " + err.Error()})
				continue
			}
			fixes, files = fixes+change.Fixes, files+1
		}
		return ctx.Err()
	})
	if err != nil {
		a.say("Stopped after fixing %s in %s.", report.Plural(fixes, "finding"), report.Plural(files, "file"))
		return nil, err
	}
	if files > 0 {
		if result, err = lintAgain(); err != nil {
			return nil, err
		}
	}
	result.Errors = append(result.Errors, failures...)
	var shown []diag.Finding
	if c.Format == config.Text && c.Output == "" {
		shown = report.InFull(a.worthShowing(c, result).Findings, a.style(a.stdout))
	}
	a.withheld(result.Unfiltered, shown)
	a.say("Fixed %s in %s.", report.Plural(fixes, "finding"), report.Plural(files, "file"))
	return result, nil
}

// previewFixes prints the diff, and nothing else, in place of the report.
func (a *app) previewFixes(c *config.Config, result *lint.Result) error {
	changes, fixes := fix.Plan(result.Unfiltered), 0
	err := a.write(c, func(w io.Writer, _ report.Style) error {
		for _, change := range changes {
			diff, err := change.Diff(a.dir)
			if err != nil {
				return err
			}
			if c.Output == "" {
				diff = report.Lines(diff) // a file gets the exact bytes
			}
			if _, err := io.WriteString(w, diff); err != nil {
				return err
			}
			fixes += change.Fixes
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.problems(result)
	a.withheld(result.Unfiltered, nil)
	a.say("Would fix %s in %s.", report.Plural(fixes, "finding"), report.Plural(len(changes), "file"))
	a.status = exitStatus(c, result)
	return nil
}

// withheld says which fixes were not safe, unless a finding that is shown as text says so itself.
func (a *app) withheld(findings, shown []diag.Finding) {
	said := map[source.Span]bool{}
	for _, finding := range shown {
		if finding.FixWithheld != "" {
			said[finding.Span] = true
		}
	}
	style := a.style(a.stderr)
	for _, finding := range findings {
		if finding.FixWithheld != "" && !said[finding.Span] {
			a.say("%s: fix withheld: %s", style.Place(finding.Span), report.Line(finding.FixWithheld))
		}
	}
}
