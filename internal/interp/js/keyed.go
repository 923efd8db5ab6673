package js

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A Set is a list of its items and a Map a list of [key, value] pairs, which is what a loop over each visits.
const (
	setPath = "Set()"
	mapPath = "Map()"
	// weakField marks a WeakSet or a WeakMap.
	weakField = "%weak"
)

func keyedCollections() stdlib.Table {
	return stdlib.Table{
		setPath + ".add": addToSet,
		setPath + ".has": stdlib.Contains,
		setPath + ".forEach": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.MapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
				return l.Invoke(st, c.Span, c.Arg(0), member.Value, member.Value, c.Self)
			}).Giving(eval.Undefined)
		},
		mapPath + ".set":     setInMap,
		mapPath + ".get":     getFromMap,
		mapPath + ".has":     hasInMap,
		mapPath + ".keys":    asIterator(listPairs(0)),
		mapPath + ".values":  asIterator(listPairs(1)),
		mapPath + ".entries": asIterator(stdlib.ListEach(stdlib.ValueOf)),
		mapPath + ".forEach": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return l.MapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
				return l.Invoke(st, c.Span, c.Arg(0), partOf(l, st, member.Value, 1), partOf(l, st, member.Value, 0), c.Self)
			}).Giving(eval.Undefined)
		},
	}.
		With("", "Set.constructor Map.constructor Array.constructor", constructSubclass).
		With("", "Set WeakSet", newKeyed(setPath)).
		With("", "Map WeakMap", newKeyed(mapPath)).
		With(setPath+".", "keys values", asIterator(stdlib.ListEach(stdlib.ValueOf))).
		With(setPath+".", "entries", stdlib.Pure).
		With("", setPath+".delete "+mapPath+".delete", deleteKey).
		With("", setPath+".clear "+mapPath+".clear", func(_ *stdlib.Library, c *eval.Call) eval.Results {
			if ref, ok := c.Self.(eval.Ref); ok {
				c.State.Update(ref, func(o *eval.Object) { o.Items, o.Extra = nil, nil })
			}
			return c.Return(eval.Undefined)
		})
}

// constructSubclass starts an instance of the program's own class that extends a collection. Its entries are not followed.
func constructSubclass(l *stdlib.Library, c *eval.Call) eval.Results {
	if self, isObject := c.Self.(eval.Ref); isObject {
		entries := l.Data(l.Inputs(c))
		c.State.Update(self, func(o *eval.Object) { o.Extra = entries })
	}
	return c.Return(eval.Undefined)
}

func newKeyed(path string) stdlib.Behaviour {
	return stdlib.SplitFirstArg(func(l *stdlib.Library, c *eval.Call) eval.Results {
		return itemsOf(l, c, l.OrNothing(c.Arg(0))).Then(func(st *eval.State, items eval.Value) eval.Results {
			keyed := eval.Object{Kind: eval.List, Path: path}
			if strings.HasPrefix(c.Callee.Path, "Weak") {
				keyed.Fields = []eval.Field{{Name: weakField, Value: eval.True}}
			}
			for _, member := range l.Members(st, items) {
				if member.Optional {
					keyed.Extra = l.Either(st, keyed.Extra, member.Value)
				} else if earlier := positionOfKey(l, st, &keyed, keyOf(l, st, &keyed, member.Value)); earlier >= 0 {
					keyed.Items[earlier] = member.Value
				} else {
					keyed.Items = append(keyed.Items, member.Value)
				}
			}
			return st.Gives(l.New(st, keyed))
		})
	})
}

// partOf returns the key or the value of a pair.
func partOf(l *stdlib.Library, st *eval.State, pair eval.Value, position int) eval.Value {
	var parts []eval.Value
	for _, pair := range st.Alternatives(pair) {
		if o := st.Object(pair); o != nil && position < len(o.Items) {
			parts = append(parts, o.Items[position])
		} else {
			parts = append(parts, l.Data(l.OriginsOf(st, pair)))
		}
	}
	return l.Either(st, parts...)
}

func keyOf(l *stdlib.Library, st *eval.State, keyed *eval.Object, item eval.Value) eval.Value {
	if keyed.Path == mapPath {
		item = partOf(l, st, item, 0)
	}
	return st.Resolve(item)
}

// positionOfKey finds a key that is certain to be there, or returns -1.
func positionOfKey(l *stdlib.Library, st *eval.State, keyed *eval.Object, key eval.Value) int {
	l.Spend(len(keyed.Items) / 8)
	return slices.IndexFunc(keyed.Items, func(item eval.Value) bool { return isSame(keyOf(l, st, keyed, item), key) })
}

