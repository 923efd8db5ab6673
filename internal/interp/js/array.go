package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// maxMade bounds an array or a string that is made from a count.
const maxMade = 1024

func arrayFunctions() stdlib.Table {
	return stdlib.Table{
		"Array":                      newArray,
		"Array.of":                   func(l *stdlib.Library, c *eval.Call) eval.Results { return c.Return(listOfArguments(l, c)) },
		"Array.from":                 stdlib.SplitFirstArg(arrayFrom),
		"Array.isArray":              isArray,
		"Array.prototype.slice.call": stdlib.AsMethod(stdlib.Slice),
	}
}

func arrayMethods() stdlib.Table {
	return stdlib.Table{
		"slice":    stdlib.Slice,
		"includes": upTo(1, stdlib.Contains),
		"add":      stdlib.AppendItems, // of an unknown value that may be a Set
		"keys":     stdlib.ListEach(stdlib.KeyOf),
		"entries":  stdlib.ListEach(stdlib.EntryOf),
		"values":   stdlib.ShallowCopy,
		"join":     joinItems,
		"toString": upTo(0, joinItems),
		"concat":   concatArrays,
		"push": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return stdlib.AppendItems(l, c).Then(func(st *eval.State, list eval.Value) eval.Results { return st.Gives(l.Size(st, list)) })
		},
		"flat":    flatten,
		"at":      onKnownItems(itemAt, anyItem),
		"indexOf": upTo(1, indexOfItem),

		"pop":        onKnownItems(takeFromEnd, stdlib.ForgetOrder),
		"shift":      onKnownItems(takeFromEnd, stdlib.ForgetOrder),
		"unshift":    onKnownItems(unshift, stdlib.ForgetOrder),
		"splice":     onKnownItems(splice, stdlib.ForgetOrder),
		"fill":       onKnownItems(fill, stdlib.ForgetOrder),
		"reverse":    onKnownItems(reverse, stdlib.ForgetOrder),
		"copyWithin": stdlib.ForgetOrder,
		"sort":       onKnownItems(sortItems, stdlib.ForgetOrder),

		"toReversed": onCopy(onKnownItems(reverse, stdlib.ForgetOrder)),
		"toSpliced": onCopy(func(l *stdlib.Library, c *eval.Call) eval.Results {
			return onKnownItems(splice, stdlib.ForgetOrder)(l, c).Giving(c.Self)
		}),
		"toSorted": onCopy(onKnownItems(sortItems, stdlib.ForgetOrder)),

		"map":     mapItems,
		"forEach": forEachItem,
		"flatMap": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return mapItems(l, c).Then(func(st *eval.State, mapped eval.Value) eval.Results {
				return l.EachVersion(st, mapped, func(st *eval.State) eval.Results {
					return flatten(l, &eval.Call{Machine: l.Machine, State: st, Span: c.Span, Self: mapped})
				})
			})
		},
	}.
		With("", iteratorMethods, onKnownItems(stepThroughItems, stepThroughUnknown)).
		With("", "reduce reduceRight", reduceItems).
		With("", "filter find findIndex findLast findLastIndex some every", searchItems)
}

// An exactMethod works on an array whose items are all in view. It returns nil if its arguments are not.
type exactMethod func(l *stdlib.Library, c *eval.Call, items []eval.Value) eval.Results

func onKnownItems(method exactMethod, otherwise stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		if items, ok := knownItems(c.State, c.Self); ok && c.More == nil {
			l.Spend(len(items) / 8)
			if results := method(l, c, slices.Clone(items)); results != nil {
				return results
			}
		}
		return otherwise(l, c)
	}
}

func knownItems(st *eval.State, v eval.Value) ([]eval.Value, bool) {
	if o := st.Object(v); o != nil && o.Kind == eval.List && o.Extra == nil {
		return o.Items, true
	}
	return nil, false
}

func setItems(st *eval.State, list eval.Value, items []eval.Value) {
	st.Update(st.Resolve(list).(eval.Ref), func(o *eval.Object) { o.Items = items })
}

func onCopy(method stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		return stdlib.ShallowCopy(l, c).Then(func(st *eval.State, copied eval.Value) eval.Results {
			call := c.On(st)
			call.Self = copied
			return method(l, call)
		})
	}
}

// integerArg returns an argument that is a whole number, or the fallback if it is left out.
func integerArg(c *eval.Call, position, fallback int) (int, bool) {
	const limit = 1 << 30
	if n, ok := eval.NumberOf(c.Arg(position)); ok {
		return int(max(min(n, limit), -limit)), true
	}
	s, _ := c.Arg(position).(*eval.Scalar)
	return fallback, c.Arg(position) == nil || s != nil && s.Kind == eval.UndefinedKind
}

