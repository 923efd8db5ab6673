package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// summarize turns the log and the ends of one request into plain facts.
func (r *run) summarize(request *Request, ends eval.Results) {
	log := r.lib.Log
	request.Sleep, request.Polls = log.Sleep, log.Polls
	for _, logged := range log.Calls {
		call := &Call{logged, r.m.Sources(logged.From)}
		request.Calls = append(request.Calls, call)
		if slices.Contains(log.HandOffs, logged) {
			request.HandOffs = append(request.HandOffs, call)
		}
	}
	for _, problem := range log.Problems {
		r.cannotLoad(problem.Span, problem.Message, "Use urllib3, which the runtime has.")
	}
	for _, response := range log.Responses {
		if !restsOnEmptyID(response, log.Responses) {
			answer := r.answer(response.State, response.Status, response.ID, response.Data)
			answer.Via, answer.Span = response.Via, r.ownSite(response)
			request.Sent = r.addAnswer(request, request.Sent, answer, response.State)
		}
	}
	isFramework := r.subject.Provider.Kind.AnswersForHandler()
	if !isFramework {
		request.Answers = request.Sent
	}
	for _, end := range ends {
		isLost := end.State.Is(eval.Unsure) || end.State.Is(eval.HandedOff) && !end.State.Is(eval.Responded)
		request.Lost, request.followed = request.Lost || isLost, request.followed || !end.State.Is(eval.Unsure)
		if fault := end.State.Fault(); fault != nil && fault.IsCrash() && !fault.Follows && !end.State.Is(eval.Unsure) {
			request.crash = fault
		}
		switch {
		case request == r.life.Import && end.Exit == eval.Normal:
		case isFramework && request != r.life.Import:
			r.addFrameworkAnswers(request, end)
		// Nothing can be handed a request before there is one.
		case !end.State.Is(eval.Unsure) && (request == r.life.Import || !end.State.Is(eval.HandedOff)):
			r.addHang(request, end, ends)
		}
	}
}

// restsOnEmptyID reports whether a response exists only if the id of another is empty, as in
// "id or context.log_stream_name". Ids are not empty.
func restsOnEmptyID(response *library.Response, all []*library.Response) bool {
	return slices.ContainsFunc(all, func(other *library.Response) bool {
		id, ok := other.ID.(*eval.Unknown)
		return ok && other.ID != response.ID && other.Span == response.Span && response.State.AssumesEmpty(id)
	})
}

// ownSite returns the line that asks for a response: outside the helper that makes the PUT, if
// that helper is a file of its own.
func (r *run) ownSite(response *library.Response) source.Span {
	if response.Via != library.OwnPUT || response.Span.File == r.life.Entry.File {
		return response.Span
	}
	// The first site is the runtime's call.
	for _, outer := range slices.Backward(response.Sites[min(1, len(response.Sites)):]) {
		if outer.File != response.Span.File {
			return outer
		}
	}
	return response.Span
}

func (r *run) answer(st *eval.State, status library.Status, id, data eval.Value) *Answer {
	answer := &Answer{
		Status: status, Data: r.keys(st, data), Sources: r.m.Sources(r.m.OriginsOf(st, id, data)),
		ID:         ID{Omitted: id == nil, Echoed: id == r.physicalID(), Sources: r.m.Sources(r.m.OriginsOf(st, id))},
		AfterFault: st.Faulted(), Doubtful: st.Is(eval.Unsure | eval.EmptyInput), RemovedByID: st.Is(eval.RemovedByID),
	}
	answer.ID.Text, answer.ID.Known = eval.TextOf(id)
	return answer
}

func (r *run) keys(st *eval.State, v eval.Value) Keys {
	o := r.m.View(st, v)
	if o == nil {
		return Keys{Open: slices.ContainsFunc(st.Alternatives(v), func(v eval.Value) bool { return !eval.IsNothing(v) })}
	}
	keys := Keys{Open: o.Extra != nil || o.Kind != eval.Dict}
	for _, field := range o.Fields {
		if st.Resolve(field.Value) != nil {
			keys.Names = append(keys.Names, field.Name)
		}
	}
	return keys
}

// addAnswer adds an answer unless one like it is there. Only then is its path worked out.
func (r *run) addAnswer(request *Request, answers []*Answer, answer *Answer, st *eval.State) []*Answer {
	if slices.ContainsFunc(answers, answer.isLike) {
		return answers
	}
	answer.Steps = r.describeSteps(request, st.Steps())
	return append(answers, answer)
}

