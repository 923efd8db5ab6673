package eval

import "slices"

const (
	// maxWeight bounds how many choices a value remembers. Past it, the value keeps its
	// alternatives but forgets which path each came from.
	maxWeight = 12
	// maxDistinct bounds the alternatives of such a value. Past it, the value is unknown.
	maxDistinct = 12
	// maxOptionalFields bounds the keys that a dict has on only some paths. Further ones become its Extra.
	maxOptionalFields = 48
	// maxVersions bounds how many choices a merged list remembers its exact items for.
	maxVersions = 3
	// maxPaths bounds the paths that cannot be merged.
	maxPaths = 512
)

// Merge joins the results that end in the same way with the same marks.
func (m *Machine) Merge(results Results) Results { return m.merge(results, anyPaths) }

// A mergeKind says what the paths of a merge are.
type mergeKind uint8

const (
	anyPaths   mergeKind = iota // a large group of error paths is thinned out; see Machine.thin
	loopExits                   // they left a long loop, so any large group is thinned out
	oneOutcome                  // they took one side of a test, so the merged path remembers that it is one of them
)

func (m *Machine) merge(results Results, kind mergeKind) Results {
	if len(results) < 2 {
		return results
	}
	m.Spend(len(results))
	var merged, group Results
	for len(results) > 0 {
		first, rest := results[0], results[:0:0]
		group = group[:0]
		for _, r := range results {
			if mergeable(first, r) {
				group = append(group, r)
			} else {
				rest = append(rest, r)
			}
		}
		if first.State.Faulted() || kind == loopExits {
			group = m.thin(group)
		}
		for len(group) > maxAlternatives {
			group[maxAlternatives-1] = m.join(group[:maxAlternatives], kind)
			group = group[maxAlternatives-1:]
		}
		merged, results = append(merged, m.join(group, kind)), rest
	}
	if len(merged) > maxPaths {
		panic(abort{ErrBudget})
	}
	return merged
}

func mergeable(a, b Result) bool {
	x, y := a.State, b.State
	if a.Exit != b.Exit || a.label != b.label || x.Marks != y.Marks || x.approximate != y.approximate || x.waitsAtLatch != y.waitsAtLatch || x.isEarly != y.isEarly {
		return false
	}
	failedAlike := x.fault.isLike(y.fault) && x.handling == y.handling && (x.panicked == nil) == (y.panicked == nil)
	return failedAlike && sameTasks(x.deferred, y.deferred) && sameTasks(x.timers, y.timers) && sameTasks(x.parked, y.parked)
}

// join makes one result of several, under a new selector that has one alternative for each.
func (m *Machine) join(group Results, kind mergeKind) Result {
	joined := group[0]
	if len(group) == 1 {
		return joined
	}
	m.Spend(4 * len(group))
	selector := m.NewSelector(len(group))
	j := joiner{m: m, selector: selector, keepUnbound: joined.Exit == Throw, absorbs: joined.State.Faulted() && joined.Exit != Throw}
	heaps, values, traces := make([]*heap, len(group)), make([]Value, len(group)), make([]*traceNode, len(group))
	selector.base = joined.State.known
	for i, r := range group {
		j.states = append(j.states, r.State)
		heaps[i], values[i], traces[i] = &r.State.heap, r.Value, r.State.trace
		selector.assumed = append(selector.assumed, r.State.known)
		selector.base = commonFacts(selector.base, r.State.known)
	}
	st := *joined.State
	joined.Value = j.values(values)
	st.heap = mergeHeaps(heaps, j.absorbs, j.cells)
	st.trace = mergeTraces(selector, traces)
	st.known = selector.base
	st.assumeShared(selector.assumed, selector.base)
	if kind == oneOutcome && selector.narrowsOthers() {
		st.assume(fact{among: selector})
	}
	joined.State = &st
	return joined
}

// commonFacts returns what two paths had assumed when they parted.
func commonFacts(a, b *fact) *fact {
	for a != b {
		if a.length() >= b.length() {
			a = a.next
		} else {
			b = b.next
		}
	}
	return a
}

// Either returns a value that can be any of those that are not nil, whatever the path.
func (m *Machine) Either(st *State, values ...Value) Value {
	values = slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return v == nil })
	if values = slices.Compact(values); len(values) == 1 {
		return values[0]
	}
	var distinct []Value
	for _, v := range values {
		if distinct = st.addAlternatives(distinct, v); len(distinct) > maxDistinct {
			return m.tooMany(m.OriginsOf(st, values...))
		}
	}
	distinct = slices.DeleteFunc(distinct, func(v Value) bool { return v == nil })
	if len(distinct) == 0 {
		return nil
	}
	return m.NewSelector(len(distinct)).Of(distinct...)
}
