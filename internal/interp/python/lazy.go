package python

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// Generators and coroutines are objects that hold their body until it is run, and then its outcome.
const (
	generatorPath = "%generator"
	coroutinePath = "%coroutine"
	bodyField     = "%body"
	outcomeField  = "%outcome"
)

func newLazy(path string) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		return c.Return(l.New(c.State, eval.Object{Kind: eval.Instance, Path: path, Fields: []eval.Field{{Name: bodyField, Value: c.Arg(0)}}}))
	}
}

func hasPath(st *eval.State, v eval.Value, path string) bool {
	o := st.Object(v)
	return o != nil && o.Path == path
}

// IsAsync reports whether a function is an async def, whose call runs none of its body.
func IsAsync(function *eval.Closure) bool {
	if body := function.Func.Body; len(body) == 1 {
		if result, ok := body[0].(*ir.Return); ok {
			if call, ok := result.X.(*ir.Call); ok {
				builtin, _ := call.Func.(*ir.Builtin)
				return builtin != nil && builtin.Name == string(opCoroutine)
			}
		}
	}
	return false
}

func isCoroutine(st *eval.State, v eval.Value) bool { return hasPath(st, v, coroutinePath) }

func isLazy(st *eval.State, v eval.Value) bool {
	if _, isChoice := v.(*eval.OneOf); isChoice {
		return slices.ContainsFunc(st.Alternatives(v), func(v eval.Value) bool { return isLazy(st, v) })
	}
	return isCoroutine(st, v) || hasPath(st, v, generatorPath)
}

// force runs a coroutine and gives its result, or a generator and gives the list of what it yields.
// Any other value is its own result. A generator has nothing left afterwards.
func force(at eval.Site, v eval.Value) eval.Results {
	return outcomeOf(at, v).Then(func(st *eval.State, outcome eval.Value) eval.Results {
		if hasPath(st, v, generatorPath) {
			st.SetField(st.Resolve(v).(eval.Ref), outcomeField, at.NewList(st))
		}
		return st.Gives(outcome)
	})
}

// outcomeOf is force that leaves a generator its items.
func outcomeOf(at eval.Site, v eval.Value) eval.Results {
	if !isLazy(at.State, v) {
		return at.Gives(v)
	}
	return at.Cases(at.State, v, func(st *eval.State, v eval.Value) eval.Results {
		if !isLazy(st, v) {
			return st.Gives(v)
		}
		lazy := v.(eval.Ref)
		return at.Cases(st, st.Field(lazy, bodyField), func(st *eval.State, body eval.Value) eval.Results {
			if body == nil {
				return st.Gives(at.OrElse(st, st.Field(lazy, outcomeField), eval.Null))
			}
			st.SetField(lazy, bodyField, nil)
			return runToEnd(at.On(st), lazy, body).Then(func(st *eval.State, outcome eval.Value) eval.Results {
				st.SetField(lazy, outcomeField, outcome)
				return st.Gives(outcome)
			})
		})
	})
}

func runToEnd(at eval.Site, lazy eval.Ref, body eval.Value) eval.Results {
	if isCoroutine(at.State, lazy) {
		return at.Invoke(at.State, at.Span, body)
	}
	yielded := at.NewList(at.State)
	return at.Invoke(at.State, at.Span, body, &eval.Native{Call: func(c *eval.Call) eval.Results {
		c.Append(c.State, yielded, c.Arg(0))
		return c.Return(eval.Null)
	}}).Giving(yielded)
}

