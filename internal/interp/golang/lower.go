package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A lowerer lowers one package. It resolves variables through its own scopes, and takes types
// as hints: the checker gives up on an expression that holds anything out of view.
type lowerer struct {
	module *Module
	pkg    *Package
	info   *types.Info
	out    *ir.Module

	irTypes    map[types.Type]*ir.Type
	structs    map[types.Type]bool        // types out of view that the source shows to be structs
	boxed      map[ast.Expr]bool          // put in an interface
	valueTypes map[*ir.Type]*ir.Type      // the twin of each that is ByValue
	addressed  map[types.Object]bool      // the variables whose address is taken
	storedTo   []types.Type               // what the pointers that are written through point at
	awaited    map[*ast.UnaryExpr]ir.Expr // the channel of each receive in a select, once that is evaluated
	imports    map[*File]map[string]string

	file     *File
	scope    *ir.Scope
	function *function
	iota     int
	called   ast.Expr // the function of the call that is being lowered
}

// function is the state of the function whose body is being lowered.
type function struct {
	*ir.Func
	results []types.Type
	walked  *ir.Var // holds the map of the innermost loop over one
	targets []target
	gotos   map[string]*ir.Jump // what a goto to each label in reach becomes
}

func lowerPackage(module *Module, pkg *Package) *ir.Module {
	scope := ir.NewScope()
	l := &lowerer{
		module: module, pkg: pkg, info: pkg.Info, scope: scope, function: &function{Func: &ir.Func{}},
		out:     &ir.Module{Name: pkg.Path, Frame: scope.Frame, Functions: map[*ir.Var]*ir.Func{}},
		awaited: map[*ast.UnaryExpr]ir.Expr{},
		irTypes: map[types.Type]*ir.Type{}, imports: map[*File]map[string]string{},
	}
	l.findStructs()
	l.findBoxed()
	l.findStores()
	l.findAddressed()
	var loads, hoisted, constants, inits []ir.Stmt
	for _, l.file = range pkg.Files {
		loads = append(loads, l.declareImports()...)
		l.declareGlobals()
	}
	for _, l.file = range pkg.Files {
		for _, decl := range l.file.Decls {
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				at, name := l.at(decl.Name), GlobalName(decl)
				if name == "init" {
					inits = append(inits, &ir.Do{X: at.Call(l.funcDecl(decl))})
				} else if name != "_" {
					hoisted = append(hoisted, l.hoist(at, scope.Declare(name), l.funcDecl(decl))...)
				}
			case *ast.GenDecl:
				if decl.Tok == token.CONST {
					constants = append(constants, l.constDecl(decl)...)
				}
			}
		}
	}
	l.out.Body = slices.Concat(loads, hoisted, constants, l.initialisers(), inits)
	l.out.Globals = scope.Vars
	return l.out
}

// hoist declares a function. Loading a package spends nothing on those that have a body.
func (l *lowerer) hoist(at ir.At, v *ir.Var, value ir.Expr) []ir.Stmt {
	if function, ok := value.(*ir.Func); ok {
		l.out.Functions[v] = function
		return nil
	}
	return []ir.Stmt{at.Set(v, value)}
}

// declareImports notes the file's import names. It returns the loading of those packages that
// do something when loaded; any other is loaded when it is first used.
func (l *lowerer) declareImports() (loads []ir.Stmt) {
	names := map[string]string{}
	l.imports[l.file] = names
	for _, spec := range l.file.Imports {
		imp := &ir.Import{At: l.at(spec), Path: ImportPath(spec)}
		l.out.Imports = append(l.out.Imports, imp)
		if spec.Name != nil {
			names[spec.Name.Name] = imp.Path
		} else if name := l.info.PkgNameOf(spec); name != nil {
			names[name.Name()] = imp.Path
		}
		if own := l.module.Own(imp.Path); own != nil && own.hasInit {
			l.pkg.hasInit = true
			loads = append(loads, &ir.Do{X: imp})
		}
	}
	return loads
}

func (l *lowerer) declareGlobals() {
	for _, decl := range l.file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if name := GlobalName(decl); name == "init" {
				l.pkg.hasInit = true
			} else if name != "_" {
				l.scope.Declare(name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.ValueSpec); ok {
					for _, name := range spec.Names {
						l.declare(name)
					}
				}
			}
		}
	}
}

