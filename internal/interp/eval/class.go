package eval

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Class is a Python or JavaScript class of the program.
type Class struct {
	Def     *ir.Class
	bases   []Value
	members Ref
	scope   *scope
}

// A super reads members from the bases of a class.
type super struct{ class, self Value }

func (m *Machine) evalClass(st *State, sc *scope, e *ir.Class) Results {
	return m.evalAll(st, sc, e.Bases, func(st *State, bases []Value) Results {
		return m.evalEntries(st, sc, e.Members, func(st *State, members Object) Results {
			return st.Gives(&Class{e, bases, m.New(st, members), sc})
		})
	})
}

// maxInheritance bounds a chain of prototypes, which can be a cycle.
const maxInheritance = 32

// inherited finds a member in a class or prototype. If it finds none, open is a base that is
// out of view and might have it.
func (m *Machine) inherited(st *State, class Value, name string) (v Value, open *Unknown) {
	pending := []Value{class}
	for i := 0; i < len(pending) && i < maxInheritance; i++ {
		switch class := st.Resolve(pending[i]).(type) {
		case *Class:
			v, pending = st.Field(class.members, name), append(pending, class.bases...)
		case *Closure:
			pending = append(pending, m.prototype(st, class))
		case Ref:
			v, pending = st.Field(class, name), append(pending, st.Object(class).Class)
		case *Unknown:
			if open == nil && !isPlainBase(class) {
				open = class
			}
		}
		if v != nil {
			return v, nil
		}
	}
	return nil, open
}

// isPlainBase reports whether a library class adds no behaviour that matters to its subclasses.
func isPlainBase(class *Unknown) bool {
	name := className(class)
	return name == "object" || name == "ABC" || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
}

func (m *Machine) prototype(st *State, constructor *Closure) Value {
	prototype := st.Field(constructor.props, "prototype")
	if prototype == nil {
		prototype = m.NewDict(st)
		st.SetField(constructor.props, "prototype", prototype)
	}
	return prototype
}

func (m *Machine) bind(function, self Value) Value {
	if m.Language == ir.Python {
		return &Bound{Func: function, Args: []Value{self}}
	}
	return &Bound{Func: function, Self: self}
}

// readMethod reads a member of a class through an instance, or with a nil self through the class.
func (m *Machine) readMethod(st *State, v, self, class Value, span source.Span) Results {
	switch v := v.(type) {
	case *Descriptor:
		switch {
		case v.Kind == StaticMethod:
			return st.Gives(v.Func)
		case v.Kind == ClassMethod:
			return st.Gives(m.bind(v.Func, class))
		case self == nil:
			self = class
		}
	case *Closure:
		if self != nil && m.Language == ir.Python {
			return st.Gives(m.bind(v, self))
		}
	}
	return m.read(st, v, self, span)
}

func (m *Machine) classMember(st *State, class *Class, name string, span source.Span) Results {
	if v, _ := m.inherited(st, class, name); v != nil {
		if class.hasBase("Enum") {
			return st.Gives(m.enumMember(st, name, v))
		}
		return m.readMethod(st, v, nil, class, span)
	}
	if name == "prototype" {
		return st.Gives(class.members)
	}
	return st.Gives(m.Unread(Origins{}))
}

// hasBase reports whether the class derives from a library class whose name ends so.
func (class *Class) hasBase(suffix string) bool {
	return slices.ContainsFunc(class.bases, func(base Value) bool {
		own, isOwn := base.(*Class)
		return isOwn && own.hasBase(suffix) || strings.HasSuffix(className(base), suffix)
	})
}

// enumMember stands for a member by its value; the library makes .value of a scalar itself.
func (m *Machine) enumMember(st *State, name string, v Value) Value {
	if _, ok := v.(*Scalar); ok || IsFunction(v) || st.Object(v) != nil {
		return v
	}
	return String(name)
}

func (m *Machine) superMember(st *State, s *super, name string, span source.Span) Results {
	class, ok := st.Resolve(s.class).(*Class)
	if !ok {
		return st.Gives(m.Unread(Origins{}))
	}
	for _, base := range class.bases {
		v, open := m.inherited(st, base, name)
		switch {
		case v != nil && m.Language == ir.JavaScript && IsFunction(v):
			return st.Gives(m.bind(v, s.self))
		case v != nil:
			return m.readMethod(st, v, s.self, base, span)
		case open != nil:
			return st.Gives(m.Unknown(Unknown{Path: open.Path + "." + name, Owner: s.self, Member: name}))
		}
	}
	return st.Gives(&Native{func(c *Call) Results { return c.Return(m.nothing()) }})
}

func (m *Machine) instantiate(class *Class, c *Call) Results {
	if class.hasBase("Enum") && len(c.Args) == 1 {
		return c.Return(c.Args[0])
	}
	st := c.State
	if class.hasBase("TypedDict") {
		dict := m.NewDict(st)
		m.Extend(st, dict, c.Arg(0))
		m.Extend(st, dict, m.New(st, Object{Fields: c.Named, Extra: c.More}))
		return c.Return(dict)
	}
	instance := Object{Kind: Instance, Class: class}
	if class.hasBase("Error") {
		instance.Extra = m.Data(m.Origin(Source{Kind: Failure})) // its message and stack
	}
	self := m.New(st, instance)
	name := "__init__"
	if m.Language == ir.JavaScript {
		name = "constructor"
	}
	return m.initFields(st, class, self, c.Span).Then(func(st *State, _ Value) Results {
		call := *c
		call.State, call.New = st, false
		constructor, open := m.inherited(st, class, name)
		switch {
		case constructor != nil:
			return m.Apply(m.bind(constructor, self), &call)
		case len(class.Def.Fields) > 0:
			return m.fillFields(class, self, &call)
		case open != nil:
			return m.Apply(m.Unknown(Unknown{Path: open.Path + "." + name, Owner: self, Member: name}), &call)
		}
		return st.Gives(nil)
	}).Giving(self)
}

// initFields runs the field initialisers of a class, those of its bases first.
func (m *Machine) initFields(st *State, class *Class, self Ref, span source.Span) Results {
	results := st.Gives(nil)
	if len(class.bases) == 1 {
		if base, ok := class.bases[0].(*Class); ok {
			results = m.initFields(st, base, self, span)
		}
	}
	if class.Def.Init == nil {
		return results
	}
	return results.Then(func(st *State, _ Value) Results {
		return m.Invoke(st, span, m.bind(&Closure{Func: class.Def.Init, scope: class.scope}, self))
	})
}

// fillFields is the constructor of a dataclass or its like.
func (m *Machine) fillFields(class *Class, self Ref, c *Call) Results {
	c.State.Update(self, func(o *Object) {
		for i, name := range class.Def.Fields {
			if v := c.Arg(i, name); v != nil {
				o.put(name, v)
			} else if v := c.State.Field(class.members, name); v != nil {
				o.put(name, v)
			}
		}
		o.Extra = c.More
	})
	if finish, _ := m.inherited(c.State, class, "__post_init__"); finish != nil {
		return m.Invoke(c.State, c.Span, finish, self)
	}
	return c.Return(self)
}
