package library

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

const (
	crhelperName   = "crhelper"
	crhelperObject = "crhelper.CfnResource"
	// crhelper pauses before it answers a Delete so that logs are flushed, if it has time to spare.
	crhelperSleep, crhelperSleepMargin = 120, 15
)

// The private fields of a CfnResource. It also keeps each registered function under its decorator's name, such as %create.
const (
	crhelperInitFailed    = "%failed"
	crhelperSleepOnDelete = "%sleep"
)

func crhelper() table {
	t := table{}
	for _, class := range []string{crhelperObject, "crhelper.resource_helper.CfnResource"} {
		t[class] = newCrhelper
		t[class+".__init__"] = newCrhelper
		t[class+".__call__"] = runCrhelper
		t[class+".init_failure"] = func(_ *Library, c *eval.Call) eval.Results { return setOnSelf(c, crhelperInitFailed, eval.True) }
		t[class+".generate_physical_id"] = standard(stdlib.NewValueFrom(eval.Random))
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
	c.State.SetField(self, crhelperSleepOnDelete, sleep)
	level, _ := eval.TextOf(c.Arg(1, "log_level"))
	l.logsDebug = c.Arg(1, "log_level") == nil || strings.EqualFold(level, "DEBUG") // it sets the level of the root logger
	l.resetCrhelper(c.State, self)
	return c.Return(self)
}

// resetCrhelper gives the attributes that make up the response the values that each request starts with.
func (l *Library) resetCrhelper(st *eval.State, self eval.Ref) {
	st.SetField(self, "Status", eval.String("SUCCESS"))
	st.SetField(self, "Reason", eval.String(""))
	st.SetField(self, idField, eval.String(""))
	st.SetField(self, "Data", l.NewDict(st))
}

// crhelperMember returns a constant of crhelper's modules, or nil.
func crhelperMember(module, name string) eval.Value {
	if (module == crhelperName || module == "crhelper.resource_helper") && (name == "SUCCESS" || name == "FAILED") {
		return eval.String(name)
	}
	return nil
}

func runCrhelper(l *Library, c *eval.Call) eval.Results {
	self, isObject := c.Self.(eval.Ref)
	st, event := c.State, c.Arg(0, "event")
	requestType, ok := eval.TextOf(st.Field(event, "RequestType"))
	if !ok || !isObject {
		return foreign(l, c)
	}
	requestType, failed := strings.ToLower(requestType), eval.String("FAILED")
	if seconds, ok := eval.NumberOf(st.Field(self, crhelperSleepOnDelete)); ok && requestType == "delete" && seconds > 0 {
		l.Log.Sleep = &Sleep{int(seconds), int(seconds) + crhelperSleepMargin, c.Span}
	}
	if l.logsDebug {
		l.noteLeaks(st, Leak{Span: c.Span, ByCrhelper: true}, event)
	}
	l.resetCrhelper(st, self)
	for _, name := range append([]string{"RequestType"}, echoedFields...) {
		st.SetField(self, name, st.Field(event, name))
	}
	if st.Field(self, crhelperInitFailed) == eval.True {
		return l.answerFromCrhelper(c, failed, nil)
	}
	results := l.callRegistered(c, st.Field(self, "%"+requestType))
	var endless eval.Results
	if poll := st.Field(self, "%poll_"+requestType); poll != nil {
		results = results.Then(func(st *eval.State, id eval.Value) eval.Results {
			if isFailed(st.Field(self, "Status")) {
				return st.Gives(id)
			}
			ends, unanswered := l.pollCrhelper(c.On(st), poll, id)
			endless = append(endless, unanswered...)
			return ends
		})
	}
	return append(endless, l.Merge(results).Each(func(r eval.Result) eval.Results {
		switch r.Exit {
		case eval.Normal:
			return l.answerFromCrhelper(c.On(r.State), r.State.Field(self, "Status"), r.Value)
		case eval.Throw:
			// Only a function that returns replaces the id that it may have set on the helper.
			return r.State.Handle(c.Span, func() eval.Results { return l.answerFromCrhelper(c.On(r.State), failed, r.State.Field(self, idField)) })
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
		if s, ok := v.(*eval.Scalar); !ok || s.IsTruthy() || slices.ContainsFunc(st.Alternatives(st.Field(c.Self, "Status")), isFailed) {
			return st.Gives(v)
		}
		if !st.Faulted() {
			again = append(again, st.Gives(eval.Null)...)
		}
		return nil
	})
	return ends, again
}

func isFailed(status eval.Value) bool { return StatusOf(status) == Failed }

func hasNormal(results eval.Results) bool {
	return slices.ContainsFunc(results, func(r eval.Result) bool { return r.Exit == eval.Normal })
}

func (l *Library) answerFromCrhelper(c *eval.Call, status, id eval.Value) eval.Results {
	generated := l.Given(eval.Random, "an id that crhelper makes up")
	return l.Cases(c.State, id, func(st *eval.State, id eval.Value) eval.Results {
		fallback := stdlib.FirstOf(st.Field(c.Arg(0, "event"), idField), generated)
		if s, ok := id.(*eval.Scalar); ok && s.Kind == eval.BoolKind && s.IsTruthy() {
			id, fallback = nil, generated
		}
		return l.respond(c.On(st), reply{
			via: crhelperName, status: status, id: id, data: st.Field(c.Self, "Data"), noEcho: st.Field(c.Self, "NoEcho"), fallback: fallback,
		})
	}).Giving(eval.Null)
}
