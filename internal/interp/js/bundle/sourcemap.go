package bundle

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// A SourceMap holds the program's own files that a bundle was made of.
type SourceMap struct{ files []*source.File }

// ReadSourceMap reads the map beside a bundle. It returns nil unless that has libraries, and all of the program's own source.
func ReadSourceMap(store *source.Store, bundle string) *SourceMap {
	file, err := store.Read(bundle+".map", MaxSize)
	if err != nil || !strings.Contains(file.Content, "node_modules/") {
		return nil
	}
	var document struct {
		SourceRoot              string
		Sources, SourcesContent []string
	}
	if json.Unmarshal([]byte(file.Content), &document) != nil {
		return nil
	}
	var m SourceMap
	for i, name := range document.Sources {
		name = webpackPrefix.ReplaceAllString(name, "")
		if !isOwnSource(name) {
			continue
		}
		path := filepath.Join(filepath.Dir(bundle), document.SourceRoot, name)
		original, err := store.Read(path, source.MaxHandlerSize)
		// What was bundled is what runs, so it wins over a file that has changed since.
		if i < len(document.SourcesContent) && (err != nil || original.Content != strings.ReplaceAll(document.SourcesContent[i], "\r\n", "\n")) {
			original, err = source.NewStore().Add(path, []byte(document.SourcesContent[i])), nil
		}
		if err != nil {
			return nil
		}
		m.files = append(m.files, original)
	}
	return &m
}

var (
	webpackPrefix = lazy.NewRegexp(`^webpack://[^/]*/`)
	sourceName    = lazy.NewRegexp(`\.(?:[cm]?[jt]s|json)$`)
)

func isOwnSource(name string) bool {
	pkg, _ := packageOf(name)
	return sourceName.MatchString(name) && (pkg == "" || pkg[0] == '.')
}

// Exporting returns the last file that exports a name, or nil.
func (m *SourceMap) Exporting(name string) *source.File {
	name = regexp.QuoteMeta(name)
	export := regexp.MustCompile(`(?m)^export\s[\w\s]*\b` + name + `\b|\bexports\.` + name + `\s*=|(?:^export|\bexports\s*=)\s*\{[^}]*\b` + name + `\b`)
	for _, file := range slices.Backward(m.files) {
		if export.MatchString(file.Content) {
			return file
		}
	}
	return nil
}

// Resolve returns the file that a relative import leads to, or nil.
func (m *SourceMap) Resolve(from, specifier string) *source.File {
	withoutExtension := func(path string) string { return sourceName.ReplaceAllString(path, "") }
	wanted := withoutExtension(filepath.Join(filepath.Dir(from), specifier))
	for _, file := range m.files {
		if stem := withoutExtension(file.Path); strings.HasPrefix(specifier, ".") && (stem == wanted || stem == filepath.Join(wanted, "index")) {
			return file
		}
	}
	return nil
}
