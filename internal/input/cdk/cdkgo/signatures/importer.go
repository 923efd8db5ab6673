// Package signatures gives the type checker a module's dependencies without compiling them.
//
// The CDK is hundreds of megabytes of source, of which an app uses a few hundred declarations.
// So files are only skimmed for where each declaration is; those that the app's own files
// mention are parsed, then those that these mention, and the checker sees nothing else.
package signatures

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

// An Importer implements types.Importer for the files that it was made for.
type Importer struct {
	module   *golang.Module
	finder   *finder
	fset     *token.FileSet
	packages map[string]*dependency
	pending  []need
}

// A need is a top-level name whose declaration, and methods, the checker must see.
type need struct {
	of   *dependency
	name string
}

// New prepares the dependencies of some packages of a module.
func New(ctx context.Context, store *source.Store, module *golang.Module, packages []*golang.Package) *Importer {
	im := &Importer{module: module, finder: newFinder(ctx, store, module), fset: token.NewFileSet(), packages: map[string]*dependency{}}
	for _, pkg := range packages {
		for _, file := range pkg.Files {
			im.follow(&sourceFile{imports: file.Imports}, file.File)
		}
	}
	for len(im.pending) > 0 && ctx.Err() == nil {
		next := im.pending[0]
		im.pending = im.pending[1:]
		for _, d := range next.of.declarations[next.name] {
			im.parse(next.of, d)
		}
		delete(next.of.declarations, next.name)
	}
	return im
}

// open skims a package, once.
func (im *Importer) open(importPath string) *dependency {
	dep, ok := im.packages[importPath]
	if !ok {
		dep = &dependency{path: importPath, declarations: map[string][]*declaration{}}
		im.packages[importPath] = dep
		if importPath == "C" || im.module.Own(importPath) != nil {
			dep.err = errors.New("not a dependency")
		} else if dep.dir, dep.err = im.finder.find(importPath); dep.err == nil {
			dep.err = dep.skim(im.finder.store)
		}
	}
	return dep
}

func (im *Importer) parse(dep *dependency, d *declaration) {
	if d.parsed {
		return
	}
	d.parsed = true
	file, err := d.file.load(im.finder.store, im.fset)
	if err != nil || d.end > len(file.content) {
		return
	}
	tree, _ := parser.ParseFile(im.fset, "", "package p;"+file.content[d.start:d.end], parser.SkipObjectResolution)
	for _, decl := range tree.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = &ast.BlockStmt{} // a generic function is invalid without one
		}
		for _, name := range im.follow(file, decl) {
			if dep.declarations[name] != nil {
				im.pending = append(im.pending, need{dep, name})
			}
		}
		file.decls = append(file.decls, decl)
	}
}

// follow queues what a node needs from the file's imports, and returns its unqualified names.
func (im *Importer) follow(file *sourceFile, node ast.Node) (names []string) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if x, ok := node.X.(*ast.Ident); ok && node.Sel.IsExported() {
				if dep := im.resolve(file, x.Name); dep != nil {
					im.pending = append(im.pending, need{dep, node.Sel.Name})
					names = append(names, x.Name)
					return false
				}
			}
		case *ast.Field:
			// Not its names: a method or field is often called after a type that it does not use.
			names = append(names, im.follow(file, node.Type)...)
			return false
		case *ast.Ident:
			names = append(names, node.Name)
		}
		return true
	})
	for _, spec := range file.imports {
		if spec.Name != nil && spec.Name.Name == "." {
			dep := im.open(golang.ImportPath(spec))
			file.use(".", dep)
			for _, name := range names {
				im.pending = append(im.pending, need{dep, name})
			}
		}
	}
	return names
}

// resolve returns the import of a file that has a name, or nil. It opens only likely packages
// while there are any.
func (im *Importer) resolve(file *sourceFile, name string) *dependency {
	if dep, ok := file.named[name]; ok {
		return dep
	}
	for _, onlyLikely := range []bool{true, false} {
		for _, spec := range file.imports {
			importPath := golang.ImportPath(spec)
			mayBe := golang.LikelyName(importPath) == name || !onlyLikely && !golang.IsStandard(importPath)
			if spec.Name != nil && spec.Name.Name == name || spec.Name == nil && mayBe && im.open(importPath).name == name {
				return file.use(name, im.open(importPath))
			}
		}
	}
	return file.use(name, nil)
}

// Import checks the declarations of a package that are needed.
func (im *Importer) Import(importPath string) (*types.Package, error) {
	if importPath == "unsafe" {
		return types.Unsafe, nil
	}
	dep := im.open(importPath)
	switch {
	case dep.err != nil || dep.types != nil:
		return dep.types, dep.err
	case dep.checking:
		return nil, errors.New("import cycle")
	}
	dep.checking = true
	var trees []*ast.File
	for _, file := range dep.files {
		if len(file.decls) > 0 {
			trees = append(trees, file.tree(dep.name))
		}
	}
	// What goes wrong here leaves an invalid type, about which the checker says nothing further.
	config := types.Config{Importer: im, IgnoreFuncBodies: true, FakeImportC: true, Error: func(error) {}}
	checked := types.NewPackage(importPath, dep.name)
	_ = types.NewChecker(&config, im.fset, checked, nil).Files(trees)
	dep.types, dep.files, dep.declarations = checked, nil, nil
	return checked, nil
}

// tree returns the file with only its needed declarations and the imports that they use.
func (f *sourceFile) tree(packageName string) *ast.File {
	imports := &ast.GenDecl{Tok: token.IMPORT}
	for _, used := range f.used {
		path := &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(used.of.path)}
		imports.Specs = append(imports.Specs, &ast.ImportSpec{Name: ast.NewIdent(used.name), Path: path})
	}
	return &ast.File{Name: ast.NewIdent(packageName), Decls: slices.Insert(f.decls, 0, ast.Decl(imports))}
}
