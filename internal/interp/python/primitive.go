package python

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source/lazy"
)

// MayFail is the path of a function that a model calls where the real library can refuse its input.
// It is given the library's name and the exception. It does nothing, unless the host replaces it.
const MayFail = primitives + ".may_fail"

// primitives is the path of models/evaluator.py, whose functions are behaviours.
const primitives = "%evaluator"

func importForModel(l *stdlib.Library, c *eval.Call) eval.Results {
	path, _ := eval.TextOf(c.Arg(0))
	if "%"+path == primitives {
		path = primitives
	}
	return c.Return(l.LibraryValue(path))
}

func primitiveFunctions() stdlib.Table {
	return stdlib.Table{MayFail: stdlib.Ignore}.
		With(primitives, ".finish", await).
		With(primitives, ".produce", produce).
		With(primitives, ".annotations", annotationsOf).
		With(primitives, ".ancestors", func(l *stdlib.Library, c *eval.Call) eval.Results {
			own := slices.DeleteFunc(ancestorsOf(c.State, c.Arg(0)), func(v eval.Value) bool { return !isOwnClass(v) })
			return c.Return(l.NewList(c.State, own...))
		}).
		With(primitives, ".is_known", func(_ *stdlib.Library, c *eval.Call) eval.Results {
			_, isUnknown := c.Arg(0).(*eval.Unknown)
			return c.Return(eval.Bool(!isUnknown))
		}).
		With(primitives, ".snake_case", stdlib.AsMethod(stdlib.Transform(snakeCase))).
		With(primitives, ".blank", func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Class: c.Arg(0)}))
		}).
		With(primitives, ".call_back", func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Invoke(c.State, c.Span, c.Arg(0), c.Args[1:]...)
		}).
		With(primitives, ".parameters", func(_ *stdlib.Library, c *eval.Call) eval.Results {
			if function := closureOf(c.Arg(0)); function != nil {
				return c.Return(c.OrElse(c.State, c.State.Field(function.Properties(), annotationsField), eval.Null))
			}
			return c.Return(eval.Null)
		}).
		With(primitives, ".parameter_class", parameterClass).
		With(primitives, ".copy_properties", func(l *stdlib.Library, c *eval.Call) eval.Results {
			if to, from := closureOf(c.Arg(0)), closureOf(c.Arg(1)); to != nil && from != nil {
				l.Extend(c.State, to.Properties(), from.Properties())
			}
			return c.Return(eval.Null)
		}).
		With(primitives, ".refuse", func(_ *stdlib.Library, c *eval.Call) eval.Results {
			class, _ := eval.TextOf(c.Arg(0))
			why, _ := eval.TextOf(c.Arg(1))
			return crash(site(c), class, why)
		}).
		With(primitives, ".unknown", stdlib.Pure).
		With(primitives, ".loosened", func(l *stdlib.Library, c *eval.Call) eval.Results { return c.Return(loosened(l, c)) }).
		With(primitives, ".approximate", func(l *stdlib.Library, c *eval.Call) eval.Results {
			reason, _ := eval.TextOf(c.Arg(0))
			l.Approximate(c.State, c.Span, reason)
			return c.Return(l.Unread(eval.Origins{}))
		})
}

var wordBoundary = lazy.NewRegexp(`([a-z0-9])([A-Z])`)

func snakeCase(name string) string {
	return strings.ToLower(wordBoundary.ReplaceAllString(name, "${1}_$2"))
}

func isOwnClass(v eval.Value) bool {
	_, isOwn := v.(*eval.Class)
	return isOwn
}

// isClass reports whether a value is a class of the program, or may be one of a library.
func isClass(v eval.Value) bool {
	return isOwnClass(v) || stdlib.PathOf(v) != "" && !strings.ContainsAny(stdlib.PathOf(v), "([")
}

func produce(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Cases(c.State, c.Arg(0), func(st *eval.State, generator eval.Value) eval.Results {
		if producer := producerOf(st, generator); producer != nil {
			return l.Invoke(st, c.Span, producer, c.Arg(1))
		}
		l.Approximate(st, c.Span, "the generator of a context manager is out of view")
		return l.Invoke(st, c.Span, c.Arg(1), l.Unread(l.OriginsOf(st, generator)))
	})
}

func annotationsOf(l *stdlib.Library, c *eval.Call) eval.Results {
	all := l.NewDict(c.State)
	for _, class := range slices.Backward(ancestorsOf(c.State, c.Arg(0))) {
		if own, isOwn := class.(*eval.Class); isOwn {
			l.Extend(c.State, all, c.State.Field(own.Members, annotationsField))
		}
	}
	return c.Return(all)
}

func parameterClass(l *stdlib.Library, c *eval.Call) eval.Results {
	if !eval.IsFunction(c.Arg(0)) {
		return c.Return(eval.Null)
	}
	return l.Attr(c.State, c.Arg(0), parameterField, c.Span).Then(func(st *eval.State, describe eval.Value) eval.Results {
		if !eval.IsFunction(describe) {
			return st.Gives(eval.Null)
		}
		return l.Invoke(st, c.Span, describe)
	}).Then(func(st *eval.State, description eval.Value) eval.Results {
		if parts := exactList(st, description); parts != nil && isClass(parts.Items[0]) {
			return st.Gives(parts.Items[0])
		}
		l.Approximate(st, c.Span, "the class that a function is registered for is not followed")
		return st.Gives(l.Unread(eval.Origins{}))
	})
}

// loosened returns a copy of some data as a validator may leave it: with more keys, and with the
// strings that stand for numbers and booleans converted.
func loosened(l *stdlib.Library, c *eval.Call) eval.Value {
	converted := func(v eval.Value) eval.Value {
		s, isScalar := v.(*eval.Scalar)
		if u, isUnknown := v.(*eval.Unknown); isScalar && s.Tag != 0 || isUnknown && u.Tag != 0 {
			l.NoteUse(c.State, v, eval.ReadAsText, c.Span)
			return l.Data(l.OriginsOf(c.State, v))
		}
		return v
	}
	copied := l.Snapshot(c.State, l.OrNothing(c.Arg(0)))
	for _, ref := range l.Reach(c.State, copied).Objects {
		c.State.Update(ref, func(o *eval.Object) {
			for i, field := range o.Fields {
				o.Fields[i].Value = converted(field.Value)
			}
			for i, item := range o.Items {
				o.Items[i] = converted(item)
			}
			if o.Kind == eval.Dict && o.Extra == nil {
				o.Extra = l.Data(eval.Origins{})
			}
		})
	}
	return converted(copied)
}
