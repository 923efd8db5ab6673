package eval

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// goMember reads a field or method of a struct, or one that an embedded field promotes.
func (m *Machine) goMember(st *State, ref Ref, name string, span source.Span, called bool) Results {
	o := st.Object(ref)
	if v := o.Get(name); v != nil {
		return st.Gives(m.orElse(st, v, Undefined))
	}
	if o.Type != nil {
		if method := o.Type.Methods[name]; method != nil {
			return m.eval(st, m.anyScope(), method).Then(func(st *State, function Value) Results { return st.Gives(m.bind(function, ref)) })
		}
		if embedded := promoting(o.Type, name, 0); embedded != nil && o.Get(embedded.Name) != nil {
			return m.Cases(st, o.Get(embedded.Name), func(st *State, inner Value) Results { return m.attr(st, inner, name, span, called) })
		}
	}
	if v := m.Library.Member(st, ref, name); v != nil && v != NoSuchMember {
		return st.Gives(v)
	}
	switch {
	case called || o.Path != "" && o.Extra == nil:
		return st.Gives(m.MemberOf(st, ref, name))
	case o.Extra != nil:
		return st.Gives(m.extraMember(st, o, name))
	case o.Kind == Dict:
		return st.Gives(m.decodedField(st, ref, name))
	}
	return st.Gives(Undefined)
}

// decodedField reads a field of a document that was decoded into a struct whose type is out of
// view. A tag may have given the field any key.
func (m *Machine) decodedField(st *State, document Ref, name string) Value {
	for _, field := range st.Object(document).Fields {
		if strings.EqualFold(field.Name, name) {
			return m.orElse(st, field.Value, Undefined)
		}
	}
	return m.Unread(m.OriginsOf(st, document))
}

// promoting returns the embedded field that has a member, or else one that is out of view.
func promoting(t *ir.Type, name string, depth int) *ir.Field {
	var unseen *ir.Field
	for i := range t.Fields {
		field := &t.Fields[i]
		switch {
		case !field.Embedded || depth > maxInheritance:
		case field.Type.Kind != ir.StructType:
			if unseen == nil {
				unseen = field
			}
		case declares(field.Type, name):
			return field
		case promoting(field.Type, name, depth+8) != nil:
			unseen = field
		}
	}
	return unseen
}

func declares(t *ir.Type, name string) bool {
	for _, field := range t.Fields {
		if field.Name == name {
			return true
		}
	}
	return t.Methods[name] != nil
}

// implements tests a struct against the methods of an interface.
func implements(t, required *ir.Type) verdict {
	for name := range required.Methods {
		switch {
		case t.Methods[name] != nil:
		case promoting(t, name, 0) != nil:
			return maybe
		default:
			return no
		}
	}
	return yes
}

// GoFunction names the type that every function of the program has, and no other value.
const GoFunction = "func"

// An Asserter is a Library that knows the Go types of its own values.
type Asserter interface {
	// HasType reports whether a value has a type, if the library knows.
	HasType(st *State, v Value, t *ir.Type) (has, known bool)
}

func (m *Machine) assert(st *State, x Value, e *ir.Assert) Results {
	if kind := e.Type.Kind; kind == ir.StringType {
		m.Coerce(st, x, ReadAsText, e.Span)
	} else if kind == ir.BoolType || kind == ir.NumberType {
		m.Coerce(st, x, AssertedAsNative, e.Span)
	}
	return m.Cases(st, x, func(st *State, x Value) Results {
		verdict := m.hasType(st, x, e.Type)
		switch {
		case !e.Checked && verdict == no && x == Undefined:
			return st.Crash(Crashed, e.Span, "the type assertion fails on a value that is not set")
		case !e.Checked:
			return st.Gives(x)
		case verdict == no:
			return st.Gives(m.NewList(st, Undefined, False))
		case verdict == yes:
			return st.Gives(m.NewList(st, x, True))
		}
		return st.Gives(m.NewList(st, x, m.Relate(st, x, "is "+e.Type.Name, Number(float64(e.Type.Kind)))))
	})
}

func (m *Machine) hasType(st *State, v Value, t *ir.Type) verdict {
	is := func(holds bool) verdict {
		if holds {
			return yes
		}
		return no
	}
	if t.Name == GoFunction {
		return is(IsFunction(v))
	}
	if asserter, ok := m.Library.(Asserter); ok {
		if has, known := asserter.HasType(st, v, t); known {
			return is(has)
		}
	}
	o := st.Object(v)
	switch s, isScalar := v.(*Scalar); {
	case IsNothing(v):
		return no
	case o != nil && o.Type != nil && o.Type.Name != "" && o.Type.Name == t.Name:
		return yes
	case t.Kind == ir.AnyType && t.Methods != nil && o != nil && o.Type != nil && o.Type.Kind == ir.StructType:
		return implements(o.Type, t)
	case t.Kind == ir.AnyType || t.Kind == ir.ExternalType:
		return maybe
	case IsText(v):
		return is(t.Kind == ir.StringType)
	case isScalar:
		return is(s.Kind == BoolKind && t.Kind == ir.BoolType || s.Kind == NumberKind && t.Kind == ir.NumberType)
	case o != nil:
		return is(o.Kind == List && t.Kind == ir.ListType || o.Kind == Dict && t.Kind == ir.MapType)
	}
	return maybe
}

func (m *Machine) deferCall(callee Value, c *Call) Results {
	if u, ok := callee.(*Unknown); !ok || !onlyTidies(u, c) {
		c.State.deferred = &task{next: c.State.deferred, call: *c, callee: callee, depth: len(m.stack)}
	}
	return c.Return(nil)
}

// onlyTidies reports whether a deferred call is the likes of Close, Unlock or cancel. Those change
// nothing here, and would keep paths apart.
func onlyTidies(callee *Unknown, c *Call) bool {
	return len(c.Args) == 0 && callee.Member != "Send" || callee.Path == "close" || strings.HasPrefix(callee.Path, "os.Remove")
}

// runDeferred makes the calls that the current function put off, last first.
func (m *Machine) runDeferred(r Result) Results {
	pending := r.State.deferred
	if pending == nil || pending.depth != len(m.stack) || r.Exit == Halt {
		return Results{r}
	}
	call, outer := pending.call, r.State.panicked
	call.State = r.State
	r.State.deferred, r.State.panicked = pending.next, nil
	if r.Exit == Throw {
		r.State.panicked = r.Value
	}
	return m.Apply(pending.callee, &call).Each(func(after Result) Results {
		if after.Exit == Normal {
			after.Exit, after.Value = r.Exit, r.Value
			if r.Exit == Throw && after.State.panicked == nil {
				after.Exit, after.Value = returned, Undefined
			}
		}
		after.State.panicked = outer
		return m.runDeferred(after)
	})
}

func (m *Machine) recoverPanic(st *State, e *ir.Recover) Results {
	if st.panicked == nil {
		return st.Gives(Null)
	}
	st.panicked = nil
	st.Record(Step{Kind: Caught, Span: e.Span})
	return st.Gives(&Exception{Families: []string{}})
}