// lookUp calls found with the position of the call's key, or with -1 where none of the items in view has it.
func lookUp(l *stdlib.Library, c *eval.Call, found func(st *eval.State, keyed *eval.Object, position int) eval.Results) eval.Results {
	keyed := c.State.Object(c.Self)
	if keyed == nil {
		return stdlib.Pure(l, c)
	}
	return l.Cases(c.State, l.OrNothing(c.Arg(0)), func(st *eval.State, key eval.Value) eval.Results {
		l.NoteUse(st, key, eval.ReadAsText, c.Span)
		if position := positionOfKey(l, st, keyed, key); position >= 0 {
			return found(st, keyed, position)
		}
		return firstMatch(l, st, positionsOf(keyed.Items), func(st *eval.State, i int) eval.Results {
			return l.Equal(st, key, keyOf(l, st, keyed, keyed.Items[i]), c.Span).Then(l.Truth)
		}).Then(func(st *eval.State, position eval.Value) eval.Results {
			return found(st, keyed, int(position.(*eval.Scalar).Number))
		})
	})
}

func addToSet(l *stdlib.Library, c *eval.Call) eval.Results {
	if set := c.State.Object(c.Self); set != nil && positionOfKey(l, c.State, set, c.Arg(0)) >= 0 {
		return c.Return(c.Self)
	}
	return stdlib.AppendItems(l, c)
}

func setInMap(l *stdlib.Library, c *eval.Call) eval.Results {
	keyed, pair := c.State.Object(c.Self), l.NewList(c.State, l.OrNothing(c.Arg(0)), l.OrNothing(c.Arg(1)))
	if keyed != nil {
		if position := positionOfKey(l, c.State, keyed, c.Arg(0)); position >= 0 {
			return l.SetMember(c.State, c.Self, eval.Number(float64(position)), pair).Giving(c.Self)
		}
	}
	c.Args = []eval.Value{pair}
	return stdlib.AppendItems(l, c)
}

func getFromMap(l *stdlib.Library, c *eval.Call) eval.Results {
	return lookUp(l, c, func(st *eval.State, keyed *eval.Object, position int) eval.Results {
		switch {
		case position >= 0:
			return st.Gives(partOf(l, st, keyed.Items[position], 1))
		case keyed.Extra != nil:
			return st.Gives(l.Either(st, partOf(l, st, keyed.Extra, 1), l.Data(eval.Origins{})))
		}
		return st.Gives(eval.Undefined)
	})
}

func hasInMap(l *stdlib.Library, c *eval.Call) eval.Results {
	return lookUp(l, c, func(st *eval.State, keyed *eval.Object, position int) eval.Results {
		if position < 0 && keyed.Extra != nil {
			return st.Gives(l.UnknownTest(st, c.Arg(0), "in", keyed.Extra))
		}
		return st.Gives(eval.Bool(position >= 0).With(l.OriginsOf(st, c.Arg(0))))
	})
}

func deleteKey(l *stdlib.Library, c *eval.Call) eval.Results {
	return lookUp(l, c, func(st *eval.State, keyed *eval.Object, position int) eval.Results {
		if position >= 0 {
			setItems(st, c.Self, slices.Delete(slices.Clone(keyed.Items), position, position+1))
		} else if keyed.Extra != nil {
			return st.Gives(l.Data(eval.Origins{}))
		}
		return st.Gives(eval.Bool(position >= 0))
	})
}

func listPairs(position int) stdlib.Behaviour {
	return stdlib.ListEach(func(l *stdlib.Library, st *eval.State, member eval.Member) eval.Value {
		return partOf(l, st, member.Value, position)
	})
}

// iteratorField marks a list that stands for an iterator.
const iteratorField = "%iterator"

func asIterator(list stdlib.Behaviour) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		return list(l, c).Then(func(st *eval.State, v eval.Value) eval.Results {
			if ref, isList := v.(eval.Ref); isList {
				st.Update(ref, func(o *eval.Object) { o.Class = l.NewDict(st, eval.Field{Name: iteratorField, Value: eval.True}) })
			}
			return st.Gives(v)
		})
	}
}

// lacksAsIterator reports whether a member is one of arrays that no version of Node gives to an iterator.
func lacksAsIterator(st *eval.State, list *eval.Object, name string) bool {
	return st.Field(list.Class, iteratorField) != nil && slices.Contains(strings.Fields("length join includes indexOf slice sort concat push at"), name)
}
