package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
)

// Helpers that call helpers can cost exponentially much. So a function that has proved costly is
// run once more with its arguments widened, and later calls replay that run. A replay needs the
// function to have changed nothing that its caller can see, and all that it read to be as it was.
// The host hears nothing of a replay; it heard the same of the run.
const (
	// Past costlySteps in all, calls that differ only in unknown arguments share a summary.
	costlySteps = 6_000
	// Past ruinousSteps, so do those that differ in known strings and numbers.
	ruinousSteps = 40_000
	exactCalls   = 2 // are made first in any case
	maxSummaries = 16
)

// A callHistory is what is known of the calls of one function.
type callHistory struct {
	calls, steps int
	summaries    []*summary
	hasEffects   bool // so it cannot be summarized
}

// A summary is one run of a function.
type summary struct {
	// A call must have these in common with the run.
	scope   *scope
	key     string         // the flags of the path, and what is certain of each widened argument
	objects []Value        // the arguments that are not widened
	read    map[addr]Value // what the run found in the cells that were there before it

	cells addr // the last one that was allocated before the run
	start *State
	ends  Results
}

func (s *summary) noteRead(st *State, at addr) {
	if at <= s.cells {
		s.read[at] = st.heap.get(at)
	}
}

func (m *Machine) historyOf(function *ir.Func) *callHistory {
	h := m.histories[function]
	if h == nil {
		if h = new(callHistory); m.histories == nil {
			m.histories = map[*ir.Func]*callHistory{}
		}
		m.histories[function] = h
	}
	return h
}

// runOrReplay runs the body of a function, unless a summary stands for it.
func (m *Machine) runOrReplay(closure *Closure, c *Call) Results {
	if m.IgnoreApproximations {
		return m.runBody(closure, c)
	}
	h, steps := m.historyOf(closure.Func), m.Steps
	var results Results
	h.calls++
	isCostly, isRecursive := h.calls > exactCalls && h.steps > costlySteps, m.stack[len(m.stack)-1].entry != nil
	if isCostly && !isRecursive && !h.hasEffects {
		results = m.summarized(h, closure, c)
	}
	if results == nil {
		marks := c.State.Marks
		results = m.runBody(closure, c)
		h.hasEffects = h.hasEffects || slices.ContainsFunc(results, func(r Result) bool { return r.State.Marks != marks || !r.endsCall() })
	}
	h.steps += steps - m.Steps
	return results
}

// summarized returns nil if the call has to be run as it is.
func (m *Machine) summarized(h *callHistory, closure *Closure, c *Call) Results {
	wanted, general := m.generalize(c, h.steps > ruinousSteps)
	wanted.scope = closure.scope
	i := slices.IndexFunc(h.summaries, func(s *summary) bool { return s.fits(wanted, c.State) })
	switch {
	case i >= 0:
		return m.replay(h.summaries[i], c)
	case len(h.summaries) >= maxSummaries:
		return nil
	}
	outer := m.recording
	wanted.cells, wanted.read, wanted.start, m.recording = m.cells, map[addr]Value{}, c.State.Fork(), wanted
	wanted.ends = m.runBody(closure, general)
	m.recording = outer
	if h.hasEffects = !m.finishSummary(wanted); h.hasEffects {
		return nil
	}
	h.summaries = append(h.summaries, wanted)
	return m.replay(wanted, c)
}

// generalize returns the call with widened arguments on a path of its own, and what other calls must share with it.
func (m *Machine) generalize(c *Call, widensKnown bool) (*summary, *Call) {
	st, s, general := c.State, &summary{}, c.On(c.State.Fork())
	var key strings.Builder
	fmt.Fprint(&key, st.Marks, st.Faulted(), st.handling, st.approximate, m.Guarded(), st.HasAssumed(^Notes(0)), len(c.Args))
	widen := func(v Value) Value {
		description, ok := m.describeArgument(st, st.Resolve(v), widensKnown)
		if !ok {
			s.objects = append(s.objects, st.Resolve(v))
			key.WriteString(" same")
			return v
		}
		fmt.Fprint(&key, " ", description.Path, description.Traits, description.From.kinds&^widened, m.Only(description.From, Supplied).indexes)
		description.From = m.Widened(description.From, c.Span, "a costly function is followed once for many calls").From
		return m.Unknown(description)
	}
	general.Self, general.More = widen(c.Self), widen(c.More)
	general.Args, general.Named = slices.Clone(c.Args), slices.Clone(c.Named)
	for i, v := range c.Args {
		general.Args[i] = widen(v)
	}
	for i, named := range c.Named {
		key.WriteString(" " + named.Name)
		general.Named[i].Value = widen(named.Value)
	}
	s.key = key.String()
	return s, general
}

