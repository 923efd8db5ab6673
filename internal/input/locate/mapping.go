package locate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A mapping is one entry of the configuration's handlers.
type mapping struct {
	key, written string
	path         string // absolute
	missing      bool
}

// mappings resolves the configured handlers. A key that no function has is fine, as a run may
// cover a part of the repository; a path that does not exist is not.
func (l *locator) mappings() (map[string]mapping, []*source.Error) {
	base := l.options.Root
	if l.options.ConfigPath != "" {
		base = filepath.Dir(l.options.ConfigPath)
	}
	resolved := map[string]mapping{}
	var errs []*source.Error
	for _, key := range slices.Sorted(maps.Keys(l.options.Handlers)) {
		m := mapping{key: key, path: paths.Abs(base, l.options.Handlers[key])}
		m.written = paths.Rel(base, m.path)
		if _, err := l.store.Stat(m.path); err != nil {
			m.missing = true
			errs = append(errs, l.mappingError(m, "does not exist"))
		}
		resolved[path.Clean(key)] = m
		// An asset path may also be written from the configuration's directory.
		resolved[filepath.Join(base, key)] = m
	}
	return resolved, errs
}

func mappingFor(mappings map[string]mapping, fn *use) (mapping, bool) {
	keys := []string{fn.ID}
	if asset := fn.Code.Asset; asset != "" {
		keys = append(keys, path.Clean(filepath.ToSlash(asset)), filepath.Join(filepath.Dir(fn.Code.Span.Path()), asset))
	}
	for _, key := range append(keys, fn.Code.Dir) {
		if m, ok := mappings[key]; ok {
			return m, true
		}
	}
	return mapping{}, false
}

// apply points a function at the source that the user gave for it.
func (l *locator) apply(m mapping, fn *use) *source.Error {
	code, problem := l.mappedCode(m, fn)
	if problem == "" {
		fn.setEntry(fn.entry)
		fn.setCode(code)
		return nil
	}
	fn.setCode(model.Code{Unseen: &model.Unseen{
		Reason: fmt.Sprintf("handlers maps %s to %s, which %s", m.key, m.written, problem),
		Remedy: "point that entry at the handler's file or directory",
	}})
	if m.missing {
		return nil // reported once, whether or not a function uses it
	}
	return l.mappingError(m, problem)
}

func (l *locator) mappedCode(m mapping, fn *use) (code model.Code, problem string) {
	entry := fn.entry
	switch extension := filepath.Ext(m.path); {
	case m.missing:
		return code, "does not exist"
	case extension == ".go" && l.store.IsFile(m.path):
		m.path = filepath.Dir(m.path)
		entry = entryPoint{language: compiled}
	case IsSource(m.path) && l.store.IsFile(m.path):
		if (entry.language == python || entry.language == node) && !slices.Contains(entry.language.extensions(), extension) {
			return code, "is not in the language of the runtime " + fn.Runtime.Alternatives()[0].Text
		}
		if entry.setting == "" {
			conventional, ok := conventionalEntry(l.store, m.path)
			if !ok {
				return code, "does not define exactly one of handler, lambda_handler and on_event, and the Handler setting is not known"
			}
			fn.setEntry(conventional)
		}
		return fn.entry.codeFor(m.path), ""
	case extension != ".zip" && !l.store.IsDir(m.path):
		return code, "is not a directory, nor a Python, JavaScript, TypeScript or Go file"
	}
	if entry.module != "" {
		return l.entryBelow(m.path, entry)
	}
	if dir, ok := l.golang.find(localAsset{appRoot: m.path, path: m.path, functionID: fn.ID, handler: entry.setting}); ok {
		return model.Code{Dir: dir}, ""
	}
	if started, code, ok := l.imageEntry(m.path, m.path, fn.DefaultHandler); ok {
		fn.setEntry(started)
		return code, ""
	}
	switch entry.language {
	case compiled:
		return code, "holds no Go main package"
	case unsupported:
		return model.Code{Dir: m.path}, ""
	default:
		return code, "is a directory, and the function's Handler setting is not known: name the file"
	}
}

// entryBelow finds the entry file in a package, or failing that anywhere below it.
func (l *locator) entryBelow(dir string, entry entryPoint) (code model.Code, problem string) {
	if file := entry.fileIn(l.store, dir); file != "" {
		return model.Code{Dir: dir, Entry: file}, ""
	}
	switch files := slices.DeleteFunc(walk(l.store, dir), func(file string) bool { return !entry.names(file) }); len(files) {
	case 0:
		return code, "holds no file for the handler " + entry.setting
	case 1:
		return entry.codeFor(files[0]), ""
	}
	return code, "holds several files for the handler " + entry.setting + ": name the file"
}

// mappingError points at the mapping's line in the configuration.
func (l *locator) mappingError(m mapping, problem string) *source.Error {
	err := &source.Error{
		Path:    cmp.Or(l.options.ConfigPath, l.options.Root),
		Line:    1,
		Message: fmt.Sprintf("handlers maps %s to %s, which %s", m.key, m.written, problem),
	}
	if file, readErr := l.store.Read(err.Path, source.MaxTemplateSize); readErr == nil {
		section := max(strings.Index(file.Content, "handlers"), 0)
		err.Line = file.Position(section + max(strings.Index(file.Content[section:], m.key), 0)).Line
	}
	return err
}
