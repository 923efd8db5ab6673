package stdlib

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
)

// change applies a change to the receiver. What is put into an unknown value is out of view.
func (l *Library) change(c *eval.Call, apply func(eval.Ref)) eval.Results {
	if ref, ok := c.Self.(eval.Ref); ok {
		apply(ref)
	} else if l.OriginsOf(c.State, c.Arguments()...).Has(l.Tracked) {
		l.NoteEscape(c.State)
	}
	if c.State.Object(c.Self) == nil {
		return Pure(l, c)
	}
	return c.Return(c.Self)
}

// AppendItems adds its arguments to the end of the receiver.
func AppendItems(l *Library, c *eval.Call) eval.Results {
	return l.change(c, func(list eval.Ref) {
		for _, item := range c.Args {
			l.Append(c.State, list, item)
		}
		if c.More != nil {
			l.Extend(c.State, list, c.More)
		}
	})
}

// Extend is dict.update, list.extend and Object.assign.
func Extend(l *Library, c *eval.Call) eval.Results {
	return l.change(c, func(target eval.Ref) {
		for _, other := range c.Args {
			l.Extend(c.State, target, other)
		}
		if c.Named != nil || c.More != nil {
			l.Extend(c.State, target, l.New(c.State, eval.Object{Fields: c.Named, Extra: c.More}))
		}
	})
}

// Shuffle stands for a method that removes or reorders items: their places become unknown.
func Shuffle(l *Library, c *eval.Call) eval.Results {
	list, ok := c.Self.(eval.Ref)
	if !ok {
		return Pure(l, c)
	}
	o := c.State.Object(list)
	items := slices.DeleteFunc(slices.Concat(o.Items, c.Args), func(v eval.Value) bool {
		return eval.IsFunction(v) && slices.Contains(c.Args, v)
	})
	anyItem := l.Either(c.State, append(items, o.Extra)...)
	c.State.Update(list, func(o *eval.Object) { o.Items, o.Extra = nil, anyItem })
	if name := c.Callee.Member; anyItem != nil && (name == "pop" || name == "shift") {
		return c.Return(anyItem)
	}
	return c.Return(list)
}

// ShallowCopy copies the receiver.
func ShallowCopy(l *Library, c *eval.Call) eval.Results {
	if o := l.View(c.State, c.Self); o != nil {
		return c.Return(l.New(c.State, *o))
	}
	return c.Return(c.Self)
}

// DeepCopy copies its argument and all that is in it.
func DeepCopy(l *Library, c *eval.Call) eval.Results {
	return c.Return(l.Snapshot(c.State, l.OrNothing(c.Arg(0))))
}

// Get reads a key leniently, and calls absent where there is none.
func (l *Library) Get(c *eval.Call, x, key eval.Value, absent func(*eval.State) eval.Value) eval.Results {
	return l.Cases(c.State, key, func(st *eval.State, key eval.Value) eval.Results {
		l.NoteUse(st, key, eval.ReadAsText, c.Span)
		o := st.Object(x)
		name, isKnown := key.(*eval.Scalar)
		if o == nil || !isKnown || o.Kind == eval.List {
			if o != nil && len(o.Fields) == 0 && o.Extra == nil {
				return st.Gives(absent(st))
			}
			return l.Index(st, x, l.OrNothing(key), c.Span)
		}
		return l.Cases(st, o.Get(l.Semantics.Show(name)), func(st *eval.State, v eval.Value) eval.Results {
			switch {
			case v != nil:
				return st.Gives(v)
			case o.Extra != nil:
				return l.Index(st, o.Extra, key, c.Span)
			}
			return st.Gives(absent(st))
		})
	})
}

// GetOrDefault is dict.get, Map.get and os.getenv.
func GetOrDefault(l *Library, c *eval.Call) eval.Results {
	return l.Get(c, c.Self, l.OrNothing(c.Arg(0, "key")), func(st *eval.State) eval.Value {
		if fallback := c.Arg(1, "default"); fallback != nil {
			return fallback
		}
		name, _ := eval.TextOf(c.Arg(0))
		return l.Absent(st.Object(c.Self), name)
	})
}

// LookUp is Go's v, ok := x[key].
func LookUp(l *Library, c *eval.Call) eval.Results {
	x, key := c.State.Deref(c.Arg(0)), l.OrNothing(c.Arg(1))
	if eval.IsNothing(x) {
		return c.Return(l.NewList(c.State, eval.Undefined, eval.False))
	}
	return l.Contains(c.State, x, key, c.Span).Then(func(st *eval.State, has eval.Value) eval.Results {
		return l.Index(st, x, key, c.Span).Then(func(st *eval.State, v eval.Value) eval.Results {
			return st.Gives(l.NewList(st, v, has))
		})
	})
}

// RemoveKey takes a key out of the receiver, and gives what it held.
func RemoveKey(l *Library, c *eval.Call) eval.Results {
	ref, isObject := c.Self.(eval.Ref)
	if isObject && c.State.Object(ref).Kind == eval.List {
		return Shuffle(l, c)
	}
	if data, ok := c.Self.(*eval.Unknown); ok && l.Observer != nil {
		l.Observer.Edited(c.State, data, c.Arg(0), nil)
	}
	return GetOrDefault(l, c).Then(func(st *eval.State, removed eval.Value) eval.Results {
		if key, ok := c.Arg(0).(*eval.Scalar); ok && isObject {
			st.SetField(ref, l.Semantics.Show(key), nil)
		}
		return st.Gives(removed)
	})
}

