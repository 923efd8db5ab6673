package eval

import (
	"iter"
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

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
	m.Spend(len(members) / 8)
	if o.Extra != nil {
		members = append(members, Member{m.Data(m.OriginsOf(st, o.Extra)), o.Extra, true})
	}
	return members
}

// Visit yields the Members of a value, for work that is done on each. If that proves costly, one
// Optional member stands for those that are left before the last.
func (m *Machine) Visit(st *State, x Value) iter.Seq[Member] {
	members, steps := m.Members(st, x), m.Steps
	if len(members) > 2*m.Turns {
		st = st.Fork()
	}
	return func(yield func(Member) bool) {
		for i, member := range members {
			if last := len(members) - 1; i >= 2*m.Turns && i < last-1 && steps-m.Steps > loopSteps {
				_ = yield(m.anyOf(st, members[i:last])) && yield(members[last])
				return
			}
			if !yield(member) {
				return
			}
		}
	}
}

// anyOf returns one member that stands for many.
func (m *Machine) anyOf(st *State, members []Member) Member {
	const reason = "a long collection is followed for only some of its members"
	values := make([]Value, len(members))
	for i, member := range members {
		values[i] = member.Value
	}
	reach := m.Reach(st, values...)
	if reach.Functions != nil {
		m.Omit(source.Span{}, reason)
	}
	return Member{m.Widened(Origins{}, source.Span{}, reason), m.Widened(reach.From, source.Span{}, reason), true}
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
	running, turns := st.Gives(nil), 0
	var left Results
	for member := range m.Visit(st, x) {
		if s.Value != nil && o != nil && o.Kind == Dict {
			member.Value = m.Semantics.DictLoopValue(m.At(st, s.Span), member)
		}
		var ended Results
		if turns++; member.Optional {
			running, ended = m.runOptionalTurns(running, sc, s, x, member)
		} else {
			running, ended = m.runTurnWith(running, sc, s, member)
		}
		if running, left = m.Merge(running), append(left, ended...); len(running) == 0 {
			break
		}
	}
	if u != nil && u.Traits.Has(Endless) {
		if slices.ContainsFunc(left, func(r Result) bool { return r.Exit != Throw }) {
			running = nil // further turns only repeat
		}
		for _, r := range running {
			m.Approximate(r.State, s.Span, "a loop is not seen to end")
		}
	}
	return m.leaveLoop(running, left, sc, s.Label, s.Else, turns > 2*m.Turns)
}

func (m *Machine) runTurnWith(from Results, sc *scope, s *ir.Each, member Member) (running, ended Results) {
	if s.Frame != nil {
		sc = m.newScope(sc, s.Frame)
	}
	for _, r := range from {
		if s.Key != nil {
			r.State.heap.set(sc.address(s.Key), member.Key)
		}
		if s.Value != nil {
			r.State.heap.set(sc.address(s.Value), member.Value)
		}
	}
	return m.runLoopBody(from, sc, s.Label, s.Body)
}

// runOptionalTurns runs the body for a member that may be absent, or may stand for many.
func (m *Machine) runOptionalTurns(from Results, sc *scope, s *ir.Each, x Value, member Member) (running, ended Results) {
	entering, running := m.enterOptionalTurn(from, s, x)
	if _, isOneKey := member.Key.(*Scalar); isOneKey || m.IgnoreApproximations {
		entering, ended = m.runTurnWith(entering, sc, s, member)
		return append(entering, running...), ended
	}
	var repeated Results
	for _, r := range entering {
		after, left := m.repeatTurn(r.State, sc, s, member, 1)
		repeated, ended = append(repeated, after...), append(ended, left...)
	}
	return append(repeated, running...), ended
}

// repeatTurn runs the body for an unknown member, and again if what it has changed can send
// the next turn another way.
func (m *Machine) repeatTurn(st *State, sc *scope, s *ir.Each, member Member, turn int) (running, ended Results) {
	const lastTurn, cheapTurn = 3, 600
	before, start, steps := st.Fork(), m.tally, m.Steps
	running, ended = m.runTurnWith(st.Gives(nil), sc, s, member)
	seen, isCheap := m.tally.since(start), steps-m.Steps < cheapTurn
	if running = m.Merge(running); turn == lastTurn {
		return running, ended
	}
	for _, r := range running {
		step := widening{Machine: m, before: before, after: r.State, span: s.Span, keepsScalars: true}
		step.run()
		mayDiffer := step.changed && seen.foregone > 0 || step.grew && seen.comparisons != 0 || seen.unbound > 0 && turn == 1
		if !step.changed && !mayDiffer {
			continue
		}
		further, next := r.State.Fork(), turn+1
		if turn > 1 || !isCheap {
			step.after, step.keepsScalars, next = further, false, lastTurn
			step.run()
			if !mayDiffer {
				running = append(running, Result{State: further})
				continue
			}
		}
		after, left := m.repeatTurn(further, sc, s, m.another(member), next)
		running, ended = append(running, after...), append(ended, left...)
	}
	return running, ended
}

// another returns a member like an unknown one, of which nothing has been assumed.
func (m *Machine) another(member Member) Member {
	for _, part := range []*Value{&member.Key, &member.Value} {
		if u, ok := (*part).(*Unknown); ok {
			*part = m.Unknown(*u)
		}
	}
	return member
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
	return m.Derive(u, "length", Unknown{From: m.originsOfMember(u.From, "length"), Traits: traits})
}

// hasExtra is whether an object has any members that are out of view.
func (m *Machine) hasExtra(o *Object) *Unknown {
	return m.Derive(o.Extra, "any", Unknown{Traits: NotNull})
}
