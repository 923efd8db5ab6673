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
	case o == nil || o.Kind == eval.List:
		return c.Return(v)
	case o.Get(restField) != nil:
		return c.Return(o.Get(restField))
	case o.Path == generatorPath:
		return c.Return(&eval.Native{Call: func(loop *eval.Call) eval.Results {
			loop.State.SetField(loop.State.Resolve(v).(eval.Ref), restField, l.NewList(loop.State)) // it runs only once
			return l.Invoke(loop.State, loop.Span, o.Get(bodyField), loop.Args...)
		}})
	}
	for _, key := range []string{asyncIteratorKey, iteratorKey} {
		if inherited, _ := l.Inherited(st, o.Class, key); inherited != nil || o.Get(key) != nil {
			return ownIterator(l, c, &eval.Bound{Func: stdlib.FirstOf(o.Get(key), inherited), Self: v})
		}
	}
	return c.Return(v)
}

func ownIterator(l *stdlib.Library, c *eval.Call, method eval.Value) eval.Results {
	return l.Invoke(c.State, c.Span, method).Then(l.Split).Then(func(st *eval.State, iterator eval.Value) eval.Results {
		if o := st.Object(iterator); o == nil || o.Path == generatorPath {
			return iterable(l, c.On(st), iterator)
		}
		l.Approximate(st, c.Span, "an iterator that is written by hand is not followed")
		return st.Gives(l.Unread(l.OriginsOf(st, iterator)))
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
