package golang

import (
	_ "embed"
	"go/ast"
	"slices"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

//go:embed models/collections.go
var modelSource []byte

// models are lowered once, by the paths that they stand for. They have no places, so what
// they do is reported on the line that called them.
var models = sync.OnceValue(func() map[string]*ir.Func {
	loader := NewLoader(source.NewStore())
	module := &Module{loader: loader, imported: map[string]*Package{}, isModel: true}
	pkg := &Package{Syntax: &Syntax{}, Path: "models"}
	pkg.Err = loader.parseFile(pkg.Syntax, source.NewFile("collections.go", modelSource))
	lowered, err := module.Lower(pkg)
	if err != nil {
		panic(err)
	}
	byPath := map[string]*ir.Func{}
	for _, decl := range pkg.Files[0].Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok {
			function := lowered.Functions[lowered.Globals[decl.Name.Name]]
			function.Name = ""
			for path := range strings.FieldsSeq(decl.Doc.Text()) {
				byPath[path] = function
			}
		}
	}
	return byPath
})

// hasModel tells by its package whether a path may have a model, so that most programs lower none.
func hasModel(path string) bool {
	pkg, _, _ := strings.Cut(path, ".")
	return slices.Contains([]string{"slices", "maps", "sort", "cmp", "min", "max", "sync/atomic"}, pkg) ||
		strings.HasPrefix(path, "strings.") && strings.HasSuffix(path, "Seq") || strings.HasPrefix(path, "sync.Map.")
}

// modelOf returns the behaviour of a function that is modelled in Go, or nil. A method takes its receiver first.
func modelOf(path string) stdlib.Behaviour {
	if !hasModel(path) || models()[path] == nil {
		return nil
	}
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		call := &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, Args: c.Args, More: c.More}
		if c.State.Object(c.Self) != nil {
			call.Args = append([]eval.Value{c.Self}, c.Args...)
		} else if slices.ContainsFunc(c.Args, func(v eval.Value) bool { _, ok := c.State.Resolve(v).(*eval.Unknown); return ok }) && !walksKnown(c) {
			return pure(l, c)
		}
		return l.EvalClosed(c.State, models()[path]).Then(func(st *eval.State, function eval.Value) eval.Results {
			return l.Apply(function, call.On(st))
		})
	}
}

// walksKnown reports whether the first argument is a collection or variable that is in view.
func walksKnown(c *eval.Call) bool {
	_, isPointer := c.Arg(0).(eval.Pointer)
	return isPointer || c.View(c.State, c.Arg(0)) != nil
}
