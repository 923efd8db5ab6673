package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A class is one of the language's own, whose members the package names lists.
type class string

const (
	arrayClass   class = "Array"
	bigIntClass  class = "BigInt"
	booleanClass class = "Boolean"
	bufferClass  class = "Buffer"
	dateClass    class = "Date"
	hashClass    class = "Hash"
	mapClass     class = "Map"
	numberClass  class = "Number"
	setClass     class = "Set"
	stringClass  class = "String"
)

// typed is the payload of an unknown value whose class is known.
type typed struct {
	class class
	text  eval.Value // what a Buffer holds, or nil
	isNaN bool
}

func (t typed) Contents() eval.Value { return t.text }

// classOf returns the class of a value, or "" if that is not certain.
func classOf(st *eval.State, v eval.Value) class {
	switch v := v.(type) {
	case *eval.Scalar:
		return [...]class{"", "", booleanClass, numberClass, stringClass}[v.Kind]
	case *eval.Unknown:
		if t, ok := v.Payload.(typed); ok {
			return t.class
		}
		// A library's method may only share its name with one that gives a string, as a query's join does.
		if eval.IsText(v) && v.Path == "" && !v.From.Has(eval.Unread) {
			return stringClass
		}
	case eval.Ref:
		switch o := st.Object(v); {
		case o.Path == setPath:
			return setClass
		case o.Path == hashPath:
			return hashClass
		case o.Path == mapPath:
			return mapClass
		case o.Kind == eval.List && o.Path == "":
			return arrayClass
		}
	}
	return ""
}

// giving says of a behaviour that its unknown results, which must be new, are of a class.
func giving(c class, behaviour stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, call *eval.Call) eval.Results {
		return behaviour(l, call).Then(func(st *eval.State, v eval.Value) eval.Results {
			u, isUnknown := v.(*eval.Unknown)
			if !isUnknown || u.Payload != nil {
				return st.Gives(v)
			}
			description := eval.Unknown{From: u.From, Traits: u.Traits | eval.Truthy, Payload: typed{class: c}}
			switch c {
			case stringClass:
				description.Traits, description.Payload = u.Traits|eval.IsString, nil
			case numberClass, bigIntClass:
				description.Traits = u.Traits | eval.NotNull
			}
			return st.Gives(l.Unknown(description))
		})
	}
}

// ifOf chooses a method by whether its receiver is of a class.
func ifOf(c class, method, otherwise stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, call *eval.Call) eval.Results {
		if classOf(call.State, call.Self) == c {
			return method(l, call)
		}
		return otherwise(l, call)
	}
}

// TypeOf is the operator typeof, for a value that is not a OneOf.
func TypeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	l.NoteUse(c.State, c.Arg(0), eval.ReadAsText, c.Span)
	name := "object"
	switch v := c.Arg(0).(type) {
	case *eval.Scalar:
		name = [...]string{"undefined", "object", "boolean", "number", "string"}[v.Kind]
	case *eval.Unknown:
		switch class := classOf(c.State, v); {
		case eval.IsText(v):
			name = "string"
		case class == numberClass:
			name = "number"
		case class == bigIntClass:
			name = "bigint"
		case class == "":
			return c.Return(l.Derive(v, "typeof", eval.Unknown{Traits: eval.IsString | eval.Truthy}))
		}
	case *eval.Closure, *eval.Bound, *eval.Native, *eval.Class:
		name = "function"
	}
	return c.Return(eval.String(name))
}

func isArray(l *stdlib.Library, c *eval.Call) eval.Results {
	if t, ok := eval.PayloadOf[typed](c.Arg(0)); ok {
		return c.Return(eval.Bool(t.class == arrayClass))
	}
	return l.InstanceOf(c.State, l.OrNothing(c.Arg(0)), l.LibraryValue("Array"))
}

// hasProperty is the operator in, given the key and the object. Unlike hasOwnProperty, it sees what is inherited.
func hasProperty(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Args[1], func(st *eval.State, object eval.Value) eval.Results {
		o := st.Object(object)
		if o != nil && o.Kind == eval.List {
			return st.Gives(l.Widened(l.OriginsOf(st, c.Args[0]), c.Span, "whether an array has a key is not computed"))
		}
		if class, isClass := object.(*eval.Class); isClass && len(class.Bases()) == 0 {
			return l.Contains(st, class.Members, c.Args[0], c.Span)
		}
		if o == nil || o.Class == nil {
			return l.Contains(st, object, c.Args[0], c.Span)
		}
		return l.Cases(st, c.Args[0], func(st *eval.State, key eval.Value) eval.Results {
			name, _ := l.KeyName(key)
			if inherited, _ := l.Inherited(st, o.Class, name); inherited != nil && !isOnlyStatic(st, o.Class, name) {
				return st.Gives(eval.True.With(l.OriginsOf(st, key)))
			}
			return l.Contains(st, object, key, c.Span)
		})
	})
}
