package library

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
)

// change applies a change to the receiver. What is put into an unknown value is out of view.
func (l *Library) change(c *eval.Call, apply func(eval.Ref)) eval.Results {
	if ref, ok := c.Self.(eval.Ref); ok {
		apply(ref)
	} else if l.m.OriginsOf(c.State, c.Arguments()...).Has(eval.ResponseURL) {
		c.State.Marks |= eval.HandedOff
	}
	if c.State.Object(c.Self) == nil {
		return pure(l, c)
	}
	return c.Return(c.Self)
}

func appendItems(l *Library, c *eval.Call) eval.Results {
	return l.change(c, func(list eval.Ref) {
		for _, item := range c.Args {
			l.m.Append(c.State, list, item)
		}
		if c.More != nil {
			l.m.Extend(c.State, list, c.More)
		}
	})
}

// extend is dict.update, list.extend and Object.assign.
func extend(l *Library, c *eval.Call) eval.Results {
	return l.change(c, func(target eval.Ref) {
		for _, other := range c.Args {
			l.m.Extend(c.State, target, other)
		}
		if c.Named != nil || c.More != nil {
			l.m.Extend(c.State, target, l.m.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
		}
	})
}

// shuffle stands for a method that removes or reorders items: their places become unknown.
func shuffle(l *Library, c *eval.Call) eval.Results {
	list, ok := c.Self.(eval.Ref)
	if !ok {
		return pure(l, c)
	}
	o := c.State.Object(list)
	items := slices.DeleteFunc(slices.Concat(o.Items, c.Args), func(v eval.Value) bool {
		return eval.IsFunction(v) && slices.Contains(c.Args, v)
	})
	anyItem := l.m.Either(c.State, append(items, o.Extra)...)
	c.State.Update(list, func(o *eval.Object) { o.Items, o.Extra = nil, anyItem })
	if name := c.Callee.Member; anyItem != nil && (name == "pop" || name == "shift") {
		return c.Return(anyItem)
	}
	return c.Return(list)
}

// shallowCopy copies the receiver.
func shallowCopy(l *Library, c *eval.Call) eval.Results {
	if o := l.m.View(c.State, c.Self); o != nil {
		return c.Return(l.m.New(c.State, *o))
	}
	return c.Return(c.Self)
}

func deepCopy(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.m.Snapshot(c.State, l.orNothing(c.Arg(0))))
}

func (l *Library) orNothing(v eval.Value) eval.Value {
	switch {
	case v != nil:
		return v
	case l.Language == ir.Python:
		return eval.Null
	}
	return eval.Undefined
}

// get reads a key leniently, and calls absent where there is none.
func (l *Library) get(c *eval.Call, x, key eval.Value, absent func(*eval.State) eval.Value) eval.Results {
	return l.m.Cases(c.State, key, func(st *eval.State, key eval.Value) eval.Results {
		l.m.Coerce(st, key, eval.ReadAsText, c.Span)
		o := st.Object(x)
		name, isKnown := key.(*eval.Scalar)
		if o == nil || !isKnown || o.Kind == eval.List {
			if o != nil && len(o.Fields) == 0 && o.Extra == nil {
				return st.Gives(absent(st))
			}
			return l.m.Index(st, x, l.orNothing(key), c.Span)
		}
		return l.m.Cases(st, o.Get(name.Show(l.Language)), func(st *eval.State, v eval.Value) eval.Results {
			switch {
			case v != nil:
				return st.Gives(v)
			case o.Extra != nil:
				return l.m.Index(st, o.Extra, key, c.Span)
			}
			return st.Gives(absent(st))
		})
	})
}

// getOrDefault is dict.get, Map.get and os.getenv.
func getOrDefault(l *Library, c *eval.Call) eval.Results {
	return l.get(c, c.Self, l.orNothing(c.Arg(0, "key")), func(st *eval.State) eval.Value {
		if fallback := c.Arg(1, "default"); fallback != nil {
			return fallback
		}
		name, _ := eval.TextOf(c.Arg(0))
		return l.m.Absent(st.Object(c.Self), name)
	})
}

// lookUp is Go's v, ok := x[key].
func lookUp(l *Library, c *eval.Call) eval.Results {
	x, key := c.State.Deref(c.Arg(0)), l.orNothing(c.Arg(1))
	if eval.IsNothing(x) {
		return c.Return(l.m.NewList(c.State, eval.Undefined, eval.False))
	}
	return l.m.Contains(c.State, x, key, c.Span).Then(func(st *eval.State, has eval.Value) eval.Results {
		return l.m.Index(st, x, key, c.Span).Then(func(st *eval.State, v eval.Value) eval.Results {
			return st.Gives(l.m.NewList(st, v, has))
		})
	})
}

func removeKey(l *Library, c *eval.Call) eval.Results {
	ref, isObject := c.Self.(eval.Ref)
	if isObject && c.State.Object(ref).Kind == eval.List {
		return shuffle(l, c)
	}
	return getOrDefault(l, c).Then(func(st *eval.State, removed eval.Value) eval.Results {
		if key, ok := c.Arg(0).(*eval.Scalar); ok && isObject {
			st.SetField(ref, key.Show(l.Language), nil)
		}
		return st.Gives(removed)
	})
}

