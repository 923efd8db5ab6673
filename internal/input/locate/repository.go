package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source/paths"
)

// maxRivals bounds the files that are weighed for one function, so that the work grows in step
// with the repository.
const maxRivals = 48

// A repository is the user's own files that may lead to a handler. Each list is sorted.
type repository struct {
	sources, archives, recipes, dockerfiles []string
}

// IsClue reports whether a file's name is that of a handler, a package or a recipe for one.
func IsClue(name string) bool {
	return IsSource(name) || filepath.Ext(name) == ".zip" || isRecipe(name) || isDockerfile(name)
}

func isDockerfile(name string) bool {
	return strings.Contains(strings.ToLower(name), "dockerfile") && filepath.Ext(name) != ".dockerignore" || name == "Containerfile"
}

func (l *locator) listRepository() *repository {
	var files []string
	if l.options.Files != nil {
		files = slices.Clone(l.options.Files())
	} else if l.options.Root != "" {
		files = walk(l.store, l.options.Root)
	}
	slices.Sort(files)
	r := &repository{}
	for _, file := range files {
		switch name := filepath.Base(file); {
		case l.isCopy(file):
		case IsSource(name):
			if declaresTypes := strings.Contains(name, ".d."); !declaresTypes && !paths.IsTest(file) {
				r.sources = append(r.sources, file)
			}
		case filepath.Ext(name) == ".zip":
			r.archives = append(r.archives, file)
		case isRecipe(file):
			r.recipes = append(r.recipes, file)
		case isDockerfile(name):
			r.dockerfiles = append(r.dockerfiles, file)
		}
	}
	if l.options.Root != "" {
		r.recipes = append(r.recipes, slices.DeleteFunc(filesIn(l.store, filepath.Join(l.options.Root, ".github", "workflows")),
			func(file string) bool { return !isPipeline(file) })...)
	}
	return r
}

// isCopy reports whether a file lies among dependencies, staged assets or fixtures.
func (l *locator) isCopy(file string) bool {
	return slices.ContainsFunc(strings.Split(paths.Rel(l.options.Root, filepath.Dir(file)), "/"), func(dir string) bool {
		return strings.Trim(dir, ".") != "" && holdsCopies(dir)
	})
}

// nearest returns at most maxRivals of a list that is sorted by path: those around a file.
func nearest[T any](sorted []T, pathOf func(T) string, file string) []T {
	at, _ := slices.BinarySearchFunc(sorted, file, func(item T, file string) int { return strings.Compare(pathOf(item), file) })
	start := max(min(at-maxRivals/2, len(sorted)-maxRivals), 0)
	return slices.Clip(sorted[start:min(start+maxRivals, len(sorted))])
}

func nearestFiles(sorted []string, file string) []string {
	return nearest(sorted, func(path string) string { return path }, file)
}

// nearness grows with the depth of the directory that holds both files.
func nearness(a, b string) int { return len(paths.Common(a, b)) }

// best returns the items that share the highest score.
func best[T any](items []T, score func(T) int) []T {
	var top []T
	highest := 0
	for _, item := range items {
		switch n := score(item); {
		case top == nil || n > highest:
			top, highest = []T{item}, n
		case n == highest:
			top = append(top, item)
		}
	}
	return top
}

// preferred returns the items that pass a test, or all of them if none does.
func preferred[T any](items []T, test func(T) bool) []T {
	return best(items, func(item T) int {
		if test(item) {
			return 1
		}
		return 0
	})
}
