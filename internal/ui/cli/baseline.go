package cli

import (
	"context"
	"path/filepath"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/baseline"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

// writeBaseline records the findings, and reports what a run with that baseline would. InUse is
// the baseline that the settings name.
func (a *app) writeBaseline(ctx context.Context, c *config.Config, result *lint.Result, path, inUse string) error {
	gaps := baseline.Gaps{Damaged: len(result.Errors) > 0, Unread: result.Unread, Unanalysed: result.Unanalysed}
	kept := 0
	err := deferSignals(ctx, func(context.Context) (err error) {
		kept, err = baseline.Write(path, result.Root, result.Unfiltered, gaps)
		return err
	})
	if err != nil {
		return err
	}
	a.say("Wrote %s to %s.", report.Plural(len(result.Unfiltered), "finding"), report.Line(paths.Rel(a.dir, path)))
	if kept > 0 {
		a.say("Kept %s that this run could not check, as it did not read everything.", report.Plural(kept, "earlier finding"))
	}
	result.Findings, result.Baselined = nil, len(result.Unfiltered)
	c.Strict = false
	if err := a.report(c, result, extension{}); err != nil {
		return err
	}
	if path != inUse && !c.Quiet {
		a.explainBaseline(c, path)
	}
	return nil
}

// explainBaseline says how to put a baseline to use, since crlint reads none that it is not told of.
func (a *app) explainBaseline(c *config.Config, path string) {
	settings := c.Path
	if settings == "" {
		settings = filepath.Join(a.dir, ".crlint.yaml")
	}
	a.say("To report only new findings from now on, commit the baseline and put this line in %s:\n    baseline: %s\nor pass --baseline %s to each run.",
		report.Line(paths.Rel(a.dir, settings)), report.Line(paths.Rel(filepath.Dir(settings), path)), report.Line(paths.Rel(a.dir, path)))
}
