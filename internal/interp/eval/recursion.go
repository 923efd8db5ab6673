package eval

import "slices"

// Recursion is followed this far. Past that it is treated as a loop is: what still changes is
// widened for one more level, and a call that only repeats the one above it is dropped.
const (
	maxSameSite     = 2
	maxSameFunction = 4
	maxWalk         = 6  // into known objects, which end
	maxModelDepth   = 8  // in code without places, whose calls all share one site
	maxCounted      = 12 // with a known number that changes, if that is cheap
)

// A recursiveStart is how a recursive call began.
type recursiveStart struct {
	state     *State
	arguments []Value
	cells     addr // the last one that was allocated
	steps     int  // the budget when the recursion began
	isWidened bool
}

// boundRecursion returns what a call gives if it is too deep to be made. It may widen the arguments instead.
func (m *Machine) boundRecursion(call *activation, closure *Closure, c *Call) (results Results, isCut bool) {
	var above *activation
	sameFunction, sameSite, isWalking := 0, 0, call.walks != nil
	for i := range m.stack {
		if a := &m.stack[i]; a.function == call.function {
			above, sameFunction = a, sameFunction+1
			if a.site == call.site {
				sameSite, isWalking = sameSite+1, isWalking && a.walks != call.walks
			}
		}
	}
	if above == nil {
		return nil, false
	}
	call.entry = &recursiveStart{cells: m.cells, steps: m.Steps}
	defer func() { call.entry.state, call.entry.arguments = c.State.Fork(), c.Arguments() }()
	if above.entry == nil {
		return nil, false
	}
	call.entry.steps, call.entry.isWidened = above.entry.steps, above.entry.isWidened
	isShallow := sameFunction < maxSameFunction && sameSite < maxSameSite
	if isWalking {
		isShallow = sameFunction < maxWalk
	}
	isModel := !call.function.Span.IsValid()
	isCheap := above.entry.steps-m.Steps < loopSteps/4
	isProgressing := above.scope != call.scope || countsOn(above.entry.arguments, c.Arguments())
	if isShallow || isModel && sameFunction < maxModelDepth || isCheap && isProgressing && sameFunction < maxCounted {
		return nil, false
	}

	isLikeLoop := above.scope == call.scope && above.self == call.self && repeats(above.entry, c)
	if isLikeLoop && !m.IgnoreApproximations {
		if hasChanged := m.widenCall(above.entry, c); !hasChanged {
			return nil, true // the call above has covered this one
		}
		if !above.entry.isWidened {
			call.entry.isWidened = true
			return nil, false
		}
	}
	// Recursion over plain data only computes. Any other might do what the host is watching for.
	reach := m.Reach(c.State, append(c.Arguments(), c.Self)...)
	if reach.From.Has(m.Tracked) || reach.Functions != nil || closure.scope.parent != nil {
		m.Suppose(c.State, c.Span, cutShort)
	}
	return c.Return(m.Widened(m.Unread(reach.From).From, c.Span, cutShort)), true
}

// countsOn reports whether some argument is a known number, and another one than in the call above.
func countsOn(above, arguments []Value) bool {
	for i := range min(len(above), len(arguments)) {
		a, wasNumber := NumberOf(above[i])
		if b, isNumber := NumberOf(arguments[i]); wasNumber && isNumber && a != b {
			return true
		}
	}
	return false
}

// repeats reports whether a call has arguments like those of the call above: as many, and no
// object that existed then but was not passed then. Such an object would be new work.
func repeats(above *recursiveStart, c *Call) bool {
	arguments := c.Arguments()
	for i, v := range arguments {
		if ref, isObject := c.State.Resolve(v).(Ref); i >= len(above.arguments) || isObject && ref.at <= above.cells && v != above.arguments[i] {
			return false
		}
	}
	return len(arguments) == len(above.arguments)
}

// widenCall widens the path and the arguments, and reports whether any known value had changed.
func (m *Machine) widenCall(above *recursiveStart, c *Call) bool {
	step := widening{Machine: m, before: above.state, after: c.State, span: c.Span}
	step.run()
	c.Args, c.Named = slices.Clone(c.Args), slices.Clone(c.Named)
	for i := range c.Args {
		c.Args[i] = step.value(above.arguments[i], c.Args[i])
	}
	for i := range c.Named {
		c.Named[i].Value = step.value(above.arguments[len(c.Args)+i], c.Named[i].Value)
	}
	return step.changed || step.grew
}
