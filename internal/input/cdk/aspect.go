package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
)

// An aspect visits a scope and all below it, when the app is synthesized.
type aspect struct {
	scope   *construct
	visitor Snapshot
}

// finish applies what waits for the end of the root, and reports whether any path got there.
func (s *Synthesis) finish(ends eval.Results) bool {
	for _, end := range append(normal(ends), ends...) {
		s.applyAspects(end.State)
	}
	s.noteExposed(ends)
	for _, apply := range s.finally {
		apply()
	}
	return len(normal(ends)) > 0
}

// applyAspects runs the aspects that have not run yet, also those that they add.
func (s *Synthesis) applyAspects(st *eval.State) eval.Results {
	for len(s.aspects) > 0 {
		next := s.aspects[0]
		s.aspects = s.aspects[1:]
		for _, visitor := range next.visitor.set() {
			s.visit(visitor.at(st), "visit", next.visited())
		}
	}
	return st.Gives(nil)
}

// at returns the snapshot as it is in a later state, unless that has no trace of it.
func (d Snapshot) at(later *eval.State) Snapshot {
	if o := later.Object(d.value); o == nil || o.Type != nil || o.Class != nil || o.Kind == eval.List {
		d.state = later.Fork()
	}
	return d
}

// visited returns what an aspect reaches. It does not enter a Stage below its scope.
func (a aspect) visited() []*construct {
	stage := a.scope.enclosing(jsii.Stage)
	return slices.DeleteFunc(a.scope.all(), func(c *construct) bool {
		return c.parent == nil || c.isOpaque && c.parent.parent != nil || !a.scope.isOpaque && c.enclosing(jsii.Stage) != stage
	})
}

// visit calls a method of an aspect or mixin with each construct. If the method is out of view,
// it might set anything.
func (s *Synthesis) visit(visitor Snapshot, method string, constructs []*construct) {
	if s.handles[visitor.value] != nil {
		return // those of the CDK and cdk-nag set no property of a custom resource
	}
	for _, r := range s.m.Attr(visitor.state.Fork(), visitor.value, s.Spell(method), visitor.span) {
		for _, c := range constructs {
			switch {
			case FuncOf(r.Value) == nil && c.owner == c:
				c.overrides = append(c.overrides, anyOverride(visitor.span))
			case FuncOf(r.Value) != nil:
				s.m.Apply(r.Value, &eval.Call{Machine: s.m, State: r.State.Fork(), Span: visitor.span, Self: visitor.value, Args: []eval.Value{c.on(r.State)}})
			}
		}
	}
}

// applyMixins applies the arguments of a call at once, to a scope and all below it.
func (s *Synthesis) applyMixins(c Call, scope *construct) {
	if c.More != nil {
		scope.mayChange(c.Span)
	}
	for _, arg := range c.Snapshots() {
		for _, mixin := range arg.set() {
			s.visit(mixin, "applyTo", scope.all())
		}
	}
}

// addInjectors notes property injectors. What one does to props is not followed, so one that
// may be for custom resources or functions makes those in its scope unknown.
func (s *Synthesis) addInjectors(scope *construct, list Snapshot) {
	injectors, open := list.items()
	if open || slices.ContainsFunc(injectors, s.mayInjectTimeout) {
		s.finally = append(s.finally, func() { scope.mayChange(list.span) })
	}
}

func (s *Synthesis) mayInjectTimeout(injector Snapshot) bool {
	ids := s.m.Attr(injector.state.Fork(), injector.value, s.Spell("constructUniqueId"), injector.span).Then(func(st *eval.State, method eval.Value) eval.Results {
		if FuncOf(method) == nil {
			return st.Gives(method) // a property
		}
		return s.m.Invoke(st, injector.span, method)
	})
	return slices.ContainsFunc(ids, func(r eval.Result) bool {
		id, isKnown := eval.TextOf(r.State.Deref(r.Value))
		return !isKnown || strings.HasSuffix(id, "CustomResource") || strings.HasSuffix(id, "Function")
	})
}
