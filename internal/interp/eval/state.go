package eval

// Marks are the facts about a path that keep it apart from other paths.
type Marks uint16

// The marks.
const (
	// Unsure: the evaluator lost track, so the path proves nothing about what does not happen.
	Unsure Marks = 1 << iota
	// HandedOff: the response URL or a callback went to something that is out of view.
	HandedOff
	// Responded: a response was started.
	Responded
	// Delivered: the code now running waited for a response to end.
	Delivered
	// CutShort: the invocation was told to end by code that had not waited for a response.
	CutShort
	// RemovedByID: a call that removes what the request's physical id names has succeeded.
	RemovedByID
	// EmptyInput: the path takes a property that the template sets to be empty.
	EmptyInput
)

// A State is one path, or several that were merged. An operation that takes a State may change
// it; Fork it first to keep it.
type State struct {
	Marks Marks
	// Response is the library's number for the first response on the path.
	Response int
	// Literals are the origins of the properties that the template spells out.
	Literals Origins

	heap     heap
	known    *fact
	trace    *step
	fault    *Fault // the latest, handled or not
	handling bool   // a catch clause is running
	panicked Value  // what Go's recover would return
	deferred *task
	timers   *task
}

// NewState returns the state before anything has run.
func NewState() *State { return &State{} }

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

// Restart forgets the path so far and keeps its values, for a request that follows an import.
func (st *State) Restart() { st.Marks, st.trace, st.fault, st.timers = 0, nil, nil, nil }

// A task is a call that was put off: a Go defer or a JavaScript timer.
type task struct {
	next     *task
	call     Call
	callee   Value
	depth    int  // of the call stack, for a defer
	watchdog bool // a timer that waits for the invocation's deadline
}

func sameTasks(a, b *task) bool {
	for a != b {
		if a == nil || b == nil || a.call.Span != b.call.Span {
			return false
		}
		a, b = a.next, b.next
	}
	return true
}
