package library

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
)

func objectFunctions() table {
	return table{
		"Object.assign":         asMethod(extend),
		"Object.values":         asMethod(listing(valueOf)),
		"Object.entries":        asMethod(listing(entryOf)),
		"Object.defineProperty": splitting(defineProperty),
		"Object.create": func(l *Library, c *eval.Call) eval.Results {
			return c.Return(l.m.New(c.State, eval.Object{Class: c.Arg(0)}))
		},
		// Bundlers wrap a module in an object that inherits from this.
		"Object.getPrototypeOf": func(l *Library, c *eval.Call) eval.Results {
			if pathOf(c.Arg(0)) != "" {
				return identity(l, c)
			}
			return pure(l, c)
		},
		"Array.isArray": func(l *Library, c *eval.Call) eval.Results {
			return l.m.InstanceOf(c.State, l.orNothing(c.Arg(0)), l.m.Symbol("Array"))
		},
	}.
		with("Object.", "keys getOwnPropertyNames", asMethod(listing(keyOf))).
		with("Object.", "freeze seal", identity).
		with("Object.", "hasOwn prototype.hasOwnProperty.call hasOwnProperty.call", asMethod(contains)).
		with("", "Object.fromEntries Map", func(l *Library, c *eval.Call) eval.Results { return c.Return(l.fromEntries(c.State, c.Arg(0))) }).
		with("", "Set Array.from", toList)
}

// objectMethods are those of objects and of Maps, which are modelled alike.
func objectMethods() table {
	return table{
		"get": getOrDefault,
		"set": func(l *Library, c *eval.Call) eval.Results {
			return l.m.SetMember(c.State, c.Self, l.orNothing(c.Arg(0)), l.orNothing(c.Arg(1))).Giving(c.Self)
		},
		"keys":     listing(keyOf),
		"values":   listing(valueOf),
		"entries":  listing(entryOf),
		"forEach":  mapItems,
		"toString": pureText,
		"delete":   removeKey,
	}.with("", "has hasOwnProperty", contains)
}

func arrayMethods() table {
	return table{
		"slice":   slice,
		"indexOf": indexOfItem,
		"entries": listing(entryOf),
		"values":  receiver,
		"reduce":  reduceItems,
		"join": func(l *Library, c *eval.Call) eval.Results {
			return l.join(c, c.Self, firstOf(c.Arg(0), eval.String(",")))
		},
		"concat": func(l *Library, c *eval.Call) eval.Results {
			return shallowCopy(l, c).Then(func(st *eval.State, joined eval.Value) eval.Results {
				call := c.On(st)
				call.Self = joined
				return extend(l, call)
			})
		},
	}.
		with("", "push add", appendItems).
		with("", "includes has", contains).
		with("", "pop shift unshift splice sort reverse delete clear", shuffle).
		with("", "map forEach", mapItems).
		with("", "filter find findIndex findLast some every flatMap", searchItems)
}

func toList(l *Library, c *eval.Call) eval.Results {
	if u, ok := c.Arg(0).(*eval.Unknown); ok && len(c.Args) == 1 {
		return c.Return(u)
	}
	if o := c.State.Object(c.Arg(0)); o != nil && o.Kind == eval.Dict {
		return asMethod(listing(keyOf))(l, c)
	}
	list := l.m.NewList(c.State)
	l.m.Extend(c.State, list, c.Arg(0))
	return c.Return(list)
}

func defineProperty(l *Library, c *eval.Call) eval.Results {
	v := c.State.Field(c.Arg(2), "value")
	if getter := c.State.Field(c.Arg(2), "get"); getter != nil {
		v = &eval.Descriptor{Kind: eval.Getter, Func: getter}
	}
	if v == nil {
		v = l.m.Unread(l.inputs(c))
	}
	return l.m.SetMember(c.State, l.orNothing(c.Arg(0)), l.orNothing(c.Arg(1)), v).Giving(c.Arg(0))
}

func mapItems(l *Library, c *eval.Call) eval.Results {
	return l.mapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
		return l.m.Invoke(st, c.Span, c.Arg(0), member.Value, member.Key)
	})
}

// searchItems runs a callback for its effects. The result is unknown unless every answer is known.
func searchItems(l *Library, c *eval.Call) eval.Results {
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
			return st.Gives(l.m.NewList(st, kept...))
		case known && name == "some":
			return st.Gives(eval.Bool(len(kept) > 0))
		case known && name == "every":
			return st.Gives(eval.Bool(len(kept) == len(list.Items)))
		case known && name == "find":
			return st.Gives(append(kept, eval.Undefined)[0])
		case name == "flatMap":
			return st.Gives(l.m.Data(l.m.OriginsOf(st, c.Self, mapped)))
		}
		return st.Gives(l.m.Data(l.m.OriginsOf(st, c.Self)))
	})
}

func reduceItems(l *Library, c *eval.Call) eval.Results {
	total := firstOf(c.Arg(1), l.m.Data(l.m.OriginsOf(c.State, c.Self)))
	results := c.Return(total)
	for _, member := range l.m.Members(c.State, c.Self) {
		results = l.m.Merge(results.Then(func(st *eval.State, total eval.Value) eval.Results {
			return l.m.Invoke(st, c.Span, c.Arg(0), total, member.Value, member.Key)
		}))
	}
	return results
}

func indexOfItem(l *Library, c *eval.Call) eval.Results {
	return contains(l, c).Then(l.m.Truth).Then(func(st *eval.State, found eval.Value) eval.Results {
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
