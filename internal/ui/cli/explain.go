package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/explain"
	"github.com/crlint/crlint/internal/ui/report"
)

const explainHelp = `explain shows, for each custom resource, the way from its token to its handler, what Create,
Update and Delete do, what makes CloudFormation send an Update, and how long the stack can wait.

The path is any that can be linted, and "." if it is left out. The resource is a logical id, a
construct id or a construct path; without one, all are explained.`

const explainExamples = `  crlint explain template.yaml
  crlint explain cdk.out Shop/Schema
  crlint explain SiteSettings              search this directory for the resource
  crlint explain --format json ./...`

func (a *app) explainCommand() *cobra.Command {
	var f settingFlags
	command := &cobra.Command{
		Use:     "explain [path] [resource]",
		Short:   "Show what Create, Update and Delete do",
		Long:    explainHelp,
		Example: explainExamples,
		Args: arguments(cobra.MatchAll(cobra.MaximumNArgs(2), func(_ *cobra.Command, args []string) error {
			if slices.Contains(args, "") {
				return errors.New("an argument is empty")
			}
			return nil
		})),
		RunE: func(command *cobra.Command, args []string) error {
			path, name := a.pathAndResource(args)
			c, err := a.settings(command, &f, []string{path})
			if err != nil {
				return err
			}
			c.Baseline = "" // there are no findings to hold against it
			options, done := a.options(c, []string{path})
			project, err := lint.Load(command.Context(), options)
			if done(); err != nil {
				return err
			}
			defer project.Close()
			return a.explain(project, name)
		},
	}
	f.addOutput(command, string(config.Text), string(config.JSON))
	return command
}

// pathAndResource takes a lone argument for a resource if it is no file and does not look like one.
func (a *app) pathAndResource(args []string) (path, resource string) {
	switch len(args) {
	case 0:
		return ".", ""
	case 2:
		return args[0], args[1]
	}
	first, _, _ := strings.Cut(args[0], "/")
	if _, err := os.Stat(paths.Abs(a.dir, first)); err == nil || args[0] == "-" || strings.ContainsAny(args[0], `.\`) {
		return args[0], ""
	}
	return ".", args[0]
}

func (a *app) explain(project *lint.Project, name string) error {
	result, err := project.Report(nil, nil, nil)
	if err != nil {
		return err
	}
	if a.problems(result); len(result.Errors) > 0 {
		a.status = exitError
	}
	resources, err := explain.Resources(a.dir, project.Subjects, name)
	if err != nil {
		return err
	}
	return a.write(project.Config, func(w io.Writer, style report.Style) error {
		if project.Config.Format == config.JSON {
			usual := report.NewDocument(result)
			return report.WriteJSON(w, explain.Document{Version: usual.Version, Resources: resources, Errors: usual.Errors, Notices: usual.Notices})
		}
		if len(resources) == 0 {
			_, err := fmt.Fprintln(w, report.Summary(result))
			return err
		}
		return explain.Text(w, resources, style)
	})
}
