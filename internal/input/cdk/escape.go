package cdk

import (
	"slices"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
)

// Escape accounts for what code out of view might do with its arguments: override the properties
// of a resource, or fill in props that are not yet used. GivesNothing says that the call has no result.
func (s *Synthesis) Escape(c Call, givesNothing bool) {
	s.noteOutsideUse(c)
	seen := map[eval.Value]bool{}
	for _, arg := range c.Snapshots() {
		// What takes a whole app or stack and makes nothing is there to adjust it, as with an Aspect.
		scope := s.constructOf(arg)
		if scope != nil && scope.enclosing(jsii.App, jsii.Stage, jsii.Stack, jsii.NestedStack) == scope && givesNothing {
			s.finally = append(s.finally, func() { scope.mayChange(c.Span) })
		}
		s.expose(c, arg, seen)
	}
}

func (s *Synthesis) expose(c Call, arg Snapshot, seen map[eval.Value]bool) {
	for _, d := range arg.set() {
		if seen[d.value] {
			continue
		}
		seen[d.value] = true
		switch of, o := s.constructOf(d), c.State.Object(d.value); {
		case d.handle().class == aspectsClass && d.handle().about != nil:
			s.aspects = append(s.aspects, aspect{d.handle().about, d.with(s.Unread())})
		case of != nil && of.owner.isCustomResource():
			of.mayChange(c.Span)
		case of != nil:
			s.hasRoutes = s.hasRoutes || of.class == jsii.Vpc
		case o != nil:
			s.open(c.State, d.value.(eval.Ref))
			for _, field := range o.Fields {
				s.expose(c, d.with(field.Value), seen)
			}
			for _, item := range o.Items {
				s.expose(c, d.with(item), seen)
			}
		}
	}
}

// open lets a map hold more than was seen, and a struct have its nil fields filled in.
func (s *Synthesis) open(st *eval.State, ref eval.Ref) {
	if o := st.Object(ref); o.Kind == eval.List || o.Path != "" {
		return
	}
	st.Update(ref, func(o *eval.Object) {
		o.Extra = s.Unread()
		o.Fields = slices.DeleteFunc(o.Fields, func(field eval.Field) bool { return eval.IsNothing(field.Value) })
	})
}
