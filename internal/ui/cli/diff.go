package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/ui/diff"
	"github.com/crlint/crlint/internal/ui/report"
)

const diffHelp = `diff says what deploying NEW over OLD does to each custom resource: the requests that
CloudFormation sends, in order, and what the handler does with each.

OLD and NEW are each a template, a directory or a cloud assembly. With --base, the old version
is the path as it was at a git revision; the work tree and the index are left alone.

It reports the rules service-token-changed, rename-deletes, no-update-trigger and
physical-id-churn, and any other fault of Update that this deployment sets off. The formats
and the exit status are those of linting. A baseline hides none of its findings.`

const diffExamples = `  crlint diff deployed.yaml template.yaml
  crlint diff --base origin/main             everything below this directory, against a branch
  crlint diff --base HEAD infra/site.yaml    what is not committed yet
  crlint diff --base main --format markdown  a comment for a pull request
  crlint diff old/cdk.out cdk.out            two synthesized versions of a CDK app`

func (a *app) diffCommand() *cobra.Command {
	var f settingFlags
	var base string
	command := &cobra.Command{
		Use:     "diff {OLD NEW | --base REV [path]}",
		Short:   "Say what a deployment will do to each custom resource",
		Long:    diffHelp,
		Example: diffExamples,
		Args:    arguments(checkSides),
		RunE: func(command *cobra.Command, args []string) error {
			options := diff.Options{Base: base, New: "."}
			if len(args) > 0 {
				options.Old, options.New = args[0], args[len(args)-1]
			}
			c, err := a.settings(command, &f, []string{options.New})
			if err != nil {
				return err
			}
			c.Baseline = "" // it accepts a latent fault, not the deployment that sets it off
			var done func()
			options.Options, done = a.options(c, nil)
			var result *diff.Result
			compare := func(ctx context.Context) (err error) { result, err = diff.Run(ctx, options); return err }
			if base == "" {
				err = compare(command.Context())
			} else {
				err = deferSignals(command.Context(), compare) // it makes a copy of the revision
			}
			if done(); err != nil {
				return err
			}
			return a.report(c, result.Result, extension{
				before: result.Text, markdown: result.Markdown,
				json: func(usual report.Document) any { return diff.Document{Document: usual, Changes: result.Describe()} },
			})
		},
	}
	command.Flags().StringVar(&base, "base", "", "compare with the files of this git `revision`")
	complete(command, "base", cobra.NoFileCompletions)
	f.addOutput(command, config.Formats()...)
	f.addFilters(command)
	command.Flags().Lookup("baseline").Usage = "has no effect: no baseline `file` hides what a deployment sets off"
	return command
}

func checkSides(command *cobra.Command, args []string) error {
	switch base := command.Flags().Lookup("base"); {
	case slices.Contains(args, ""):
		return errors.New("a path is empty")
	case !base.Changed && len(args) != 2:
		return errors.New("diff needs two paths, OLD and NEW, or --base and at most one")
	case !base.Changed && args[0] == "-" && args[1] == "-":
		return errors.New("only one of OLD and NEW can be standard input")
	case base.Changed && base.Value.String() == "":
		return errors.New("--base needs a git revision")
	case base.Changed && len(args) > 1:
		return errors.New("with --base, diff takes one path at most")
	case base.Changed && slices.Contains(args, "-"):
		return errors.New("--base needs a path in the repository, not standard input")
	}
	return nil
}
