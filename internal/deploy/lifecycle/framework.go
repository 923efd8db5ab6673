package lifecycle

import (
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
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
			if v := o.Get(name); v != nil || o.Extra == nil {
				return v
			}
			return r.lib.Unread(eval.Origins{})
		}
		for _, id := range r.lib.Split(result.State, field("PhysicalResourceId")) {
			if s, isScalar := id.Value.(*eval.Scalar); id.Value == nil || isScalar && !s.IsTruthy() {
				id.Value = fallback
			}
			for _, status := range r.lib.Split(id.State, o.Get("Status")) {
				answer := r.answer(status.State, library.Success, id.Value, field("Data"))
				answer.Result, answer.ReportsFailure = r.keys(status.State, result.Value), library.StatusOf(status.Value) == library.Failed
				add(status.State, answer, o.Span)
			}
		}
	}
}
