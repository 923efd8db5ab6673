package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// addFrameworkAnswers adds what a framework answers for one way in which its handler ends.
func (r *run) addFrameworkAnswers(request *Request, end eval.Result) {
	var fallback eval.Value = r.physicalID()
	if request == r.life.Create {
		fallback = r.requestID()
	}
	add := func(st *eval.State, answer *Answer, span source.Span) {
		answer.Span = span.Or(r.life.Entry)
		request.Answers = r.addAnswer(request, request.Answers, answer, st)
	}
	if end.Exit != eval.Normal {
		add(end.State, r.answer(end.State, library.Failed, fallback, nil), source.Span{})
		return
	}
	for _, result := range r.lib.Split(end.State, end.Value) {
		o := result.State.Object(result.Value)
		if o == nil {
			o = &eval.Object{}
			if _, isUnknown := result.Value.(*eval.Unknown); isUnknown {
				o.Extra = r.lib.Unread(eval.Origins{})
			}
		}
		field := func(name string) eval.Value {
			if v := o.Get(name); v != nil || o.Extra == nil && o.Kind == eval.Dict || r.lib.IsResultWithout(result.Value, name) {
				return v
			}
			return r.lib.Unread(eval.Origins{})
		}
		for _, id := range r.lib.Split(result.State, field("PhysicalResourceId")) {
			if s, isScalar := id.Value.(*eval.Scalar); id.Value == nil || isScalar && !s.IsTruthy() {
				id.Value = fallback
			}
			for _, status := range r.lib.Split(id.State, o.Get("Status")) {
				for _, st := range r.decideCompletion(status.State, field("IsComplete"), field("Data")) {
					answer := r.answer(st, library.Success, id.Value, field("Data"))
					answer.Result, answer.ReportsFailure = r.keys(st, result.Value), library.StatusOf(status.Value) == library.Failed
					answer.Body, answer.Completes = r.body(st, id.Value, field("Data"), field("NoEcho"), nil), truthOf(st, field("IsComplete"))
					if flaw, isRefused := r.refusal(request, answer); isRefused {
						answer = r.answer(st, library.Failed, fallback, nil)
						answer.Flaws = []library.Flaw{flaw}
					}
					add(st, answer, o.Span)
				}
			}
		}
	}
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
func (r *run) refusal(request *Request, answer *Answer) (library.Flaw, bool) {
	switch {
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
	case id.Sources.Has(mayBeAnything) || len(created) == 0 || r.life.Create.IsOpenEnded():
		return false
	case id.Sources.Has(origin.Volatile):
		return true
	}
	return !slices.ContainsFunc(created, func(answer *Answer) bool {
		switch first := answer.ID; {
		case first.Known && id.Known:
			return first.Text == id.Text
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
