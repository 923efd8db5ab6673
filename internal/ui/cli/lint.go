package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

const lintHelp = `crlint finds the CDK and CloudFormation custom resources that will hang a deployment, fail it
or delete data. It follows each resource to its handler and works out what Create, Update and
Delete do. It runs no code and needs no credentials.

A path is a directory, a template, a cloud assembly, a file of CDK source in TypeScript,
JavaScript, Python or Go, a Go package pattern such as ./..., or "-" for a template on
standard input. With no path, the current directory is searched.

Exit status: 0 if clean, 1 for findings at or above --fail-on, 2 for bad usage or an input
that could not be read.`

const lintExamples = `  crlint                                          lint everything below this directory
  crlint template.yaml cdk.out                    lint a template and a synthesized CDK app
  crlint --write-baseline .crlint-baseline.json   accept today's findings ...
  crlint --baseline .crlint-baseline.json         ... and from then on report only new ones
  crlint --fix --dry-run                          show the ServiceTimeout that --fix would add
  crlint --format sarif --output crlint.sarif     write a report for GitHub code scanning
  crlint explain template.yaml                    show what Create, Update and Delete do
  crlint diff --base origin/main                  say what deploying this branch will do
  crlint rules physical-id-churn                  read about a rule
  go vet -vettool=$(which crlint) ./...           run as a vet tool`

type lintFlags struct {
	settingFlags
	writeBaseline string
	fix, dryRun   bool
}

func (a *app) lintCommand() *cobra.Command {
	var f lintFlags
	command := &cobra.Command{
		Use:     "crlint [flags] [path ...]",
		Short:   "Lint CloudFormation and CDK custom resources",
		Long:    lintHelp,
		Example: lintExamples,
		Args:    arguments(f.check),
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.settings(command, &f.settingFlags, args)
			if err != nil {
				return err
			}
			return a.lint(command.Context(), c, &f, args)
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	f.addOutput(command, config.Formats()...)
	f.addFilters(command)
	flags := command.Flags()
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "record the findings in this `file` and exit 0")
	flags.BoolVar(&f.fix, "fix", false, "add the missing ServiceTimeout where that is safe")
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --fix, print a diff and change nothing")
	return command
}

func (f *lintFlags) check(command *cobra.Command, args []string) error {
	switch {
	case slices.Contains(args, ""):
		return errors.New("a path is empty")
	case f.dryRun && !f.fix:
		return errors.New("--dry-run needs --fix")
	case f.dryRun && f.writeBaseline != "":
		return errors.New("--dry-run changes nothing, so it cannot go with --write-baseline")
	case f.fix && !f.dryRun && slices.Contains(args, "-"):
		return errors.New("--fix cannot rewrite standard input: name a file, or add --dry-run")
	case command.Flags().Changed("write-baseline") && (f.writeBaseline == "" || f.writeBaseline == "-"):
		return errors.New("--write-baseline needs the name of a file")
	}
	return nil
}

func (a *app) lint(ctx context.Context, c *config.Config, f *lintFlags, args []string) error {
	inUse := c.Baseline
	if f.writeBaseline != "" {
		if paths.Same(c.Output, paths.Abs(a.dir, f.writeBaseline)) {
			return usageError{errors.New("the report and the baseline cannot go to the same file")}
		}
		c.Baseline = "" // it is about to be replaced, and need not exist
	}
	if f.dryRun && f.output == "" {
		c.Output = "" // the diff must not replace the configured report
	}
	run := func() (*lint.Result, error) {
		options, done := a.options(c, args)
		defer done()
		return lint.Run(ctx, options)
	}
	result, err := run()
	switch {
	case err != nil:
		return err
	case f.dryRun:
		return a.previewFixes(c, result)
	case f.fix:
		if result, err = a.applyFixes(ctx, c, result, run); err != nil {
			return err
		}
	}
	if f.writeBaseline != "" {
		return a.writeBaseline(ctx, c, result, paths.Abs(a.dir, f.writeBaseline), inUse)
	}
	return a.report(c, result, extension{after: func(w io.Writer, style report.Style) error {
		return report.Digest(w, result, report.Run{Paths: args, HasBaseline: c.Baseline != ""}, style)
	}})
}
