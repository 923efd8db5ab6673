package library

import (
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// inputs returns the origins of a call's receiver and arguments.
func (l *Library) inputs(c *eval.Call) eval.Origins {
	return l.m.OriginsOf(c.State, c.Arguments()...).Union(l.m.OriginsOf(c.State, c.Self))
}

// shaped returns a value as the results that a Go caller expects of a function that cannot fail.
func (l *Library) shaped(c *eval.Call, v eval.Value) eval.Value {
	if l.Language != ir.Go {
		return v
	}
	return l.goResults(c, v, eval.Null)
}

// pure computes something from its inputs.
func pure(l *Library, c *eval.Call) eval.Results {
	from := l.inputs(c)
	for _, arg := range c.Args {
		l.m.Coerce(c.State, arg, eval.ReadAsText, c.Span)
		if _, ok := arg.(eval.Pointer); ok {
			c.State.Store(arg, l.m.Data(from))
		}
	}
	return c.Return(l.shaped(c, l.m.Data(from)))
}

// pureText computes a string from its inputs.
func pureText(l *Library, c *eval.Call) eval.Results {
	traits := eval.IsString
	if u, ok := c.Self.(*eval.Unknown); ok && u.Path == "" {
		traits |= u.Traits & eval.Truthy
	}
	return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{From: l.inputs(c), Traits: traits})))
}

// ignore has no effect that matters, as with logging.
func ignore(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.shaped(c, l.m.Data(eval.Origins{})))
}

// identity gives its first argument.
func identity(l *Library, c *eval.Call) eval.Results {
	if len(c.Args) == 0 {
		return pure(l, c)
	}
	return c.Return(l.shaped(c, c.State.Deref(c.Args[0])))
}

// receiver gives the value that it was called on.
func receiver(l *Library, c *eval.Call) eval.Results { return c.Return(l.shaped(c, c.Self)) }

// decorator leaves a function as it is, whether it is used with arguments or without.
func decorator(l *Library, c *eval.Call) eval.Results {
	if _, isClass := c.Arg(0).(*eval.Class); isClass || eval.IsFunction(c.Arg(0)) {
		return identity(l, c)
	}
	return decoratorFactory(l, c)
}

func decoratorFactory(l *Library, c *eval.Call) eval.Results {
	return c.Return(&eval.Native{Call: func(c *eval.Call) eval.Results { return identity(l, c) }})
}

// gives returns a behaviour whose result is a library value.
func gives(path string) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{Path: path, Traits: eval.Truthy, From: l.inputs(c)})))
	}
}

// draws returns a behaviour whose result is a new value of some origin.
func draws(kind eval.OriginKind) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		from := l.m.Origin(eval.Source{Kind: kind, Name: c.Callee.Path, Span: c.Span})
		return c.Return(l.shaped(c, l.m.Unknown(eval.Unknown{From: from.Union(l.inputs(c)), Traits: eval.Truthy})))
	}
}

// exit ends the process.
func exit(_ *Library, c *eval.Call) eval.Results {
	c.State.Blame(c.Span, nil, c.Callee.Path+" ends the process")
	return c.State.Halts()
}

// splitting returns a behaviour that sees one value at a time for its first argument.
func splitting(b behaviour) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if len(c.Args) == 0 {
			return b(l, c)
		}
		return l.m.Cases(c.State, c.Args[0], func(st *eval.State, first eval.Value) eval.Results {
			call := c.On(st)
			call.Args = append([]eval.Value{first}, c.Args[1:]...)
			return b(l, call)
		})
	}
}

// asMethod turns a function into a method of its first argument, such as Go's strings.ToLower.
func asMethod(method behaviour) behaviour {
	return splitting(func(l *Library, c *eval.Call) eval.Results {
		if len(c.Args) == 0 {
			return pure(l, c)
		}
		call := *c
		call.Self, call.Args = c.State.Deref(c.Args[0]), c.Args[1:]
		return method(l, &call)
	})
}

func intrinsics() table {
	return table{
		string(ir.Append): asMethod(appendItems),
		string(ir.Slice):  asMethod(slice),
		string(ir.Remove): asMethod(removeKey),
		string(ir.Has):    splitting(lookUp),
		string(ir.Bind): func(_ *Library, c *eval.Call) eval.Results {
			return c.Return(&eval.Bound{Func: c.Arg(0), Self: c.Arg(1)})
		},
	}
}
