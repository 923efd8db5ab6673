package untyped

import (
	"context"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

// runBlind calls a function, or constructs a class and calls its methods, with unknown arguments.
func (p *project) runBlind(ctx context.Context, u *unit, isOwnUse bool, hasPendingSite func(*function) bool) {
	p.keep(p.run(ctx, &Root{File: u.file}, u.name, u.span, func(a *App, st *eval.State) eval.Results {
		made := p.call(a, st, u, true)
		if !u.isClass {
			return made
		}
		for _, f := range p.methodsToCall(u, hasPendingSite) {
			made = a.Merge(made).Then(func(st *eval.State, instance eval.Value) eval.Results {
				if hasConstructedAll(a, f) {
					return st.Gives(instance)
				}
				return callMethod(a, st, instance, f).Giving(instance)
			})
		}
		return made
	}), isOwnUse)
}

// hasConstructedAll reports whether this root has made all of a function's constructs already.
func hasConstructedAll(a *App, f *function) bool {
	return len(f.sites) > 0 && !slices.ContainsFunc(f.sites, func(s site) bool { return !a.HasConstructed(s.span) })
}

// callMethod goes on even if the method cannot do without its real arguments.
func callMethod(a *App, st *eval.State, instance eval.Value, f *function) eval.Results {
	ends := a.Attr(st.Fork(), instance, f.name, source.Span{}).Then(func(st *eval.State, method eval.Value) eval.Results {
		if !a.Semantics.BindsOnRead() {
			method = a.Semantics.Bind(method, instance)
		}
		return a.Apply(method, &eval.Call{Machine: a.Machine, State: st, More: a.Synthesis.Unread()})
	})
	if i := slices.IndexFunc(ends, func(end eval.Result) bool { return end.Exit == eval.Normal }); i >= 0 {
		return ends[i : i+1]
	}
	return st.Gives(nil)
}

// methodsToCall returns the methods that lead to a pending site, those that call the others first.
func (p *project) methodsToCall(u *unit, hasPendingSite func(*function) bool) []*function {
	usesPendingUnit := func(f *function) bool {
		return slices.ContainsFunc(p.units, func(used *unit) bool {
			return used != u && used.declares && f.mentions[used.name] && used.leadsTo(hasPendingSite)
		})
	}
	var methods []*function
	for grew := true; grew; {
		grew = false
		for _, f := range u.functions {
			callsOne := slices.ContainsFunc(methods, func(method *function) bool { return f.mentions[method.name] })
			if f.name != "" && f.name != p.dialect.Constructor() && !slices.Contains(methods, f) && (callsOne || hasPendingSite(f) || usesPendingUnit(f)) {
				methods, grew = append(methods, f), true
			}
		}
	}
	isCalled := func(f *function) bool {
		return slices.ContainsFunc(methods, func(other *function) bool { return other != f && other.mentions[f.name] })
	}
	outer := slices.DeleteFunc(slices.Clone(methods), isCalled)
	return append(outer, slices.DeleteFunc(slices.Clone(methods), func(f *function) bool { return !isCalled(f) })...)
}

// call loads a unit's module and calls or constructs the unit. With typed, an argument whose type
// is one of the project's constructs is an instance of that.
func (p *project) call(a *App, st *eval.State, u *unit, typed bool) eval.Results {
	// Nothing but its own code sees what a module does not export, so a copy exports the unit.
	module := *u.module
	module.Exports = u.target
	return a.Load(st, &module).Then(func(st *eval.State, callee eval.Value) eval.Results {
		call := &eval.Call{Machine: a.Machine, State: st, Self: a.Synthesis.Unread(), More: a.Synthesis.Unread(), New: u.isClass}
		if !typed {
			return a.Apply(callee, call)
		}
		return p.withTypedArguments(a, u, call).Then(func(st *eval.State, _ eval.Value) eval.Results { return a.Apply(callee, call.On(st)) })
	})
}

// annotation matches a name with its type, as TypeScript and Python both write them. An optional field has a "?" and is passed over.
var annotation = lazy.NewRegexp(`(\w+): *"?(?:\w+\.)?([A-Z]\w*)`)

// withTypedArguments gives a call the instances that its parameters, and the fields of its props, are declared to be.
// A token that arrives in one can then be followed to its handler.
func (p *project) withTypedArguments(a *App, u *unit, call *eval.Call) eval.Results {
	var instances []eval.Field
	results := call.Return(nil)
	for _, match := range annotation.FindAllStringSubmatch(u.file.Content, -1) {
		name := match[1]
		isKnown := slices.ContainsFunc(instances, func(field eval.Field) bool { return field.Name == name })
		isUsed := u.mentions[name] || strings.Contains(u.file.Content, "props."+name)
		if !isUsed || isKnown || name == "scope" {
			continue
		}
		implementation := p.implementationOf(match[2], u)
		if implementation == nil {
			continue
		}
		results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			made := a.Merge(p.call(a, st.Fork(), implementation, false))
			i := slices.IndexFunc(made, func(r eval.Result) bool { return r.Exit == eval.Normal })
			if i < 0 {
				return st.Gives(nil)
			}
			instances = append(instances, eval.Field{Name: name, Value: made[i].Value})
			return made[i : i+1]
		})
	}
	entry := u.entry(p.dialect)
	if instances == nil || entry == nil {
		return results
	}
	params := entry.Params
	if u.isClass && a.Semantics.BindsOnRead() {
		params = params[min(1, len(params)):]
	}
	for i, param := range params {
		at := slices.IndexFunc(instances, func(field eval.Field) bool { return field.Name == param.Var.Name })
		switch {
		case param.Kind == ir.NamedOnly && at >= 0:
			call.Named = append(call.Named, instances[at])
		case param.Kind != ir.Positional:
		case at >= 0:
			call.Args = append(call.Args, instances[at].Value)
		case i == len(params)-1 || param.Var.Name == "props":
			call.Args = append(call.Args, a.New(results[0].State, eval.Object{Kind: eval.Instance, Fields: instances, Extra: a.Synthesis.Unread()}))
		default:
			call.Args = append(call.Args, a.Synthesis.Unread())
		}
	}
	return results
}

// entry returns the function that is run when the unit is called, or nil.
func (u *unit) entry(dialect Dialect) *ir.Func {
	for _, f := range u.functions {
		if !u.isClass || f.name == dialect.Constructor() {
			return f.code
		}
	}
	return nil
}

// makesProvider matches the source of a class that may hold a function or a provider.
var makesProvider = lazy.NewRegexp(`Function\b|Provider\b`)

// implementationOf returns the project's class that has a type's name, or is named after that
// interface, if it can hold a provider. Of several, it is the one nearest to the user.
func (p *project) implementationOf(typeName string, user *unit) (nearest *unit) {
	names := []string{typeName}
	if own, isInterface := strings.CutPrefix(typeName, "I"); isInterface && startsUpper(own) {
		names = append(names, own)
	}
	for _, file := range p.files {
		declares := func(name string) bool { return strings.Contains(file.Content, "class "+name) }
		if slices.ContainsFunc(names, declares) && makesProvider.MatchString(file.Content) {
			p.scan(file)
		}
	}
	closeness := func(u *unit) int { return len(paths.Common(u.file.Path, user.file.Path)) }
	for _, u := range p.units {
		isCandidate := u.isClass && u != user && slices.Contains(names, u.name) && makesProvider.MatchString(u.file.Content)
		if isCandidate && (nearest == nil || closeness(u) > closeness(nearest)) {
			nearest = u
		}
	}
	return nearest
}
