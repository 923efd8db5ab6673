package js

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

func objectFunctions() stdlib.Table {
	return stdlib.Table{
		"Object.assign":         stdlib.AsMethod(stdlib.Extend),
		"Object.values":         stdlib.AsMethod(stdlib.Listing(stdlib.ValueOf)),
		"Object.entries":        stdlib.AsMethod(stdlib.Listing(stdlib.EntryOf)),
		"Object.defineProperty": stdlib.Splitting(defineProperty),
		"Object.create": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.New(c.State, eval.Object{Class: c.Arg(0)}))
		},
		// Bundlers wrap a module in an object that inherits from this.
		"Object.getPrototypeOf": func(l *stdlib.Library, c *eval.Call) eval.Results {
			if stdlib.PathOf(c.Arg(0)) != "" {
				return stdlib.Identity(l, c)
			}
			return stdlib.Pure(l, c)
		},
		"Array.isArray": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.InstanceOf(c.State, l.OrNothing(c.Arg(0)), l.Symbol("Array"))
		},
	}.
		With("Object.", "keys getOwnPropertyNames", stdlib.AsMethod(stdlib.Listing(stdlib.KeyOf))).
		With("Object.", "freeze seal", stdlib.Identity).
		With("Object.", "hasOwn prototype.hasOwnProperty.call hasOwnProperty.call", stdlib.AsMethod(stdlib.Contains)).
		With("", "Object.fromEntries Map", func(l *stdlib.Library, c *eval.Call) eval.Results { return c.Return(l.FromEntries(c.State, c.Arg(0))) }).
		With("", "Set Array.from", stdlib.ToList)
}

// objectMethods are those of objects and of Maps, which are modelled alike.
func objectMethods() stdlib.Table {
	return stdlib.Table{
		"get": stdlib.GetOrDefault,
		"set": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.SetMember(c.State, c.Self, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1))).Giving(c.Self)
		},
		"keys":     stdlib.Listing(stdlib.KeyOf),
		"values":   stdlib.Listing(stdlib.ValueOf),
		"entries":  stdlib.Listing(stdlib.EntryOf),
		"forEach":  mapItems,
		"toString": stdlib.PureText,
		"delete":   stdlib.RemoveKey,
	}.With("", "has hasOwnProperty", stdlib.Contains)
}

func arrayMethods() stdlib.Table {
	return stdlib.Table{
		"slice":   stdlib.Slice,
		"indexOf": indexOfItem,
		"entries": stdlib.Listing(stdlib.EntryOf),
		"values":  stdlib.Receiver,
		"reduce":  reduceItems,
		"join": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.Join(c, c.Self, stdlib.FirstOf(c.Arg(0), eval.String(",")))
		},
		"concat": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return stdlib.ShallowCopy(l, c).Then(func(st *eval.State, joined eval.Value) eval.Results {
				call := c.On(st)
				call.Self = joined
				return stdlib.Extend(l, call)
			})
		},
	}.
		With("", "push add", stdlib.AppendItems).
		With("", "includes has", stdlib.Contains).
		With("", "pop shift unshift splice sort reverse delete clear", stdlib.Shuffle).
		With("", "map forEach", mapItems).
		With("", "filter find findIndex findLast some every flatMap", searchItems)
}

func defineProperty(l *stdlib.Library, c *eval.Call) eval.Results {
	v := c.State.Field(c.Arg(2), "value")
	if getter := c.State.Field(c.Arg(2), "get"); getter != nil {
		v = &eval.Descriptor{Kind: eval.Getter, Func: getter}
	}
	if v == nil {
		v = l.Unread(l.Inputs(c))
	}
	return l.SetMember(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)), v).Giving(c.Arg(0))
}

func mapItems(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.MapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
		return l.Invoke(st, c.Span, c.Arg(0), member.Value, member.Key)
	})
}

// searchItems runs a callback for its effects. The result is unknown unless every answer is known.
func searchItems(l *stdlib.Library, c *eval.Call) eval.Results {
	return mapItems(l, c).Then(func(st *eval.State, mapped eval.Value) eval.Results {
		answers, list := st.Object(mapped), st.Object(c.Self)
		var kept []eval.Value
		known := answers.Extra == nil && list != nil && len(list.Items) == len(answers.Items)
		for i, answer := range answers.Items {
			s, ok := st.Resolve(answer).(*eval.Scalar)
			if known = known && ok; known && s.IsTruthy() {
				kept = append(kept, list.Items[i])
			}
		}
		switch name := c.Callee.Member; {
		case known && name == "filter":
			return st.Gives(l.NewList(st, kept...))
		case known && name == "some":
			return st.Gives(eval.Bool(len(kept) > 0))
		case known && name == "every":
			return st.Gives(eval.Bool(len(kept) == len(list.Items)))
		case known && name == "find":
			return st.Gives(append(kept, eval.Undefined)[0])
		case name == "flatMap":
			return st.Gives(l.Data(l.OriginsOf(st, c.Self, mapped)))
		}
		return st.Gives(l.Data(l.OriginsOf(st, c.Self)))
	})
}

func reduceItems(l *stdlib.Library, c *eval.Call) eval.Results {
	total := stdlib.FirstOf(c.Arg(1), l.Data(l.OriginsOf(c.State, c.Self)))
	results := c.Return(total)
	for _, member := range l.Members(c.State, c.Self) {
		results = l.Merge(results.Then(func(st *eval.State, total eval.Value) eval.Results {
			return l.Invoke(st, c.Span, c.Arg(0), total, member.Value, member.Key)
		}))
	}
	return results
}

func indexOfItem(l *stdlib.Library, c *eval.Call) eval.Results {
	return stdlib.Contains(l, c).Then(l.Truth).Then(func(st *eval.State, found eval.Value) eval.Results {
		outcome := found.(*eval.Scalar)
		if !outcome.IsTruthy() {
			return st.Gives(eval.Number(-1).With(outcome.From))
		}
		wanted, _ := eval.TextOf(st.Resolve(c.Arg(0)))
		position := slices.IndexFunc(st.Object(c.Self).Items, func(item eval.Value) bool {
			text, ok := eval.TextOf(item)
			return ok && text == wanted
		})
		return st.Gives(eval.Number(float64(max(position, 0))).With(outcome.From))
	})
}
