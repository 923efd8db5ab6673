package python

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Resolver finds a program's own modules. It is not safe for concurrent use.
type Resolver struct {
	store      *source.Store
	importFile func(path string) eval.Imported
	namespaces map[string]*ir.Module // the packages that have no __init__.py, by directory
}

// NewResolver returns a resolver that has importFile lower the files that it finds.
func NewResolver(store *source.Store, importFile func(path string) eval.Imported) *Resolver {
	return &Resolver{store, importFile, map[string]*ir.Module{}}
}

// Resolve finds an import beside the module that makes it, if it is relative, and else in the search path.
func (r *Resolver) Resolve(from *ir.Module, imp *ir.Import, searchPath []string) (eval.Imported, bool) {
	name := strings.TrimLeft(imp.Path, ".")
	if dots := len(imp.Path) - len(name); dots > 0 {
		searchPath = []string{filepath.Join(filepath.Dir(from.Name), strings.Repeat("../", dots-1))}
	}
	for _, dir := range searchPath {
		if imported, ok := r.find(dir, strings.ReplaceAll(name, ".", "/")); ok {
			return imported, true
		}
	}
	return eval.Imported{}, false
}

// Submodule is the method of eval.Importer.
func (r *Resolver) Submodule(parent *ir.Module, name string) *ir.Module {
	if filepath.Base(parent.Name) != "__init__.py" {
		return nil
	}
	imported, _ := r.find(filepath.Dir(parent.Name), name)
	return imported.Module
}

// FindFile returns the file of a module or package, whose name has slashes for dots, or "".
func (r *Resolver) FindFile(dir, module string) string {
	for _, suffix := range []string{"/__init__.py", ".py"} {
		if path := filepath.Join(dir, module+suffix); r.store.IsFile(path) {
			return path
		}
	}
	return ""
}

func (r *Resolver) find(dir, module string) (eval.Imported, bool) {
	if path := r.FindFile(dir, module); path != "" {
		return r.importFile(path), true
	}
	path := filepath.Join(dir, module)
	if r.namespaces[path] == nil {
		if !r.store.Holds(path, ".py") {
			return eval.Imported{}, false
		}
		r.namespaces[path] = &ir.Module{Name: filepath.Join(path, "__init__.py"), Frame: &ir.Frame{}, Dynamic: true}
	}
	return eval.Imported{Module: r.namespaces[path]}, true
}
