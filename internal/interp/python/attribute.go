package python

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/python/names"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func attributeFunctions() stdlib.Table {
	descriptor := func(kind eval.DescriptorKind) stdlib.Behaviour {
		return func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(&eval.Descriptor{Kind: kind, Func: c.Arg(0)})
		}
	}
	return stdlib.Table{
		"getattr":      stdlib.SplitFirstArg(GetAttribute),
		"hasattr":      stdlib.SplitFirstArg(hasAttribute),
		"callable":     stdlib.SplitFirstArg(isCallable),
		"type":         stdlib.SplitFirstArg(typeOf),
		"isinstance":   isInstance,
		"issubclass":   stdlib.SplitFirstArg(isSubclass),
		"vars":         vars,
		"staticmethod": descriptor(eval.StaticMethod),
		"classmethod":  descriptor(eval.ClassMethod),
		"property": func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(newProperty(c.Arg(0, "fget"), c.Arg(1, "fset")))
		},
		"object": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance}))
		},
		"setattr": stdlib.SplitFirstArg(setAttribute),
		"delattr": stdlib.SplitFirstArg(deleteAttribute),
		"object.__setattr__": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.SetMember(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), l.OrNothing(c.Arg(2))).Giving(eval.Null)
		},
	}.With("", "object.__new__ type.__new__ type.__call__", func(l *stdlib.Library, c *eval.Call) eval.Results {
		if !isOwnClass(c.Arg(0)) {
			return stdlib.Foreign(l, c)
		}
		call := *c
		call.Args = c.Args[min(1, len(c.Args)):]
		return callOfObject(&call, c.Arg(0), c.Callee.Member)
	})
}

func newProperty(get, set eval.Value) eval.Value {
	if eval.IsNothing(set) {
		return &eval.Descriptor{Kind: eval.Getter, Func: get}
	}
	return &eval.Accessor{Get: get, Set: set}
}

func isProperty(v eval.Value) bool {
	descriptor, isDescriptor := v.(*eval.Descriptor)
	_, isAccessor := v.(*eval.Accessor)
	return isAccessor || isDescriptor && descriptor.Kind == eval.Getter
}

// propertyMember returns the decorators of a property, and its getter.
func propertyMember(property eval.Value, name string) eval.Value {
	var pair eval.Accessor
	if accessor, ok := property.(*eval.Accessor); ok {
		pair = *accessor
	} else {
		pair.Get = property.(*eval.Descriptor).Func
	}
	switch name {
	case "fget":
		return pair.Get
	case "setter":
		return &eval.Native{Call: func(c *eval.Call) eval.Results { return c.Return(newProperty(pair.Get, c.Arg(0))) }}
	case "getter":
		return &eval.Native{Call: func(c *eval.Call) eval.Results { return c.Return(newProperty(c.Arg(0), pair.Set)) }}
	case "deleter":
		return &eval.Native{Call: func(c *eval.Call) eval.Results { return c.Return(property) }}
	}
	return nil
}

// attributesOf returns a dict of an object's attributes. Its update changes the object too.
func attributesOf(at eval.Site, owner eval.Ref) eval.Value {
	o := at.State.Object(owner)
	fields := slices.DeleteFunc(slices.Clone(o.Fields), func(field eval.Field) bool { return strings.HasPrefix(field.Name, "%") })
	return at.New(at.State, eval.Object{Fields: fields, Extra: o.Extra, Class: dictClass(at.Machine, attributes{owner})})
}

// attributes is the payload of the class of an object's __dict__.
type attributes struct{ owner eval.Ref }

func (a attributes) Contents() eval.Value { return a.owner }

func vars(l *stdlib.Library, c *eval.Call) eval.Results {
	if _, isClass := c.Arg(0).(*eval.Class); isClass || objectOf(c.State, c.Arg(0), eval.Instance) != nil {
		return l.Attr(c.State, c.Arg(0), "__dict__", c.Span)
	}
	return c.Return(l.Unread(l.Inputs(c)))
}

