package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/ui/report"
)

func (a *app) rulesCommand() *cobra.Command {
	var format string
	formats := []string{string(config.Text), string(config.JSON)}
	command := &cobra.Command{
		Use:               "rules [id]",
		Short:             "List the rules, or show the page of one",
		Example:           "  crlint rules\n  crlint rules physical-id-churn\n  crlint rules --format json",
		Args:              arguments(cobra.MaximumNArgs(1)),
		ValidArgsFunction: completeRules,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := suggest.OneOf("format", format, formats); err != nil {
				return usageError{fmt.Errorf("--format: %w", err)}
			}
			chosen := rules.All()
			if len(args) == 1 {
				if err := suggest.Check("rule", args[0], lint.RuleIDs()); err != nil {
					return err
				}
				chosen = []*rules.Rule{rules.Lookup(args[0])}
			}
			switch {
			case format == string(config.JSON):
				return writeRulesJSON(a.stdout, chosen)
			case len(args) == 1:
				_, err := fmt.Fprintln(a.stdout, strings.TrimSpace(chosen[0].Markdown()))
				return err
			}
			return listRules(a.stdout, chosen)
		},
	}
	command.Flags().StringVar(&format, "format", string(config.Text), "`format` of the output: text, json")
	complete(command, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func listRules(w io.Writer, all []*rules.Rule) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, rule := range all {
		if _, err := fmt.Fprintf(table, "%s\t%s\t%s\n", rule.ID, rule.Severity, rule.Summary); err != nil {
			return err
		}
	}
	return table.Flush()
}

func writeRulesJSON(w io.Writer, all []*rules.Rule) error {
	type entry struct {
		ID       string `json:"id"`
		Severity string `json:"severity"`
		Summary  string `json:"summary"`
		Markdown string `json:"markdown"`
	}
	document := struct {
		Version int     `json:"version"`
		Rules   []entry `json:"rules"`
	}{Version: report.JSONVersion}
	for _, rule := range all {
		document.Rules = append(document.Rules, entry{rule.ID, rule.Severity.String(), rule.Summary, rule.Markdown()})
	}
	return report.WriteJSON(w, document)
}
