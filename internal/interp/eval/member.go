package eval

import (
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Attr reads x.name.
func (m *Machine) Attr(st *State, x Value, name string, span source.Span) Results {
	return m.Cases(st, x, func(st *State, x Value) Results { return m.attr(st, x, name, span, false) })
}

// attr reads a member of a value that is not a OneOf. Called says that it is about to be called.
func (m *Machine) attr(st *State, x Value, name string, span source.Span, called bool) Results {
	switch x := x.(type) {
	case Pointer:
		return m.Cases(st, st.Deref(x), func(st *State, x Value) Results { return m.attr(st, x, name, span, called) })
	case Ref:
		if m.Language == ir.Go {
			return m.goMember(st, x, name, span, called)
		}
		return m.objectMember(st, x, name, span, called)
	case *Module:
		return m.moduleMember(st, x, name, span)
	case *Class:
		return m.classMember(st, x, name, span)
	case *super:
		return m.superMember(st, x, name, span)
	case *Closure:
		if m.Language == ir.JavaScript && name == "prototype" {
			return st.Gives(m.prototype(st, x))
		}
		if v := st.Field(x.props, name); v != nil {
			return m.read(st, v, x, span)
		}
	}
	if IsNothing(x) {
		return m.memberOfNothing(st, x, name, span)
	}
	return m.libraryMember(st, x, name, span)
}

func (m *Machine) memberOfNothing(st *State, x Value, name string, span source.Span) Results {
	if m.Language == ir.Go {
		return st.Gives(Undefined)
	}
	if s, ok := x.(*Scalar); ok && s.From.Has(Property) {
		missing := m.Sources(m.Without(s.From, ^Property))[0]
		return st.Crash(MissingProperty, span, "the template does not set "+missing.Name, "TypeError", "AttributeError")
	}
	return st.Crash(Crashed, span, name+" is read from "+m.nothing().(*Scalar).Show(m.Language), "TypeError", "AttributeError")
}

func (m *Machine) libraryMember(st *State, owner Value, name string, span source.Span) Results {
	switch v := m.Library.Member(st, owner, name); v {
	case nil:
		return st.Gives(m.MemberOf(st, owner, name))
	case NoSuchMember:
		return m.noSuchMember(st, name, span)
	default:
		return st.Gives(v)
	}
}

func (m *Machine) noSuchMember(st *State, name string, span source.Span) Results {
	if m.Language != ir.Python {
		return st.Gives(Undefined)
	}
	if text := span.Text(); len(text) < 60 && text != "" {
		name = text
	}
	return st.Crash(UndefinedName, span, name+" does not exist", "AttributeError", "ImportError")
}

// maxPath bounds how far a library path grows.
const maxPath = 200

// MemberOf returns the unknown member of a value. A library's members have a Path.
func (m *Machine) MemberOf(st *State, owner Value, name string) *Unknown {
	member := Unknown{Owner: owner, Member: name}
	switch owner := owner.(type) {
	case *Unknown:
		member.From, member.Path = owner.From, owner.Path
		if owner.Path != "" && len(owner.Path) < maxPath {
			member.Path += "." + name
		}
		return m.Derive(owner, name, member)
	case *Exception:
		member.From = m.Origin(Source{Kind: Failure})
		return m.Derive(owner, name, member)
	case Ref:
		if o := st.Object(owner); o.Path != "" {
			member.Path = o.Path + "." + name
		} else if o.Type != nil && o.Type.Kind == ir.ExternalType {
			member.Path = o.Type.Name + "." + name
		}
	}
	return m.Unknown(member)
}

// read finishes reading a stored member, which may be absent on some paths or have a getter.
func (m *Machine) read(st *State, v, self Value, span source.Span) Results {
	if getter, ok := v.(*Descriptor); ok && getter.Kind == Getter {
		return m.Apply(m.bind(getter.Func, self), &Call{Machine: m, State: st, Span: span})
	}
	if m.Language != ir.Python {
		return st.Gives(m.orElse(st, v, Undefined))
	}
	if mayBeAbsent(v) {
		v = m.Either(st, v)
	}
	return st.Gives(v)
}

func (m *Machine) objectMember(st *State, ref Ref, name string, span source.Span, called bool) Results {
	o := st.Object(ref)
	if m.Language == ir.Python && o.Kind != Instance {
		return m.libraryMember(st, ref, name, span)
	}
	if v := st.Resolve(o.Get(name)); v != nil && o.Kind != Promise {
		return m.read(st, v, ref, span)
	}
	v, open := m.inherited(st, o.Class, name)
	if v != nil {
		return m.readMethod(st, v, ref, o.Class, span)
	}
	if v := m.Library.Member(st, ref, name); v != nil && v != NoSuchMember {
		return st.Gives(v)
	}
	switch {
	case open != nil && m.Language == ir.JavaScript && o.Kind == Dict:
		return m.libraryMember(st, open, name, span) // Object.create(module)
	case open != nil:
		return st.Gives(m.Unknown(Unknown{From: m.OriginsOf(st, ref), Path: open.Path + "." + name, Owner: ref, Member: name}))
	case o.Extra != nil && !called && o.Kind != List:
		return st.Gives(m.extraMember(st, o, name))
	case o.Path != "" || called:
		return st.Gives(m.MemberOf(st, ref, name))
	case m.Language == ir.Python:
		return st.Gives(m.Unread(m.OriginsOf(st, ref)))
	}
	return st.Gives(m.Absent(o, name))
}

// Absent returns what a lenient read of a missing key gives. For the request's properties it
// remembers the key, so that a later crash can name it.
func (m *Machine) Absent(o *Object, name string) Value {
	nothing := m.nothing().(*Scalar)
	if o.Declared {
		return nothing.With(m.Origin(Source{Kind: Property, Name: name}))
	}
	return nothing
}

// extraMember reads a member that the object may have among those that are out of view.
func (m *Machine) extraMember(st *State, o *Object, name string) Value {
	if u, ok := o.Extra.(*Unknown); ok {
		return m.MemberOf(st, u, name)
	}
	return m.Either(st, o.Extra, m.Data(Origins{}))
}
