package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

func (m *Machine) execEach(st *State, sc *scope, s *ir.Each, x Value) Results {
	u, _ := x.(*Unknown)
	if u != nil && u.Throws != nil {
		return st.Throws(u.Throws)
	}
	o := st.Object(x)
	running, turns := st.Gives(nil), 0
	var left Results
	for member := range m.VisitMembers(st, x) {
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
	if o != nil && o.Kind == List && !m.IgnoreApproximations {
		var ended Results
		running, ended = m.visitAdded(running, sc, s, x, o)
		left = append(left, ended...)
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

// visitAdded goes on with the items that a loop has added to the list that it runs over, as to a queue of work.
func (m *Machine) visitAdded(from Results, sc *scope, s *ir.Each, list Value, atStart *Object) (finished, ended Results) {
	for next := len(atStart.Items); len(from) > 0; next++ {
		var running Results
		for _, r := range from {
			switch now := r.State.Object(list); {
			case now == atStart || len(now.Items) == next && (now.Extra == nil || atStart.Extra != nil):
				finished = append(finished, r)
			case next < len(now.Items) && next < len(atStart.Items)+m.Turns:
				after, left := m.runTurnWith(Results{r}, sc, s, Member{Key: Number(float64(next)), Value: now.Items[next]})
				running, ended = append(running, after...), append(ended, left...)
			default:
				m.Omit(s.Span, "a list changes while a loop runs over it")
				finished = append(finished, r)
			}
		}
		from = m.Merge(running)
	}
	return finished, ended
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
// the next turn another way. A cheap first turn is repeated with exact values; after any other,
// the values are widened and the next turn is the last.
//
//	for item in unknown:
//	    if not first: text += ","   # only a second turn gets here
//	    first = False
func (m *Machine) repeatTurn(st *State, sc *scope, s *ir.Each, member Member, turn int) (running, ended Results) {
	const lastTurn, cheapTurn = 3, 600
	before, start, steps := st.Fork(), m.tally, m.Steps
	running, ended = m.runTurnWith(st.Gives(nil), sc, s, member)
	seen, isCheap := m.tally.since(start), steps-m.Steps < cheapTurn
	running = m.Merge(running)
	for _, r := range running {
		mayGather := m.gather(before, r.State) && turn == 1
		if turn == lastTurn {
			continue
		}
		widen := widening{Machine: m, before: before, after: r.State, span: s.Span, keepsScalars: true}
		widen.run()
		mayFlipBranch := widen.changed && seen.decidedBranches > 0
		mayFlipComparison := widen.grew && seen.comparisons != 0
		mayBindVariable := seen.unbound > 0 && turn == 1
		mayDiffer := mayFlipBranch || mayFlipComparison || mayBindVariable || mayGather
		if !widen.changed && !mayDiffer {
			continue
		}
		further, next := r.State.Fork(), turn+1
		if turn > 1 || !isCheap {
			widen.after, widen.keepsScalars, next = further, false, lastTurn
			widen.run()
			if !mayDiffer {
				running = append(running, Result{State: further})
				continue
			}
		}
		after, left := m.repeatTurn(further, sc, s, m.freshMember(member), next)
		running, ended = append(running, after...), append(ended, left...)
	}
	return running, ended
}

// freshMember returns a member like an unknown one, of which nothing has been assumed.
func (m *Machine) freshMember(member Member) Member {
	for _, part := range []*Value{&member.Key, &member.Value} {
		if u, ok := (*part).(*Unknown); ok {
			*part = m.Unknown(*u)
		}
	}
	return member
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
