package diff

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// The copy of a revision must show as much of the project as the work tree does, and no more.
// Whatever only one of them shows would be taken for added or removed.

// copyRepository writes a tree of the repository at dir to its place in the copy, with the repositories inside it.
func (r *revision) copyRepository(repository git, tree string) error {
	dir := repository.dir
	entries, err := repository.entries(tree)
	if err != nil {
		return err
	}
	index, err := repository.index()
	if err != nil {
		return err
	}
	if err := r.markRepository(dir); err != nil {
		return err
	}
	if err := repository.extract(r.withoutSparse(dir, entries, index), r.then(dir)); err != nil {
		return err
	}
	for _, e := range entries {
		switch path := filepath.Join(dir, e.path); {
		case e.mode != submoduleMode:
		case paths.Repository(path) == path:
			err = errors.Join(err, r.copyNested(repository.nested(e.path), e.id))
		case index[e.path].id != e.id:
			r.noteUnread(path, "this submodule has changed since "+r.name+", and is not checked out", "run `git submodule update --init`")
		}
	}
	strangers, listErr := repository.untrackedRepositories()
	for _, path := range strangers {
		if _, missing := os.Lstat(r.then(filepath.Join(dir, path))); missing != nil {
			err = errors.Join(err, r.copyNested(repository.nested(path), "HEAD"))
		}
	}
	return errors.Join(err, listErr)
}

// markRepository keeps searches for the repository's root and settings inside the copy, and has them ignore the same files.
func (r *revision) markRepository(dir string) error {
	exclude := filepath.Join(dir, ".git", "info", "exclude")
	if err := os.MkdirAll(filepath.Dir(r.then(exclude)), 0o700); err != nil {
		return err
	}
	patterns, _ := os.ReadFile(exclude) // a repository need not have any
	return os.WriteFile(r.then(exclude), patterns, 0o600)
}

// copyNested copies a submodule, or another repository inside the work tree, as it was at a commit.
func (r *revision) copyNested(nested git, commit string) error {
	tree, err := nested.tree(commit)
	if err != nil && commit != "HEAD" {
		r.noteUnread(nested.dir, fmt.Sprintf("this submodule was at commit %.12s in %s, which has not been fetched", commit, r.name), "run `git fetch` in the submodule")
		tree, err = nested.tree("HEAD")
	}
	if err != nil {
		return nil //nolint:nilerr // it has no commit yet, so all that it holds is new
	}
	return r.copyRepository(nested, tree)
}

// withoutSparse drops the files that a sparse checkout keeps out of the work tree. It notes those that have changed.
func (r *revision) withoutSparse(dir string, entries []entry, index map[string]indexEntry) []entry {
	unchanged := map[string]bool{}
	isOutside := func(path string) bool {
		if !index[path].skipsWorkTree {
			return false
		}
		_, err := os.Lstat(filepath.Join(dir, path))
		return err != nil
	}
	inside := slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		unchanged[e.path] = index[e.path].id == e.id
		return isOutside(e.path)
	})
	var changed []string
	for path := range index {
		if !unchanged[path] && isOutside(path) && paths.Within(r.target, filepath.Join(dir, path)) && !isDocument(path) {
			changed = append(changed, path)
		}
	}
	if len(changed) > 0 {
		reason := "this file is outside the sparse checkout, and has changed since " + r.name
		if len(changed) > 1 {
			reason += fmt.Sprintf(", as have %d more", len(changed)-1)
		}
		r.noteUnread(filepath.Join(dir, slices.Min(changed)), reason, "add it with `git sparse-checkout add`, or name a path inside the checkout")
	}
	return inside
}

func isDocument(path string) bool {
	return slices.Contains([]string{".md", ".rst", ".png", ".jpg", ".svg"}, strings.ToLower(filepath.Ext(path)))
}

func (r *revision) noteUnread(path, reason, remedy string) {
	if paths.Within(r.target, path) || paths.Within(path, r.target) {
		r.unread = append(r.unread, model.UnreadInput{Path: path, Reason: reason, Remedy: remedy})
	}
}

// formerPath returns where the compared path was before git saw it renamed, or "".
func (r *revision) formerPath(repository git, tree string) string {
	renames, _ := repository.renames(tree) // without them the path counts as new
	former := ""
	for from, to := range renames {
		if to = filepath.Join(r.root, to); !paths.Within(r.target, to) {
			continue
		}
		// A directory has moved if its files keep their paths below it.
		dir, ok := strings.CutSuffix(filepath.Join(r.root, from), strings.TrimPrefix(to, r.target))
		if _, err := os.Stat(dir); ok && err != nil && (former == "" || dir < former) {
			former = dir
		}
	}
	return former
}
