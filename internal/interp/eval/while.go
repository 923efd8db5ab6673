package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/ir"
)

// A loop whose end depends on something unknown runs twice. If known values are still changing
// then, they are widened and it runs on until nothing changes, so the turns that are left out only
// repeat one that was followed. A loop that compares a known counter runs exactly for as long as
// that is cheap, so that its last attempt is seen:
//
//	while True:
//	    try: return call()
//	    except: attempts += 1; if attempts >= 3: raise
const (
	undecidedTurns = 2
	retryTurns     = 5   // of a counted loop that has another way out, however costly they are
	maxRetryTurns  = 128 // likewise, if they are cheap
	maxWidenings   = 3
	loopSteps      = 12_000 // what cheap turns may cost together
)

// A whileRun is one run of a While.
type whileRun struct {
	*Machine
	loop *ir.While

	steps     int     // the budget at its start
	isFaulted bool    // something had gone wrong before the loop
	finished  Results // the paths that the test has ended
	left      Results // those that broke, returned or threw
	turn      int
	previous  Results   // the paths at the start of the last turn
	checksums [2]uint64 // of the comparisons in the last two turns
	widenings int
}

func (m *Machine) execWhile(st *State, sc *scope, s *ir.While) Results {
	w := whileRun{Machine: m, loop: s, steps: m.Steps, isFaulted: st.Faulted()}
	known := st.known
	for running := st.Gives(nil); len(running) > 0; w.turn++ {
		if running = m.Merge(running); w.widenings > 0 || !w.goesOnExactly() {
			running = w.approximate(running)
		}
		if running = w.runTurn(running, sc); w.turn == 0 && len(running) == 0 {
			m.notePolling(s, w.finished)
		}
	}
	// However many turns were supposed, a loop with no other way out does end by its test.
	if w.widenings > 0 && !slices.ContainsFunc(w.left, func(r Result) bool { return r.Exit != Throw }) {
		for _, r := range w.finished {
			if oldest, _ := r.State.known.suppositions(commonFacts(known, r.State.known)); oldest != nil && !r.State.waitsAtLatch {
				r.State.known = oldest.next
			}
		}
	}
	return m.leaveLoop(w.finished, w.left, sc, s.Label, s.Else, w.turn > keptAtEachEnd)
}

func (w *whileRun) runTurn(running Results, sc *scope) Results {
	start := w.tally
	w.previous = w.previous[:0]
	var entering, ended Results
	for _, r := range running {
		if w.turn >= undecidedTurns-1 {
			w.previous = append(w.previous, Result{State: r.State.Fork()})
		}
		if w.loop.Test == nil {
			entering = append(entering, r)
			continue
		}
		held, failed, ended := w.branch(r.State, sc, w.loop.Test)
		entering, w.finished, w.left = append(entering, held...), append(w.finished, failed...), append(w.left, ended...)
	}
	running, ended = w.runLoopBody(entering, sc, w.loop.Label, w.loop.Body)
	w.left = append(w.left, ended...)
	running, ended = w.exec(running, sc, w.loop.Post).take(Normal, nil)
	w.left = append(w.left, ended...)
	w.checksums = [2]uint64{w.checksums[1], w.tally.since(start).comparisons}
	return running
}

// hasExit reports whether some path has left the loop without anything going wrong in it.
func (w *whileRun) hasExit() bool {
	endsWell := func(r Result) bool { return !r.State.Faulted() || w.isFaulted && r.Exit != Throw }
	return slices.ContainsFunc(w.finished, endsWell) || slices.ContainsFunc(w.left, endsWell)
}

// goesOnExactly reports whether the next turn is run without widening. A loop counts if its last
// two turns compared different numbers.
func (w *whileRun) goesOnExactly() bool {
	isCounted, isCheap := w.checksums[0] != w.checksums[1], w.steps-w.Steps < loopSteps && !w.isStrained()
	switch {
	case w.turn < undecidedTurns:
		return true
	case !w.hasExit():
		return w.turn < w.Turns || isCounted && isCheap
	case w.IgnoreApproximations:
		return false
	}
	return isCounted && (w.turn < retryTurns || w.turn < maxRetryTurns && isCheap)
}

// approximate returns the paths on which one more turn can show something new.
func (w *whileRun) approximate(running Results) Results {
	var changing Results
	for _, r := range running {
		if !w.IgnoreApproximations && w.widen(r) {
			changing = append(changing, r)
		}
	}
	switch {
	case changing != nil && w.widenings < maxWidenings:
		w.widenings++
		return changing
	case !w.hasExit() && (changing != nil || !w.acceptFailureAsExit(running)):
		for _, r := range running {
			w.Approximate(r.State, w.loop.Span, "a loop is not seen to end")
		}
		w.finished = append(w.finished, running...)
	case changing != nil:
		w.Omit(w.loop.Span, "a loop is cut short")
	}
	return nil
}

// acceptFailureAsExit reports whether the loop polls until a call fails, as a wait for a deletion
// does. That failure is what the program expects, so it no longer counts as a fault.
func (w *whileRun) acceptFailureAsExit(running Results) (isAccepted bool) {
	for _, r := range slices.Concat(w.finished, w.left) {
		onlyLeft := slices.ContainsFunc(running, func(other Result) bool { return other.State.Marks == r.State.Marks })
		if fault := r.State.fault; fault != nil && fault.Kind == CallFailed && r.Exit != Throw && r.Exit != Halt && onlyLeft {
			r.State.fault, isAccepted = nil, true
		}
	}
	return isAccepted
}

// widen reports whether a path differs from its like at the start of the last turn.
func (w *whileRun) widen(r Result) bool {
	i := slices.IndexFunc(w.previous, func(earlier Result) bool {
		return earlier.State.Marks == r.State.Marks && earlier.State.Faulted() == r.State.Faulted()
	})
	if i < 0 {
		return true
	}
	w.gather(w.previous[i].State, r.State)
	widen := widening{Machine: w.Machine, before: w.previous[i].State, after: r.State, span: w.loop.Span}
	widen.run()
	return widen.hasProgressed()
}

// runLoopBody runs the body of a loop once.
func (m *Machine) runLoopBody(from Results, sc *scope, label *ir.Label, body []ir.Stmt) (running, ended Results) {
	running, ended = m.exec(from, sc, body).take(Normal, nil)
	skipped, ended := ended.take(continued, label)
	return append(running, skipped...), ended
}

// leaveLoop merges the ways out of a loop. Only the paths that finished it run its else clause.
func (m *Machine) leaveLoop(finished, left Results, sc *scope, label *ir.Label, otherwise []ir.Stmt, wasLong bool) Results {
	broken, rest := left.take(broke, label)
	if wasLong && !m.IgnoreApproximations {
		broken, rest = m.merge(broken, loopExits), m.merge(rest, loopExits)
	}
	return m.Merge(slices.Concat(m.exec(finished, sc, otherwise), broken, rest))
}
