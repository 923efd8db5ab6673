package eval

import (
	"slices"

	"github.com/crlint/crlint/internal/source"
)

// A thread runs as soon as it is started. The evaluator cannot suspend one, so a thread that has to
// wait is taken back and parked, and starts afresh when some other code waits in turn. If none can
// run to its end then, one is forced: it runs as far as it gets, and stays there.

// A thread is one that is running.
type thread struct {
	isForced bool
	sleeps   bool // it has stopped to let time pass
}

// Spawn starts a call on a thread of its own. An exception in it ends the process.
func (m *Machine) Spawn(callee Value, c *Call) Results {
	started := &task{call: *c, callee: callee}
	if results, ok := m.runThread(c.State.Fork(), started, false); ok {
		return results
	}
	started.next, c.State.parked = c.State.parked, started
	return c.Return(Undefined)
}

// runThread reports false if the thread has to wait and is not forced. The task then says for what.
func (m *Machine) runThread(st *State, t *task, isForced bool) (Results, bool) {
	outer, running, deferred := m.thread, &thread{isForced: isForced}, st.deferred
	m.thread = running
	results := m.RunDetached(st, func() Results { return m.Apply(t.callee, t.call.On(st)) })
	m.thread = outer
	for i := range results {
		switch r := &results[i]; {
		case r.Exit == Halt:
			r.Value = nil
		case r.Exit == stall && !isForced:
			t.sleeps = running.sleeps
			return nil, false
		case r.Exit == stall:
			r.Exit, r.State.deferred = Normal, deferred
		}
	}
	return results, true
}

// InThread reports whether the running code was started by Spawn.
func (m *Machine) InThread() bool { return m.thread != nil }

// Sleep lets time pass. A thread that is not forced gives way to all other work.
func (m *Machine) Sleep(st *State) Results {
	if m.thread != nil && !m.thread.isForced {
		m.thread.sleeps = true
		return Results{{State: st, Exit: stall}}
	}
	return st.Gives(nil)
}

// WaitUntil runs parked threads until a test gives True. It gives False if none is left to run.
// A thread that waits gives way instead.
func (m *Machine) WaitUntil(st *State, isReady func(*State) Results) Results {
	return isReady(st).Then(func(st *State, ready Value) Results {
		switch {
		case ready == True:
			m.notePause(st)
			return st.Gives(True)
		case m.thread != nil:
			return Results{{State: st, Exit: stall}}
		case st.parked == nil:
			return st.Gives(False)
		}
		return m.Merge(m.resume(st)).Then(func(st *State, _ Value) Results { return m.WaitUntil(st, isReady) })
	})
}

// resume runs one parked thread: one that can end, else the oldest that waits for others, else the
// newest that sleeps, as those started early are usually time limits.
func (m *Machine) resume(st *State) Results {
	var parked []*task
	for t := st.parked; t != nil; t = t.next {
		parked = append(parked, t)
	}
	run := func(chosen *task, isForced bool) (Results, bool) {
		path, attempt := st.Fork(), *chosen
		path.parked = st.parked.without(func(t *task) bool { return t == chosen })
		return m.runThread(path, &attempt, isForced)
	}
	var waiting *task
	for _, t := range slices.Backward(parked) {
		if results, ok := run(t, false); ok {
			return results
		}
		if waiting == nil && !t.sleeps {
			waiting = t
		}
	}
	if waiting == nil {
		waiting = parked[0]
	}
	results, _ := run(waiting, true)
	return results
}

// Unfinished returns where a thread was started that still waits for others, if there is one.
func (st *State) Unfinished() (source.Span, bool) {
	for t := st.parked; t != nil; t = t.next {
		if !t.sleeps {
			return t.call.Span, true
		}
	}
	return source.Span{}, false
}

// HasParked reports whether some thread has yet to run.
func (st *State) HasParked() bool { return st.parked != nil }