// GlobalName returns the key of a function in its module's Globals: "Type.Method" for a method.
func GlobalName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	for receiver := decl.Recv.List[0].Type; ; {
		switch t := ast.Unparen(receiver).(type) {
		case *ast.StarExpr:
			receiver = t.X
		case *ast.IndexExpr:
			receiver = t.X
		case *ast.IndexListExpr:
			receiver = t.X
		case *ast.Ident:
			return t.Name + "." + decl.Name.Name
		default:
			return "_"
		}
	}
}

// initialisers sets the package's variables: zero values first, then in dependency order.
func (l *lowerer) initialisers() []ir.Stmt {
	rank := map[ast.Expr]int{}
	for i, initialiser := range l.info.InitOrder {
		rank[initialiser.Rhs] = i + 1
	}
	type ranked struct {
		rank int
		body []ir.Stmt
	}
	var all []ranked
	for _, l.file = range l.pkg.Files {
		for _, decl := range l.file.Decls {
			decl, ok := decl.(*ast.GenDecl)
			if !ok || decl.Tok != token.VAR {
				continue
			}
			for _, spec := range decl.Specs {
				spec, next := spec.(*ast.ValueSpec), ranked{}
				for _, value := range spec.Values {
					next.rank = max(next.rank, rank[value])
				}
				if next.body = l.embedded(decl, spec); next.body == nil {
					next.body = l.varSpec(spec)
				}
				all = append(all, next)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return a.rank - b.rank })
	var body []ir.Stmt
	for _, next := range all {
		body = append(body, next.body...)
	}
	return body
}

func (l *lowerer) funcDecl(decl *ast.FuncDecl) ir.Expr {
	if decl.Body == nil {
		return &ir.Opaque{At: l.at(decl)}
	}
	return l.funcBody(l.at(decl), decl.Name.Name, decl.Recv, decl.Type, decl.Body)
}

func (l *lowerer) funcBody(at ir.At, name string, receiver *ast.FieldList, signature *ast.FuncType, body *ast.BlockStmt) *ir.Func {
	outerScope, outerFunction := l.scope, l.function
	defer func() { l.scope, l.function = outerScope, outerFunction }()
	l.scope = l.scope.Function()
	f := &ir.Func{At: at, Name: name, Frame: l.scope.Frame}
	l.function = &function{Func: f, gotos: map[string]*ir.Jump{}}

	eachField(receiver, func(name *ast.Ident, typ ast.Expr) {
		f.Self = l.declare(name)
		if _, isPointer := typ.(*ast.StarExpr); !isPointer {
			// Through an interface, a value receiver can be given a pointer.
			self := &ir.Unary{At: at, Op: ir.Dereference, X: at.Use(f.Self)}
			f.Body = append(f.Body, at.Set(f.Self, l.copied(at, self, l.typeOf(typ), 0)))
		}
	})
	f.Body = append(f.Body, l.describersOfReceiver(at, f.Self, receiver)...)
	eachField(signature.Params, func(name *ast.Ident, typ ast.Expr) {
		param := ir.Param{Var: l.declare(name), Type: l.irType(l.typeOf(typ))}
		if _, isVariadic := typ.(*ast.Ellipsis); isVariadic {
			param.Kind = ir.RestPositional
		}
		f.Params = append(f.Params, param)
	})
	f.Params = append(f.Params, l.describerParams(signature)...)
	eachField(signature.Results, func(name *ast.Ident, typ ast.Expr) {
		l.function.results = append(l.function.results, l.typeOf(typ))
		if name != nil {
			result := l.declare(name)
			f.Results = append(f.Results, result)
			f.Body = append(f.Body, at.Set(result, l.zero(l.at(name), l.typeOf(typ), 0)))
		}
	})
	f.Body = append(f.Body, l.stmts(body.List)...)
	return f
}

// eachField visits every name of a list with its type. An unnamed field has a nil name.
func eachField(list *ast.FieldList, visit func(name *ast.Ident, typ ast.Expr)) {
	if list == nil {
		return
	}
	for _, field := range list.List {
		if len(field.Names) == 0 {
			visit(nil, field.Type)
		}
		for _, name := range field.Names {
			visit(name, field.Type)
		}
	}
}

func (l *lowerer) at(node ast.Node) ir.At {
	if l.module.isModel {
		return ir.At{}
	}
	return ir.At{Span: l.file.Span(node)}
}

func (l *lowerer) declare(name *ast.Ident) *ir.Var {
	if name == nil || name.Name == "_" {
		return l.scope.Temp()
	}
	return l.scope.Declare(name.Name)
}

// enter makes a scope current, and returns the function that leaves it.
func (l *lowerer) enter(scope *ir.Scope) (leave func()) {
	outer := l.scope
	l.scope = scope
	return func() { l.scope = outer }
}
