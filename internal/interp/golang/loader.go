package golang

import (
	"go/token"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Loader reads Go packages, each of them once. It is safe for concurrent use.
type Loader struct {
	// Structs, if set before any package is lowered, holds the structs of the libraries that the
	// host knows, by "import/path.Name".
	Structs map[string]*ir.Type

	store *source.Store
	fset  *token.FileSet

	mu      sync.Mutex
	parsed  map[string]*Syntax // by directory
	modules map[string]*Module // by root
}

// NewLoader returns a loader that reads through the store.
func NewLoader(store *source.Store) *Loader {
	return &Loader{store: store, fset: token.NewFileSet(), parsed: map[string]*Syntax{}, modules: map[string]*Module{}}
}

// A Program is a package with the user's packages that it imports.
type Program struct {
	*Module
	Main *ir.Module

	packages []*Package
}

// Load returns the program whose main package is in dir. Type errors are tolerated, as most
// come from what is out of view. Any other error is a *source.Error.
func (l *Loader) Load(dir string) (*Program, error) {
	module := l.Module(dir)
	main := module.Package(dir)
	program := &Program{Module: module, packages: module.Closure(main)}
	for _, pkg := range program.packages {
		if pkg.Err != nil {
			return nil, pkg.Err
		}
	}
	for _, pkg := range program.packages {
		if _, err := module.Lower(pkg); err != nil {
			return nil, err
		}
	}
	program.Main = main.lowered
	return program, nil
}

// Files returns the source files of all the program's packages.
func (p *Program) Files() []*source.File {
	var files []*source.File
	for _, pkg := range p.packages {
		for _, file := range pkg.Files {
			files = append(files, file.Source)
		}
	}
	return files
}

// Import implements eval.Importer. A package that does not load is treated as a library.
func (m *Module) Import(_ *ir.Module, imp *ir.Import) eval.Imported {
	if pkg := m.Own(imp.Path); pkg != nil {
		if lowered, err := m.Lower(pkg); err == nil {
			return eval.Imported{Module: lowered}
		}
	}
	return eval.Imported{Library: imp.Path}
}

// Submodule implements eval.Importer. Go has none.
func (*Module) Submodule(*ir.Module, string) *ir.Module { return nil }
