package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// An instance of a class that derives from dict is a dict with that class. Its attributes are kept in another object.

// attributeHolder returns the object whose fields are the attributes of a value.
func attributeHolder(m *eval.Machine, v eval.Value) eval.Value {
	if ref, isObject := v.(eval.Ref); isObject {
		if holder, isApart := memoryOf(m).attributes[ref]; isApart {
			return holder
		}
	}
	return v
}

func derivesFromDict(st *eval.State, class *eval.Class) bool {
	_, open := findMember(st, ancestorsOf(st, class), "")
	return open != nil && open.Path == "dict"
}

func newDictInstance(class *eval.Class, c *eval.Call) eval.Results {
	self := c.Machine.New(c.State, eval.Object{Kind: eval.Dict, Class: class})
	memoryOf(c.Machine).attributes[self] = c.Machine.New(c.State, eval.Object{Kind: eval.Instance})
	constructor := specialMethod(c.State, self, "__init__")
	if constructor == nil {
		constructor = c.Unknown(eval.Unknown{Path: "dict.__init__", Owner: self, Member: "__init__"})
	}
	return c.Apply(constructor, c).Giving(self)
}

// dictMember reads an attribute of a dict, and of the program's class of it if it has one.
func dictMember(at eval.Site, self eval.Ref, name string) eval.Results {
	st, class := at.State, classOf(at.State, self)
	if class == nil {
		return at.LibraryMember(self, name)
	}
	if own := st.Field(attributeHolder(at.Machine, self), name); own != nil && dictMethods()[name] == nil {
		return at.Read(own, self)
	}
	if member, _ := findMember(st, ancestorsOf(st, class), name); member != nil {
		return readThroughInstance(at, name, member, self, class)
	}
	if fallback := specialMethod(st, self, "__getattr__"); fallback != nil && dictMethods()[name] == nil {
		return at.Invoke(st, at.Span, fallback, eval.String(name))
	}
	return at.LibraryMember(self, name)
}

// callOfDict calls a method that is read from dict itself, or through super.
func callOfDict(l *stdlib.Library, c *eval.Call) eval.Results {
	method := dictMethods()[c.Callee.Member]
	switch strings.Trim(c.Callee.Member, "_") {
	case "init":
		method = givesNone(updateDict)
	case "getitem":
		method = func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return site(c).Element(c.Self, storedKey(site(c), c.Arg(0)))
		}
	case "setitem":
		method = func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return l.SetMember(c.State, c.Self, storedKey(site(c), c.Arg(0)), l.OrNothing(c.Arg(1)))
		}
	}
	switch {
	case method == nil:
		return stdlib.Pure(l, c)
	case c.State.Object(c.Self) == nil:
		return stdlib.AsMethod(method)(l, c)
	}
	return method(l, c)
}
