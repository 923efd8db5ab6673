// Package diff compares two versions of a project, and reports what deploying the new one over the
// old one does to each custom resource.
package diff

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/input/discover"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Options say what to compare. The embedded Paths are not used, and its Config must be set.
type Options struct {
	lint.Options
	// Old and New are each a template, a directory or a cloud assembly.
	Old, New string
	// Base is a git revision. If it is set, the old version is New as it was then.
	Base string
}

// A Result is what a deployment does, and what is wrong with that.
type Result struct {
	*lint.Result
	Changes []*plan.Change
}

// Run compares two versions. An input that cannot be read is in the result's Errors.
func Run(ctx context.Context, options Options) (*Result, error) {
	before, after := &version{options: options.Options}, &version{options: options.Options}
	before.options.Paths, after.options.Paths = []string{options.Old}, []string{options.New}
	var base *revision
	var err error
	if options.Base == "" {
		before.options.Config, err = ownConfig(options)
	} else if base, err = checkOut(ctx, options); err == nil {
		defer base.remove()
		before = base.version(options)
	}
	if err != nil {
		return nil, err
	}
	defer before.close()
	defer after.close()
	if err := load(ctx, before, after, base); err != nil {
		return nil, err
	}

	deployment := plan.Compare(ctx, before.side(after), after.side(before))
	project := after.project
	project.Errors = slices.Concat(before.project.Errors, project.Errors, deployment.Errors)
	project.Notices = slices.Concat(project.Notices, deployment.Notices, sourceNotice(before, after))
	project.Unread = slices.Concat(unreadOfBoth(before, after, base), changedContext(before, after))
	findings := rules.CheckChanges(deployment.Changes, project.Config.Enabled)
	if base != nil {
		base.relabel(before.project, deployment, project.Errors)
	}
	result, err := project.Report(findings, deployment.Unanalysed, nil)
	if err != nil {
		return nil, err
	}
	return &Result{result, deployment.Changes}, nil
}

// ownConfig returns the settings that the old version is read with: a copy of a project maps its
// handlers to its own files.
func ownConfig(options Options) (*config.Config, error) {
	old, current := config.Find(source.NewStore(), directoryOf(options.Dir, options.Old)), config.Find(source.NewStore(), directoryOf(options.Dir, options.New))
	if old == "" || old == current || current != options.Config.Path {
		return options.Config, nil
	}
	return config.Load(source.NewStore(), old, lint.RuleIDs())
}

// load reads both versions. A CDK app is compared by its assemblies if both versions have one, as
// they show all of it, and otherwise by its source.
func load(ctx context.Context, before, after *version, base *revision) error {
	for _, v := range []*version{before, after} {
		v.options.SkipSource = true
		if err := v.load(ctx); err != nil {
			return err
		}
	}
	hasSource := before.hasSource() || after.hasSource()
	if hasSource && (!before.hasAssembly() || !after.hasAssembly()) {
		for _, v := range []*version{before, after} {
			v.options.SkipSource, v.options.SkipAssemblies = false, true
			if err := v.load(ctx); err != nil {
				return err
			}
		}
		return nil
	}
	if base != nil {
		after.dropUncommitted(base)
	}
	if _, inModule := discover.ModuleOf(source.NewStore(), after.dir()); after.hasAssembly() && (len(after.project.Inputs().Modules) > 0 || inModule) {
		return after.placeInSource(ctx)
	}
	return nil
}

// unreadOfBoth lists the inputs that either version passed over; one that both did is listed once.
func unreadOfBoth(before, after *version, base *revision) []model.UnreadInput {
	unread := after.project.Unread
	if base != nil {
		unread = slices.Concat(unread, base.unread)
	}
	for _, old := range before.project.Unread {
		path := filepath.Join(after.dir(), paths.Rel(before.dir(), old.Path))
		if slices.ContainsFunc(after.project.Unread, func(u model.UnreadInput) bool { return u.Path == path }) {
			continue
		}
		old.Reason = "in the old version, " + old.Reason
		if base != nil {
			old.Path = base.label(old.Path)
		}
		if base != nil && strings.HasSuffix(old.Path, "cdk.json") {
			old.Remedy = synthesizeBoth
		}
		unread = append(unread, old)
	}
	return unread
}

// sourceNotice says what a comparison of source leaves out.
func sourceNotice(before, after *version) []*source.Error {
	isSource := func(r *model.Resource) bool { return r.Stack.Notation.IsSource() }
	if !slices.ContainsFunc(slices.Concat(before.project.Resources, after.project.Resources), isSource) {
		return nil
	}
	path := after.dir()
	if modules := after.project.Inputs().Modules; len(modules) > 0 {
		path = filepath.Join(modules[0].Dir, "go.mod")
	} else if apps := after.project.Inputs().Apps; len(apps) > 0 {
		path = apps[0].Settings()
	}
	return []*source.Error{{Path: path, Line: 1, Message: "compared as CDK source, which does not show replaced resources, logical ids or " +
		"values made at synthesis: compare two cloud assemblies for those"}}
}

// directoryOf returns the directory that a path is, or else the one that holds it.
func directoryOf(dir, path string) string {
	path = paths.Abs(dir, strings.TrimSuffix(path, "..."))
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}
