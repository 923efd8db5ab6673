// Package cfnlint lints CloudFormation custom resources from Go: in a template, in a cloud
// assembly or in all that a directory holds. It finds what the crlint command finds.
package cfnlint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/diag/suggest"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Options adjust a run. The zero value lints as the command does without flags.
type Options struct {
	// Dir is what paths, given and reported, are relative to. "" is the working directory.
	Dir string
	// Config is the configuration file. "" is the nearest .crlint.yaml, if there is one.
	Config string
	// Enable, unless it is empty, lists the only rules to run.
	Enable []string
	// Disable lists rules not to run.
	Disable []string
}

// Lint checks templates, cloud assemblies and directories, which are searched for both and for
// CDK apps in Go. No path means ".".
//
// An input that cannot be read is in the report's Errors, and the others are still checked.
// The error is for bad options, a bad configuration or baseline, or a cancelled context.
func Lint(ctx context.Context, options Options, paths ...string) (*Report, error) {
	return run(ctx, options, lint.Options{Paths: paths})
}

// LintTemplate checks a YAML or JSON template that is in memory. The report calls it "<stdin>",
// and the paths in it are relative to Options.Dir.
func LintTemplate(ctx context.Context, options Options, template []byte) (*Report, error) {
	return run(ctx, options, lint.Options{Paths: []string{"-"}, Stdin: bytes.NewReader(template)})
}

func run(ctx context.Context, options Options, inputs lint.Options) (_ *Report, err error) {
	if inputs.Dir, err = filepath.Abs(options.Dir); err != nil {
		return nil, err
	}
	if inputs.Config, err = options.settings(inputs.Dir, inputs.Paths); err != nil {
		return nil, placed(err)
	}
	result, err := lint.Run(ctx, inputs)
	if err != nil {
		return nil, placed(err)
	}
	return newReport(result), nil
}

func (o Options) settings(dir string, inputs []string) (c *config.Config, err error) {
	for _, id := range slices.Concat(o.Enable, o.Disable) {
		if err := suggest.Check("rule", id, lint.RuleIDs()); err != nil {
			return nil, err
		}
	}
	if o.Config != "" {
		c, err = config.Load(source.NewStore(), paths.Abs(dir, o.Config), lint.RuleIDs())
	} else {
		c, err = lint.NearestConfig(source.NewStore(), dir, inputs)
	}
	if err != nil {
		return nil, err
	}
	c.Select(o.Enable, o.Disable)
	return c, nil
}

// placed puts the file and line of an error into its text.
func placed(err error) error {
	if at, ok := errors.AsType[*source.Error](err); ok {
		return fmt.Errorf("%s:%d: %w", at.Path, at.Line, err)
	}
	return err
}
