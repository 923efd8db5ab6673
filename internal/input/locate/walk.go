package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/source"
)

// maxWalk bounds the files that one search lists.
const maxWalk = 100_000

// walk lists the files below root that the user wrote, shallowest first. It follows no links.
func walk(store *source.Store, root string) []string {
	var files []string
	for queue := []string{root}; len(queue) > 0 && len(files) < maxWalk; queue = queue[1:] {
		entries, _ := store.ReadDir(queue[0]) // what cannot be listed offers no candidates
		for _, entry := range entries {
			path := filepath.Join(queue[0], entry.Name())
			switch {
			case entry.Type().IsRegular():
				files = append(files, path)
			case entry.IsDir() && !holdsCopies(entry.Name()):
				queue = append(queue, path)
			}
		}
	}
	return files
}

// holdsCopies reports whether a directory is for dependencies, staged assets or fixtures.
func holdsCopies(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, aws.AssetPrefix) ||
		slices.Contains([]string{"node_modules", "vendor", "testdata", "cdk.out", "site-packages", "__pycache__"}, name)
}

// filesIn lists what is directly in a directory, other than directories.
func filesIn(store *source.Store, dir string) []string {
	var files []string
	entries, _ := store.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}
