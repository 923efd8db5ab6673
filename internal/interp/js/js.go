// Package js is JavaScript and TypeScript for the evaluator: a lowering to the IR, the language's
// semantics, import resolution and Node's standard library.
//
// Every module is lowered as CommonJS: it fills in an exports object, which is what importers see.
// Types are dropped. What the IR cannot spell is lowered to a call of an intrinsic.
//
// An object literal is an eval.Dict, and an array an eval.List. So are a Set, which lists its
// items, and a Map, which lists pairs; their Path tells them from arrays. A symbol is a string that
// starts with %. A generator is a function that is called with the code that consumes it.
//
// The methods of lowerer are the lowering. The functions that take an *eval.Call are the library,
// whose tables stdlib.go joins.
package js

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js/bundle"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// Lower is LowerFor a file that is built before it runs.
func Lower(name string, text *source.Text) (*ir.Module, error) { return LowerFor(Target{}, name, text) }

// LowerFor lowers one module; its name's extension selects the language. The libraries in a bundle are left out.
// An error is a *syntax.Error, a *FormatError or syntax.ErrNoParser.
func LowerFor(target Target, name string, text *source.Text) (*ir.Module, error) {
	stripped := bundle.Strip(text)
	if stripped != nil {
		text = stripped
	}
	grammar := syntax.JavaScript
	if strings.HasSuffix(filepath.Ext(name), "ts") {
		grammar = syntax.TypeScript
	}
	tree, err := syntax.Parse(grammar, text)
	if err == nil && tree.Flaw != nil && grammar == syntax.TypeScript {
		if simpler := withoutUnknownSyntax(text); simpler != nil {
			tree, err = syntax.Parse(grammar, simpler)
		}
	}
	if err != nil {
		return nil, err
	}
	if tree.Flaw != nil {
		return nil, describeFlaw(tree, target)
	}
	if err := refusal(tree, target); err != nil {
		return nil, err
	}
	top := ir.NewScope()
	l := &lowerer{
		Tree: tree, target: target, module: &ir.Module{Name: name, Frame: top.Frame}, scope: top, isTypeScript: grammar == syntax.TypeScript,
		namespaced: map[string][]string{}, mergeable: map[*ir.Var]bool{}, constants: map[*ir.Var]bool{}, imported: map[*ir.Var]binding{},
		helpers: map[*ir.Var]string{}, implicit: map[*ir.Var]bool{},
	}
	at := l.at(tree.Root)
	module := top.Declare("module")
	l.exports = top.Temp()
	l.module.Body = []ir.Stmt{
		at.Set(l.exports, &ir.Record{At: at}),
		at.Set(top.Declare("exports"), at.Use(l.exports)),
		at.Set(top.Declare(thisVar), at.Use(l.exports)),
		at.Set(module, &ir.Record{At: at, Entries: []ir.Entry{{Key: at.Text("exports"), Value: at.Use(l.exports)}}}),
	}
	if target.Format == ESModule {
		delete(top.Vars, "module")
		delete(top.Vars, "exports")
	}
	l.isStrict = l.hasStrictMode() && stripped == nil
	l.declareImplicitGlobals()
	l.scope = top.Block()
	l.module.Body = append(l.module.Body, l.functionBody(tree.Root)...)
	l.module.Body = append(l.module.Body, l.exported...)
	if target.Format == ESModule && stripped == nil {
		l.module.ExportedNames = l.exportedNames()
	}
	l.module.Exports = &ir.Attr{At: at, X: at.Use(module), Name: "exports"}
	return l.module, nil
}

type lowerer struct {
	*syntax.Tree
	target   Target
	module   *ir.Module
	scope    *ir.Scope
	exports  *ir.Var
	exported []ir.Stmt // run when the module's body has
	// mergeable are the classes, functions, enums and namespaces so far, to which a namespace can add members.
	mergeable    map[*ir.Var]bool
	namespaced   map[string][]string // what each namespace exports
	constants    map[*ir.Var]bool
	imported     map[*ir.Var]binding // from the program's own modules
	helpers      map[*ir.Var]string  // of esbuild, by the names that it gives them
	valueNames   map[string]bool     // see isUsedAsValue
	implicit     map[*ir.Var]bool    // the globals that are assigned to, and not declared
	isTypeScript bool
	isStrict     bool
	context
}

// A context is what a nested function starts afresh.
type context struct {
	function *ir.Func
	targets  *jumpTarget
	owner    *ir.Scope // of the nearest function that has its own this and arguments
	// yieldAwaits is set in a generator that TypeScript made of an async function.
	yieldAwaits bool
	usesYielded bool   // the generator reads what it is resumed with
	setUp       *setUp // set in a constructor
}

// Names that the program cannot declare.
const (
	thisVar      = "%this"
	classVar     = "%class"
	yieldVar     = "%yield"
	fieldsVar    = "%fields"
	argumentsVar = "%arguments"
)

func (l *lowerer) at(n *syntax.Node) ir.At { return ir.At{Span: l.Span(n)} }

func one(s ir.Stmt) []ir.Stmt { return []ir.Stmt{s} }

// variable returns the variable that an assignment to a name sets.
func (l *lowerer) variable(name string) *ir.Var {
	if v := l.scope.Lookup(name); v != nil {
		return v
	}
	return l.scope.Declare(name)
}

// in runs a lowering in another scope.
func (l *lowerer) in(scope *ir.Scope, lower func() []ir.Stmt) []ir.Stmt {
	outer := l.scope
	l.scope = scope
	defer func() { l.scope = outer }()
	return lower()
}
