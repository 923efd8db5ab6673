package eval

// Marks are flags that the host defines and sets on a path. Paths whose marks differ are not merged.
type Marks uint32

// A State is one path, or several that were merged. An operation that takes a State may change
// it; Fork it first to keep it.
type State struct {
	Marks Marks
	// Memo is a number that the host keeps with the path. A merge keeps that of the first path.
	Memo int

	heap     heap
	known    *fact // what it has assumed
	trace    *traceNode
	fault    *Fault // the latest, handled or not
	handling bool   // a catch clause is running
	panicked *panicking
	deferred *task
	timers   *task
	parked   *task // threads that wait

	approximate  bool // see Machine.Approximate; a merge keeps such paths apart from the others
	isEarly      bool // see Machine.Late; likewise kept apart
	waitsAtLatch bool // see supposeWaiting; likewise kept apart, or the merge would pass for a real path
}

// NewState returns the state before anything has run.
func NewState() *State {
	st := &State{}
	st.heap.set(edits.at, noEdits)
	return st
}

// Fork returns an independent copy.
func (st *State) Fork() *State {
	other := *st
	other.heap = st.heap.fork()
	return &other
}

// Is reports whether the path has any of the marks.
func (st *State) Is(marks Marks) bool { return st.Marks&marks != 0 }

// Faulted reports whether something has gone wrong on the path, even if it was handled.
func (st *State) Faulted() bool { return st.fault != nil }

// IsHandling reports whether a catch clause is running.
func (st *State) IsHandling() bool { return st.handling }

// Restart forgets the path so far and keeps its values, for a call that follows the loading of the program.
// If those may be wrong, the path stays approximate.
func (st *State) Restart() {
	st.parked = nil
	st.Marks, st.trace, st.fault, st.timers = 0, nil, nil, nil
}

// HasChangedSince reports whether the path has changed a variable or object that an earlier state had.
func (st *State) HasChangedSince(earlier *State) bool {
	hasChanged := false
	earlier.heap.eachChange(&st.heap, func(_ addr, before, _ Value) { hasChanged = hasChanged || before != nil })
	return hasChanged
}
