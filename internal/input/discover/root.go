package discover

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Root returns the repository that holds the paths. Without one it is dir or, if they lie elsewhere, their common directory.
func Root(store *source.Store, dir string, args []string) string {
	common := Common(store, dir, args)
	if root := paths.Repository(common); root != "" {
		return root
	}
	if paths.Within(dir, common) {
		return dir
	}
	return common
}

// Common returns the deepest directory that holds all the paths, which are relative to dir.
func Common(store *source.Store, dir string, args []string) string {
	common := ""
	for _, arg := range args {
		path := paths.Abs(dir, strings.TrimSuffix(arg, "..."))
		if info, err := store.Stat(path); err != nil {
			path = dir
		} else if !info.IsDir() {
			path = filepath.Dir(path)
		}
		common = paths.Common(cmp.Or(common, path), path)
	}
	return cmp.Or(common, dir)
}

// Sources returns the files that IsSource picks in the project of each path, sorted. What the
// search did not walk already is listed now.
func (in *Inputs) Sources(ctx context.Context) []string {
	var all []string
	seen := map[string]bool{}
	for _, arg := range in.options.arguments() {
		dir := projectOf(in.store, in.options.Dir, arg)
		if _, walked := in.sources[dir]; !walked && !isTooWide(dir) {
			w := newWalk(in.store, nil, dir, in.options.Exclude, in.options.IsSource)
			w.run(ctx, dir)
			in.sources[dir] = w.sources
		}
		if !seen[dir] {
			seen[dir], all = true, append(all, in.sources[dir]...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func projectOf(store *source.Store, dir, arg string) string {
	if root := Root(store, dir, []string{arg}); !isTooWide(root) {
		return root
	}
	return Common(store, dir, []string{arg})
}

// isTooWide reports whether a directory holds many projects, so that a source file in it proves nothing.
func isTooWide(dir string) bool {
	home, _ := os.UserHomeDir()
	return dir == home || dir == filepath.Dir(dir) || dir == filepath.Clean(os.TempDir())
}