// forceForNext runs all of a generator of which only the next items are wanted. That is exact unless the
// generator fails, or does something that the host marks, after its first yield.
func forceForNext(at eval.Site, generator eval.Value) eval.Results {
	producer := producerOf(at.State, generator)
	if producer == nil {
		return outcomeOf(at, generator)
	}
	const reason = "a generator of which only some items are taken is run to its end at once"
	yielded, marksAtFirst := at.New(at.State, eval.Object{Kind: eval.List, Class: builtin(at.Machine, iteratorClass)}), map[eval.Marks]bool{}
	results := at.Invoke(at.State, at.Span, producer, &eval.Native{Call: func(c *eval.Call) eval.Results {
		if len(c.State.Object(yielded).Items) == 0 {
			marksAtFirst[c.State.Marks] = true
		}
		c.Append(c.State, yielded, c.Arg(0))
		return c.Return(eval.Null)
	}})
	for _, r := range results {
		if len(r.State.Object(yielded).Items) > 0 && (r.Exit != eval.Normal || !marksAtFirst[r.State.Marks]) {
			at.Approximate(r.State, at.Span, reason)
		}
		r.State.SetField(generator.(eval.Ref), outcomeField, yielded)
	}
	if !slices.ContainsFunc(results, func(r eval.Result) bool { return r.Exit == eval.Normal }) && len(marksAtFirst) > 0 {
		at.Omit(at.Span, reason)
	}
	return results.Giving(yielded)
}

// producerOf returns the function that runs a generator with a consumer, or nil if it has started.
func producerOf(st *eval.State, v eval.Value) *eval.Native {
	body, isFresh := st.Field(v, bodyField).(*eval.Closure)
	if !isFresh || !hasPath(st, v, generatorPath) {
		return nil
	}
	return &eval.Native{Call: func(c *eval.Call) eval.Results {
		// What a loop leaves of it when it ends early is not known.
		c.State.SetField(v.(eval.Ref), bodyField, nil)
		c.State.SetField(v.(eval.Ref), outcomeField, c.Data(eval.Origins{}))
		return c.Invoke(c.State, c.Span, body, c.Arg(0)).Then(func(st *eval.State, result eval.Value) eval.Results {
			st.SetField(v.(eval.Ref), outcomeField, c.NewList(st))
			return st.Gives(result)
		})
	}}
}

func await(_ *stdlib.Library, c *eval.Call) eval.Results {
	if wait := specialMethod(c.State, c.Arg(0), "__result__"); wait != nil {
		return c.Invoke(c.State, c.Span, wait)
	}
	return force(site(c), c.Arg(0))
}

// keepsLazy are the library functions that store or inspect their arguments, and do not run them.
var keepsLazy = stdlib.SetOf("append add insert setdefault iter len map filter sum isinstance type print hasattr getattr setattr callable iscoroutine isawaitable")

// forceArguments has a library that is given a generator or a coroutine run it. It returns nil if there is none.
func forceArguments(l *stdlib.Library, c *eval.Call) eval.Results {
	path := c.Callee.Path
	if strings.HasPrefix(path, "%") && !strings.HasPrefix(path, generatorPath+".") {
		return nil
	}
	if hasPath(c.State, c.Self, generatorPath) {
		return resume(l, c)
	}
	position := slices.IndexFunc(c.Args, func(v eval.Value) bool { return isLazy(c.State, v) })
	leavesItUnrun := strings.HasPrefix(path, "logging.") || path == "json.dumps" || keepsLazy[stdlib.LastOf(path)] || keepsLazy[c.Callee.Member]
	if position < 0 || leavesItUnrun {
		return nil
	}
	run := force
	if path == "next" || path == "itertools.islice" {
		run = forceForNext
	}
	return run(site(c), c.Args[position]).Then(func(st *eval.State, v eval.Value) eval.Results {
		call := c.On(st)
		call.Args = slices.Clone(c.Args)
		call.Args[position] = v
		return l.Apply(c.Callee, call)
	})
}

// resume is a method of a generator. All but close need it to be suspended, which the evaluator cannot do.
func resume(l *stdlib.Library, c *eval.Call) eval.Results {
	if !strings.HasSuffix(c.Callee.Member, "close") {
		l.Approximate(c.State, c.Span, "a generator is resumed by its method "+c.Callee.Member)
	}
	return c.Return(l.Unread(l.Inputs(c)))
}
