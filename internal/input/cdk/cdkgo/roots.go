package cdkgo

import (
	"context"
	"go/ast"
	"go/token"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// evaluate runs the app's roots: each main, then whatever declares a custom resource and was not
// reached from one. A function that is called by name and never reached is dead code, unless
// its caller could not be followed to its end.
func (a *app) evaluate(ctx context.Context) []*cdk.Resource {
	var found []*cdk.Resource
	visited := map[ir.Stmt]struct{}{}
	cutShort := false
	for _, isRoot := range []func(*declaration) bool{
		(*declaration).isMain,
		func(d *declaration) bool { return len(d.users) == 0 && d.decl.Recv == nil },
		func(d *declaration) bool { return len(d.users) == 0 },
		func(d *declaration) bool { return d.isValue && !d.isCalled },
		func(*declaration) bool { return cutShort },
	} {
		for _, root := range a.graph.functions {
			if ctx.Err() != nil || !root.declares || !isRoot(root) || cdk.HasRun(visited, a.lowered(root)) {
				continue
			}
			outcome := a.run(ctx, root, visited)
			found, cutShort = append(found, outcome.Resources...), cutShort || !outcome.Ended
		}
	}
	return cdk.Distinct(found)
}

// lowered returns the function of a declaration, or nil.
func (a *app) lowered(d *declaration) *ir.Func {
	module, _ := a.module.Lower(d.pkg)
	if module == nil {
		return nil
	}
	if function := module.Functions[module.Globals[golang.GlobalName(d.decl)]]; function != nil && function.Span == d.file.Span(d.decl) {
		return function
	}
	for _, s := range module.Body {
		if do, ok := s.(*ir.Do); ok {
			if init, ok := do.X.(*ir.Call); ok {
				if function, ok := init.Func.(*ir.Func); ok && function.Span == d.file.Span(d.decl) {
					return function
				}
			}
		}
	}
	return nil
}

// run evaluates one root with unknown arguments.
func (a *app) run(ctx context.Context, root *declaration, visited map[ir.Stmt]struct{}) cdk.Outcome {
	f := newFrontEnd(a, root)
	f.m.Visited = visited
	visited[a.lowered(root).Body[0]] = struct{}{}
	module, _ := a.module.Lower(root.pkg)
	outcome := f.Run(ctx, func(st *eval.State) eval.Results {
		return f.m.Load(st, module).Then(func(st *eval.State, loaded eval.Value) eval.Results {
			function := st.Global(loaded.(*eval.Module), golang.GlobalName(root.decl))
			if function == nil { // an init function, which loading has run
				return st.Gives(nil)
			}
			return f.CallBlind(st, function, source.Span{})
		})
	})
	if outcome.Cut != nil {
		a.inventory.Notices = append(a.inventory.Notices, outcome.Cut)
	}
	if outcome.Failure != nil {
		a.inventory.Errors = append(a.inventory.Errors, outcome.Failure)
	}
	return outcome
}

// nodeAt returns the outermost node of a type that has exactly a span.
func nodeAt[N ast.Node](a *app, span source.Span) (found N, file goFile, ok bool) {
	if file, ok = a.files[span.File]; !ok {
		return found, file, false
	}
	ok = false
	start := file.FileStart + token.Pos(span.Start)
	ast.Inspect(file.File.File, func(node ast.Node) bool {
		if typed, isType := node.(N); isType && !ok && file.Span(node) == span {
			found, ok = typed, true
		}
		return !ok && node != nil && node.Pos() <= start && start < node.End()
	})
	return found, file, ok
}
