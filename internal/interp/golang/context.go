package golang

import (
	"strings"
	"time"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// A context is an unknown value. A path that has cancelled it, or received from its Done channel,
// assumes that it has ended. Only there does Err give an error, and a call that is given it fail.

// ofContext is the payload of a Done channel and of a cancel function.
type ofContext struct{ context eval.Value }

func (o ofContext) Contents() eval.Value { return o.context }

// derivedFrom is the payload of a context that the program has made of another.
type derivedFrom struct {
	parent      eval.Value
	key, value  eval.Value // of WithValue
	cause       eval.Value // a dict that takes what the first cancel is given
	hasDeadline bool
	outlives    bool // it does not end with its parent
}

func (d derivedFrom) Contents() eval.Value { return d.parent }

const cancelPath = "context.CancelFunc"

func contextFunctions() stdlib.Table {
	return stdlib.Table{
		cancelPath:      cancel,
		"context.Cause": stdlib.AsMethod(causeOf),
		"context.WithValue": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.Truthy, Payload: derivedFrom{parent: c.Arg(0), key: c.Arg(1), value: c.Arg(2)}}))
		},
		"context.WithoutCancel": func(l *stdlib.Library, c *eval.Call) eval.Results {
			return c.Return(l.Unknown(eval.Unknown{From: l.Inputs(c), Traits: eval.Truthy, Payload: derivedFrom{parent: c.Arg(0), outlives: true}}))
		},
	}.With("context.", "WithCancel WithCancelCause WithTimeout WithTimeoutCause WithDeadline WithDeadlineCause", func(l *stdlib.Library, c *eval.Call) eval.Results {
		context := l.Unknown(eval.Unknown{Traits: eval.Truthy, Payload: derivedFrom{parent: c.Arg(0), cause: l.NewDict(c.State), hasDeadline: !strings.HasPrefix(c.Callee.Member, "WithCancel")}})
		cancel := cancelFunction(l, context)
		results := l.NewList(c.State, context, cancel)
		if IsInstant(c.Arg(1)) {
			return noteDone(l, c.State, cancel).Giving(results)
		}
		return c.Return(results)
	})
}

// IsInstant reports whether a duration is too short for any call, as a number of seconds without its unit is.
func IsInstant(duration eval.Value) bool {
	n, isKnown := eval.NumberOf(duration)
	return isKnown && n <= float64(100*time.Microsecond)
}

func childContext(l *stdlib.Library, parent eval.Value) eval.Value {
	return l.Unknown(eval.Unknown{Traits: eval.Truthy, Payload: derivedFrom{parent: parent}})
}

func cancelFunction(l *stdlib.Library, context eval.Value) eval.Value {
	return l.Unknown(eval.Unknown{Path: cancelPath, Traits: eval.Truthy, Payload: ofContext{context}})
}

func endOf(l *stdlib.Library, context eval.Value) *eval.Unknown {
	return l.Derive(context, "has ended", eval.Unknown{Traits: eval.NotNull})
}

// HasEnded reports whether a value is a context that is certain to have ended on this path.
func HasEnded(l *stdlib.Library, st *eval.State, context eval.Value) bool {
	for {
		context = st.Resolve(context)
		if _, isUnknown := context.(*eval.Unknown); !isUnknown {
			return false
		}
		if st.AssumesTrue(endOf(l, context)) {
			return true
		}
		derived, ok := eval.PayloadOf[derivedFrom](context)
		if !ok || derived.outlives {
			return false
		}
		context = derived.parent
	}
}

// noteDone ends the context that a value belongs to, if it belongs to one.
func noteDone(l *stdlib.Library, st *eval.State, v eval.Value) eval.Results {
	if of, ok := eval.PayloadOf[ofContext](v); ok {
		// The first result is the path that assumes it has ended.
		return l.Truth(st, endOf(l, of.context))[:1].Giving(eval.Undefined)
	}
	return st.Gives(eval.Undefined)
}

