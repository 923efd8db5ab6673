package cdkgo

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// escape accounts for what code out of view might do with its arguments: override the properties
// of a resource, or fill in props that are not yet used.
func (s *synthesis) escape(c call) {
	seen := map[eval.Value]bool{}
	for _, arg := range c.args() {
		// What takes a whole app or stack and makes nothing is there to adjust it, as with an Aspect.
		scope := s.constructOf(arg)
		if scope != nil && scope.enclosing(appClass, stageClass, stackClass, nestedStackClass) == scope && c.givesNothing() {
			s.finally = append(s.finally, func() { scope.cloud(c.Span) })
		}
		s.expose(c, arg, seen)
	}
}

func (c call) givesNothing() bool {
	return c.Syntax != nil && !c.takesScope() && (c.Syntax.Results == 0 || c.Syntax.Results == 1 && c.Syntax.Fails)
}

func (s *synthesis) expose(c call, arg datum, seen map[eval.Value]bool) {
	for _, d := range arg.set() {
		if seen[d.value] {
			continue
		}
		seen[d.value] = true
		switch of, o := s.constructOf(d), c.State.Object(d.value); {
		case d.handle().call == "Aspects":
			s.aspects = append(s.aspects, aspect{d.handle().about, d.with(s.unread())})
		case of != nil && of.owner.isCustomResource():
			of.cloud(c.Span)
		case of != nil:
			s.hasRoutes = s.hasRoutes || of.class == vpcClass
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
func (s *synthesis) open(st *eval.State, ref eval.Ref) {
	if o := st.Object(ref); o.Kind == eval.List || o.Path != "" {
		return
	}
	st.Update(ref, func(o *eval.Object) {
		o.Extra = s.unread()
		o.Fields = slices.DeleteFunc(o.Fields, func(field eval.Field) bool { return eval.IsNothing(field.Value) })
	})
}

// noteUnread says where code out of view keeps a missing timeout from being reported, so that
// it does not pass in silence.
func (a *app) noteUnread(found []*resource) {
	noted := map[source.Span]bool{}
	for _, r := range found {
		for _, o := range r.overrides {
			if span := o.value.span; o.value.state == nil && !noted[span] && r.Timeout.Kind == model.Unknown && r.Timeout.Refs == nil {
				noted[span] = true
				a.inventory.Notices = append(a.inventory.Notices, source.ErrorAt(span,
					"this may change the properties of "+r.ID+" in code that is out of view; synthesize the app to have them checked"))
			}
		}
	}
}
