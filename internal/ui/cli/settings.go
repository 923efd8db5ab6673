package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// settingFlags are the flags that .crlint.yaml mirrors. A command adds the groups that it has use for.
type settingFlags struct {
	config, format, output string
	formats                []string

	failOn, minSeverity, baseline string
	enable, disable               []string
	strict, quiet, verbose        bool
}

// addOutput adds --config, --output and a --format that takes the given formats.
func (f *settingFlags) addOutput(command *cobra.Command, formats ...string) {
	f.formats = formats
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.format, "format", string(config.Text), "`format` of the report: "+strings.Join(formats, ", "))
	flags.StringVarP(&f.output, "output", "o", "", "write the report to this `file`, whole or not at all")
	flags.StringVar(&f.config, "config", "", "read settings from this `file` (default: the nearest .crlint.yaml upwards)")
	complete(command, "format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// addFilters adds the flags that choose the findings and the exit status.
func (f *settingFlags) addFilters(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.failOn, "fail-on", "warning", "exit 1 on a finding of this `level` or worse: error, warning, note, never")
	flags.StringVar(&f.minSeverity, "min-severity", "note", "leave out findings below this `level`: error, warning, note")
	flags.StringSliceVar(&f.enable, "enable", nil, "run only these `rules`, separated by commas")
	flags.StringSliceVar(&f.disable, "disable", nil, "do not run these `rules`, separated by commas")
	flags.BoolVar(&f.strict, "strict", false, "exit 1 if a custom resource or an input could not be analysed")
	flags.StringVar(&f.baseline, "baseline", "", "report only the findings that are not in this `file`")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "print only what fails the run")
	flags.BoolVar(&f.verbose, "verbose", false, "print every finding, list and notice in full")
	complete(command, "fail-on", cobra.FixedCompletions([]string{"error", "warning", "note", "never"}, cobra.ShellCompDirectiveNoFileComp))
	complete(command, "min-severity", cobra.FixedCompletions([]string{"error", "warning", "note"}, cobra.ShellCompDirectiveNoFileComp))
	complete(command, "enable", completeRules)
	complete(command, "disable", completeRules)
}

func complete(command *cobra.Command, flag string, completion cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, completion))
}

// completeRules completes the last id of a list.
func completeRules(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	earlier := typed[:strings.LastIndexByte(typed, ',')+1]
	var ids []cobra.Completion
	for _, rule := range rules.All() {
		if strings.HasPrefix(earlier+rule.ID, typed) {
			ids = append(ids, cobra.CompletionWithDesc(earlier+rule.ID, rule.Summary))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// settings reads the configuration file for the paths, and lays the flags that were given over it.
func (a *app) settings(command *cobra.Command, f *settingFlags, args []string) (c *config.Config, err error) {
	if f.config != "" {
		c, err = config.Load(source.NewStore(), paths.Abs(a.dir, f.config), lint.RuleIDs())
	} else {
		c, err = lint.NearestConfig(source.NewStore(), a.dir, args)
	}
	if err != nil {
		return nil, err
	}
	if command.HasParent() {
		// The file's format and output are those of linting; another command must not overwrite that report.
		c.Format, c.Output = config.Text, ""
	}
	for _, flag := range []struct {
		name  string
		apply func() error
	}{
		{"format", func() error { c.Format = config.Format(f.format); return suggest.OneOf("format", f.format, f.formats) }},
		{"output", func() error { c.Output = a.optionalPath(f.output); return nil }},
		{"baseline", func() error { c.Baseline = a.optionalPath(f.baseline); return nil }},
		{"strict", func() error { c.Strict = f.strict; return nil }},
		{"verbose", func() error { a.verbose, c.Quiet = f.verbose, c.Quiet && !f.verbose; return nil }},
		{"quiet", func() error { c.Quiet = f.quiet; return exclusive(f.quiet && f.verbose, "--verbose") }},
		{"fail-on", func() (err error) { c.FailOn, err = config.ParseFailOn(f.failOn); return err }},
		{"min-severity", func() (err error) { c.MinSeverity, err = diag.ParseSeverity(f.minSeverity); return err }},
		{"enable", func() error { return checkRules(f.enable) }},
		{"disable", func() error { return checkRules(f.disable) }},
	} {
		if command.Flags().Changed(flag.name) {
			if err := flag.apply(); err != nil {
				return nil, usageError{fmt.Errorf("--%s: %w", flag.name, err)}
			}
		}
	}
	c.Select(f.enable, f.disable)
	return c, nil
}

func exclusive(bothAreSet bool, other string) error {
	if bothAreSet {
		return fmt.Errorf("cannot go with %s", other)
	}
	return nil
}

// optionalPath resolves a path. "" and "-" switch off a file that the configuration names.
func (a *app) optionalPath(path string) string {
	if path == "" || path == "-" {
		return ""
	}
	return paths.Abs(a.dir, path)
}

// checkRules trims the ids in place, and fails on one that is no rule.
func checkRules(ids []string) error {
	for i := range ids {
		ids[i] = strings.TrimSpace(ids[i])
		if err := suggest.Check("rule", ids[i], lint.RuleIDs()); err != nil {
			return err
		}
	}
	return nil
}