// presence says whether a value has an attribute, without running any of the program.
func presence(l *stdlib.Library, st *eval.State, owner eval.Value, name string) eval.Verdict {
	class, isClass := owner.(*eval.Class)
	if o := st.Object(owner); !isClass {
		class = classOf(st, owner)
		if holder := objectOf(st, attributeHolder(l.Machine, owner), eval.Instance); holder != nil && st.Resolve(holder.Get(name)) != nil {
			return eval.Yes
		} else if class != nil && (o.Extra != nil || specialMethod(st, owner, "__getattr__") != nil) {
			if member, _ := findMember(st, ancestorsOf(st, class), name); member == nil {
				return eval.Maybe
			}
		}
	}
	if class != nil {
		if member, open := findMember(st, ancestorsOf(st, class), name); member != nil || open == nil && !isSpecialName(name) {
			return eval.VerdictOf(member != nil)
		}
		return eval.Maybe
	}
	if function := closureOf(owner); function != nil && !isSpecialName(name) {
		return eval.VerdictOf(st.Field(function.Properties(), name) != nil)
	}
	switch module, isModule := owner.(*eval.Module); {
	case isModule && st.Global(module, name) != nil:
		return eval.Yes
	case isModule && !module.Dynamic && module.Stars == nil && !isSpecialName(name), eval.IsNothing(owner):
		return eval.No
	case l.Library.Member(st, owner, name) == eval.NoSuchMember:
		return eval.No
	case names.Of(l.Version).HasMember(stdlib.PathOf(owner), name) == eval.Yes:
		return eval.Yes
	}
	return eval.Maybe
}

// closureOf returns a function of the program, which may be a method, or nil.
func closureOf(v eval.Value) *eval.Closure {
	if method, isBound := v.(*eval.Bound); isBound {
		v = method.Func
	}
	function, _ := v.(*eval.Closure)
	return function
}

// withPresence calls next for each name that an attribute can have, on paths that agree on whether it is set.
func withPresence(l *stdlib.Library, c *eval.Call, next func(st *eval.State, name string, has eval.Verdict) eval.Results) eval.Results {
	owner := c.Arg(0)
	return l.Cases(c.State, c.Arg(1), func(st *eval.State, key eval.Value) eval.Results {
		name, isKnown := eval.TextOf(key)
		if !isKnown {
			return st.Gives(l.Unread(l.Inputs(c.On(st))))
		}
		if _, isModule := owner.(*eval.Module); isModule && presence(l, st, owner, name) == eval.Maybe && l.OriginsOf(st, key).Has(l.Decisive) {
			l.Approximate(st, c.Span, "the module may or may not be given a function "+name+" as it runs")
		}
		if field := st.Field(owner, name); field != nil && eval.MayBeAbsent(field) {
			return l.Cases(st, field, func(st *eval.State, _ eval.Value) eval.Results { return next(st, name, presence(l, st, owner, name)) })
		}
		return next(st, name, presence(l, st, owner, name))
	})
}

func hasAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	return withPresence(l, c, func(st *eval.State, name string, has eval.Verdict) eval.Results {
		if has == eval.Maybe {
			return st.Gives(l.UnknownTest(st, l.OrNothing(c.Arg(0)), "has", eval.String(name)))
		}
		return st.Gives(eval.Bool(has == eval.Yes).With(l.OriginsOf(st, c.Arg(1))))
	})
}

// GetAttribute is getattr.
func GetAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	owner, fallback := c.Arg(0), c.Arg(2)
	return withPresence(l, c, func(st *eval.State, name string, has eval.Verdict) eval.Results {
		switch {
		case has == eval.No && fallback != nil:
			return st.Gives(fallback)
		case has == eval.No && classOf(st, owner) != nil:
			return st.Crash(eval.Crashed, c.Span, classOf(st, owner).Def.Name+" has no attribute "+name, "AttributeError")
		case has == eval.Maybe && fallback != nil && st.Object(owner) == nil && stdlib.PathOf(owner) == "":
			return st.Gives(l.Unread(l.Inputs(c.On(st))))
		}
		return l.Attr(st, owner, name, c.Span)
	})
}

func setAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Syntax == nil || !c.Syntax.Span.IsValid() { // a model sets what the library would
		patch(l, c)
		return l.SetMember(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), l.OrNothing(c.Arg(2))).Giving(eval.Null)
	}
	return storeAttribute(l, c).Giving(eval.Null)
}

func deleteAttribute(l *stdlib.Library, c *eval.Call) eval.Results {
	name, isKnown := eval.TextOf(c.Arg(1))
	if !isKnown {
		l.Approximate(c.State, c.Span, "which attribute is deleted is not computed")
	} else if holder, isObject := attributeHolder(l.Machine, c.Arg(0)).(eval.Ref); isObject {
		c.State.SetField(holder, name, nil)
	}
	return c.Return(eval.Null)
}

// patch notes that the program gives a library a member. One whose name is unknown is noted as "".
func patch(l *stdlib.Library, c *eval.Call) eval.Results {
	if module := stdlib.PathOf(c.Arg(0)); module != "" {
		name, _ := eval.TextOf(c.Arg(1))
		memoryOf(l.Machine).patched[module+"."+name] = true
	}
	if isLogger(c.Arg(0)) || stdlib.RootOf(stdlib.PathOf(c.Arg(0))) == "logging" {
		memoryOf(l.Machine).extendsLoggers = true
	}
	return c.Return(eval.Null)
}

func typeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	v := c.Arg(0)
	if len(c.Args) > 1 {
		l.Approximate(c.State, c.Span, "a class that type makes is not followed")
		return c.Return(l.Unread(l.Inputs(c)))
	}
	l.NoteUse(c.State, v, eval.ReadAsText, c.Span)
	switch o := c.State.Object(v); {
	case isException(v):
		return c.Return(exceptionType(site(c), v))
	case o != nil && o.Class != nil && (o.Kind != eval.Dict || isOwnClass(o.Class)):
		return c.Return(o.Class)
	case eval.IsNothing(v):
		return c.Return(l.Predefined("NoneType"))
	}
	if class := l.Semantics.BuiltinClasses(c.State, v)[0]; class != "object" {
		return c.Return(l.Predefined(class))
	}
	return stdlib.Pure(l, c)
}

func isInstance(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, l.OrNothing(c.Arg(0)), func(st *eval.State, v eval.Value) eval.Results {
		if isBytes(l.Machine, v) {
			return st.Gives(eval.Bool(includesBytes(st, c.Arg(1))))
		}
		class, isOwn := c.Arg(1).(*eval.Class)
		if s, isScalar := v.(*eval.Scalar); isScalar && isOwn && isEnum(class) {
			member, _ := memberOf(l.Machine, s)
			return st.Gives(eval.Bool(member.class == class))
		}
		if isOwn && isProtocol(st, class) {
			lacks := func(member eval.Field) bool {
				return eval.IsFunction(member.Value) && presence(l, st, v, member.Name) == eval.No
			}
			if classOf(st, v) == nil {
				return st.Gives(l.Widened(eval.Origins{}, c.Span, "whether a value meets a protocol is not computed"))
			}
			return st.Gives(eval.Bool(!slices.ContainsFunc(st.Object(class.Members).Fields, lacks)))
		}
		if _, isUnknown := v.(*eval.Unknown); isOwn && !isUnknown && classOf(st, v) == nil && !isException(v) {
			return st.Gives(eval.False)
		}
		if name := stdlib.PathOf(c.Arg(1)); names.AnyPython.HasBuiltin(name) {
			o := st.Object(v)
			if isOwnClass(v) || closureOf(v) != nil || isException(v) && !names.IsException(name) || o != nil && (o.Path == generatorPath || o.Path == coroutinePath) {
				return st.Gives(eval.Bool(name == "object" || name == "type" && isOwnClass(v)))
			}
		}
		return l.InstanceOf(st, v, c.Arg(1))
	})
}

func isProtocol(st *eval.State, class *eval.Class) bool {
	ancestors := ancestorsOf(st, class)
	return len(ancestors) == 2 && strings.HasPrefix(eval.ClassName(ancestors[1]), "Protocol")
}

func isSubclass(l *stdlib.Library, c *eval.Call) eval.Results {
	if of, ok := eval.PayloadOf[classOfException](c.Arg(0)); ok {
		return l.Cases(c.State, of.exception, func(st *eval.State, exception eval.Value) eval.Results { return l.Catches(st, c.Arg(1), exception) })
	}
	if class, isOwn := c.Arg(0).(*eval.Class); isOwn {
		return l.InstanceOf(c.State, l.New(c.State, eval.Object{Kind: eval.Instance, Class: class}), c.Arg(1))
	}
	if isOwnClass(c.Arg(1)) && names.AnyPython.HasBuiltin(stdlib.PathOf(c.Arg(0))) {
		return c.Return(eval.False)
	}
	if classes := names.ExceptionClasses(stdlib.PathOf(c.Arg(0))); classes != nil {
		return l.Catches(c.State, c.Arg(1), &eval.Exception{Classes: classes})
	}
	return stdlib.Pure(l, c)
}

func isCallable(l *stdlib.Library, c *eval.Call) eval.Results {
	switch v := c.Arg(0).(type) {
	case *eval.Unknown:
		return stdlib.Pure(l, c)
	case *eval.Scalar, nil:
		return c.Return(eval.False)
	case eval.Ref:
		return c.Return(eval.Bool(specialMethod(c.State, v, "__call__") != nil || c.State.Object(v).Path != ""))
	}
	return c.Return(eval.True)
}

// FunctionOf returns the program's own function that calling a value runs first, or nil.
func FunctionOf(m *eval.Machine, st *eval.State, v eval.Value) *eval.Closure {
	const maxWrappers = 16
	for range maxWrappers {
		switch callee := st.Resolve(v).(type) {
		case *eval.Bound:
			v = callee.Func
		case eval.Ref:
			v = specialMethod(st, callee, "__call__")
		case *eval.Closure:
			if callee.Func.Span.IsValid() {
				return callee
			}
			v = m.Attr(st, callee, "__wrapped__", callee.Func.Span)[0].Value
		default:
			return nil
		}
	}
	return nil
}
