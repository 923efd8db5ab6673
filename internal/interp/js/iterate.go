package js

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A generator is an object that holds its body, as a function of what to do at each yield. A loop
// hands its own body to that function, so nothing runs before it is asked for.
const (
	generatorPath = "Generator()"
	bodyField     = "%body"
	// restField holds the values that next has not yet given.
	restField = "%rest"
)

// The keys that the well-known symbols stand for.
const (
	iteratorKey      = "%Symbol.iterator"
	asyncIteratorKey = "%Symbol.asyncIterator"
)

func generatorMethods() stdlib.Table {
	return stdlib.Table{
		generatorPath + ".next":    nextValue,
		generatorPath + ".toArray": func(l *stdlib.Library, c *eval.Call) eval.Results { return itemsOf(l, c, c.Self) },
		generatorPath + ".return":  stdlib.Ignore,
	}
}

func newGenerator(l *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: generatorPath, Fields: []eval.Field{{Name: bodyField, Value: c.Args[0]}}}))
}

// iterable gives what an ir.Each can run over: a producer for a generator, and a list for a known string.
func iterable(l *stdlib.Library, c *eval.Call, v eval.Value) eval.Results {
	st := c.State
	if text, ok := eval.TextOf(v); ok && len(text) <= maxMade {
		var letters []eval.Value
		for _, letter := range text {
			letters = append(letters, eval.String(string(letter)).With(l.OriginsOf(st, v)))
		}
		return c.Return(l.NewList(st, letters...))
	}
	o := st.Object(v)
	switch {
	case o != nil && o.Kind == eval.List && o.Fields != nil: // a loop does not visit those
		return c.Return(l.New(st, eval.Object{Kind: eval.List, Items: o.Items, Extra: o.Extra}))
	case o == nil || o.Kind == eval.List:
		return c.Return(v)
	case o.Path == readablePath:
		return c.Return(o.Items[0])
	case o.Path == proxyPath:
		return c.Return(o.Extra)
	case o.Get(restField) != nil:
		return c.Return(o.Get(restField))
	case o.Path == generatorPath:
		return c.Return(&eval.Native{Call: func(loop *eval.Call) eval.Results {
			loop.State.SetField(loop.State.Resolve(v).(eval.Ref), restField, l.NewList(loop.State)) // it runs only once
			return l.Invoke(loop.State, loop.Span, o.Get(bodyField), loop.Args...)
		}})
	}
	if method := methodOf(l, st, v, asyncIteratorKey); method != nil {
		return ownIterator(l, c, method, "%iterateAsync")
	}
	if method := methodOf(l, st, v, iteratorKey); method != nil {
		return ownIterator(l, c, method, "%iterate")
	}
	return c.Return(v)
}

// methodOf returns a member that an object has or inherits from the program's code, bound to it, or nil.
func methodOf(l *stdlib.Library, st *eval.State, object eval.Value, name string) eval.Value {
	o := st.Object(object)
	inherited, _ := l.Inherited(st, o.Class, name)
	if method := stdlib.FirstOf(o.Get(name), inherited); method != nil {
		return &eval.Bound{Func: method, Self: object}
	}
	return nil
}

// isNotIterable reports whether a value is a plain object or a plain promise, which a loop throws on.
func isNotIterable(l *stdlib.Library, st *eval.State, v eval.Value) bool {
	o := st.Object(v)
	if o == nil || o.Path != "" || o.Extra != nil || o.Class != nil {
		return false
	}
	if o.Kind == eval.Promise {
		return !isExtended(o)
	}
	return o.Kind == eval.Dict && methodOf(l, st, v, iteratorKey) == nil && methodOf(l, st, v, asyncIteratorKey) == nil
}

// ownIterator calls an object's method for an iterator. If that is written by hand, a model steps through it.
func ownIterator(l *stdlib.Library, c *eval.Call, method eval.Value, model string) eval.Results {
	return l.Invoke(c.State, c.Span, method).Then(l.Split).Then(func(st *eval.State, iterator eval.Value) eval.Results {
		if o := st.Object(iterator); o == nil || o.Path == generatorPath || o.Kind == eval.List {
			return iterable(l, c.On(st), iterator)
		}
		if methodOf(l, st, iterator, "return") != nil {
			l.Approximate(st, c.Span, "the method return of an iterator is not followed")
		}
		return CallModel(l, st, c.Span, model, iterator).Then(func(st *eval.State, generator eval.Value) eval.Results {
			return iterable(l, c.On(st), generator)
		})
	})
}

// itemsOf gives a list of all that a generator yields, and any other iterable as it is.
func itemsOf(l *stdlib.Library, c *eval.Call, v eval.Value) eval.Results {
	return iterable(l, c, v).Then(func(st *eval.State, v eval.Value) eval.Results {
		producer, ok := v.(*eval.Native)
		if !ok {
			return st.Gives(v)
		}
		items := l.NewList(st)
		return l.Invoke(st, c.Span, producer, &eval.Native{Call: func(c *eval.Call) eval.Results {
			l.Append(c.State, items, l.OrNothing(c.Arg(0)))
			return c.Return(eval.Undefined)
		}}).Giving(items)
	})
}

// nextValue runs the whole generator when its first value is asked for, as it cannot be suspended.
func nextValue(l *stdlib.Library, c *eval.Call) eval.Results {
	self, ok := c.Self.(eval.Ref)
	if !ok {
		return stdlib.Foreign(l, c)
	}
	l.Approximate(c.State, c.Span, "a generator that is stepped through by hand is run to its end at once")
	return itemsOf(l, c, self).Then(func(st *eval.State, rest eval.Value) eval.Results {
		var value, done eval.Value = eval.Undefined, eval.True
		if items, isKnown := knownItems(st, rest); !isKnown {
			value, done = l.Unread(l.OriginsOf(st, rest)), l.Data(eval.Origins{})
		} else if len(items) > 0 {
			value, done, rest = items[0], eval.False, l.NewList(st, items[1:]...)
		}
		st.SetField(self, restField, rest)
		return st.Gives(l.NewDict(st, eval.Field{Name: "value", Value: value}, eval.Field{Name: "done", Value: done}))
	})
}

// iteratorMethods are those that an array has here, as it also stands for the iterators of collections.
const iteratorMethods = "next toArray take drop"

func stepThroughItems(l *stdlib.Library, c *eval.Call, items []eval.Value) eval.Results {
	if c.Callee.Member == "next" {
		value, done := eval.Value(eval.Undefined), len(items) == 0
		if !done {
			value = items[0]
			setItems(c.State, c.Self, items[1:])
		}
		return c.Return(l.NewDict(c.State, eval.Field{Name: "value", Value: value}, eval.Field{Name: "done", Value: eval.Bool(done)}))
	}
	count, isKnown := integerArg(c, 0, 0)
	if !isKnown {
		return nil
	}
	if count = fromEitherEnd(count, len(items)); c.Callee.Member == "take" {
		return c.Return(l.NewList(c.State, items[:count]...))
	}
	return c.Return(l.NewList(c.State, items[count:]...))
}

// stepThroughUnknown leaves a library's value, such as a cursor, to the library.
func stepThroughUnknown(l *stdlib.Library, c *eval.Call) eval.Results {
	if stdlib.IsForeign(c) {
		return stdlib.CallByName(l, c)
	}
	return derivedList(l, c)
}
