package cdkgo

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

// A callGraph says which top-level declarations mention which, and what each call site calls.
type callGraph struct {
	functions []*declaration // in source order
	callees   map[source.Span]*types.Func
}

// A declaration is a function, a method or a package variable.
type declaration struct {
	pkg  *golang.Package
	file *golang.File
	decl *ast.FuncDecl // nil for a variable

	users []*declaration
	// isCalled is set if another declaration calls it by name; isValue, if one only mentions it.
	isCalled, isValue bool
	// declares is set if it can lead to the constructor of a custom resource.
	declares bool
}

func (d *declaration) isMain() bool {
	return d.pkg.Name == "main" && golang.GlobalName(d.decl) == "main"
}

type graphBuilder struct {
	*callGraph
	byObject map[types.Object]*declaration
	methods  map[string][]*declaration // by name: what a call through an interface may reach
}

func newCallGraph(packages []*golang.Package) *callGraph {
	b := graphBuilder{&callGraph{callees: map[source.Span]*types.Func{}}, map[types.Object]*declaration{}, map[string][]*declaration{}}
	type body struct {
		of   *declaration
		node ast.Node
	}
	var bodies []body
	for _, pkg := range packages {
		if pkg.Info == nil {
			continue
		}
		for _, file := range pkg.Files {
			for _, decl := range file.Decls {
				bodies = append(bodies, body{b.declare(&declaration{pkg: pkg, file: file}, decl), decl})
			}
		}
	}
	var declaring []*declaration
	for _, body := range bodies {
		if b.link(body.of, body.node) {
			declaring = append(declaring, body.of)
		}
	}
	for len(declaring) > 0 {
		next := declaring[0]
		if declaring = declaring[1:]; !next.declares {
			next.declares, declaring = true, append(declaring, next.users...)
		}
	}
	return b.callGraph
}

func (b graphBuilder) declare(d *declaration, decl ast.Decl) *declaration {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		d.decl, b.byObject[d.pkg.Info.Defs[decl.Name]] = decl, d
		b.functions = append(b.functions, d)
		if decl.Recv != nil {
			b.methods[decl.Name.Name] = append(b.methods[decl.Name.Name], d)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok {
				for _, name := range spec.Names {
					b.byObject[d.pkg.Info.Defs[name]] = d
				}
			}
		}
	}
	delete(b.byObject, nil)
	return d
}

// link records what a declaration uses, and reports whether that includes a constructor.
func (b graphBuilder) link(user *declaration, body ast.Node) (constructs bool) {
	info, called := user.pkg.Info, map[*ast.Ident]bool{}
	for node := range ast.Preorder(body) {
		switch node := node.(type) {
		case *ast.CallExpr:
			name := calledName(node.Fun)
			called[name] = true
			if function, ok := info.Uses[name].(*types.Func); ok {
				b.callees[user.file.Span(node)] = function
			}
		case *ast.SelectorExpr:
			// By the import, so that it holds even if the CDK's types did not load.
			if qualifier, ok := node.X.(*ast.Ident); ok {
				if imported, ok := info.Uses[qualifier].(*types.PkgName); ok {
					constructs = constructs || isResourceConstructor(imported.Imported(), node.Sel.Name)
				}
			}
		case *ast.Ident:
			if object := info.Uses[node]; object != nil && object.Pkg() != nil {
				constructs = constructs || isResourceConstructor(object.Pkg(), object.Name())
				b.use(user, object, called[node])
			}
		}
	}
	return constructs
}

func (b graphBuilder) use(user *declaration, object types.Object, isCall bool) {
	if function, ok := object.(*types.Func); ok {
		object = function.Origin()
		if receiver := function.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) && !isCDK(function.Pkg().Path()) {
			for _, method := range b.methods[function.Name()] {
				method.users, method.isValue = append(method.users, user), true
			}
		}
	}
	if used := b.byObject[object]; used != nil && used != user {
		used.users = append(used.users, user)
		used.isCalled, used.isValue = used.isCalled || isCall, used.isValue || !isCall
	}
}

func calledName(function ast.Expr) *ast.Ident {
	switch function := ast.Unparen(function).(type) {
	case *ast.Ident:
		return function
	case *ast.SelectorExpr:
		return function.Sel
	case *ast.IndexExpr:
		return calledName(function.X)
	case *ast.IndexListExpr:
		return calledName(function.X)
	}
	return nil
}

func isResourceConstructor(pkg *types.Package, name string) bool {
	class, member := memberOf(pkg.Path(), name)
	return member == "" && slices.Contains(cdk.ResourceClasses, class)
}