func contains(l *Library, c *eval.Call) eval.Results {
	return l.m.Contains(c.State, c.Self, l.orNothing(c.Arg(0)), c.Span)
}

// length is len, in the languages where a value is true just if it has a length.
func length(l *Library, c *eval.Call) eval.Results {
	u, ok := c.Self.(*eval.Unknown)
	if !ok {
		return c.Return(l.lengthOf(c.State, c.Self))
	}
	return l.m.Truth(c.State, u).Then(func(st *eval.State, isFilled eval.Value) eval.Results {
		if isFilled == eval.False {
			return st.Gives(eval.Number(0))
		}
		return st.Gives(l.m.Derive(u, "count", eval.Unknown{From: u.From, Traits: eval.Truthy}))
	})
}

func (l *Library) lengthOf(st *eval.State, v eval.Value) eval.Value {
	switch v := v.(type) {
	case *eval.Scalar:
		return eval.Number(float64(len(v.Text)))
	case *eval.Unknown:
		return l.m.LengthOf(v)
	case eval.Ref:
		return l.m.Length(st, st.Object(v))
	}
	return l.m.Data(eval.Origins{})
}

func slice(l *Library, c *eval.Call) eval.Results {
	bounds := func(size int) (low, high int, ok bool) {
		limits := [2]int{0, size}
		for i := range limits {
			if n, isNumber := eval.NumberOf(c.Arg(i)); isNumber {
				if limits[i] = int(max(min(n, float64(size)), float64(-size))); n < 0 {
					limits[i] += size
				}
			} else if !eval.IsNothing(c.Arg(i)) {
				return 0, 0, false
			}
		}
		return limits[0], max(limits[0], limits[1]), true
	}
	if text, isText := eval.TextOf(c.Self); isText {
		if low, high, ok := bounds(len(text)); ok {
			return l.computed(c, eval.String(text[low:high]))
		}
	}
	if o := c.State.Object(c.Self); o != nil && o.Kind == eval.List {
		if low, high, ok := bounds(len(o.Items)); ok && o.Extra == nil {
			return c.Return(l.m.NewList(c.State, o.Items[low:high]...))
		}
		return c.Return(l.m.New(c.State, eval.Object{Kind: eval.List, Extra: l.m.Either(c.State, append(slices.Clone(o.Items), o.Extra)...)}))
	}
	if eval.IsText(c.Self) {
		return pureText(l, c)
	}
	return c.Return(l.m.Data(l.inputs(c)))
}

// listing returns a behaviour that lists something of each member of the receiver.
func listing(of func(l *Library, st *eval.State, member eval.Member) eval.Value) behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if u, ok := c.Self.(*eval.Unknown); ok {
			return c.Return(l.m.Derive(u, "members", eval.Unknown{From: u.From, Traits: eval.NotNull}))
		}
		list := eval.Object{Kind: eval.List}
		for _, member := range l.m.Members(c.State, c.Self) {
			if v := of(l, c.State, member); member.Optional {
				list.Extra = l.m.Either(c.State, list.Extra, v)
			} else {
				list.Items = append(list.Items, v)
			}
		}
		return c.Return(l.m.New(c.State, list))
	}
}

func keyOf(_ *Library, _ *eval.State, member eval.Member) eval.Value   { return member.Key }
func valueOf(_ *Library, _ *eval.State, member eval.Member) eval.Value { return member.Value }

func entryOf(l *Library, st *eval.State, member eval.Member) eval.Value {
	return l.m.NewList(st, member.Key, member.Value)
}

// fromEntries adds pairs, or another dict, to a new dict.
func (l *Library) fromEntries(st *eval.State, entries eval.Value) eval.Ref {
	dict := l.m.NewDict(st)
	list := st.Object(entries)
	if list == nil || list.Kind != eval.List {
		l.m.Extend(st, dict, entries)
		st.Update(dict, func(o *eval.Object) { o.Declared = list != nil && list.Declared })
		return dict
	}
	for _, member := range l.m.Members(st, entries) {
		if pair := st.Object(member.Value); pair != nil && len(pair.Items) == 2 && !member.Optional {
			l.m.SetMember(st, dict, pair.Items[0], pair.Items[1])
		} else {
			l.m.Extend(st, dict, l.m.Data(l.m.OriginsOf(st, member.Value)))
		}
	}
	return dict
}

// mapMembers calls a function for each member of a collection, and gives the list of results.
func (l *Library) mapMembers(c *eval.Call, collection eval.Value, apply func(*eval.State, eval.Member) eval.Results) eval.Results {
	mapped := l.m.NewList(c.State)
	results := c.Return(nil)
	for _, member := range l.m.Members(c.State, collection) {
		results = l.m.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			if member.Optional {
				return l.m.HasMore(st, collection)
			}
			return st.Gives(eval.True)
		}).Then(func(st *eval.State, isThere eval.Value) eval.Results {
			if isThere == eval.False {
				return st.Gives(nil)
			}
			return apply(st, member).Then(func(st *eval.State, v eval.Value) eval.Results {
				if member.Optional {
					st.Update(mapped, func(o *eval.Object) { o.Extra = l.m.Either(st, o.Extra, l.orNothing(v)) })
				} else {
					l.m.Append(st, mapped, l.orNothing(v))
				}
				return st.Gives(nil)
			})
		}))
	}
	return results.Giving(mapped)
}
