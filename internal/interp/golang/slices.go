package golang

import (
	"cmp"
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	nilAsEmpty ir.Intrinsic = "%items"      // (slice): an empty list if it is nil
	makeSlice  ir.Intrinsic = "%slice.make" // (length, zero)
)

func sliceFunctions() stdlib.Table {
	return stdlib.Table{
		string(ir.Slice): stdlib.AsMethod(slice),
		string(iterator): stdlib.AsMethod(iterate),
		"copy":           stdlib.AsMethod(copyItems),
		string(isFunction): func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(eval.Bool(slices.ContainsFunc(c.State.Alternatives(c.Arg(0)), eval.IsFunction)))
		},
		string(nilAsEmpty): func(l *stdlib.Library, c *eval.Call) eval.Results { return c.Return(orEmpty(l, c.State, c.Arg(0))) },
		string(makeSlice): func(l *stdlib.Library, c *eval.Call) eval.Results {
			length, isKnown := eval.NumberOf(c.Arg(0))
			if !isKnown || length > maxZeroItems {
				return c.Return(l.New(c.State, eval.Object{Kind: eval.List, Extra: l.Data(eval.Origins{})}))
			}
			var items []eval.Value
			for range int(length) {
				items = append(items, l.Snapshot(c.State, c.Arg(1)))
			}
			return c.Return(l.NewList(c.State, items...))
		},
		"slices.Contains": stdlib.AsMethod(func(l *stdlib.Library, c *eval.Call) eval.Results {
			c.Self = orEmpty(l, c.State, c.Self)
			return stdlib.Contains(l, c)
		}),
		"slices.Compact": func(l *stdlib.Library, c *eval.Call) eval.Results {
			// Of items that are out of view, any number remain.
			if o := l.View(c.State, c.Arg(0)); o != nil && o.Extra != nil && len(o.Items) < 2 {
				return c.Return(c.Arg(0))
			}
			return modelOf("slices.Compact")(l, c)
		},
		"slices.Reverse": stdlib.AsMethod(func(_ *stdlib.Library, c *eval.Call) eval.Results {
			if list, ok := c.Self.(eval.Ref); ok {
				c.State.Update(list, func(o *eval.Object) { slices.Reverse(o.Items) })
			}
			return c.Return(eval.Undefined)
		}),
	}.With("", "sort.Slice sort.SliceStable slices.SortFunc slices.SortStableFunc", sorting(sortBy)).With("", "slices.Sort sort.Strings sort.Ints sort.Float64s", sorting(stdlib.AsMethod(func(l *stdlib.Library, c *eval.Call) eval.Results {
		return sortItems(l, c.State, c.Self)
	}))).With("sort.", "Sort Stable", sorting(pure)).With("", string(inMapOrder), stdlib.SplitFirstArg(markMapOrder))
}

// orEmpty returns a slice, or an empty list for nil. Where callers are out of view, nil may only be their stand-in.
func orEmpty(l *stdlib.Library, st *eval.State, slice eval.Value) eval.Value {
	if slice == eval.Null && !l.IgnoreApproximations {
		return l.NewList(st)
	}
	return slice
}

// slice gives a part that shares its items with the whole.
func slice(l *stdlib.Library, c *eval.Call) eval.Results {
	if text, isKnown := eval.TextOf(c.Self); isKnown && !l.IgnoreApproximations && isOutOfBounds(c, len(text)) {
		if l.OriginsOf(c.State, c.Self).Has(l.Tracked) {
			return stdlib.PureText(l, c) // the host's text may only be a sample
		}
		if text == "" {
			l.Suppose(c.State, c.Span, "a string that is sliced seems to be empty") // a library may have filled it in
		}
		return c.State.Crash(eval.Crashed, c.Span, "the slice bounds are out of range")
	}
	return stdlib.Slice(l, c).Then(func(st *eval.State, part eval.Value) eval.Results {
		whole, isList := c.Self.(eval.Ref)
		start, isKnown := eval.NumberOf(c.Arg(0))
		if ref, ok := part.(eval.Ref); ok && isList && (isKnown || eval.IsNothing(c.Arg(0))) {
			st.Update(ref, func(o *eval.Object) { o.Window = &eval.Window{List: whole, Start: int(start)} })
		}
		return st.Gives(part)
	})
}

func isOutOfBounds(c *eval.Call, length int) bool {
	low, hasLow := eval.NumberOf(c.Arg(0))
	high, hasHigh := eval.NumberOf(c.Arg(1))
	return min(low, high) < 0 || max(low, high) > float64(length) || hasLow && hasHigh && low > high
}

func copyItems(l *stdlib.Library, c *eval.Call) eval.Results {
	target, isObject := c.Self.(eval.Ref)
	if !isObject {
		return stdlib.Pure(l, c)
	}
	to, from := c.State.Object(target), c.State.Object(c.Arg(0))
	if from == nil || from.Extra != nil || to.Extra != nil {
		c.State.Store(target, l.Data(l.Inputs(c)))
		return c.Return(l.Data(eval.Origins{}))
	}
	copied := 0
	c.State.Update(target, func(o *eval.Object) { copied = copy(o.Items, from.Items) })
	return c.Return(eval.Number(float64(copied)))
}

// sortItems sorts a list in place. If some item is unknown, any of them can be in any place.
func sortItems(l *stdlib.Library, st *eval.State, v eval.Value) eval.Results {
	list, ok := v.(eval.Ref)
	if !ok {
		return st.Gives(v)
	}
	isUnknown := func(item eval.Value) bool { _, ok := item.(*eval.Scalar); return !ok }
	st.Update(list, func(o *eval.Object) {
		if o.Extra == nil && !slices.ContainsFunc(o.Items, isUnknown) {
			slices.SortStableFunc(o.Items, func(x, y eval.Value) int {
				a, b := x.(*eval.Scalar), y.(*eval.Scalar)
				return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Number, b.Number))
			})
			return
		}
		items := append(slices.Clone(o.Items), o.Extra)
		for i := range o.Items {
			o.Items[i] = l.Either(st, items...)
		}
	})
	return st.Gives(list)
}

// sortBy sorts with the program's comparison, if the list is short enough to follow that.
func sortBy(l *stdlib.Library, c *eval.Call) eval.Results {
	const longest = 5
	if o := c.State.Object(c.Arg(0)); o != nil && o.Extra == nil && len(o.Items) <= longest {
		return modelOf(c.Callee.Path)(l, c)
	}
	return pure(l, c)
}

// iterate makes a producer of a function that takes yield. What a library returns is a collection already.
func iterate(l *stdlib.Library, c *eval.Call) eval.Results {
	sequence := c.Self
	if !eval.IsFunction(sequence) {
		return l.MapMembers(c, sequence, func(st *eval.State, member eval.Member) eval.Results {
			return st.Gives(l.NewList(st, member.Value, l.Unknown(eval.Unknown{From: l.OriginsOf(st, member.Value)})))
		})
	}
	return c.Return(&eval.Native{Call: func(loop *eval.Call) eval.Results {
		return l.Invoke(loop.State, loop.Span, sequence, &eval.Native{Call: func(yield *eval.Call) eval.Results {
			return l.Invoke(yield.State, yield.Span, loop.Arg(0), l.NewList(yield.State, yield.Args...)).Giving(eval.True)
		}})
	}})
}
