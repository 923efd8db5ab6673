package stdlib

import "github.com/crlint/crlint/internal/interp/eval"

// ListEach returns a behaviour that lists something of each member of the receiver.
func ListEach(of func(l *Library, st *eval.State, member eval.Member) eval.Value) Behaviour {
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

// KeyOf is for ListEach: it lists keys.
func KeyOf(_ *Library, _ *eval.State, member eval.Member) eval.Value { return member.Key }

// ValueOf is for ListEach: it lists values.
func ValueOf(_ *Library, _ *eval.State, member eval.Member) eval.Value { return member.Value }

// EntryOf is for ListEach: it lists pairs of key and value.
func EntryOf(l *Library, st *eval.State, member eval.Member) eval.Value {
	return l.NewList(st, member.Key, member.Value)
}

// MapMembers calls a function for each member of a collection, and gives the list of results.
func (l *Library) MapMembers(c *eval.Call, collection eval.Value, apply func(*eval.State, eval.Member) eval.Results) eval.Results {
	mapped := l.NewList(c.State)
	results := c.Return(nil)
	for member := range l.VisitMembers(c.State, collection) {
		results = l.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			if member.Optional {
				return l.HasMore(st, collection)
			}
			return st.Gives(eval.True)
		}).Then(func(st *eval.State, isThere eval.Value) eval.Results {
			if isThere == eval.False {
				return st.Gives(nil)
			}
			return l.Gathering(st, member, func(st *eval.State) eval.Results { return apply(st, member) }).Then(func(st *eval.State, v eval.Value) eval.Results {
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
		return c.Return(l.Copy(u))
	}
	if o := c.State.Object(c.Arg(0)); o != nil && o.Kind == eval.Dict {
		return AsMethod(ListEach(KeyOf))(l, c)
	}
	list := l.NewList(c.State)
	l.Extend(c.State, list, c.Arg(0))
	return c.Return(list)
}
