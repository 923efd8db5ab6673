package assembly

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/crlint/crlint/internal/source"
)

// IsLeftover reports whether a directory looks like an assembly and has none of its templates and
// Stages. That is a stray copy or the remains of a clean-up, and holds nothing to lint.
func IsLeftover(store *source.Store, dir string) bool {
	file, err := store.Read(filepath.Join(dir, manifestName), maxIndexSize)
	if errors.Is(err, fs.ErrNotExist) { // a synthesis that failed early leaves only its marker
		entries, _ := store.ReadDir(dir)
		return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasSuffix(e.Name(), ".template.json") })
	}
	var m manifest
	if err != nil || json.Unmarshal([]byte(file.Content), &m) != nil {
		return false
	}
	listed := 0
	for _, item := range m.Artifacts {
		for _, name := range []string{item.Properties.TemplateFile, item.Properties.DirectoryName} {
			if name == "" {
				continue
			}
			if store.Exists(filepath.Join(dir, name)) {
				return false
			}
			listed++
		}
	}
	return listed > 0
}