func doneChannel(l *stdlib.Library, c *eval.Call) eval.Results {
	return c.Return(l.Unknown(eval.Unknown{Traits: eval.Truthy, Payload: ofContext{c.Self}}))
}

const causeField = "%cause"

func cancel(l *stdlib.Library, c *eval.Call) eval.Results {
	of, _ := eval.PayloadOf[ofContext](c.Callee)
	derived, _ := eval.PayloadOf[derivedFrom](of.context)
	if holder, hasOne := derived.cause.(eval.Ref); hasOne && !eval.IsNothing(c.Arg(0)) {
		c.State.SetField(holder, causeField, l.OrElse(c.State, c.State.Field(holder, causeField), c.Arg(0)))
	}
	return noteDone(l, c.State, c.Callee)
}

func causeOf(l *stdlib.Library, c *eval.Call) eval.Results {
	derived, _ := eval.PayloadOf[derivedFrom](c.Self)
	return l.Cases(c.State, c.State.Field(derived.cause, causeField), func(st *eval.State, cause eval.Value) eval.Results {
		switch {
		case cause != nil:
			return st.Gives(cause)
		case HasEnded(l, st, c.Self):
			return newError(l, c.On(st))
		}
		return st.Gives(eval.Null)
	})
}

// contextMethod returns a method of a context whose result is known, or nil.
func contextMethod(l *stdlib.Library, st *eval.State, context eval.Value, name string) eval.Value {
	switch derived, isDerived := eval.PayloadOf[derivedFrom](context); {
	case name == "Err" && HasEnded(l, st, context):
		return &eval.Native{Call: func(c *eval.Call) eval.Results { return newError(l, c) }}
	case name == "Err" && derived.hasDeadline && !l.IgnoreApproximations:
		return &eval.Native{Call: func(c *eval.Call) eval.Results {
			late := c.On(c.State.Fork())
			l.Suppose(late.State, c.Span, "it is not known whether the context's time has run out")
			return append(c.Return(eval.Null), newError(l, late)...)
		}}
	case name == "Value" && isDerived:
		return &eval.Native{Call: func(c *eval.Call) eval.Results { return contextValue(l, c, context) }}
	}
	return nil
}

func contextValue(l *stdlib.Library, c *eval.Call, context eval.Value) eval.Results {
	return l.Cases(c.State, context, func(st *eval.State, context eval.Value) eval.Results {
		derived, isDerived := eval.PayloadOf[derivedFrom](context)
		_, isLibraryKey := c.Arg(0).(*eval.Unknown)
		switch from := l.OriginsOf(st, context); {
		case !isDerived && (isLibraryKey || from.Has(eval.Unread)):
			return st.Gives(l.Unread(from))
		case !isDerived:
			return st.Gives(eval.Null)
		case derived.key != nil && isSameKey(st, derived.key, c.Arg(0)):
			return st.Gives(derived.value)
		}
		return contextValue(l, c.On(st), derived.parent)
	})
}

// isSameKey compares two keys of a context, which are scalars or else empty structs as a rule.
func isSameKey(st *eval.State, a, b eval.Value) bool {
	x, xIsScalar := st.Deref(a).(*eval.Scalar)
	y, yIsScalar := st.Deref(b).(*eval.Scalar)
	if xIsScalar && yIsScalar {
		return x.Text == y.Text && x.Number == y.Number
	}
	if s, t := dynamicType(st, a), dynamicType(st, b); s != nil && t != nil {
		return s.Name == t.Name
	}
	if u, ok := a.(*eval.Unknown); ok && u.Path != "" {
		return u.Path == stdlib.PathOf(b)
	}
	return a == b
}

// FailAsCancelled throws the error of a call whose context has ended.
func FailAsCancelled(l *stdlib.Library, c *eval.Call) eval.Results {
	l.Blame(c.State, c.Span, nil, "a call is made with a context that has ended")
	return c.State.Throws(&eval.Exception{})
}
