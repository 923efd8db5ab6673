package stdlib

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// A Loan is a function of the program that a library has been given, and may call at any later time.
type Loan struct {
	Function eval.Value
	To       string
	Span     source.Span
}

// Lend notes that a library has some functions.
func (l *Library) Lend(to string, span source.Span, functions ...eval.Value) {
	const maxLoans = 64
	for _, function := range functions {
		code := closureIn(function)
		isNoted := func(loan Loan) bool { return closureIn(loan.Function).Func == code.Func }
		if code != nil && len(l.loans) < maxLoans && !slices.ContainsFunc(l.loans, isNoted) {
			l.loans = append(l.loans, Loan{function, to, span})
		}
	}
}

// UncalledLoans returns those whose function has not run since Visited was last reset.
func (l *Library) UncalledLoans() []Loan {
	return slices.DeleteFunc(slices.Clone(l.loans), func(loan Loan) bool {
		body := closureIn(loan.Function).Func.Body
		if len(body) == 0 {
			return true
		}
		_, hasRun := l.Visited[body[0]]
		return hasRun
	})
}

func closureIn(function eval.Value) *eval.Closure {
	if bound, ok := function.(*eval.Bound); ok {
		return closureIn(bound.Func)
	}
	closure, _ := function.(*eval.Closure)
	return closure
}

// keptCode returns the origin of what a library computes from collections or objects that hold the program's
// code. The result may hold that code too, so callOfLostCode does not let a call of it pass.
func (l *Library) keptCode(c *eval.Call) eval.Origins {
	isObject := func(v eval.Value) bool { return c.State.Object(v) != nil }
	if c.Callee == nil || l.IgnoreApproximations || !slices.ContainsFunc(c.Arguments(), isObject) {
		return eval.Origins{}
	}
	reach := l.Reach(c.State, c.Arguments()...)
	holdsCode := reach.Functions != nil
	for _, ref := range reach.Objects {
		if class, isOwn := c.State.Object(ref).Class.(*eval.Class); isOwn && class.Def.Span.IsValid() {
			if holdsCode = true; !slices.Contains(l.keptClasses, class) {
				l.keptClasses = append(l.keptClasses, class)
			}
		}
	}
	if !holdsCode {
		return eval.Origins{}
	}
	return l.Widened(eval.Origins{}, c.Span, "the program's own functions or objects pass through "+NameOf(c)+", which is not followed").From
}

// callOfLostCode records a call of a value that stands for functions or objects which the evaluator has lost sight of.
func (l *Library) callOfLostCode(c *eval.Call) {
	hasMethod := func(class *eval.Class) bool {
		method, _ := l.Inherited(c.State, class, c.Callee.Member)
		return method != nil
	}
	if lost := l.Widening(c.Callee.From); lost != nil && (c.Callee.Member == "" || slices.ContainsFunc(l.keptClasses, hasMethod)) {
		l.Approximate(c.State, lost.Span, lost.Reason)
	}
}
