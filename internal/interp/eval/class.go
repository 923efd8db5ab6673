package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A Class is a class of the program.
type Class struct {
	Def     *ir.Class
	bases   []Value
	Members Ref
}

// A super reads members from the bases of a class.
type super struct{ class, self Value }

func (m *Machine) evalClass(st *State, sc *scope, e *ir.Class) Results {
	return m.evalAll(st, sc, e.Bases, func(st *State, bases []Value) Results {
		return m.evalEntries(st, sc, e.Members, func(st *State, members Object) Results {
			return st.Gives(&Class{e, bases, m.New(st, members)})
		})
	})
}

// maxInheritance bounds a chain of prototypes, which can be a cycle.
const maxInheritance = 32

// Inherited finds a member in a class or prototype. If it finds none, open is a base that is
// out of view and might have it.
func (m *Machine) Inherited(st *State, class Value, name string) (v Value, open *Unknown) {
	pending := []Value{class}
	for i := 0; i < len(pending) && i < maxInheritance; i++ {
		switch class := st.Resolve(pending[i]).(type) {
		case *Class:
			v, pending = st.Field(class.Members, name), append(pending, class.bases...)
		case *Closure:
			if name == constructorField {
				return class, nil
			}
			pending = append(pending, m.prototype(st, class))
		case Ref:
			v, pending = st.Field(class, name), append(pending, st.Object(class).Class)
		case *Unknown:
			if open == nil && !m.Semantics.IsPlainBase(ClassName(class)) {
				open = class
			}
		}
		if v != nil {
			return v, nil
		}
	}
	return nil, open
}

// Bases returns the classes that it directly derives from.
func (class *Class) Bases() []Value { return class.bases }

// HasBase reports whether the class derives from a library class whose name ends so.
func (class *Class) HasBase(suffix string) bool {
	return slices.ContainsFunc(class.bases, func(base Value) bool {
		own, isOwn := base.(*Class)
		return isOwn && own.HasBase(suffix) || strings.HasSuffix(ClassName(base), suffix)
	})
}

// readMethod reads a member of a class through an instance, or with a nil self through the class.
func (at Site) readMethod(v, self, class Value) Results {
	switch v := v.(type) {
	case *Descriptor:
		switch {
		case v.Kind == StaticMethod:
			return at.Gives(v.Func)
		case v.Kind == ClassMethod:
			return at.Gives(at.Semantics.Bind(v.Func, class))
		case self == nil:
			self = class
		}
	case *Closure:
		if self != nil && at.Semantics.BindsOnRead() {
			return at.Gives(at.Semantics.Bind(v, self))
		}
	}
	return at.Read(v, self)
}

// StaticMember reads a member through a class, and gives an unknown if there is none.
func (at Site) StaticMember(class *Class, name string) Results {
	if v, _ := at.Inherited(at.State, class, name); v != nil {
		return at.readMethod(v, nil, class)
	}
	return at.Gives(at.Unread(Origins{}))
}

func (at Site) superMember(s *super, name string) Results {
	class, ok := at.State.Resolve(s.class).(*Class)
	if !ok {
		return at.Gives(at.Unread(Origins{}))
	}
	for _, base := range class.bases {
		v, open := at.Inherited(at.State, base, name)
		switch {
		case IsFunction(v) && !at.Semantics.BindsOnRead():
			return at.Gives(at.Semantics.Bind(v, s.self))
		case v != nil:
			return at.readMethod(v, s.self, base)
		case open != nil:
			return at.Gives(at.libraryMethod(open, s.self, name))
		}
	}
	return at.Gives(&Native{func(c *Call) Results { return c.Return(c.Semantics.Nothing()) }})
}

// libraryMethod returns a method that an object has from a base class that is out of view.
func (m *Machine) libraryMethod(base *Unknown, self Value, name string) *Unknown {
	return m.Unknown(Unknown{Path: base.Path + "." + name, Owner: self, Member: name})
}

// Construct makes an instance and runs the constructor of that name on it. If the program defines
// none, it runs implicit, or if that is nil the constructor of a base that is out of view.
func (m *Machine) Construct(class *Class, c *Call, constructorName string, implicit func(self Ref, c *Call) Results) Results {
	instance := Object{Kind: Instance, Class: class}
	if class.HasBase("Error") {
		instance.Extra = m.Data(m.Origin(Source{Kind: Failure})) // its message and stack
	}
	self := m.New(c.State, instance)
	call := c.On(c.State)
	call.New = false
	constructor, open := m.Inherited(c.State, class, constructorName)
	switch {
	case constructor != nil:
		return m.Apply(m.Semantics.Bind(constructor, self), call).Giving(self)
	case implicit != nil:
		return implicit(self, call).Giving(self)
	case open != nil:
		return m.Apply(m.libraryMethod(open, self, constructorName), call).Giving(self)
	}
	return c.Return(self)
}
