package js

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// The methods of arrays that visit each item.

// maxSearched bounds an array that is searched item by item, unless the host allows longer loops.
const maxSearched = 64

func visitItem(l *stdlib.Library, c *eval.Call, st *eval.State, member eval.Member) eval.Results {
	return l.Apply(c.Arg(0), &eval.Call{Machine: l.Machine, State: st, Span: c.Span, Self: c.Arg(1), Args: []eval.Value{member.Value, member.Key, c.Self}})
}

func mapItems(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.MapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
		// A library's function, as in map(String), takes the item alone. To parseInt, the position is a radix.
		if library, ok := c.Arg(0).(*eval.Unknown); ok && stdlib.LastOf(library.Path) != "parseInt" {
			return l.Invoke(st, c.Span, c.Arg(0), member.Value)
		}
		return visitItem(l, c, st, member)
	})
}

func forEachItem(l *stdlib.Library, c *eval.Call) eval.Results {
	if closure, ok := c.Arg(0).(*eval.Closure); !ok || !closure.Func.Async {
		return mapItems(l, c).Giving(eval.Undefined)
	}
	return l.MapMembers(c, c.Self, func(st *eval.State, member eval.Member) eval.Results {
		return l.Unawaited(st, c.Span, func() eval.Results { return visitItem(l, c, st, member) })
	}).Giving(eval.Undefined)
}

func reduceItems(l *stdlib.Library, c *eval.Call) eval.Results {
	members, total := l.Members(c.State, c.Self), c.Arg(1)
	if c.Callee.Member == "reduceRight" {
		slices.Reverse(members)
	}
	switch {
	case total != nil:
	case len(members) > 0 && !members[0].Optional:
		total, members = members[0].Value, members[1:]
	case len(members) == 0 && !l.IgnoreApproximations:
		return c.State.Crash(eval.Crashed, c.Span, "an empty array is reduced with no first value", "TypeError")
	default:
		total = l.Data(l.OriginsOf(c.State, c.Self))
	}
	results := c.Return(total)
	for _, member := range members {
		results = l.Merge(results.Then(func(st *eval.State, total eval.Value) eval.Results {
			certain := 0
			if before := st.Object(total); before != nil {
				certain = len(before.Items)
			}
			return reduceOne(l, c.On(st), total, member).Then(func(st *eval.State, total eval.Value) eval.Results {
				if member.Optional {
					total = afterAnyTurns(l, st, total, c.Self, certain)
				}
				return st.Gives(total)
			})
		}))
	}
	return results
}

// reduceOne gives the total after a member. It keeps the total in an object, where Gathering sees it grow.
func reduceOne(l *stdlib.Library, c *eval.Call, total eval.Value, member eval.Member) eval.Results {
	const name = "total"
	holder := l.NewDict(c.State, eval.Field{Name: name, Value: total})
	return l.Gathering(c.State, member, func(st *eval.State) eval.Results {
		return l.Invoke(st, c.Span, c.Arg(0), st.Field(holder, name), member.Value, member.Key, c.Self).Then(func(st *eval.State, total eval.Value) eval.Results {
			st.SetField(holder, name, total)
			return st.Gives(nil)
		})
	}).Then(func(st *eval.State, _ eval.Value) eval.Results { return st.Gives(st.Field(holder, name)) })
}

// afterAnyTurns forgets a known total that only one turn of an unknown number has given.
// Of a list, the items past the certain ones stand for any number.
func afterAnyTurns(l *stdlib.Library, st *eval.State, total, collection eval.Value, certain int) eval.Value {
	if o := st.Object(total); o != nil && o.Kind == eval.List && len(o.Items) > certain {
		added := l.Either(st, append(slices.Clone(o.Items[certain:]), o.Extra)...)
		return l.New(st, eval.Object{Kind: eval.List, Items: slices.Clone(o.Items[:certain]), Extra: added})
	}
	if _, isScalar := total.(*eval.Scalar); isScalar {
		return l.Data(l.OriginsOf(st, total, collection))
	}
	return total
}