// describeArgument returns the unknown that can stand for an argument, if one can.
func (m *Machine) describeArgument(st *State, v Value, widensKnown bool) (Unknown, bool) {
	switch v := v.(type) {
	case *Unknown:
		description := Unknown{From: v.From, Traits: v.Traits}
		if st.possible(v) == caseTruthy {
			description.Traits |= Truthy
		}
		return description, v.Path == "" && v.Payload == nil && v.Throws == nil && (widensKnown || v.Text == "")
	case *Scalar:
		description := Unknown{From: v.From, Traits: NotNull}
		if v.Kind == StringKind {
			description.Traits = IsString
		}
		if v.IsTruthy() {
			description.Traits |= Truthy
		}
		isNumberOrText := v.Kind == NumberKind || v.Kind == StringKind
		return description, widensKnown && isNumberOrText && !v.From.Has(m.Decisive|m.Tracked)
	}
	return Unknown{}, false
}

func (s *summary) fits(wanted *summary, st *State) bool {
	if s.scope != wanted.scope || s.key != wanted.key || !slices.EqualFunc(s.objects, wanted.objects, same) {
		return false
	}
	for at, v := range s.read {
		if st.heap.get(at) != v {
			return false
		}
	}
	return true
}

// finishSummary adds the objects that a run could reach to what it read. It reports whether the run can be replayed.
func (m *Machine) finishSummary(s *summary) bool {
	roots := slices.Clone(s.objects)
	for _, v := range s.read {
		roots = append(roots, v)
	}
	for _, ref := range m.Reach(s.start, roots...).Objects {
		s.noteRead(s.start, ref.at)
	}
	for _, end := range s.ends {
		st, changesOldCell := end.State, false
		s.start.heap.eachChange(&st.heap, func(at addr, _, _ Value) { changesOldCell = changesOldCell || at <= s.cells })
		leavesWork := st.timers != s.start.timers || st.deferred != s.start.deferred || st.parked != s.start.parked
		hasEffects := changesOldCell || leavesWork || st.Marks != s.start.Marks
		if hasEffects || !end.endsCall() || m.Reach(st, end.Value).Functions != nil {
			return false
		}
	}
	return len(s.ends) > 0
}

// replay gives the caller's path each end of a summarized run.
func (m *Machine) replay(s *summary, c *Call) Results {
	m.Spend(len(s.read)/4 + len(s.ends))
	if m.recording != nil {
		for at := range s.read {
			m.recording.noteRead(c.State, at)
		}
	}
	var results Results
	for _, end := range s.ends {
		st := c.State.Fork()
		st.approximate = end.State.approximate
		if fault := end.State.fault; fault != s.start.fault {
			st.Fail(*fault)
		}
		if oldest, _ := end.State.known.suppositions(commonFacts(end.State.known, s.start.known)); oldest != nil {
			m.Suppose(st, oldest.supposed.Span, oldest.supposed.Reason)
		}
		results = append(results, Result{State: st, Exit: end.Exit, Value: m.copyFromSummary(s, end.State, st, end.Value, 0)})
	}
	return results
}

// copyFromSummary copies what a summarized run made to another path.
func (m *Machine) copyFromSummary(s *summary, from, to *State, v Value, depth int) Value {
	m.Spend(1)
	copyOf := func(v Value) Value { return m.copyFromSummary(s, from, to, v, depth+1) }
	switch v := from.Resolve(v).(type) {
	case *Unknown:
		return m.Unknown(*v)
	case *OneOf:
		alternatives := from.Alternatives(v)
		if len(alternatives) > maxAlternatives {
			return m.tooMany(m.OriginsOf(from, v))
		}
		for i, alternative := range alternatives {
			alternatives[i] = copyOf(alternative)
		}
		return m.NewSelector(len(alternatives)).Of(alternatives...)
	case Pointer:
		if v.at <= s.cells {
			return v
		}
		copied := Pointer{m.allocate(1)}
		to.heap.set(copied.at, copyOf(from.Deref(v)))
		return copied
	case Ref:
		if v.at <= s.cells {
			return v
		}
		if depth > maxSnapshot {
			return m.tooMany(m.OriginsOf(from, v))
		}
		o := *from.Object(v)
		o.Fields, o.Items, o.Extra = slices.Clone(o.Fields), slices.Clone(o.Items), copyOf(o.Extra)
		for i := range o.Fields {
			o.Fields[i].Value = copyOf(o.Fields[i].Value)
		}
		for i := range o.Items {
			o.Items[i] = copyOf(o.Items[i])
		}
		return m.New(to, o)
	default:
		return v
	}
}
