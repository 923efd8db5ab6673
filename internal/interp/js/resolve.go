package js

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// Extensions are those of the files that can be imported, in the order in which they are tried.
var Extensions = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}

// FindFile resolves a path as require does, and also to the TypeScript source of a .js file. It returns "" if there is none.
func FindFile(store *source.Store, name string) string {
	if slices.Contains(Extensions, filepath.Ext(name)) {
		if store.IsFile(name) {
			return name
		}
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	for _, stem := range []string{name, filepath.Join(name, "index")} {
		for _, extension := range Extensions {
			if store.IsFile(stem + extension) {
				return stem + extension
			}
		}
	}
	return ""
}

// LibraryPath returns the library path of a module that is not the program's own. It has no dots, as those mark members.
func LibraryPath(specifier string) string {
	name := strings.TrimLeft(strings.TrimPrefix(specifier, "node:"), "./")
	return strings.ReplaceAll(strings.TrimSuffix(name, ".js"), ".", "-")
}
