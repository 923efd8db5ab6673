package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// An Outcome is an answer that a request can really get.
type Outcome struct {
	Life    *lifecycle.Lifecycle
	Request *lifecycle.Request
	*lifecycle.Answer
}

// IsErrorPath reports whether the handler gives the answer only when something has gone wrong.
func (o Outcome) IsErrorPath() bool {
	return o.AfterFault || o.Status == library.Failed && !isRefusedResult(o.Answer)
}

// isRefusedResult reports whether a framework answers FAILED in place of what the handler returned.
func isRefusedResult(answer *lifecycle.Answer) bool { return answer.Via == "" && len(answer.Flaws) > 0 }

// A sentRequest is a request with the handler that gets it.
type sentRequest struct {
	life *lifecycle.Lifecycle
	*lifecycle.Request
}

// sentRequests returns the requests that reach a subject's handlers. It is empty where the way in
// which they answer is another rule's concern.
func sentRequests(s *lifecycle.Subject) []sentRequest {
	var all []sentRequest
	for _, life := range []*lifecycle.Lifecycle{s.Life, s.Complete} {
		if life == nil {
			continue
		}
		if life.IsSpoiltByLoad() || s.Provider.Kind.AnswersForHandler() && life.OwnResponse() != nil {
			return nil
		}
		for _, request := range life.Requests() {
			if request != life.Delete || !s.Resource.RetainedOnDelete {
				all = append(all, sentRequest{life, request})
			}
		}
	}
	return all
}

// Outcomes returns the answers of a subject's handlers, in the order of the requests.
func Outcomes(s *lifecycle.Subject) []Outcome {
	var all []Outcome
	for _, request := range sentRequests(s) {
		for _, answer := range request.Answers {
			if !answer.Doubtful {
				all = append(all, Outcome{request.life, request.Request, answer})
			}
		}
	}
	return all
}

// CertainFailures returns, for each request that ends in FAILED on every path, the answer that it
// gets when no outside call fails.
func CertainFailures(s *lifecycle.Subject) []Outcome {
	var all []Outcome
	for _, request := range sentRequests(s) {
		isLatent := request.Type == lifecycle.Update && HasNoProperties(s.Resource)
		if isLatent || request.IsOpenEnded() || request.Polls || len(request.Successes()) > 0 || isExplainedOtherwise(request.Request) {
			continue
		}
		if i := slices.IndexFunc(request.Answers, request.isUnintendedFailure); i >= 0 {
			all = append(all, Outcome{request.life, request.Request, request.Answers[i]})
		}
	}
	return all
}

// isUnintendedFailure reports whether a FAILED answer is real, needs no call to fail, and cannot be what the author wants.
func (r sentRequest) isUnintendedFailure(answer *lifecycle.Answer) bool {
	switch fault := answer.Fault; {
	case answer.Doubtful || !answer.NeedsNoFailedCall():
		return false
	case r.FailsWhateverIsSet:
		return true
	case fault == nil:
		return false
	case fault.Kind == eval.Raised:
		// A refusal that depends on a setting may be meant, but not if the resource can then never be made.
		return r.Type == lifecycle.Create && !r.life.Function.Code.Inferred
	default:
		return fault.IsCrash() && !isCoercion(r.life, fault)
	}
}

// isExplainedOtherwise reports whether the answer that would say SUCCESS may be the one that is lost or refused.
func isExplainedOtherwise(request *lifecycle.Request) bool {
	return len(request.Contradictions) > 0 ||
		slices.ContainsFunc(request.Answers, isRefusedResult) ||
		slices.ContainsFunc(request.Hangs, func(hang *lifecycle.Hang) bool {
			return hang.Fault == nil || hang.Certain || hang.Fault.IsCrash() && !hang.Fault.AfterFault
		})
}

// isCoercion reports whether a fault lies in a use of a property that arrives as a string.
func isCoercion(life *lifecycle.Lifecycle, fault *eval.Fault) bool {
	return slices.ContainsFunc(life.Coercions, func(c library.Coercion) bool {
		return c.Use != eval.ReadAsText && c.At.File == fault.Span.File && c.At.Start < fault.Span.End && fault.Span.Start < c.At.End
	})
}

// EndlessPolls returns, for each request that an isComplete handler never calls complete, one of its results.
func EndlessPolls(s *lifecycle.Subject) []Outcome {
	var all []Outcome
	for _, request := range sentRequests(s) {
		results := request.Successes()
		mayComplete := func(result *lifecycle.Answer) bool { return result.Completes != lifecycle.Never }
		if request.life == s.Complete && !request.IsOpenEnded() && len(results) > 0 && !slices.ContainsFunc(results, mayComplete) {
			all = append(all, Outcome{request.life, request.Request, results[0]})
		}
	}
	return all
}

// IsReadByIsComplete reports whether a key of onEvent's result may be meant for the isComplete handler, which is sent them all.
func IsReadByIsComplete(s *lifecycle.Subject, key string) bool {
	return s.Provider.Kind == model.Framework && s.Provider.Polls && (s.Complete == nil || slices.Contains(s.Complete.ResultKeysRead, key))
}

// Oversleep returns a pause that every successful path of some request takes, and that outlasts the function.
func Oversleep(life *lifecycle.Lifecycle) (*library.Sleep, *lifecycle.Request) {
	for _, request := range life.Requests() {
		successes := request.Successes()
		isAvoidable := slices.ContainsFunc(successes, func(answer *lifecycle.Answer) bool { return !answer.Overslept && !answer.AfterFault })
		if request.Oversleep != nil && len(successes) > 0 && !isAvoidable && !request.IsOpenEnded() {
			return request.Oversleep, request
		}
	}
	return nil, nil
}
