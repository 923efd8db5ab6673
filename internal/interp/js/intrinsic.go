package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// TypeOfPath is where a host's table can take the place of TypeOf.
const TypeOfPath = string(typeName)

// The operations that only this lowering uses.
const (
	typeName      ir.Intrinsic = "%typeof"    // (x): the typeof operator
	keyIn         ir.Intrinsic = "%in"        // (key, x): the in operator
	iterableOf    ir.Intrinsic = "%iterable"  // (x): what a for-of loop runs over
	listOf        ir.Intrinsic = "%items"     // (x): what a spread or an array pattern takes apart
	valuesOf      ir.Intrinsic = "%values"    // (x): what a spread in an object copies
	textOf        ir.Intrinsic = "%text"      // (x): what a template shows of it
	keyName       ir.Intrinsic = "%key"       // (key): a position as the text that a for-in loop visits
	promiseOf     ir.Intrinsic = "%promise"   // (x): a promise for an object that has a then of its own, and else x
	generatorOf   ir.Intrinsic = "%generator" // (body)
	isExactlyNull ir.Intrinsic = "%null"      // (x): whether it is known to be null and not undefined
	isUnread      ir.Intrinsic = "%unread"    // (module): whether it is out of view, as in a cycle of imports
	argumentsOf   ir.Intrinsic = "%given"     // (list): without the undefined items at its end
	bindOwn       ir.Intrinsic = "%own"       // (x, object): x with its this, if it is a function
	assignLength  ir.Intrinsic = "%length"    // (x, n)
	bitwise       ir.Intrinsic = "%bitwise"   // (x, y, operator)
	crash         ir.Intrinsic = "%crash"     // (class, clause)
	patch         ir.Intrinsic = "%patch"     // (): the program may add to the globals and the standard objects
	decorate      ir.Intrinsic = "%decorate"  // (decorator, class, name)
	decorateClass ir.Intrinsic = "%decorated" // (decorator, class): the class that takes its place
	initError     ir.Intrinsic = "%error"     // (object, class, arguments...): the constructor of one of the language's errors
)

func intrinsics() stdlib.Table {
	return stdlib.Table{
		string(typeName):   stdlib.SplitFirstArg(TypeOf),
		string(keyIn):      hasProperty,
		string(ir.Default): stdlib.SplitFirstArg(defaultExport),
		string(iterableOf): unlessArray(iterable),
		string(listOf):     unlessArray(itemsOf),
		string(valuesOf):   func(l *stdlib.Library, c *eval.Call) eval.Results { return ownValues(l, c, c.Args[0]) },
		string(keyName): func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(keyAsText(l, c.State, eval.Member{Key: c.Args[0]}))
		},
		string(textOf):        ownText,
		string(promiseOf):     adoptThenable,
		string(generatorOf):   newGenerator,
		string(argumentsOf):   givenArguments,
		string(assignLength):  stdlib.AsMethod(setLength),
		string(bitwise):       operateOnBits,
		string(decorate):      decorateMember,
		string(decorateClass): applyClassDecorator,
		string(initError):     constructError,
		string(isExactlyNull): func(_ *stdlib.Library, c *eval.Call) eval.Results {
			s, ok := c.Arg(0).(*eval.Scalar)
			return c.Return(eval.Bool(ok && s.Kind == eval.NullKind))
		},
		string(bindOwn): stdlib.SplitFirstArg(func(_ *stdlib.Library, c *eval.Call) eval.Results {
			if eval.IsFunction(c.Arg(0)) {
				return c.Return(&eval.Bound{Func: c.Arg(0), Self: c.Arg(1)})
			}
			return c.Return(c.Arg(0))
		}),
		string(isUnread): func(_ *stdlib.Library, c *eval.Call) eval.Results {
			u, ok := c.Arg(0).(*eval.Unknown)
			return c.Return(eval.Bool(ok && u.Path == ""))
		},
		string(crash): func(_ *stdlib.Library, c *eval.Call) eval.Results {
			class, _ := eval.TextOf(c.Arg(0))
			what, _ := eval.TextOf(c.Arg(1))
			return c.State.Crash(eval.UndefinedName, c.Span, what, class)
		},
		string(patch): func(l *stdlib.Library, c *eval.Call) eval.Results {
			l.Patched = true
			return c.Return(eval.Undefined)
		},
	}
}

// unlessArray leaves a choice between arrays and unknown values as it is, which keeps the path whole.
func unlessArray(convert func(*stdlib.Library, *eval.Call, eval.Value) eval.Results) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		isSpecial := func(v eval.Value) bool {
			_, isScalar := v.(*eval.Scalar)
			o := c.State.Object(v)
			return isScalar || o != nil && (o.Kind != eval.List || o.Fields != nil)
		}
		if !slices.ContainsFunc(c.State.Alternatives(c.Args[0]), isSpecial) {
			return c.Return(c.Args[0])
		}
		return l.Cases(c.State, c.Args[0], func(st *eval.State, v eval.Value) eval.Results {
			switch {
			case l.IgnoreApproximations:
			case eval.IsNothing(v):
				return l.At(st, c.Span).Element(v, eval.Number(0))
			case isNotIterable(l, st, v):
				return st.Crash(eval.Crashed, c.Span.Or(l.Running()), "what is taken apart here is not iterable", "TypeError")
			}
			return convert(l, c.On(st), v)
		})
	}
}

func givenArguments(_ *stdlib.Library, c *eval.Call) eval.Results {
	if items, ok := knownItems(c.State, c.Arg(0)); ok {
		for len(items) > 0 && items[len(items)-1] == eval.Undefined {
			items = items[:len(items)-1]
		}
		setItems(c.State, c.Arg(0), items)
	}
	return c.Return(c.Arg(0))
}

func defaultExport(l *stdlib.Library, c *eval.Call) eval.Results {
	if module := c.Arg(0); c.State.Field(module, "default") != nil {
		return l.Attr(c.State, module, "default", c.Span)
	}
	return stdlib.Identity(l, c)
}