// fromEitherEnd turns a position that counts from the end if it is negative into one from 0 to size.
func fromEitherEnd(position, size int) int {
	if position < 0 {
		position += size
	}
	return max(min(position, size), 0)
}

func listOfArguments(l *stdlib.Library, c *eval.Call) eval.Value {
	return l.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More})
}

func newArray(l *stdlib.Library, c *eval.Call) eval.Results {
	if len(c.Args) != 1 || eval.IsText(c.Arg(0)) {
		return c.Return(listOfArguments(l, c))
	}
	return c.Return(emptySlots(l, c.State, c.Arg(0)))
}

func emptySlots(l *stdlib.Library, st *eval.State, count eval.Value) eval.Value {
	if n, ok := eval.NumberOf(count); ok && n >= 0 && n <= maxMade {
		return l.NewList(st, slices.Repeat([]eval.Value{eval.Undefined}, int(n))...)
	}
	return l.New(st, eval.Object{Kind: eval.List, Extra: l.Data(l.OriginsOf(st, count))})
}

func arrayFrom(l *stdlib.Library, c *eval.Call) eval.Results {
	from := l.OrNothing(c.Arg(0))
	if length := c.State.Field(from, "length"); length != nil {
		from = emptySlots(l, c.State, length)
	}
	return itemsOf(l, c, from).Then(func(st *eval.State, list eval.Value) eval.Results {
		call := c.On(st)
		if call.Self = list; len(c.Args) > 1 && !eval.IsNothing(c.Arg(1)) {
			call.Args = c.Args[1:]
			return mapItems(l, call)
		}
		if o := l.View(st, list); o != nil {
			list = l.New(st, eval.Object{Kind: eval.List, Items: o.Items, Extra: o.Extra})
		}
		return st.Gives(list)
	})
}

func joinItems(l *stdlib.Library, c *eval.Call) eval.Results {
	list := c.Self
	if items, ok := knownItems(c.State, list); ok && slices.ContainsFunc(items, eval.IsNothing) {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = stdlib.FirstOf(item, eval.String(""))
		}
		list = l.NewList(c.State, items...)
	}
	return l.Join(c, list, stdlib.FirstOf(c.Arg(0), eval.String(",")))
}

func concatArrays(l *stdlib.Library, c *eval.Call) eval.Results {
	parts := slices.Concat([]eval.Value{c.Self}, c.Arguments())
	switch {
	case eval.IsText(c.Self):
		return c.Return(l.Concat(c.State, parts...))
	case c.State.Object(c.Self) == nil:
		return stdlib.Pure(l, c)
	}
	return c.Return(concatenated(l, c.State, parts))
}

// concatenated returns an array of the items of those parts that are arrays, and of the other parts themselves.
func concatenated(l *stdlib.Library, st *eval.State, parts []eval.Value) eval.Ref {
	mayBeArray := func(v eval.Value) bool {
		_, isUnknown := v.(*eval.Unknown)
		return isUnknown && !eval.IsText(v) || st.Object(v) != nil && st.Object(v).Kind == eval.List
	}
	list := l.NewList(st)
	for _, part := range parts {
		if slices.ContainsFunc(st.Alternatives(part), mayBeArray) {
			l.Extend(st, list, part)
		} else {
			l.Append(st, list, part)
		}
	}
	return list
}

func flatten(l *stdlib.Library, c *eval.Call) eval.Results {
	st, outer := c.State, c.State.Object(c.Self)
	if depth, ok := integerArg(c, 0, 1); !ok || depth != 1 || c.More != nil || outer == nil || outer.Kind != eval.List {
		return derivedList(l, c)
	}
	l.Spend(len(outer.Items) / 8)
	list := concatenated(l, st, outer.Items)
	if outer.Extra != nil {
		for _, part := range st.Alternatives(outer.Extra) {
			repeated := st.Object(concatenated(l, st, []eval.Value{part}))
			st.Update(list, func(o *eval.Object) {
				o.Extra = l.Either(st, append(slices.Clone(repeated.Items), repeated.Extra, o.Extra)...)
			})
		}
	}
	return c.Return(list)
}

// derivedList gives unknown data. What the receiver holds besides data is out of view from then on.
func derivedList(l *stdlib.Library, c *eval.Call) eval.Results {
	reach := l.Reach(c.State, c.Self)
	if reach.Functions != nil {
		return c.Return(l.Unread(reach.From))
	}
	return c.Return(l.Data(reach.From))
}

func itemAt(_ *stdlib.Library, c *eval.Call, items []eval.Value) eval.Results {
	position, ok := integerArg(c, 0, 0)
	switch {
	case !ok:
		return nil
	case position < -len(items) || position >= len(items):
		return c.Return(eval.Undefined)
	}
	return c.Return(items[fromEitherEnd(position, len(items))])
}

func anyItem(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Index(c.State, c.Self, l.Data(l.OriginsOf(c.State, c.Args...)), c.Span)
}
