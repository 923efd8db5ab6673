package golang

import (
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Module is a Go module with the modules that it uses from local directories.
type Module struct {
	Root string        // the directory of go.mod; without one, of the package
	Path string        // the module path
	Err  *source.Error // why go.mod could not be read

	// Dependencies, if set before any package is checked, supplies the types of packages that
	// are not the user's own. Those that it cannot supply are known by name alone.
	Dependencies types.Importer
	// Trace, if set before any package is lowered, makes lowering keep where values were written.
	Trace *Trace

	loader   *Loader
	isModel  bool                      // of the standard library, and so without places
	local    map[string]string         // module path to directory
	required map[string]module.Version // module path to what stands for it

	lowering sync.Mutex
	mu       sync.Mutex          // guards the two maps
	packages map[string]*Package // by directory
	imported map[string]*Package // by import path; nil if it is not the user's own
}

// Module returns the module that holds a directory.
func (l *Loader) Module(dir string) *Module {
	root, found := l.findUp(dir, "go.mod")
	l.mu.Lock()
	defer l.mu.Unlock()
	if m, ok := l.modules[root]; ok {
		return m
	}
	m := &Module{
		Root: root, Path: "command-line-arguments", loader: l,
		local: map[string]string{}, required: map[string]module.Version{},
		packages: map[string]*Package{}, imported: map[string]*Package{},
	}
	if found {
		m.readGoMod()
	}
	m.local[m.Path] = root
	l.modules[root] = m
	return m
}

// findUp returns the nearest directory that holds the named file, or else dir.
func (l *Loader) findUp(dir, name string) (string, bool) {
	for at := range paths.Upwards(dir) {
		if l.store.IsFile(filepath.Join(at, name)) {
			return at, true
		}
	}
	return dir, false
}

func (l *Loader) parseGoMod(dir string) (*modfile.File, *source.Error) {
	name := filepath.Join(dir, "go.mod")
	file, err := l.store.Read(name, source.MaxHandlerSize)
	if err != nil {
		return nil, &source.Error{Path: name, Line: 1, Message: err.Error()}
	}
	parsed, err := modfile.Parse(name, []byte(file.Content), nil)
	if err != nil {
		// A directive of a later Go release is no reason to give up.
		parsed, err = modfile.ParseLax(name, []byte(file.Content), nil)
	}
	if list, ok := err.(modfile.ErrorList); ok && len(list) > 0 { //nolint:errorlint // modfile returns it unwrapped
		return nil, &source.Error{Path: name, Line: max(list[0].Pos.Line, 1), Message: list[0].Err.Error()}
	}
	if err != nil || parsed.Module == nil {
		return nil, &source.Error{Path: name, Line: 1, Message: "go.mod does not declare a module"}
	}
	return parsed, nil
}

func (m *Module) readGoMod() {
	parsed, err := m.loader.parseGoMod(m.Root)
	if err != nil {
		m.Err = err
		return
	}
	m.Path = parsed.Module.Mod.Path
	for _, require := range parsed.Require {
		m.required[require.Mod.Path] = require.Mod
	}
	m.replace(m.Root, parsed.Replace)
	m.readGoWork()
}

func (m *Module) readGoWork() {
	dir, _ := m.loader.findUp(m.Root, "go.work")
	file, err := m.loader.store.Read(filepath.Join(dir, "go.work"), source.MaxHandlerSize)
	if err != nil {
		return
	}
	work, err := modfile.ParseWork(file.Path, []byte(file.Content), nil)
	if err != nil {
		return
	}
	m.replace(dir, work.Replace)
	for _, use := range work.Use {
		used := paths.Abs(dir, use.Path)
		if parsed, err := m.loader.parseGoMod(used); err == nil {
			m.local[parsed.Module.Mod.Path] = used
		}
	}
}

func (m *Module) replace(base string, directives []*modfile.Replace) {
	for _, r := range directives {
		switch {
		case r.Old.Version != "" && r.Old.Version != m.required[r.Old.Path].Version:
		case r.New.Version == "" && isPlatform(r.Old.Path):
			delete(m.required, r.Old.Path)
		case r.New.Version == "":
			m.local[r.Old.Path] = paths.Abs(base, r.New.Path)
		default:
			m.required[r.Old.Path] = r.New
		}
	}
}

// isPlatform reports whether a module is one whose behaviour is known, even in a local copy.
func isPlatform(modulePath string) bool {
	name, isAWS := strings.CutPrefix(modulePath, "github.com/aws/")
	name, _, _ = strings.Cut(name, "/")
	return isAWS && slices.Contains([]string{"aws-cdk-go", "aws-lambda-go", "aws-sdk-go", "aws-sdk-go-v2", "constructs-go", "jsii-runtime-go"}, name)
}

// Version returns the version of a module that go.mod requires, such as "v1.47.0", or "".
func (m *Module) Version(modulePath string) string { return m.required[modulePath].Version }

// Requirement returns the required module that an import path leads into, and the rest of the path.
func (m *Module) Requirement(importPath string) (required module.Version, rest string, ok bool) {
	for prefix := importPath; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if required, ok = m.required[prefix]; ok {
			return required, strings.TrimPrefix(importPath, prefix), true
		}
	}
	return module.Version{}, "", false
}

// ownDir returns the directory of an import path that leads into a local module.
func (m *Module) ownDir(importPath string) (string, bool) {
	if module.CheckImportPath(importPath) != nil {
		return "", false
	}
	for prefix := importPath; prefix != "."; prefix = path.Dir(prefix) {
		if root, ok := m.local[prefix]; ok {
			dir := filepath.Join(root, filepath.FromSlash(importPath[len(prefix):]))
			return dir, m.loader.store.IsDir(dir)
		}
		if _, ok := m.required[prefix]; ok {
			break
		}
	}
	return "", false
}

// Own returns the user's package with an import path, or nil if there is none.
func (m *Module) Own(importPath string) *Package {
	m.mu.Lock()
	defer m.mu.Unlock()
	pkg, ok := m.imported[importPath]
	if !ok {
		if dir, isOwn := m.ownDir(importPath); isOwn {
			pkg = m.packageAt(dir, importPath)
		}
		m.imported[importPath] = pkg
	}
	return pkg
}

// Package returns the package in a directory of the module, parsed but not yet checked.
func (m *Module) Package(dir string) *Package {
	relative, _ := filepath.Rel(m.Root, dir)
	m.mu.Lock()
	defer m.mu.Unlock()
	pkg := m.packageAt(dir, path.Join(m.Path, filepath.ToSlash(relative)))
	m.imported[pkg.Path] = pkg
	return pkg
}

func (m *Module) packageAt(dir, importPath string) *Package {
	pkg, ok := m.packages[dir]
	if !ok {
		pkg = &Package{Syntax: m.loader.parse(dir), Path: importPath}
		m.packages[dir] = pkg
	}
	return pkg
}

// Closure returns the packages and those of the user's that they import, dependencies first.
func (m *Module) Closure(roots ...*Package) []*Package {
	var all []*Package
	seen := map[*Package]bool{nil: true}
	var visit func(*Package)
	visit = func(pkg *Package) {
		if seen[pkg] {
			return
		}
		seen[pkg] = true
		for _, importPath := range pkg.Imports {
			visit(m.Own(importPath))
		}
		all = append(all, pkg)
	}
	for _, root := range roots {
		visit(root)
	}
	return all
}
