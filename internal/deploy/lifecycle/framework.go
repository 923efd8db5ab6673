package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// Behind a framework, a handler returns a result or throws, and the framework answers for it.

// addFrameworkAnswers adds what a framework answers for one way in which its handler ends.
func (r *run) addFrameworkAnswers(request *Request, end eval.Result) {
	defaultID := r.lib.PhysicalID()
	if request == r.life.Create {
		defaultID = r.requestID()
	}
	if end.Exit != eval.Normal {
		r.addFrameworkAnswer(request, end.State, r.answer(end.State, library.Failed, defaultID, nil), source.Span{})
		return
	}
	for _, result := range r.lib.Split(end.State, end.Value) {
		r.addAnswersToResult(request, result.State, result.Value, defaultID)
	}
}

// addAnswersToResult adds an answer for each id and status that a handler's result can have.
func (r *run) addAnswersToResult(request *Request, st *eval.State, result, defaultID eval.Value) {
	o := r.resultObject(st, result)
	field := func(name string) eval.Value {
		hasAllInView := o.Extra == nil && o.Kind == eval.Dict
		if v := o.Get(name); v != nil || hasAllInView || r.lib.IsResultWithout(result, name) {
			return v
		}
		return r.lib.Unread(eval.Origins{})
	}
	// Code that converts any value, such as a mapper of keys, is also followed as if an unknown string were a list or an object.
	mayBeUnknown := slices.ContainsFunc(st.Alternatives(field("PhysicalResourceId")), func(v eval.Value) bool {
		_, isUnknown := v.(*eval.Unknown)
		return isUnknown
	})
	for _, id := range r.lib.Split(st, field("PhysicalResourceId")) {
		if o := id.State.Object(id.Value); mayBeUnknown && o != nil && o.Kind != eval.Promise && o.Fields == nil && o.Items == nil {
			id.Value = r.lib.Data(r.lib.OriginsOf(id.State, id.Value))
		}
		if eval.IsFalsy(id.Value) {
			id.Value = defaultID
		}
		for _, status := range r.lib.Split(id.State, o.Get("Status")) {
			for _, st := range r.decideCompletion(status.State, field("IsComplete"), field("Data")) {
				answer := r.answer(st, library.Success, id.Value, field("Data"))
				answer.Result = r.keys(st, result)
				answer.ReportsFailure = library.StatusOf(status.Value) == library.Failed
				answer.Body = r.body(st, id.Value, field("Data"), field("NoEcho"), nil)
				if !r.isCompletionHandler {
					answer.Flaws = r.lib.IDFlaws(st, id.Value)
				}
				answer.Completes = truthOf(st, field("IsComplete"))
				if flaw, isRefused := r.refusal(request, answer, r.lib.UnreturnableIn(st, result)); isRefused {
					answer = r.answer(st, library.Failed, defaultID, nil)
					answer.Flaws = []library.Flaw{flaw}
				}
				r.addFrameworkAnswer(request, st, answer, o.Span)
			}
		}
	}
}

// resultObject returns a handler's result as an object. An unknown may have any key, and a scalar or a text has none.
func (r *run) resultObject(st *eval.State, result eval.Value) *eval.Object {
	if o := st.Object(result); o != nil {
		return o
	}
	if _, isUnknown := result.(*eval.Unknown); isUnknown && !eval.IsText(result) {
		return &eval.Object{Extra: r.lib.Unread(eval.Origins{})}
	}
	return &eval.Object{}
}

func (r *run) addFrameworkAnswer(request *Request, st *eval.State, answer *Answer, span source.Span) {
	answer.Span = span.Or(r.life.Entry)
	request.Answers = r.addAnswer(request, request.Answers, answer, st)
}

// decideCompletion parts the paths of an isComplete handler by the values that it returns for IsComplete and Data.
func (r *run) decideCompletion(st *eval.State, isComplete, data eval.Value) []*eval.State {
	if !r.isCompletionHandler {
		return []*eval.State{st}
	}
	var paths []*eval.State
	for _, outcome := range r.lib.Split(st, isComplete) {
		for _, with := range r.lib.Split(outcome.State, data) {
			paths = append(paths, with.State)
		}
	}
	return paths
}

// refusal returns why the framework is certain to answer FAILED in place of a handler's result.
func (r *run) refusal(request *Request, answer *Answer, unencodable string) (library.Flaw, bool) {
	switch {
	case unencodable != "":
		return library.Flaw{Kind: library.Unencodable, Found: unencodable}, true
	case r.isCompletionHandler:
		return library.Flaw{Kind: library.PrematureData}, answer.Completes == Never && len(answer.Data.Names) > 0
	case request == r.life.Delete:
		return library.Flaw{Kind: library.ChangedID, Found: answer.ID.String()}, r.differsFromCreated(answer.ID)
	}
	return library.Flaw{}, false
}

// differsFromCreated reports whether an id that Delete returns cannot be the one that the resource was created with.
func (r *run) differsFromCreated(id ID) bool {
	const mayBeAnything = origin.PhysicalID | origin.Lookup | origin.Creation | eval.Unread | eval.FileContent
	created := r.life.Create.Successes()
	switch {
	case id.ExtendsOwn():
		return true
	case r.again.id != "" && id.Known:
		return id.Text != r.again.id
	case id.Sources.Has(mayBeAnything) || len(created) == 0 || r.life.Create.IsOpenEnded():
		return false
	case id.Sources.Has(origin.Volatile):
		return true
	}
	return !slices.ContainsFunc(created, func(answer *Answer) bool {
		switch first := answer.ID; {
		case first.Known && id.Known:
			return first.Text == id.Text
		case first.Form != "" && id.Form != "":
			return first.Form == id.Form
		case first.Sources.Has(origin.Volatile):
			return false
		default:
			return !id.IsConstant() || len(first.Sources) == 0 || first.Sources.Has(eval.Unread)
		}
	})
}

// onEventResult stands for the keys of what onEvent returned, which isComplete is sent as well.
func (r *run) onEventResult() eval.Origins { return r.lib.Observed("the result of onEvent") }

// resultKeysRead returns the keys of its event, beyond the request's own, that an isComplete handler reads.
func (r *run) resultKeysRead(handler eval.Value) []string {
	keys := r.lib.ReadsOf(r.onEventResult())
	if closure := closureOf(handler); closure != nil {
		for _, param := range closure.Func.Params {
			if param.Type != nil && param.Type.Kind == ir.StructType { // Go decodes the event into its fields
				for _, field := range param.Type.Fields {
					keys = append(keys, field.JSON)
				}
			}
		}
	}
	return keys
}
