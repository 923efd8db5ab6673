package library

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/stdlib"
)

// method returns the behaviour of a method that does more than its namesake among strings and
// collections would, or nil.
func (l *Library) method(c *eval.Call) behaviour {
	name := c.Callee.Member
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
	st, name := c.State, cmp.Or(c.Callee.Path, c.Callee.Member)
	reach := l.Reach(st, append(c.Arguments(), c.Self)...)
	call := l.Log.addCall(Call{
		Name: strings.NewReplacer("()", "", "[]", "").Replace(name), Channel: Foreign, Effect: foreignEffect(c.Callee.Member),
		Span: c.Span, From: reach.From, ByID: reach.From.Has(origin.PhysicalID) && !reach.From.Has(origin.ResponseURL),
	})
	if l.HandsOver(reach) {
		st.Marks |= HandedOff
		call.Effect = Runs
		l.Log.addHandOff(call)
	}
	// Foreign code is taken to leave the request as it is.
	isRequest := func(v eval.Value) bool { return st.Field(v, "RequestType") != nil }
	l.Expose(st, slices.DeleteFunc(slices.Clone(c.Arguments()), isRequest), reach)

	var failed eval.Results
	// Such a failure only serves to reach the handler's error path.
	if l.Guarded() && l.Function.Fails == nil && !st.Is(Responded|HandedOff) {
		failed = l.failure(st.Fork(), eval.ForeignFailed, call)
	}
	return append(l.runCallbacks(c).Then(func(st *eval.State, _ eval.Value) eval.Results {
		return st.Gives(l.ForeignResult(c.On(st), reach.From))
	}), failed...)
}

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

// runCallbacks follows a JavaScript callback once, to see what the handler goes on to do.
func (l *Library) runCallbacks(c *eval.Call) eval.Results {
	callback := c.Arg(len(c.Args) - 1)
	if l.Function.Language != aws.Node || !l.serving || !eval.IsFunction(callback) {
		return c.Return(nil)
	}
	return l.Later(c.State, func() eval.Results {
		return l.Apply(callback, &eval.Call{Machine: l.Machine, State: c.State, Span: c.Span, More: l.Unread(eval.Origins{})})
	})
}
