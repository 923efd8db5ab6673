// Package lint runs the whole analysis: it finds and loads the inputs, evaluates the handlers,
// asks the rules, and leaves out what is suppressed or in the baseline.
package lint

import (
	"context"
	"path/filepath"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/input/discover"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/lint/suppress"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/source"
)

// Run lints the paths. An input that cannot be read is in the result's Errors. The error is for
// what stops the whole run: bad settings, a bad baseline or a cancelled context.
func Run(ctx context.Context, options Options) (*Result, error) {
	project, err := Load(ctx, options)
	if err != nil {
		return nil, err
	}
	defer project.Close()
	options.report("checking")
	return project.Lint()
}

// Lint is the rest of Run, for a caller that needs the project as well as the result.
func (p *Project) Lint() (*Result, error) {
	findings, unanalysed := p.check()
	return p.Report(findings, unanalysed, func(id string) bool {
		return id == suppress.NotAnalysed || p.Config.Enabled(id) && !rules.Lookup(id).DiffOnly
	})
}

// check asks the rules about all subjects together. If that faults, it finds the subjects to blame and goes on without them.
func (p *Project) check() (findings []diag.Finding, unanalysed []diag.Unanalysed) {
	isolate(p.Subjects,
		func(subjects []*lifecycle.Subject) {
			found, unseen := rules.Check(subjects, p.Config.Enabled)
			findings, unanalysed = append(findings, found...), append(unanalysed, unseen...)
		},
		func(subject *lifecycle.Subject, fault string) { p.failAt(subject.Resource, fault) })
	return append(findings, rules.CheckUnused(p.Unused, p.Config.Enabled)...), unanalysed
}

// RuleIDs returns the id of every rule.
func RuleIDs() []string {
	var ids []string
	for _, rule := range rules.All() {
		ids = append(ids, rule.ID)
	}
	return ids
}

// NearestConfig reads the nearest .crlint.yaml from dir upwards or, if there is none, from the
// paths upwards. Without either it returns the defaults.
func NearestConfig(store *source.Store, dir string, paths []string) (*config.Config, error) {
	for _, start := range []string{dir, discover.Common(store, dir, paths)} {
		if path := config.Find(store, start); path != "" {
			return config.Load(store, path, RuleIDs())
		}
	}
	return config.Default(), nil
}

// complete fills in the defaults.
func (o *Options) complete(store *source.Store) (err error) {
	if o.Dir, err = filepath.Abs(o.Dir); err == nil && o.Config == nil {
		o.Config, err = NearestConfig(store, o.Dir, o.Paths)
	}
	return err
}

func (o *Options) report(activity string) {
	if o.Progress != nil {
		o.Progress(activity)
	}
}
