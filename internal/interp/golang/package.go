package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"sync"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Package is one of the user's packages. Module.Lower fills in its types.
type Package struct {
	*Syntax
	Path string

	Types *types.Package
	Info  *types.Info
	// TypeErrors mean something only if Module.Dependencies is set.
	TypeErrors []*source.Error

	once    sync.Once
	hasInit bool // loading it runs an init function
	lowered *ir.Module
	failure *source.Error
}

// Lower checks and lowers a package, after those of the user's that it imports.
func (m *Module) Lower(pkg *Package) (*ir.Module, *source.Error) {
	return m.lower(pkg, nil)
}

// An importChain is the packages that wait for the one at hand.
type importChain struct {
	pkg   *Package
	outer *importChain
}

func (c *importChain) holds(pkg *Package) bool {
	return c != nil && (c.pkg == pkg || c.outer.holds(pkg))
}

func (m *Module) lower(pkg *Package, waiting *importChain) (*ir.Module, *source.Error) {
	if waiting == nil {
		// One chain at a time: two that entered an import cycle at different packages would deadlock.
		m.lowering.Lock()
		defer m.lowering.Unlock()
	}
	pkg.once.Do(func() {
		if pkg.failure = pkg.Err; pkg.failure != nil {
			return
		}
		// go/types is not proof against every ill-formed program.
		defer func() {
			if problem := recover(); problem != nil {
				pkg.failure = source.ErrorAt(pkg.Files[0].Span(pkg.Files[0].Name), fmt.Sprint("the package could not be analysed: ", problem))
			}
		}()
		m.check(pkg, &importChain{pkg, waiting})
		pkg.lowered = lowerPackage(m, pkg)
	})
	return pkg.lowered, pkg.failure
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (m *Module) check(pkg *Package, chain *importChain) {
	stubs := stubsFor(pkg.Syntax)
	config := types.Config{
		FakeImportC: true,
		Importer: importerFunc(func(path string) (*types.Package, error) {
			imported, err := m.importTypes(path, chain)
			if err != nil {
				// Given with an error, a package may lack any name without further errors.
				return stubs.build(path), err
			}
			return imported, nil
		}),
		Error: func(err error) {
			if problem, ok := errors.AsType[types.Error](err); ok && m.Dependencies != nil {
				pkg.addTypeError(problem)
			}
		},
	}
	pkg.Info = &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Instances:  map[*ast.Ident]types.Instance{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}
	trees := make([]*ast.File, len(pkg.Files))
	for i, file := range pkg.Files {
		trees[i] = file.File
	}
	pkg.Types, _ = config.Check(pkg.Path, m.loader.fset, trees, pkg.Info)
}

func (pkg *Package) addTypeError(problem types.Error) {
	if file := pkg.fileAt(problem.Pos); file != nil {
		line := file.Source.Position(file.Offset(problem.Pos)).Line
		pkg.TypeErrors = append(pkg.TypeErrors, &source.Error{Path: file.Source.Path, Line: line, Message: problem.Msg})
	}
}

func (m *Module) importTypes(path string, chain *importChain) (*types.Package, error) {
	own := m.Own(path)
	switch {
	case path == "unsafe":
		return types.Unsafe, nil
	case own == nil && m.Dependencies == nil:
		return nil, errors.New("out of view")
	case own == nil:
		return m.Dependencies.Import(path)
	case chain.holds(own):
		return nil, errors.New("import cycle")
	}
	if _, err := m.lower(own, chain); err != nil {
		return nil, err
	}
	return own.Types, nil
}
