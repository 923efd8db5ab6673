package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	boxError ir.Intrinsic = "%error"    // (pointer): the pointer, where it is returned as an error
	sentinel ir.Intrinsic = "%sentinel" // (): an error that is made as a package loads
)

// ownError is the class of an error that the program makes from a text. All that it wraps is known.
const ownError = "errors.New"

func errorFunctions() stdlib.Table {
	return stdlib.Table{
		"errors.Join":    func(l *stdlib.Library, c *eval.Call) eval.Results { return joinErrors(l, c, nil) },
		"errors.Is":      stdlib.SplitFirstArg(errorsIs),
		"errors.As":      stdlib.SplitFirstArg(errorsAs),
		"errors.AsType":  stdlib.SplitFirstArg(findOfType),
		"errors.Unwrap":  stdlib.SplitFirstArg(unwrap),
		"fmt.Errorf":     errorf,
		string(boxError): stdlib.SplitFirstArg(asError),
		string(sentinel): func(_ *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(&eval.Exception{Classes: []string{ownError}, IsSentinel: true})
		},
	}.
		With("", "errors.New github.com/pkg/errors.New github.com/pkg/errors.Errorf", errorf).
		With("github.com/pkg/errors.", "Wrap Wrapf WithStack WithMessage WithMessagef Cause", func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.OrNothing(c.Arg(0)))
		})
}

// isSentinel reports whether a call makes an error for a package's variable, which other errors are compared with.
func (l *lowerer) isSentinel(e *ast.CallExpr) bool {
	name := l.libraryName(e.Fun)
	makesError := name == "errors.New" || name == "fmt.Errorf" || name == "github.com/pkg/errors.New"
	isAtTopLevel := l.scope.Frame == l.out.Frame
	return makesError && isAtTopLevel && len(e.Args) == 1
}

// IsError reports whether a value is certain to be an error.
func IsError(st *eval.State, v eval.Value) bool {
	_, isException := v.(*eval.Exception)
	return isException || methodOf(dynamicType(st, v), "Error") != nil || st.Field(v, "error") != nil // the last embeds one
}

// raise is the Go counterpart of raising: what follows is an error path.
func raise(l *stdlib.Library, c *eval.Call, err *eval.Exception) eval.Results {
	if l.ErrorsAreFaults && !c.State.Faulted() {
		c.Blame(c.State, c.Span, nil, "an error is returned")
	}
	return c.Return(err)
}

// newError gives an error of which nothing more is known.
func newError(l *stdlib.Library, c *eval.Call) eval.Results { return raise(l, c, &eval.Exception{}) }

// errorf gives an error that wraps the operands of %w.
func errorf(l *stdlib.Library, c *eval.Call) eval.Results {
	format, isKnown := eval.TextOf(c.Arg(0))
	if len(c.Args) > 1 && (!isKnown || strings.Contains(format, "%[")) || c.More != nil {
		return newError(l, c)
	}
	var wrapped []eval.Value
	for i, verb := range verbsOf(format) {
		if verb == 'w' && i+1 < len(c.Args) {
			wrapped = append(wrapped, c.Args[i+1])
		}
	}
	return splitEach(l, c.State, wrapped, nil, func(st *eval.State, wrapped []eval.Value) eval.Results {
		err := wrapping(wrapped)
		if len(err.Causes) > 0 && !slices.ContainsFunc(err.Causes, mayBeFailure) {
			return st.Gives(err) // like what it wraps, it may only be a signal to the caller
		}
		return raise(l, c.On(st), err)
	})
}

// splitEach calls next for each combination of the alternatives of some values.
func splitEach(l *stdlib.Library, st *eval.State, values, done []eval.Value, next func(*eval.State, []eval.Value) eval.Results) eval.Results {
	if len(values) == 0 {
		return next(st, done)
	}
	return l.Cases(st, values[0], func(st *eval.State, v eval.Value) eval.Results {
		return splitEach(l, st, values[1:], append(slices.Clip(done), v), next)
	})
}

// wrapping returns an error that wraps others. It keeps only the links that a test could find, so that most paths have equal errors.
func wrapping(errs []eval.Value) *eval.Exception {
	outer := &eval.Exception{Classes: []string{ownError}}
	for _, err := range errs {
		for _, link := range chainOf(err) {
			isRepeated := slices.Contains(outer.Causes, link) || isLibraryError(link) && slices.ContainsFunc(outer.Causes, isLibraryError)
			if !isRepeated {
				outer.Causes = append(outer.Causes, link)
			}
		}
	}
	return outer
}

// chainOf returns those of an error and its causes that errors.Is or errors.As could be looking for.
func chainOf(err eval.Value) []eval.Value {
	if e, ok := err.(*eval.Exception); ok && !e.IsSentinel && !isLibraryError(e) {
		return e.Causes
	}
	if eval.IsNothing(err) {
		return nil
	}
	return []eval.Value{err}
}

func isLibraryError(err eval.Value) bool {
	e, ok := err.(*eval.Exception)
	return ok && !slices.Contains(e.Classes, ownError)
}

func mayBeFailure(err eval.Value) bool {
	_, isUnknown := err.(*eval.Unknown)
	return isUnknown || isLibraryError(err)
}

// joinErrors wraps the arguments that are errors, together with those found so far.
func joinErrors(l *stdlib.Library, c *eval.Call, found eval.Value) eval.Results {
	if len(c.Args) == 0 {
		if found == nil && c.State.Faulted() {
			return c.Return(l.Either(c.State, c.More, eval.Null))
		}
		return c.Return(l.OrElse(c.State, found, eval.Null))
	}
	return l.Cases(c.State, c.Args[0], func(st *eval.State, err eval.Value) eval.Results {
		rest := c.On(st)
		rest.Args = c.Args[1:]
		switch _, isUnknown := err.(*eval.Unknown); {
		case eval.IsNothing(err) || isUnknown && (!st.Faulted() || found != nil):
			return joinErrors(l, rest, found)
		case found == nil:
			return joinErrors(l, rest, err)
		}
		return joinErrors(l, rest, wrapping([]eval.Value{found, err}))
	})
}

