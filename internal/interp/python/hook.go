package python

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A hook is a method that Python or a library calls, and not the program itself.

// unfollowedHooks are the special methods that Python calls at places where the evaluator does not.
var unfollowedHooks = stdlib.SetOf(`__getattribute__ __del__ __delattr__ __await__ __reversed__ __prepare__ __instancecheck__
	__radd__ __rsub__ __rmul__ __rtruediv__ __ror__ __rand__ __rrshift__`)

// passiveBases are the modules whose classes do nothing to an instance but describe it, or log and encode with it.
var passiveBases = stdlib.SetOf("abc typing typing_extensions enum logging json dict object")

// noteHooks records the methods of a new class that may run without the evaluator seeing it.
func noteHooks(l *stdlib.Library, c *eval.Call, class *eval.Class) {
	if !class.Def.Span.IsValid() {
		return
	}
	_, open := findMember(c.State, ancestorsOf(c.State, class), "")
	for _, member := range c.State.Object(class.Members).Fields {
		switch {
		case !eval.IsFunction(member.Value):
		case unfollowedHooks[member.Name], member.Name == "__new__" && isEnum(class):
			l.Approximate(c.State, c.Span, "the method "+member.Name+" of "+class.Def.Name+" is not followed")
		case open != nil:
			l.Lend("the base class "+open.Path, c.Span, member.Value)
		}
	}
}

// noteInheritedCall records a call of a method that an instance has from a standard class without a model.
// Such a method works on state that is out of view, and may call the program's own.
func noteInheritedCall(l *stdlib.Library, c *eval.Call) {
	path := c.Callee.Path
	root := stdlib.RootOf(path)
	if class := classOf(c.State, c.Self); class != nil && path != "" && isPure(path) && !passiveBases[root] && !(semantics{}).IsPlainBase(root) {
		l.Approximate(c.State, c.Span, class.Def.Name+" inherits "+path+", which is not followed")
	}
}

const (
	metaclassField = "%metaclass"
	definedField   = "%defined" // of a metaclass: the class that it is making
)

// metaclassOf returns the metaclass of a class, if that is the program's own.
func metaclassOf(st *eval.State, class *eval.Class) *eval.Class {
	found, _ := findMember(st, ancestorsOf(st, class), metaclassField)
	metaclass, _ := found.(*eval.Class)
	return metaclass
}

// runMetaclass calls the constructors of a class's metaclass. The class exists already, and its members are their namespace.
func runMetaclass(c *eval.Call, class *eval.Class) eval.Results {
	results, metaclass := c.Return(nil), metaclassOf(c.State, class)
	if metaclass == nil {
		return results
	}
	c.State.SetField(metaclass.Members, definedField, class)
	namespace := attributesOf(site(c), class.Members)
	for i, name := range []string{"__new__", "__init__"} {
		if hook, _ := findMember(c.State, ancestorsOf(c.State, metaclass), name); hook != nil {
			results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
				args := []eval.Value{[]eval.Value{metaclass, class}[i], eval.String(class.Def.Name), c.NewList(st, c.Args[1:]...), namespace}
				return c.Apply(hook, &eval.Call{Machine: c.Machine, State: st, Span: c.Span, Args: args, Named: c.Named})
			})
		}
	}
	return results
}

// callOfObject calls a method of object or type, which is read from that class or through super. It returns nil for any other.
func callOfObject(c *eval.Call, self eval.Value, name string) eval.Results {
	class, isClass := self.(*eval.Class)
	switch {
	case !isClass:
		return nil
	case name == "__call__":
		return instantiate(class, c)
	case name != "__new__":
		return nil
	case c.State.Field(class.Members, definedField) != nil:
		return c.Return(c.State.Field(class.Members, definedField))
	}
	if _, open := findMember(c.State, ancestorsOf(c.State, class), ""); open != nil {
		c.Approximate(c.State, c.Span, class.Def.Name+" inherits "+open.Path+".__new__, which is not followed")
	}
	return c.Return(c.Machine.New(c.State, eval.Object{Kind: eval.Instance, Class: class}))
}

// constructWithNew makes an instance of a class that has its own __new__.
func constructWithNew(class *eval.Class, allocate eval.Value, c *eval.Call) eval.Results {
	return c.Apply(semantics{}.Bind(allocate, class), c).Then(c.Split).Then(func(st *eval.State, self eval.Value) eval.Results {
		if initialize := specialMethod(st, self, "__init__"); initialize != nil {
			return c.Apply(initialize, c.On(st)).Giving(self)
		}
		return st.Gives(self)
	})
}

// nameDescriptors calls __set_name__ of the members of a new class.
func nameDescriptors(at eval.Site, class *eval.Class) eval.Results {
	results := at.Gives(nil)
	for _, member := range at.State.Object(class.Members).Fields {
		if hook := specialMethod(at.State, member.Value, "__set_name__"); hook != nil && !strings.HasPrefix(member.Name, "%") {
			results = results.Then(func(st *eval.State, _ eval.Value) eval.Results {
				return at.Invoke(st, at.Span, hook, class, eval.String(member.Name))
			})
		}
	}
	return results
}

// storeAttribute is x.name = value.
func storeAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	patch(l, c)
	owner, name, value := l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), l.OrNothing(c.Arg(2))
	if hook := specialMethod(c.State, owner, "__setattr__"); hook != nil {
		return l.Invoke(c.State, c.Span, hook, name, value)
	}
	if why := whyReadOnly(c.State, owner, name); why != "" {
		return crash(site(c), "AttributeError", why)
	}
	text, _ := eval.TextOf(name)
	self, isObject := owner.(eval.Ref)
	switch class := classOf(c.State, owner); {
	case isObject && text == "__dict__" && value == owner: // its keys are its attributes from now on
		delete(memoryOf(l.Machine).attributes, self)
		return c.Return(value)
	case isObject && text == "__dict__":
		l.Extend(c.State, attributeHolder(l.Machine, self).(eval.Ref), value)
		return c.Return(value)
	case class != nil:
		member, _ := findMember(c.State, ancestorsOf(c.State, class), text)
		if set := specialMethod(c.State, member, "__set__"); set != nil {
			return l.Invoke(c.State, c.Span, set, owner, value)
		} else if !isProperty(member) {
			owner = attributeHolder(l.Machine, owner)
		}
	}
	return l.SetMember(c.State, owner, name, value)
}