// firstMatch gives the position of the first item that passes a test, or -1.
func firstMatch(l *stdlib.Library, st *eval.State, positions []int, passes func(*eval.State, int) eval.Results) eval.Results {
	var found eval.Results
	var from eval.Origins
	searching := st.Gives(nil)
	for _, position := range positions {
		outcomes := searching.Then(func(st *eval.State, _ eval.Value) eval.Results { return passes(st, position) })
		searching = nil
		for _, r := range outcomes {
			outcome, _ := r.Value.(*eval.Scalar)
			switch {
			case r.Exit != eval.Normal:
				found = append(found, r)
			case outcome.IsTruthy():
				found = append(found, r.State.Gives(eval.Number(float64(position)).With(outcome.From))...)
			default:
				searching, from = append(searching, r.State.Gives(nil)...), from.Union(outcome.From)
			}
		}
		searching = l.Merge(searching)
	}
	return append(found, searching.Giving(eval.Number(-1).With(from))...)
}

func positionsOf(items []eval.Value) []int {
	positions := make([]int, len(items))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// searchItems is filter, find, some and their like.
func searchItems(l *stdlib.Library, c *eval.Call) eval.Results {
	name := c.Callee.Member
	items, isKnown := knownItems(c.State, c.Self)
	if list := c.State.Object(c.Self); !isKnown && list != nil && name == "filter" && hasKnownStart(c, list) {
		return filterInParts(l, c, list)
	}
	if !isKnown || len(items) > max(maxSearched, 2*l.Turns) {
		return searchUnknown(l, c)
	}
	test := func(st *eval.State, i int) eval.Results {
		if stdlib.PathOf(c.Arg(0)) == "Boolean" {
			return l.Truth(st, items[i])
		}
		return visitItem(l, c, st, eval.Member{Key: eval.Number(float64(i)), Value: items[i]}).Then(func(st *eval.State, v eval.Value) eval.Results {
			// A test of each key or entry only drops what is empty; one of each record reads a flag.
			if record := st.Object(items[i]); record != nil && record.Kind != eval.List {
				l.NoteUse(st, v, eval.TestedAsTruth, c.Span)
			}
			return l.Truth(st, v)
		})
	}
	if name == "filter" {
		return filterItems(l, c.State, items, test)
	}
	positions := positionsOf(items)
	if strings.HasPrefix(name, "findLast") {
		slices.Reverse(positions)
	}
	return firstMatch(l, c.State, positions, func(st *eval.State, i int) eval.Results {
		return test(st, i).Then(func(st *eval.State, v eval.Value) eval.Results {
			outcome := v.(*eval.Scalar)
			return st.Gives(eval.Bool(outcome.IsTruthy() != (name == "every")).With(outcome.From))
		})
	}).Then(func(st *eval.State, v eval.Value) eval.Results {
		switch position := v.(*eval.Scalar); {
		case name == "some", name == "every":
			isFound := position.Number >= 0 // for every, what is sought is an item that fails
			return st.Gives(eval.Bool(isFound == (name == "some")).With(position.From))
		case strings.HasSuffix(name, "Index"):
			return st.Gives(position)
		case position.Number < 0:
			return st.Gives(eval.Undefined)
		default:
			return st.Gives(items[int(position.Number)])
		}
	})
}

func filterItems(l *stdlib.Library, st *eval.State, items []eval.Value, test func(*eval.State, int) eval.Results) eval.Results {
	kept := l.NewList(st)
	results := st.Gives(nil)
	for i, item := range items {
		results = l.Merge(results.Then(func(st *eval.State, _ eval.Value) eval.Results {
			return test(st, i).Then(func(st *eval.State, outcome eval.Value) eval.Results {
				if outcome.(*eval.Scalar).IsTruthy() {
					l.Append(st, kept, item)
				}
				return st.Gives(nil)
			})
		}))
	}
	return results.Giving(kept)
}

// hasKnownStart reports whether a list starts with a few items that are in view, and the call's function reads no more than each item.
func hasKnownStart(c *eval.Call, list *eval.Object) bool {
	test, isOwn := c.Arg(0).(*eval.Closure)
	return list.Kind == eval.List && len(list.Items) > 0 && len(list.Items) <= maxSearched && isOwn && len(test.Func.Params) == 1
}

// filterInParts filters the items that are in view one by one, and then the rest.
func filterInParts(l *stdlib.Library, c *eval.Call, list *eval.Object) eval.Results {
	filter := func(st *eval.State, part eval.Object) eval.Results {
		call := c.On(st)
		call.Self = l.New(st, part)
		return searchItems(l, call)
	}
	return filter(c.State, eval.Object{Kind: eval.List, Items: list.Items}).Then(func(st *eval.State, first eval.Value) eval.Results {
		return filter(st, eval.Object{Kind: eval.List, Extra: list.Extra}).Then(func(st *eval.State, rest eval.Value) eval.Results {
			return st.Gives(concatenated(l, st, []eval.Value{first, rest}))
		})
	})
}

// searchUnknown runs the test for its effects. Objects and functions among the items stay in view.
func searchUnknown(l *stdlib.Library, c *eval.Call) eval.Results {
	return mapItems(l, c).Then(func(st *eval.State, outcomes eval.Value) eval.Results {
		if v := resultOfUniformTest(l, st, c.Callee.Member, st.Object(outcomes)); v != nil {
			return st.Gives(v)
		}
		reach, list := l.Reach(st, c.Self), l.View(st, c.Self)
		if name := c.Callee.Member; name == "some" || name == "every" || strings.HasSuffix(name, "Index") {
			return st.Gives(l.Data(l.Inputs(c.On(st))))
		}
		if list == nil || reach.Functions == nil && len(reach.Objects) < 2 {
			return st.Gives(l.Data(reach.From))
		}
		switch item := l.Either(st, append(slices.Clone(list.Items), list.Extra)...); c.Callee.Member {
		case "filter":
			return st.Gives(l.New(st, eval.Object{Kind: eval.List, Extra: item}))
		case "find", "findLast":
			return st.Gives(l.Either(st, item, l.Data(reach.From)))
		}
		return st.Gives(l.Data(reach.From))
	})
}

// resultOfUniformTest returns what a search gives if its test has one outcome whatever the item, or else nil.
func resultOfUniformTest(l *stdlib.Library, st *eval.State, method string, outcomes *eval.Object) eval.Value {
	all := st.Alternatives(l.Either(st, append(slices.Clone(outcomes.Items), outcomes.Extra)...))
	areAll := func(outcome bool) bool {
		return !slices.ContainsFunc(all, func(v eval.Value) bool {
			s, isKnown := v.(*eval.Scalar)
			return !isKnown || s.Kind != eval.BoolKind || s.IsTruthy() != outcome
		})
	}
	switch {
	case method == "every" && areAll(true):
		return eval.True
	case method == "some" && areAll(false):
		return eval.False
	case method == "filter" && areAll(false):
		return l.NewList(st)
	}
	return nil
}

func indexOfItem(l *stdlib.Library, c *eval.Call) eval.Results {
	wanted := l.OrNothing(c.Arg(0))
	// Contains notes what each item makes of the wanted value, and knows about the items that are out of view.
	return stdlib.Contains(l, c).Then(l.Truth).Then(func(st *eval.State, found eval.Value) eval.Results {
		outcome := found.(*eval.Scalar)
		if !outcome.IsTruthy() {
			return st.Gives(eval.Number(-1).With(outcome.From))
		}
		position := slices.IndexFunc(st.Object(c.Self).Items, func(item eval.Value) bool { return isSame(st.Resolve(item), st.Resolve(wanted)) })
		if position < 0 {
			return st.Gives(l.Unknown(eval.Unknown{From: l.Inputs(c.On(st)), Traits: eval.NotNull | eval.NotNegative}))
		}
		return st.Gives(eval.Number(float64(position)).With(outcome.From))
	})
}

// isSame reports whether two values are certain to be equal.
func isSame(a, b eval.Value) bool {
	x, xIsScalar := a.(*eval.Scalar)
	y, yIsScalar := b.(*eval.Scalar)
	return a == b || xIsScalar && yIsScalar && x.Kind == y.Kind && x.Text == y.Text && x.Number == y.Number
}
