package cdkgo

import (
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// evaluate runs the app's roots: each main, then whatever declares a custom resource and was not
// reached from one. A function that is called by name and never reached is dead code, unless
// its caller could not be followed to its end.
func (a *app) evaluate(ctx context.Context) []*resource {
	var found []*resource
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
			if ctx.Err() != nil || !root.declares || !isRoot(root) || hasRun(visited, a.lowered(root)) {
				continue
			}
			resources, complete := a.run(ctx, root, visited)
			found, cutShort = append(found, resources...), cutShort || !complete
		}
	}
	return distinct(found)
}

// lowered returns the function of a declaration, or nil.
func (a *app) lowered(d *declaration) *ir.Func {
	module, _ := a.module.Lower(d.pkg)
	if module == nil {
		return nil
	}
	for _, s := range module.Body {
		var value ir.Expr
		if do, ok := s.(*ir.Do); ok {
			switch x := do.X.(type) {
			case *ir.Assign:
				value = x.Value
			case *ir.Call:
				value = x.Func
			}
		}
		if function, ok := value.(*ir.Func); ok && function.Span == d.file.Span(d.decl) {
			return function
		}
	}
	return nil
}

func hasRun(visited map[ir.Stmt]struct{}, function *ir.Func) bool {
	if function == nil || len(function.Body) == 0 {
		return true
	}
	_, ok := visited[function.Body[0]]
	return ok
}

// run evaluates one root with unknown arguments, and reports whether it came to an end.
func (a *app) run(ctx context.Context, root *declaration, visited map[ir.Stmt]struct{}) (found []*resource, complete bool) {
	at := root.file.Span(root.decl.Name)
	s := newSynthesis(a, root)
	s.m.Visited = visited
	visited[a.lowered(root).Body[0]] = struct{}{}
	defer func() {
		if problem := recover(); problem != nil {
			a.inventory.Errors = append(a.inventory.Errors, source.ErrorAt(at, fmt.Sprintf("%s could not be analysed: %v", at.Text(), problem)))
		}
	}()
	err := s.m.Run(ctx, func() {
		ends := s.start(root)
		complete = s.finish(ends)
	})
	if err != nil {
		// What did not run might have changed any resource.
		s.top.cloud(at)
		a.inventory.Notices = append(a.inventory.Notices, source.ErrorAt(at, fmt.Sprintf(
			"%s is over the limit of %d steps, so its custom resources are checked only in part", at.Text(), stepsPerRoot)))
	}
	s.m.Steps = stepsPerRoot
	if err := s.m.Run(ctx, func() { found = s.resources() }); err != nil {
		a.inventory.Errors = append(a.inventory.Errors, source.ErrorAt(at, fmt.Sprintf("%s could not be analysed: %v", at.Text(), err)))
	}
	return found, complete
}

func (s *synthesis) start(root *declaration) eval.Results {
	module, _ := s.module.Lower(root.pkg)
	return s.m.Load(eval.NewState(), module).Then(func(st *eval.State, loaded eval.Value) eval.Results {
		function := st.Global(loaded.(*eval.Module), golang.GlobalName(root.decl))
		if function == nil { // an init function, which loading has run
			return st.Gives(nil)
		}
		return s.callBlind(st, function, source.Span{})
	})
}

// callBlind calls a function with nothing known of its receiver or arguments.
func (s *synthesis) callBlind(st *eval.State, function eval.Value, span source.Span) eval.Results {
	call := &eval.Call{Machine: s.m, State: st, Span: span, Self: s.unread(), More: s.unread()}
	if lowered := funcOf(function); lowered != nil {
		for range lowered.Params {
			call.Args = append(call.Args, s.unread())
		}
		if last := len(call.Args) - 1; last >= 0 && lowered.Params[last].Kind == ir.RestPositional {
			call.Args = call.Args[:last]
		}
	}
	return s.m.Apply(function, call)
}

func funcOf(v eval.Value) *ir.Func {
	switch v := v.(type) {
	case *eval.Closure:
		return v.Func
	case *eval.Bound:
		return funcOf(v.Func)
	}
	return nil
}

// distinct drops the repeats that come from running one call on several paths.
func distinct(found []*resource) []*resource {
	type key struct {
		span          source.Span
		path, callers string
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(found, func(r *resource) bool {
		k := key{span: r.Span, path: r.Path}
		for _, caller := range r.callers {
			k.callers += fmt.Sprint(caller.Path(), caller.Start, caller.End, " ")
		}
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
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
