package eval

import (
	"maps"
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// keptAtEachEnd is how many of the earliest and of the latest paths of a large group stay exact.
const keptAtEachEnd = 8

// thin bounds a group of paths that end alike, such as the failures of a hundred calls in one try.
// The paths in the middle are dropped. If they hold known values that the first and the last do not,
// one supposed path stands for them, with all of those values.
func (m *Machine) thin(group Results) Results {
	if len(group) <= 2*keptAtEachEnd+1 {
		return group
	}
	first, last, end := group[0], group[len(group)-1], len(group)-keptAtEachEnd
	novel := map[addr][]Value{}
	var results []Value
	for i := keptAtEachEnd; i < end; i++ {
		st := group[i].State
		group[i-1].State.heap.eachChange(&st.heap, func(at addr, _, v Value) {
			m.Spend(1)
			if len(novel[at]) <= maxDistinct && isNovel(st, v, first.State.heap.get(at), last.State.heap.get(at)) {
				novel[at] = append(novel[at], v)
			}
		})
		if isNovel(st, group[i].Value, first.Value, last.Value) {
			results = append(results, group[i].Value)
		}
	}
	if len(novel) == 0 && results == nil {
		return slices.Delete(group, keptAtEachEnd, end)
	}
	rest := &group[end-1]
	for _, at := range slices.Sorted(maps.Keys(novel)) {
		if o, isObject := novel[at][0].(*Object); isObject {
			rest.State.heap.set(at, o)
		} else {
			rest.State.heap.set(at, m.Either(rest.State, novel[at]...))
		}
	}
	if results != nil {
		rest.Value = m.Either(rest.State, results...)
	}
	m.Suppose(rest.State, source.Span{}, "there are too many paths to keep apart")
	return slices.Delete(group, keptAtEachEnd, end-1)
}

// isNovel reports whether v is or holds a known scalar where neither of the others has that one.
func isNovel(st *State, v, first, last Value) bool {
	switch v := v.(type) {
	case *Scalar:
		isSame := func(other Value) bool { return same(v, other) }
		return !slices.ContainsFunc(st.addAlternatives(st.Alternatives(first), last), isSame)
	case *OneOf:
		return v != last && slices.ContainsFunc(st.Alternatives(v), func(v Value) bool { return isNovel(st, v, first, last) })
	case *Object:
		a, _ := first.(*Object)
		b, isShared := last.(*Object)
		if a == nil {
			a = emptyObject
		}
		for i := 0; isShared && i < min(len(v.Fields), len(b.Fields)); i++ {
			if field := v.Fields[i]; field != b.Fields[i] && isNovel(st, field.Value, a.Get(field.Name), b.Get(field.Name)) {
				return true
			}
		}
	}
	return false
}

// withoutLookalikes keeps one of the values that tell the same, such as what one return statement
// gives on each turn of a loop.
func (j *joiner) withoutLookalikes(values []Value) []Value {
	var kept []Value
	for _, v := range values {
		if len(kept) <= maxDistinct && !slices.ContainsFunc(kept, func(other Value) bool { return j.looksAlike(v, other, 0) }) {
			kept = append(kept, v)
		}
	}
	return kept
}

func (j *joiner) looksAlike(x, y Value, depth int) bool {
	const maxDepth = 3
	if a, ok := x.(*Unknown); ok {
		b, ok := y.(*Unknown)
		return ok && a.From == b.From && a.Traits == b.Traits && a.Path == b.Path && a.Member == b.Member && a.Payload == nil && b.Payload == nil
	}
	a, b := j.objectOnAnyPath(x), j.objectOnAnyPath(y)
	if a == nil || b == nil || depth == maxDepth {
		return same(x, y)
	}
	isAlike := func(x, y Value) bool { return j.looksAlike(x, y, depth+1) }
	return a.Kind == b.Kind && a.Span == b.Span && a.Class == b.Class && a.Path == b.Path && isAlike(a.Extra, b.Extra) &&
		slices.EqualFunc(a.Items, b.Items, isAlike) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y Field) bool { return x.Name == y.Name && isAlike(x.Value, y.Value) })
}

func (j *joiner) objectOnAnyPath(v Value) *Object {
	if ref, ok := v.(Ref); ok {
		for i := range max(len(j.states), 1) {
			if o, ok := j.state(i).heap.get(ref.at).(*Object); ok {
				return o
			}
		}
	}
	return nil
}
