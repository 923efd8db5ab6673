package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const synthesizeBoth = "synthesize both versions and run crlint diff OLD NEW"

// A revision is a copy of a repository's files as they were at a commit. All of them are copied, as
// a template can lead to a handler anywhere in the repository.
type revision struct {
	name    string // as the user gave it
	root    string // of the work tree
	scratch string // holds copy
	copy    string
	target  string              // the path that is compared, in the work tree
	former  string              // the same path at the revision, which differs if it has moved
	unread  []model.UnreadInput // what cannot be compared
}

// checkOut copies the revision to a temporary directory. It writes nothing in the repository.
func checkOut(ctx context.Context, options Options) (*revision, error) {
	r := &revision{name: options.Base, target: paths.Abs(options.Dir, strings.TrimSuffix(options.New, "..."))}
	if r.root = paths.Repository(directoryOf(options.Dir, r.target)); r.root == "" {
		return nil, fmt.Errorf("--base needs a git repository, and %s is not in one", options.New)
	}
	repository := git{ctx: ctx, dir: r.root}
	tree, err := repository.tree(r.name)
	if err != nil {
		return nil, err
	}
	if r.scratch, err = os.MkdirTemp("", "crlint-base-"); err != nil {
		return nil, err
	}
	r.copy = filepath.Join(r.scratch, filepath.Base(r.root))
	r.former, err = r.target, r.copyRepository(repository, tree)
	if _, missing := os.Stat(r.then(r.target)); err == nil && missing != nil {
		if repository.ignores(r.target) {
			err = fmt.Errorf("git ignores %s, so %s does not have it: %s", options.New, r.name, synthesizeBoth)
		}
		r.former = cmp.Or(r.formerPath(repository, tree), r.target)
	}
	if err != nil {
		r.remove()
		return nil, err
	}
	return r, nil
}

func (r *revision) remove() {
	_ = os.RemoveAll(r.scratch) // the system clears what is left there
}

// then returns the place in the copy of a path in the work tree. Other paths stay as they are.
func (r *revision) then(path string) string {
	if !paths.Within(r.root, path) {
		return path
	}
	return filepath.Join(r.copy, paths.Rel(r.root, path))
}

// version returns the old side, read with today's settings. A path that is new since then is an empty directory.
func (r *revision) version(options Options) *version {
	settings := *options.Config
	settings.Path, settings.Handlers = r.then(settings.Path), maps.Clone(settings.Handlers)
	for name, path := range settings.Handlers {
		settings.Handlers[name] = r.then(path)
		if _, err := os.Stat(r.then(path)); errors.Is(err, os.ErrNotExist) {
			delete(settings.Handlers, name)
		}
	}
	v := &version{options: options.Options}
	v.options.Config, v.options.Dir, v.options.Paths = &settings, r.copy, []string{r.then(r.former)}
	if _, err := os.Stat(r.then(r.former)); errors.Is(err, os.ErrNotExist) {
		v.options.Paths = []string{filepath.Join(r.copy, ".git")}
	}
	return v
}

// label names an old file as git does, "main:infra/site.yaml". Other paths stay as they are.
func (r *revision) label(path string) string {
	if !paths.Within(r.copy, path) {
		return path
	}
	return r.name + ":" + paths.Rel(r.copy, path)
}

// relabel puts labels in place of the paths of the old files' copies.
func (r *revision) relabel(old *lint.Project, deployment *plan.Plan, problems []*source.Error) {
	inText := strings.NewReplacer(r.copy+string(filepath.Separator), r.name+":")
	files := slices.Clone(old.Files)
	for _, set := range old.Templates {
		for _, t := range set.Templates() {
			files = append(files, t.File)
		}
	}
	for _, s := range old.Subjects {
		files = append(append(files, s.Resource.Span.File), s.Files...)
	}
	for _, file := range files {
		if file != nil {
			file.Path = r.label(file.Path)
		}
	}
	for _, problem := range problems {
		problem.Path, problem.Message = r.label(problem.Path), inText.Replace(problem.Message)
	}
	for i := range deployment.Unanalysed {
		deployment.Unanalysed[i].Reason = inText.Replace(deployment.Unanalysed[i].Reason)
	}
}
