package library

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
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
	if l.Function.Language == aws.Node && mayLoadOwnModule(c) {
		l.Omit(c.Span, "a module is loaded by a name that is computed")
	}
	isPromise := func(ref eval.Ref) bool { return st.IsPromise(ref) }
	if st.Is(Responded) && !st.Is(Delivered) && slices.ContainsFunc(reach.Objects, isPromise) {
		l.Approximate(st, c.Span, "it is not known whether "+stdlib.NameOf(c)+" waits for the promise that it is given")
	}
	call := l.Log.addCall(Call{
		Name: stdlib.NameOf(c), Channel: Foreign, Effect: foreignEffect(c.Callee.Member),
		Span: c.Span, From: reach.From, ByID: isGivenOnlyID(reach.From),
	})
	l.Lend(call.Name, c.Span, reach.Functions...)
	callbacks := stdlib.Callbacks(c)
	switch {
	case isGivenRequest:
		l.handOff(st, call, "the request is given to ")
	case l.givesUnfollowedFunction(c, reach.Functions, callbacks):
		l.handOff(st, call, "a function is given to ")
	}
	// Foreign code is taken to leave the request as it is.
	isRequest := func(v eval.Value) bool { return st.Field(v, "RequestType") != nil }
	l.ForgetContents(st, slices.DeleteFunc(slices.Clone(c.Arguments()), isRequest), reach)

	var failed eval.Results
	if l.followsForeignFailure(st, Responded|HandedOff) && len(callbacks) == 0 {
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

// mayLoadOwnModule reports whether a call is a require that was not resolved, and may give code that is not a package.
func mayLoadOwnModule(c *eval.Call) bool {
	name, isKnown := eval.TextOf(c.Arg(0))
	return (c.Callee.Path == "require" || c.Callee.Path == "import") && (!isKnown || strings.HasPrefix(name, ".") && !strings.HasSuffix(name, ".json"))
}

// givesUnfollowedFunction reports whether foreign code gets a function that matters, and that followCallbacks
// will not run: one in a wrapper, one that is given as the program loads, or one inside an argument.
func (l *Library) givesUnfollowedFunction(c *eval.Call, reachable, callbacks []eval.Value) bool {
	if _, isWrapper := c.Callee.Payload.(stdlib.Wrapped); isWrapper || reachable != nil && !l.serving {
		return true
	}
	return slices.ContainsFunc(reachable, func(f eval.Value) bool { return !slices.Contains(callbacks, f) && !l.onlyComputes(c, f) })
}

// followsForeignFailure reports whether code out of view is also followed as failing. That only serves to
// reach the handler's error path, so it needs a catch clause, and a path that has none of the marks yet.
func (l *Library) followsForeignFailure(st *eval.State, finished eval.Marks) bool {
	return l.Guarded() && l.Function.Fails == nil && !st.Is(finished)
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
