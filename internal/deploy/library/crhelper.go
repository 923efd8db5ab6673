package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	crhelperObject = "crhelper.CfnResource"
	// crhelper pauses before it answers a Delete so that logs are flushed, if it has time to spare.
	crhelperSleep, crhelperSleepMargin = 120, 15
)

func crhelper() table {
	t := table{}
	for _, class := range []string{crhelperObject, "crhelper.resource_helper.CfnResource"} {
		t[class] = newCrhelper
		t[class+".__init__"] = newCrhelper
		t[class+".__call__"] = runCrhelper
		t[class+".init_failure"] = func(_ *Library, c *eval.Call) eval.Results { return setOnSelf(c, "%failed", eval.True) }
		t[class+".generate_physical_id"] = standard(stdlib.Draws(eval.Random))
		t.With(class+".", "create update delete poll_create poll_update poll_delete", func(_ *Library, c *eval.Call) eval.Results {
			return setOnSelf(c, "%"+c.Callee.Member, c.Arg(0)).Giving(c.Arg(0))
		})
	}
	return t
}

func setOnSelf(c *eval.Call, name string, v eval.Value) eval.Results {
	if self, ok := c.Self.(eval.Ref); ok {
		c.State.SetField(self, name, v)
	}
	return c.Return(c.Self)
}

func newCrhelper(l *Library, c *eval.Call) eval.Results {
	self, isSubclass := c.Self.(eval.Ref)
	if !isSubclass {
		self = l.New(c.State, eval.Object{Kind: eval.Instance, Path: crhelperObject})
	}
	sleep := c.Arg(4, "sleep_on_delete")
	if sleep == nil {
		sleep = eval.Number(crhelperSleep)
	}
	c.State.SetField(self, "%sleep", sleep)
	c.State.SetField(self, "Data", l.NewDict(c.State))
	return c.Return(self)
}

func runCrhelper(l *Library, c *eval.Call) eval.Results {
	self, isObject := c.Self.(eval.Ref)
	st, event := c.State, c.Arg(0, "event")
	requestType, ok := eval.TextOf(st.Field(event, "RequestType"))
	if !ok || !isObject {
		return foreign(l, c)
	}
	requestType = strings.ToLower(requestType)
	if seconds, ok := eval.NumberOf(st.Field(self, "%sleep")); ok && requestType == "delete" && seconds > 0 {
		l.Log.Sleep = &Sleep{int(seconds), int(seconds) + crhelperSleepMargin, c.Span}
	}
	st.SetField(self, "Data", l.NewDict(st))
	if st.Field(self, "%failed") == eval.True {
		return l.answerFromCrhelper(c, "FAILED", nil)
	}
	results := l.callRegistered(c, st.Field(self, "%"+requestType))
	var endless eval.Results
	if poll := st.Field(self, "%poll_"+requestType); poll != nil {
		results = results.Then(func(st *eval.State, id eval.Value) eval.Results {
			ends, unanswered := l.pollCrhelper(c.On(st), poll, id)
			endless = append(endless, unanswered...)
			return ends
		})
	}
	return append(endless, l.Merge(results).Each(func(r eval.Result) eval.Results {
		switch r.Exit {
		case eval.Normal:
			return l.answerFromCrhelper(c.On(r.State), "SUCCESS", r.Value)
		case eval.Throw:
			return r.State.Handle(c.Span, func() eval.Results { return l.answerFromCrhelper(c.On(r.State), "FAILED", nil) })
		default:
			return eval.Results{r}
		}
	})...)
}

func (l *Library) callRegistered(c *eval.Call, function eval.Value) eval.Results {
	if function == nil {
		return c.Return(eval.Null)
	}
	return l.Invoke(c.State, c.Span, function, c.Arguments()...)
}

// pollCrhelper follows the polls to the one that returns something, as the others only repeat.
// If none can, it also gives the paths that poll for ever.
func (l *Library) pollCrhelper(c *eval.Call, poll, id eval.Value) (ends, endless eval.Results) {
	l.Log.Polls = true
	data := c.State.Field(c.Self, "Data")
	l.SetMember(c.State, data, eval.String("PhysicalResourceId"), id)
	l.SetMember(c.State, c.Arg(0, "event"), eval.String("CrHelperData"), data)
	later := c.On(c.State.Fork())
	if ends, _ = l.pollOnce(c, poll); hasNormal(ends) {
		return ends, nil
	}
	// Polls pass Data on, so a later one may find anything there, such as a count of tries.
	l.SetMember(later.State, c.Self, eval.String("Data"), l.Data(eval.Origins{}))
	l.SetMember(later.State, c.Arg(0, "event"), eval.String("CrHelperData"), l.Data(eval.Origins{}))
	if ends, endless = l.pollOnce(later, poll); hasNormal(ends) {
		return ends, nil
	}
	for _, r := range endless {
		at := c.Span
		if function, ok := poll.(*eval.Closure); ok {
			at = function.Func.Span
		}
		r.State.Fail(eval.Fault{Kind: eval.MisusedLibrary, Span: at, What: "the poll function never returns a value, which crhelper waits for"})
	}
	return ends, endless
}

// pollOnce parts the paths on which a poll ends the request from those on which crhelper polls again.
func (l *Library) pollOnce(c *eval.Call, poll eval.Value) (ends, again eval.Results) {
	ends = l.callRegistered(c, poll).Then(l.Split).Then(func(st *eval.State, v eval.Value) eval.Results {
		if s, ok := v.(*eval.Scalar); !ok || s.IsTruthy() {
			return st.Gives(v)
		}
		if !st.Faulted() {
			again = append(again, st.Gives(eval.Null)...)
		}
		return nil
	})
	return ends, again
}

func hasNormal(results eval.Results) bool {
	return slices.ContainsFunc(results, func(r eval.Result) bool { return r.Exit == eval.Normal })
}

func (l *Library) answerFromCrhelper(c *eval.Call, status string, id eval.Value) eval.Results {
	generated := l.fixed(eval.Random, "an id that crhelper makes up")
	fallback := c.State.Field(c.Arg(0, "event"), "PhysicalResourceId")
	if fallback == nil {
		fallback = generated
	}
	return l.Cases(c.State, id, func(st *eval.State, id eval.Value) eval.Results {
		if s, ok := id.(*eval.Scalar); ok && s.Kind == eval.BoolKind && s.IsTruthy() {
			id = generated
		}
		return l.respond(c.On(st), reply{"crhelper", eval.String(status), id, st.Field(c.Self, "Data"), fallback})
	}).Giving(eval.Null)
}