func (a *Answer) isLike(b *Answer) bool {
	return a.Span == b.Span && a.Status == b.Status && a.ID.Text == b.ID.Text && a.ID.Echoed == b.ID.Echoed &&
		a.AfterFault == b.AfterFault && a.Doubtful == b.Doubtful && a.RemovedByID == b.RemovedByID && a.ReportsFailure == b.ReportsFailure &&
		a.Data.Open == b.Data.Open && slices.Equal(a.Data.Names, b.Data.Names) && slices.Equal(a.Result.Names, b.Result.Names) &&
		slices.Equal(a.ID.Sources, b.ID.Sources) && slices.Equal(a.Sources, b.Sources)
}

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
	for _, result := range r.m.Split(end.State, end.Value) {
		o := result.State.Object(result.Value)
		if o == nil {
			o = &eval.Object{}
			if _, isUnknown := result.Value.(*eval.Unknown); isUnknown {
				o.Extra = r.m.Unread(eval.Origins{})
			}
		}
		field := func(name string) eval.Value {
			if v := o.Get(name); v != nil || o.Extra == nil {
				return v
			}
			return r.m.Unread(eval.Origins{})
		}
		for _, id := range r.m.Split(result.State, field("PhysicalResourceId")) {
			if s, isScalar := id.Value.(*eval.Scalar); id.Value == nil || isScalar && !s.IsTruthy() {
				id.Value = fallback
			}
			for _, status := range r.m.Split(id.State, o.Get("Status")) {
				answer := r.answer(status.State, library.Success, id.Value, field("Data"))
				answer.Result, answer.ReportsFailure = r.keys(status.State, result.Value), library.StatusOf(status.Value) == library.Failed
				add(status.State, answer, o.Span)
			}
		}
	}
}

func (r *run) addHang(request *Request, end eval.Result, ends eval.Results) {
	st := end.State
	if st.Is(eval.Responded) && !st.Is(eval.CutShort) {
		return
	}
	steps := st.Steps()
	hang := &Hang{Span: r.life.Entry, Fault: st.Fault(), Steps: r.describeSteps(request, steps)}
	switch {
	case st.Is(eval.Responded):
		response := r.lib.Log.Responses[st.Response]
		hang.NotAwaited, hang.Fault, hang.Span = true, nil, response.Span
		// The first site is the runtime's call; the second is what the handler does not wait for.
		if len(response.Sites) > 1 {
			hang.Span = response.Sites[1]
		}
	case hang.Fault != nil:
		hang.Span, hang.Swallowed = hang.Fault.Span.Or(hang.Span), end.Exit == eval.Normal && wasCaught(steps)
		isPlain := hang.Fault.Kind == eval.UndefinedName || hang.Fault.Kind == eval.MissingProperty
		hang.Certain = !hang.Fault.Follows && (isPlain && !st.Is(eval.EmptyInput) || hang.Fault.Kind >= eval.Raised && !slices.ContainsFunc(ends, mayAnswer))
		if !isConvincing(hang, end) {
			return
		}
	case st.Is(eval.EmptyInput):
		return
	case len(steps) > 0 && steps[len(steps)-1].Kind == eval.Returned && steps[len(steps)-1].Span.File == r.life.Entry.File:
		hang.Span = steps[len(steps)-1].Span
	}
	request.Hangs = append(request.Hangs, hang)
}

// mayAnswer reports whether an end shows that a fault of the program's own can be avoided.
func mayAnswer(end eval.Result) bool {
	return !end.State.Faulted() || end.State.Is(eval.Responded|eval.HandedOff|eval.Unsure) && end.State.Fault().Kind >= eval.Raised
}

// isConvincing leaves out faults that rest on guesses about unknown values.
func isConvincing(hang *Hang, end eval.Result) bool {
	switch fault := hang.Fault; {
	case hang.Certain:
		return true
	case fault.Kind == eval.ForeignFailed:
		return hang.Swallowed
	case fault.Kind == eval.Crashed && !fault.Follows:
		return false
	}
	return !end.State.Is(eval.EmptyInput)
}

// wasCaught reports whether the last fault of a path was caught.
func wasCaught(steps []eval.Step) bool {
	for _, step := range slices.Backward(steps) {
		if step.Kind == eval.Faulted || step.Kind == eval.Caught && step.Span.IsValid() {
			return step.Kind == eval.Caught
		}
	}
	return false
}
