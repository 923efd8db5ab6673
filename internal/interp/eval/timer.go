package eval

import "github.com/crlint/crlint/internal/source"

// maxTimers bounds how many timers run while one thing is awaited; polling sets them for ever.
const maxTimers = 4

// SetTimer puts a call off until the program has nothing else to do. A watchdog is a timer that
// waits for the program's Deadline.
func (st *State) SetTimer(callback Value, c Call, watchdog bool) {
	st.timers = &task{next: st.timers, call: c, callee: callback, watchdog: watchdog}
}

// ClearTimer cancels the timers that one call set.
func (st *State) ClearTimer(site source.Span) {
	st.timers = st.timers.without(func(t *task) bool { return t.call.Span == site })
}

func (t *task) without(unwanted func(*task) bool) *task {
	if t == nil {
		return nil
	}
	rest := t.next.without(unwanted)
	if unwanted(t) {
		return rest
	}
	kept := *t
	kept.next = rest
	return &kept
}

// fireTimer runs the newest timer: those set early are usually time limits for the others.
func (m *Machine) fireTimer(st *State) Results {
	timer := st.timers
	st.timers = timer.next
	return m.Later(st, func() Results {
		if m.Observer != nil {
			m.Observer.Paused(st)
		}
		return m.Apply(timer.callee, timer.call.On(st))
	})
}

// Drain runs the timers that are left. A watchdog does not fire on a path that has one of the marks.
func (m *Machine) Drain(results Results, finished Marks) Results {
	for range maxTimers {
		results = m.Merge(results.Then(func(st *State, v Value) Results {
			if st.Is(finished) {
				st.timers = st.timers.without(func(t *task) bool { return t.watchdog })
			}
			if st.timers == nil {
				return st.Gives(v)
			}
			return m.fireTimer(st).Giving(v)
		}))
	}
	for _, r := range results {
		if r.State.timers != nil && r.Exit == Normal {
			m.Approximate(r.State, r.State.timers.call.Span, "timers keep being set")
		}
	}
	return results
}
