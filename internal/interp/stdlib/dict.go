package stdlib

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
)

// Get reads a key leniently, and calls absent where there is none.
func (l *Library) Get(c *eval.Call, x, key eval.Value, absent func(*eval.State) eval.Value) eval.Results {
	lookUp := func(st *eval.State, x, key eval.Value) eval.Results {
		return l.Lookup(st, x, key, c.Span).Then(func(st *eval.State, v eval.Value) eval.Results {
			if !eval.MayBeAbsent(v) {
				return st.Gives(v)
			}
			return l.Cases(st, v, func(st *eval.State, v eval.Value) eval.Results {
				if v == nil {
					v = absent(st)
				}
				return st.Gives(v)
			})
		})
	}
	return l.Cases(c.State, key, func(st *eval.State, key eval.Value) eval.Results {
		l.NoteUse(st, key, eval.ReadAsText, c.Span)
		o := st.Object(x)
		name, isKnown := key.(*eval.Scalar)
		if o == nil || !isKnown || o.Kind == eval.List {
			if o != nil && len(o.Fields) == 0 && o.Extra == nil || l.Missing(st.Resolve(x), key) != nil {
				return st.Gives(absent(st))
			}
			return lookUp(st, x, l.OrNothing(key))
		}
		cannotHold := func(extra eval.Value) bool {
			u, isUnknown := extra.(*eval.Unknown)
			return !isUnknown || eval.IsText(u) || l.Missing(u, key) != nil
		}
		return l.Cases(st, o.Get(l.Semantics.Show(name)), func(st *eval.State, v eval.Value) eval.Results {
			switch {
			case v != nil:
				return st.Gives(v)
			case o.Extra != nil && slices.ContainsFunc(st.Alternatives(o.Extra), cannotHold):
				return st.Gives(l.ExtraMember(st, o, name.Text)) // Extra stands for each member then, and not for the whole
			case o.Extra != nil:
				return lookUp(st, o.Extra, key)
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
		return ForgetOrder(l, c)
	}
	return GetOrDefault(l, c).Then(func(st *eval.State, removed eval.Value) eval.Results {
		if key, ok := c.Arg(0).(*eval.Scalar); ok && isObject {
			st.SetField(ref, l.Semantics.Show(key), nil)
		} else if data, isUnknown := c.Self.(*eval.Unknown); isUnknown {
			l.EditMember(st, data, c.Arg(0), nil)
		}
		return st.Gives(removed)
	})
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
