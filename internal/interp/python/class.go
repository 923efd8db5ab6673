package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
)

// Member finds the members of a dict or list in the library: their fields are keys, not attributes.
func (semantics) Member(at eval.Site, owner eval.Ref, name string) eval.Results {
	if at.State.Object(owner).Kind != eval.Instance {
		return at.LibraryMember(owner, name)
	}
	return at.Property(owner, name)
}

// ClassMember stands for a member of an Enum by its value, or by its name if the value is automatic.
func (semantics) ClassMember(at eval.Site, class *eval.Class, name string) eval.Results {
	v, _ := at.Inherited(at.State, class, name)
	if v == nil || !class.HasBase("Enum") {
		return at.StaticMember(class, name)
	}
	if _, isScalar := v.(*eval.Scalar); isScalar || eval.IsFunction(v) || at.State.Object(v) != nil {
		return at.Gives(v)
	}
	return at.Gives(eval.String(name))
}

func (semantics) Instantiate(class *eval.Class, c *eval.Call) eval.Results {
	switch {
	case class.HasBase("Enum") && len(c.Args) == 1:
		return c.Return(c.Args[0])
	case class.HasBase("TypedDict"):
		dict := c.NewDict(c.State)
		c.Extend(c.State, dict, c.Arg(0))
		c.Extend(c.State, dict, c.Machine.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
		return c.Return(dict)
	case len(class.Def.Fields) > 0:
		return c.Construct(class, c, "__init__", func(self eval.Ref, c *eval.Call) eval.Results { return fillFields(class, self, c) })
	}
	return c.Construct(class, c, "__init__", nil)
}

// fillFields is the constructor of a dataclass or its like.
func fillFields(class *eval.Class, self eval.Ref, c *eval.Call) eval.Results {
	for i, name := range class.Def.Fields {
		if v := c.Arg(i, name); v != nil {
			c.State.SetField(self, name, v)
		} else if v := c.State.Field(class.Members, name); v != nil {
			c.State.SetField(self, name, v)
		}
	}
	c.State.Update(self, func(o *eval.Object) { o.Extra = c.More })
	if finish, _ := c.Inherited(c.State, class, "__post_init__"); finish != nil {
		return c.Invoke(c.State, c.Span, finish, self)
	}
	return c.Return(self)
}

// instanceItem indexes an object, which may derive from dict or from a named tuple.
func instanceItem(at eval.Site, self, key eval.Value) eval.Results {
	st := at.State
	o := st.Object(self)
	if method, _ := at.Inherited(st, o.Class, "__getitem__"); method != nil {
		return at.Invoke(st, at.Span, method, self, key)
	}
	if position, ok := eval.NumberOf(key); ok && position >= 0 && position < float64(len(o.Fields)) {
		return at.Gives(o.Fields[int(position)].Value)
	}
	if name, ok := eval.TextOf(key); ok && st.Field(self, name) != nil {
		return at.Read(st.Field(self, name), self)
	}
	return at.Gives(at.Unread(at.OriginsOf(st, self, key)))
}

func (semantics) CallObject(object eval.Ref, c *eval.Call) eval.Results {
	return c.Attr(c.State, object, "__call__", c.Span).Then(func(st *eval.State, method eval.Value) eval.Results {
		return c.Apply(method, c.On(st))
	})
}

// Bind passes the object as the first argument.
func (semantics) Bind(function, self eval.Value) eval.Value {
	return &eval.Bound{Func: function, Args: []eval.Value{self}}
}

func (semantics) BindsOnRead() bool { return true }

func (semantics) BuiltinClasses(st *eval.State, v eval.Value) []string {
	_, isException := v.(*eval.Exception)
	s, isScalar := v.(*eval.Scalar)
	switch o := st.Object(v); {
	case isException:
		// Many libraries call the base of their exceptions Error.
		return []string{"BaseException", "Error"}
	case eval.IsText(v):
		return []string{"str", "object"}
	case isScalar && s.Kind == eval.BoolKind:
		return []string{"bool", "object"}
	case isScalar && s.Kind == eval.NumberKind:
		return []string{"int", "object"}
	case o != nil && o.Kind == eval.Dict:
		return []string{"dict", "Mapping"}
	case o != nil && o.Kind == eval.List:
		return []string{"list", "tuple", "set", "Sequence"}
	}
	return []string{"object"}
}

func (semantics) ErrorRoots() []string { return []string{"BaseException", "Exception"} }

func (semantics) IsPlainBase(name string) bool {
	return name == "object" || name == "ABC" || strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")
}