// Contains tests whether the receiver has a member.
func Contains(l *Library, c *eval.Call) eval.Results {
	return l.Contains(c.State, c.Self, l.OrNothing(c.Arg(0)), c.Span)
}

// Length is len, in the languages where a value is true just if it has a length.
func Length(l *Library, c *eval.Call) eval.Results {
	u, ok := c.Self.(*eval.Unknown)
	if !ok {
		return c.Return(l.Size(c.State, c.Self))
	}
	return l.Truth(c.State, u).Then(func(st *eval.State, isFilled eval.Value) eval.Results {
		if isFilled == eval.False {
			return st.Gives(eval.Number(0))
		}
		return st.Gives(l.Derive(u, "count", eval.Unknown{From: l.Without(u.From, l.Parts.Kinds), Traits: eval.Truthy}))
	})
}

// Size returns the length of a string or collection.
func (l *Library) Size(st *eval.State, v eval.Value) eval.Value {
	switch v := v.(type) {
	case *eval.Scalar:
		return eval.Number(float64(len(v.Text)))
	case *eval.Unknown:
		return l.LengthOf(v)
	case eval.Ref:
		return l.Length(st, st.Object(v))
	}
	return l.Data(eval.Origins{})
}

// Slice gives the part of the receiver between two positions.
func Slice(l *Library, c *eval.Call) eval.Results {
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
			return l.Computed(c, eval.String(text[low:high]))
		}
	}
	if o := c.State.Object(c.Self); o != nil && o.Kind == eval.List {
		if low, high, ok := bounds(len(o.Items)); ok && o.Extra == nil {
			return c.Return(l.NewList(c.State, o.Items[low:high]...))
		}
		return c.Return(l.New(c.State, eval.Object{Kind: eval.List, Extra: l.Either(c.State, append(slices.Clone(o.Items), o.Extra)...)}))
	}
	if eval.IsText(c.Self) {
		return PureText(l, c)
	}
	return c.Return(l.Data(l.Inputs(c)))
}

// Listing returns a behaviour that lists something of each member of the receiver.
func Listing(of func(l *Library, st *eval.State, member eval.Member) eval.Value) Behaviour {
	return func(l *Library, c *eval.Call) eval.Results {
		if u, ok := c.Self.(*eval.Unknown); ok {
			return c.Return(l.Derive(u, "members", eval.Unknown{From: u.From, Traits: eval.NotNull}))
		}
		list := eval.Object{Kind: eval.List}
		for _, member := range l.Members(c.State, c.Self) {
			if v := of(l, c.State, member); member.Optional {
				list.Extra = l.Either(c.State, list.Extra, v)
			} else {
				list.Items = append(list.Items, v)
			}
		}
		return c.Return(l.New(c.State, list))
	}
}

// KeyOf is for Listing: it lists keys.
func KeyOf(_ *Library, _ *eval.State, member eval.Member) eval.Value { return member.Key }

// ValueOf is for Listing: it lists values.
func ValueOf(_ *Library, _ *eval.State, member eval.Member) eval.Value { return member.Value }

// EntryOf is for Listing: it lists pairs of key and value.
func EntryOf(l *Library, st *eval.State, member eval.Member) eval.Value {
	return l.NewList(st, member.Key, member.Value)
}

// FromEntries adds pairs, or another dict, to a new dict.
func (l *Library) FromEntries(st *eval.State, entries eval.Value) eval.Ref {
	dict := l.NewDict(st)
	list := st.Object(entries)
	if list == nil || list.Kind != eval.List {
		l.Extend(st, dict, entries)
		st.Update(dict, func(o *eval.Object) { o.Supplied = list != nil && list.Supplied })
		return dict
	}
	for _, member := range l.Members(st, entries) {
		if pair := st.Object(member.Value); pair != nil && len(pair.Items) == 2 && !member.Optional {
			l.SetMember(st, dict, pair.Items[0], pair.Items[1])
		} else {
			l.Extend(st, dict, l.Data(l.OriginsOf(st, member.Value)))
		}
	}
	return dict
}

// MapMembers calls a function for each member of a collection, and gives the list of results.
func (l *Library) MapMembers(c *eval.Call, collection eval.Value, apply func(*eval.State, eval.Member) eval.Results) eval.Results {
	mapped := l.NewList(c.State)
	results := c.Return(nil)
	for member := range l.Visit(c.State, collection) {
		results = l.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			if member.Optional {
				return l.HasMore(st, collection)
			}
			return st.Gives(eval.True)
		}).Then(func(st *eval.State, isThere eval.Value) eval.Results {
			if isThere == eval.False {
				return st.Gives(nil)
			}
			return apply(st, member).Then(func(st *eval.State, v eval.Value) eval.Results {
				if member.Optional {
					st.Update(mapped, func(o *eval.Object) { o.Extra = l.Either(st, o.Extra, l.OrNothing(v)) })
				} else {
					l.Append(st, mapped, l.OrNothing(v))
				}
				return st.Gives(nil)
			})
		}))
	}
	return results.Giving(mapped)
}

// ToList makes a list of the members of its argument.
func ToList(l *Library, c *eval.Call) eval.Results {
	if u, ok := c.Arg(0).(*eval.Unknown); ok && len(c.Args) == 1 {
		return c.Return(u)
	}
	if o := c.State.Object(c.Arg(0)); o != nil && o.Kind == eval.Dict {
		return AsMethod(Listing(KeyOf))(l, c)
	}
	list := l.NewList(c.State)
	l.Extend(c.State, list, c.Arg(0))
	return c.Return(list)
}
