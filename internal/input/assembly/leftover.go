package assembly

import (
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/crlint/crlint/internal/source"
)

// IsLeftover reports whether a directory has a manifest and none of the templates and Stages that it
// lists. That is a stray copy or the remains of a clean-up, and holds nothing to lint.
func IsLeftover(store *source.Store, dir string) bool {
	file, err := store.Read(filepath.Join(dir, manifestName), maxIndexSize)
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
