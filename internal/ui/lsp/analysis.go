package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// An analysis is what one run found, by file.
type analysis struct {
	files      map[string]*fileResult // has an entry for each file that took part
	inputs     map[string][]string    // see workspace
	unreadable []string
	failure    error // what stopped the run
	took       time.Duration

	store *source.Store // the files as the run saw them
}

// A fileResult is what there is to show in one file.
type fileResult struct {
	problems []problem
	subjects []*lifecycle.Subject // those whose resource it declares
}

func (a *analysis) file(path string) *fileResult {
	if a.files[path] == nil {
		a.files[path] = &fileResult{}
	}
	return a.files[path]
}

func analyse(ctx context.Context, j *job, configPath string) *analysis {
	start := time.Now()
	a := &analysis{files: map[string]*fileResult{}, inputs: map[string][]string{}, store: source.NewStoreWithOverlay(j.overlay)}
	defer func() { _ = a.store.Close() }() // nothing was written
	a.failure = a.run(ctx, j, configPath)
	if failure, ok := errors.AsType[*source.Error](a.failure); ok && failure.Path != "" {
		a.addError(failure)
		a.failure = fmt.Errorf("%s: %w", paths.Rel(j.workspace.dir, failure.Path), failure)
	}
	a.took = time.Since(start)
	return a
}

func (a *analysis) run(ctx context.Context, j *job, configPath string) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = internalError(cause)
		}
	}()
	options := lint.Options{Dir: j.workspace.dir, Paths: j.paths, Overlay: j.overlay}
	if configPath != "" {
		options.Config, err = config.Load(a.store, configPath, lint.RuleIDs())
	} else {
		options.Config, err = lint.NearestConfig(a.store, options.Dir, nil)
	}
	if err != nil {
		return err
	}
	options.Config.Output = "" // no report is written
	// These can lie above the workspace. With an entry, an edit to either is noticed.
	for _, path := range []string{options.Config.Path, options.Config.Baseline} {
		if path != "" {
			a.file(path)
		}
	}
	project, err := lint.Load(ctx, options)
	if err != nil {
		return err
	}
	defer project.Close()
	result, err := project.Lint()
	if err != nil {
		return err
	}
	for _, file := range project.Files {
		a.file(file.Path)
	}
	for _, subject := range project.Subjects {
		a.addSubject(subject, j.workspace.root)
	}
	a.addResult(result, project.Config)
	return nil
}

// addSubject notes where a resource is declared, and which inputs lead to the files that it rests on.
func (a *analysis) addSubject(subject *lifecycle.Subject, root string) {
	declared := subject.Resource.Span.Path()
	if declared == "" {
		return
	}
	a.file(declared).subjects = append(a.file(declared).subjects, subject)

	declaring := []string{declared}
	for _, hop := range subject.Provider.Chain {
		declaring = append(declaring, cmp.Or(hop.Span.Path(), declared))
	}
	inputs := declaring
	if stack := subject.Resource.Stack; stack == nil || stack.Notation != model.Template {
		inputs = []string{appOf(declared, root)}
	}
	touched := slices.Clone(declaring)
	for _, file := range subject.Files {
		touched = append(touched, file.Path)
	}
	for _, path := range touched {
		a.file(path)
		for _, input := range inputs {
			if !slices.Contains(a.inputs[path], input) {
				a.inputs[path] = append(a.inputs[path], input)
			}
		}
	}
}

// appOf returns the directory of the CDK app that holds a file, or else the workspace's root.
func appOf(path, root string) string {
	if dir := paths.Enclosing(filepath.Dir(path), "cdk.json"); dir != "" && paths.Within(root, dir) {
		return dir
	}
	return root
}