// asError makes an error of a nil pointer: the interface that holds it is not nil.
func asError(l *stdlib.Library, c *eval.Call) eval.Results {
	if c.Arg(0) == eval.Null {
		return newError(l, c)
	}
	return c.Return(c.Arg(0))
}

func unwrap(l *stdlib.Library, c *eval.Call) eval.Results {
	if method := methodOf(dynamicType(c.State, c.Arg(0)), "Unwrap"); method != nil {
		return callMethod(l.Machine, c.State, c.Span, method, c.Arg(0))
	}
	if isLibraryError(c.Arg(0)) {
		return c.Return(l.Data(l.Inputs(c)))
	}
	if chain := chainOf(c.Arg(0)); len(chain) > 0 {
		return c.Return(chain[0])
	}
	return c.Return(eval.Null)
}

// maxUnwraps bounds a chain of the program's own Unwrap methods.
const maxUnwraps = 4

// search gives the first result of test, over a chain of errors, that is not nil.
func search(l *stdlib.Library, c *eval.Call, chain []eval.Value, depth int, test func(*eval.State, eval.Value) eval.Results) eval.Results {
	if len(chain) == 0 {
		return c.Return(nil)
	}
	return test(c.State, chain[0]).Then(func(st *eval.State, found eval.Value) eval.Results {
		method := methodOf(dynamicType(st, chain[0]), "Unwrap")
		switch {
		case found != nil:
			return st.Gives(found)
		case method == nil:
			return search(l, c.On(st), chain[1:], depth, test)
		case depth == maxUnwraps:
			l.Approximate(st, c.Span, "a chain of errors is too long to follow")
			return st.Gives(nil)
		}
		return callMethod(l.Machine, st, c.Span, method, chain[0]).Then(l.Split).Then(func(st *eval.State, inner eval.Value) eval.Results {
			if list := st.Object(inner); list != nil && list.Kind == eval.List {
				inner = wrapping(append(slices.Clip(list.Items), list.Extra))
			}
			return search(l, c.On(st), slices.Concat(chainOf(inner), chain[1:]), depth+1, test)
		})
	})
}

// ifTrue gives v on the paths where a condition holds, and nil on the others.
func ifTrue(l *stdlib.Library, conditions eval.Results, v eval.Value) eval.Results {
	return conditions.Then(l.Truth).Then(func(st *eval.State, holds eval.Value) eval.Results {
		if holds.(*eval.Scalar).IsTruthy() {
			return st.Gives(v)
		}
		return st.Gives(nil)
	})
}

func errorsIs(l *stdlib.Library, c *eval.Call) eval.Results {
	err, target := c.Arg(0), c.Arg(1)
	if err == target {
		return c.Return(eval.True)
	}
	return search(l, c, chainOf(err), 0, func(st *eval.State, link eval.Value) eval.Results {
		_, isLibraryTarget := target.(*eval.Unknown)
		switch method := methodOf(dynamicType(st, link), "Is"); {
		case link == target:
			return st.Gives(eval.True)
		case method != nil:
			return ifTrue(l, callMethod(l.Machine, st, c.Span, method, link, target), eval.True)
		case isLibraryTarget && !mayBeFailure(link), isLibraryError(link) && st.Object(target) != nil: // the latter is compared by its address
			return st.Gives(nil)
		}
		return ifTrue(l, l.Equal(st, link, target, c.Span), eval.True)
	}).Then(func(st *eval.State, found eval.Value) eval.Results { return st.Gives(eval.Bool(found != nil)) })
}

// findOfType gives a list of the first error of the sought type, and whether there is one.
func findOfType(l *stdlib.Library, c *eval.Call) eval.Results {
	sought := typeArgumentOf(c)
	isOwnType := sought != nil && sought.Kind != ir.ExternalType && sought.Kind != ir.AnyType
	return search(l, c, chainOf(c.Arg(0)), 0, func(st *eval.State, link eval.Value) eval.Results {
		_, isException := link.(*eval.Exception)
		switch t := dynamicType(st, link); {
		case isException && (isOwnType || !isLibraryError(link)):
			return st.Gives(nil)
		case t != nil && t.Kind != ir.ExternalType && sought != nil:
			if t.Name == sought.Name || sought.Kind == ir.AnyType && implements(t, sought) == eval.Yes {
				return st.Gives(l.NewList(st, link, eval.True))
			}
			return st.Gives(nil)
		}
		matches := eval.Unknown{From: l.Only(l.OriginsOf(st, link), eval.Failure)}
		if sought != nil {
			matches.Text = sought.Name
		}
		return st.Gives(l.NewList(st, l.Data(l.OriginsOf(st, link)), l.Unknown(matches)))
	}).Then(func(st *eval.State, found eval.Value) eval.Results {
		if found == nil {
			found = l.NewList(st, eval.Null, eval.False)
		}
		return st.Gives(found)
	})
}

func errorsAs(l *stdlib.Library, c *eval.Call) eval.Results {
	return findOfType(l, c).Then(func(st *eval.State, found eval.Value) eval.Results {
		outcome := st.Object(found).Items
		if outcome[1] != eval.False {
			st.Store(c.Arg(1), outcome[0])
		}
		return st.Gives(outcome[1])
	})
}
