package eval

// A task is a call that was put off: a deferred one, a timer or a parked thread. Tasks form a
// list, newest first, that paths share.
type task struct {
	next   *task
	call   Call
	callee Value

	depth int // of a deferred call: how deep the call stack was

	turn       int     // of a timer: how often in a row it has set itself again
	delay      float64 // of a timer that fires once: how long it waits, or 0 if that is not known
	isWatchdog bool    // of a timer: it waits for the program's Deadline

	sleeps bool // of a thread: it waits for time to pass, and not for other threads
}

// sameTasks reports whether two lists hold calls from the same places.
func sameTasks(a, b *task) bool {
	for a != b {
		if a == nil || b == nil || a.call.Span != b.call.Span {
			return false
		}
		a, b = a.next, b.next
	}
	return true
}

// without returns a copy of the list that lacks some tasks.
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
