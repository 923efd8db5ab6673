package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// undecidedTurns is how often a loop runs when its end depends on something unknown.
const undecidedTurns = 2

func (m *Machine) execWhile(st *State, sc *scope, s *ir.While) Results {
	running := st.Gives(nil)
	var finished, left Results
	for turn := 0; len(running) > 0; turn++ {
		var entering Results
		for _, r := range m.Merge(running) {
			if s.Test == nil {
				entering = append(entering, r)
				continue
			}
			held, failed, ended := m.branch(r.State, sc, s.Test)
			entering, finished, left = append(entering, held...), append(finished, failed...), append(left, ended...)
		}
		hasExit := slices.ContainsFunc(finished, hasNoFault) || slices.ContainsFunc(left, hasNoFault)
		if turn >= m.Turns || turn >= undecidedTurns && (hasExit || s.Test == nil) {
			if !hasExit {
				finished = append(finished, m.skipRemainingTurns(entering, s)...)
			}
			break
		}
		var ended Results
		running, ended = m.turn(entering, sc, s.Label, s.Body)
		left = append(left, ended...)
		running, ended = m.exec(running, sc, s.Post).take(Normal, nil)
		left = append(left, ended...)
	}
	return m.leaveLoop(finished, left, sc, s.Label, s.Else)
}

func hasNoFault(r Result) bool { return !r.State.Faulted() }

// skipRemainingTurns lets paths out of a loop that has not ended by itself. Only the turns that
// were not run could show what becomes of a path that has failed so far.
func (m *Machine) skipRemainingTurns(running Results, s *ir.While) Results {
	for _, r := range running {
		if s.Test == nil || r.State.Faulted() {
			m.Approximate(r.State, s.Span, "a loop is cut short")
		}
	}
	return running
}

// turn runs the body of a loop once.
func (m *Machine) turn(from Results, sc *scope, label *ir.Label, body []ir.Stmt) (running, ended Results) {
	running, ended = m.exec(from, sc, body).take(Normal, nil)
	skipped, ended := ended.take(continued, label)
	return append(running, skipped...), ended
}

func (m *Machine) leaveLoop(finished, left Results, sc *scope, label *ir.Label, otherwise []ir.Stmt) Results {
	broken, rest := left.take(broke, label)
	return m.Merge(slices.Concat(m.exec(finished, sc, otherwise), broken, rest))
}

// A Member is one turn's worth of a collection.
type Member struct {
	Key, Value Value
	Optional   bool // it stands for any number of members, or for one that may be absent
}

// Members lists what a loop over a value visits.
func (m *Machine) Members(st *State, x Value) []Member {
	x = st.Deref(x)
	o := m.View(st, x)
	if o == nil || o.Kind == Instance && !m.Semantics.LoopsOverFields() {
		if s, ok := x.(*Scalar); ok && !s.IsTruthy() {
			return nil
		}
		u, _ := x.(*Unknown)
		from := m.OriginsOf(st, x)
		return []Member{{m.Data(m.withoutContent(from)), m.Unknown(Unknown{From: m.originsOfMember(from, EachMember), Path: elementPath(u)}), true}}
	}
	var members []Member
	for i, item := range o.Items {
		members = append(members, Member{Number(float64(i)), item, false})
	}
	for _, field := range o.Fields {
		values := st.Alternatives(field.Value)
		if present := m.Either(st, values...); present != nil {
			members = append(members, Member{String(field.Name), present, slices.Contains(values, nil)})
		}
	}
	// Past the limit, one turn with unknown values stands for the rest.
	rest := []Value{o.Extra}
	if limit := 2 * m.Turns; len(members) > limit {
		for _, member := range members[limit:] {
			rest = append(rest, m.Data(m.OriginsOf(st, member.Value)))
		}
		members = members[:limit]
	}
	if extra := m.Either(st, rest...); extra != nil {
		members = append(members, Member{m.Data(m.withoutContent(m.OriginsOf(st, o.Extra))), extra, true})
	}
	return members
}

// elementPath keeps the items of a library's collection in that library.
func elementPath(collection *Unknown) string {
	if collection == nil || collection.Path == "" {
		return ""
	}
	return collection.Path + "[]"
}

func (m *Machine) execEach(st *State, sc *scope, s *ir.Each, x Value) Results {
	u, _ := x.(*Unknown)
	if u != nil && u.Throws != nil {
		return st.Throws(u.Throws)
	}
	o := st.Object(x)
	running := st.Gives(nil)
	var left Results
	for _, member := range m.Members(st, x) {
		if s.Value != nil && o != nil && o.Kind == Dict {
			member.Value = m.Semantics.DictLoopValue(m.At(st, s.Span), member)
		}
		inner := sc
		if s.Frame != nil {
			inner = m.newScope(sc, s.Frame)
		}
		var skipping Results
		if member.Optional {
			running, skipping = m.enterOptionalTurn(running, s, x)
		}
		for _, r := range running {
			if s.Key != nil {
				r.State.heap.set(inner.address(s.Key), member.Key)
			}
			if s.Value != nil {
				r.State.heap.set(inner.address(s.Value), member.Value)
			}
		}
		var ended Results
		running, ended = m.turn(running, inner, s.Label, s.Body)
		running, left = m.Merge(append(running, skipping...)), append(left, ended...)
	}
	if u != nil && u.Traits.Has(Endless) {
		for _, r := range running {
			m.Approximate(r.State, s.Span, "an endless loop is cut short")
		}
	}
	return m.leaveLoop(running, left, sc, s.Label, s.Else)
}

// Lazily holds back the exceptions of work that only happens when its result is consumed.
func (m *Machine) Lazily(results Results) Results {
	for i, r := range results {
		if r.Exit == Throw {
			results[i] = Result{State: r.State, Value: m.Unknown(Unknown{Traits: Truthy, Throws: r.Value})}
		}
	}
	return results
}

// enterOptionalTurn forks each path on whether there is a member, in step with any test of
// whether the collection is empty.
func (m *Machine) enterOptionalTurn(running Results, s *ir.Each, x Value) (entering, skipping Results) {
	for _, r := range running {
		for _, outcome := range m.HasMore(r.State, x) {
			if outcome.Value == True {
				entering = append(entering, Result{State: outcome.State})
			} else {
				outcome.State.Record(Step{Kind: SkippedLoop, Span: s.X.Pos()})
				skipping = append(skipping, Result{State: outcome.State})
			}
		}
	}
	return entering, skipping
}

// HasMore tests whether a collection has the member that Members calls Optional.
func (m *Machine) HasMore(st *State, x Value) Results {
	more, ok := x.(*Unknown)
	switch o := st.Object(x); {
	case o != nil && o.Extra != nil:
		more = m.hasExtra(o)
	case !ok:
		more = m.Data(Origins{})
	case !m.Semantics.EmptyIsFalse():
		more = m.LengthOf(more)
	}
	return m.decide(st, more, caseTruthy)
}

// LengthOf returns the length of an unknown string or collection.
func (m *Machine) LengthOf(u *Unknown) *Unknown {
	traits := NotNull | u.Traits&Input
	if u.Traits.Has(IsString) {
		traits |= u.Traits & Truthy
	}
	return m.Derive(u, "length", Unknown{From: m.withoutContent(u.From), Traits: traits})
}

// hasExtra is whether an object has any members that are out of view.
func (m *Machine) hasExtra(o *Object) *Unknown {
	return m.Derive(o.Extra, "any", Unknown{Traits: NotNull})
}
