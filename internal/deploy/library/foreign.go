package library

import (
	"slices"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// methodBehaviour returns the behaviour of a method that does more than its namesake among strings and
// collections would, or nil.
func (l *Library) methodBehaviour(c *eval.Call) behaviour {
	name := c.Callee.Member
	if sendsGoRequest(c) {
		return sendGoRequest
	}
	if stdlib.IsForeign(c) {
		isPlainData := c.State.Object(c.Self) != nil
		if !isPlainData && (EffectOf(name) == Removes || l.OriginsOf(c.State, c.Arguments()...).Has(origin.ResponseURL)) {
			return standard(stdlib.CallByName)
		}
		return nil
	}
	if editsInPlace(name) {
		l.noteEdit(c.State, c.Callee.From, append([]eval.Value{eval.String(name)}, c.Arguments()...)...)
	}
	// What an AWS call returned, and can be removed, is an item of a boto3 collection.
	isRemovedItem := c.Callee.From.Has(origin.Lookup|origin.Creation) && EffectOf(name) == Removes && name != "close"
	if isRemovedItem && l.StandardMethod(c) == nil && !l.HandsOver(l.Reach(c.State, c.Arguments()...)) {
		return func(l *Library, c *eval.Call) eval.Results {
			return l.awsCall(c, request{Operation: Operation{Name: name, Form: ResourceAction}, written: unknownService + "." + name})
		}
	}
	return nil
}

// foreign calls code that is out of view.
func foreign(l *Library, c *eval.Call) eval.Results {
	if sendsGoRequest(c) {
		return sendGoRequest(l, c)
	}
	if call, ok := clientCall(l, c); ok {
		return l.callClient(c, call)
	}
	st, reach := c.State, l.Reach(c.State, append(c.Arguments(), c.Self)...)
	isGivenRequest := reach.From.Has(origin.ResponseURL) && !onlyInspects(c.Callee.Member)
	if !isGivenRequest {
		if results := l.CallWrapped(c); results != nil {
			return results
		}
	}
	call := l.Log.addCall(Call{
		Name: stdlib.NameOf(c), Channel: Foreign, Effect: foreignEffect(c.Callee.Member),
		Span: c.Span, From: reach.From, ByID: reach.From.Has(origin.PhysicalID) && !reach.From.Has(origin.ResponseURL),
	})
	l.Lend(call.Name, c.Span, reach.Functions...)
	callbacks := stdlib.Callbacks(c)
	_, isWrapper := c.Callee.Payload.(stdlib.Wrapped)
	switch {
	case isGivenRequest:
		l.handOff(st, call, "the request is given to ")
	case isWrapper, reach.Functions != nil && !l.serving,
		slices.ContainsFunc(reach.Functions, func(f eval.Value) bool { return !slices.Contains(callbacks, f) && !l.onlyComputes(c, f) }):
		l.handOff(st, call, "a function is given to ")
	}
	// Foreign code is taken to leave the request as it is.
	isRequest := func(v eval.Value) bool { return st.Field(v, "RequestType") != nil }
	l.ForgetContents(st, slices.DeleteFunc(slices.Clone(c.Arguments()), isRequest), reach)

	var failed eval.Results
	// Such a failure only serves to reach the handler's error path.
	if l.Guarded() && l.Function.Fails == nil && !st.Is(Responded|HandedOff) && len(callbacks) == 0 {
		failed = l.failure(st.Fork(), eval.ForeignFailed, call)
	}
	wasFaulted := st.Faulted()
	return append(l.followCallbacks(c, call).Then(func(st *eval.State, returned eval.Value) eval.Results {
		// A library such as one that retries is taken to hand on the error that its callback returns.
		if err := errorResult(st, returned); err != nil && !wasFaulted && c.Syntax != nil && c.Syntax.Fails {
			return l.Deliver(c.On(st), func(c *eval.Call) eval.Results { return c.State.Throws(err) })
		}
		from := reach.From
		if isGivenRequest { // the result need not depend on every field of it
			from = l.Without(from, origin.RequestID)
		}
		result := l.ForeignResult(c.On(st), l.Without(from.Union(l.OriginsOf(st, returned)), origin.Content))
		if u, ok := result.(*eval.Unknown); ok && len(callbacks) == 1 && len(c.Arguments()) == 1 {
			u.Payload = stdlib.Wrapped{Function: callbacks[0]}
		}
		return st.Gives(result)
	}), failed...)
}

// handOff notes that code out of view may answer, or do the request's work.
func (l *Library) handOff(st *eval.State, call *Call, what string) {
	st.Marks |= HandedOff
	call.Effect = Runs
	l.Log.addHandOff(call)
	if l.serving {
		l.Omit(call.Span, what+call.Name+", whose code is out of view")
	}
}

// followCallbacks follows the functions that foreign code is given during a request. If one of them
// responds, it is up to that code whether and when that happens.
func (l *Library) followCallbacks(c *eval.Call, call *Call) eval.Results {
	if !l.serving {
		return c.Return(nil)
	}
	hadResponded := c.State.Is(Responded)
	results := l.FollowCallbacks(c)
	for _, r := range results {
		if r.State.Is(Responded) && !hadResponded {
			l.handOff(r.State, call, "the function that responds is given to ")
		}
	}
	return results
}

// onlyComputes tries out a function that foreign code finds among its options, such as one that says
// which errors to retry. If it leaves no trace, it does not matter when it is called.
func (l *Library) onlyComputes(c *eval.Call, function eval.Value) bool {
	if l.isProbing {
		return false
	}
	leavesTrace := func(r eval.Result) bool {
		return r.State.Marks&^EmptyInput != c.State.Marks&^EmptyInput || r.State.HasChangedSince(c.State)
	}
	ends, log := l.tryOut(c, function, eval.Origins{})
	return !slices.ContainsFunc(ends, leavesTrace) && !slices.ContainsFunc(log.Calls, func(call *Call) bool { return call.Effect.Changes() })
}

// tryOut calls a function with unknown arguments of some origins, on a path and a log of its own.
func (l *Library) tryOut(c *eval.Call, function eval.Value, from eval.Origins) (eval.Results, *Log) {
	log, visited := l.Log, l.Visited
	l.Log, l.Visited, l.isProbing = &Log{}, map[ir.Stmt]struct{}{}, true
	defer func() { l.Log, l.Visited, l.isProbing = log, visited, false }()
	return l.FollowCallback(c.On(c.State.Fork()), function, from), l.Log
}

// doubtSilence hands off the paths that end without a response, if a library holds a function that
// would send one. Whether the library calls that function is out of view.
func (l *Library) doubtSilence(ends eval.Results, event eval.Value) {
	isSilent := func(end eval.Result) bool { return !end.State.Is(Responded | HandedOff) }
	first := slices.IndexFunc(ends, isSilent)
	if first < 0 {
		return
	}
	st := ends[first].State
	for _, loan := range l.UncalledLoans() {
		var log *Log
		l.Aside(func() {
			_, log = l.tryOut(&eval.Call{Machine: l.Machine, State: st, Span: loan.Span, Callee: l.Data(eval.Origins{})}, loan.Function, l.OriginsOf(st, event))
		})
		if log.Responses == nil {
			continue
		}
		l.Omit(loan.Span, "a function that responds is given to "+loan.To+", whose code is out of view")
		for _, end := range ends {
			if isSilent(end) {
				end.State.Marks |= HandedOff
			}
		}
		return
	}
}

// errorResult returns the error among what a function has returned, or nil.
func errorResult(st *eval.State, v eval.Value) eval.Value {
	if list := st.Object(v); list != nil && len(list.Items) > 0 {
		v = list.Items[len(list.Items)-1]
	}
	if v = st.Resolve(v); st.Faulted() && golang.IsError(st, v) {
		return v
	}
	return nil
}

// onlyInspects guesses from a name that foreign code checks, copies or prints what it is given.
func onlyInspects(member string) bool {
	words := splitWords(member)
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !inspectingWords()[word] })
}

var inspectingWords = sync.OnceValue(func() stdlib.Set {
	return stdlib.SetOf(`validate validator validated parse safe sync async model obj schema assert valid is dump dumps sdump stringify
		serialize marshal json yaml pformat pprint inspect redact mask sanitize clone deep copy struct`)
})

// foreignEffect guesses from a name whether foreign code could change something.
func foreignEffect(member string) Effect {
	words, effect := splitWords(member), EffectOf(member)
	if len(words) == 0 {
		return Runs
	}
	isConstructor := unicode.IsUpper(rune(member[0])) && effect == Creates && words[0] != "create"
	if effect == Reads || pureVerbs()[words[0]] || isConstructor {
		return Reads
	}
	return Runs
}

var pureVerbs = sync.OnceValue(func() stdlib.Set {
	return stdlib.SetOf("new parse dump dumps loads safe format to from as join split string stringify render connect cursor close client logger")
})
