package explain

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/hazard"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
)

// addRefusals says where CloudFormation or the framework makes something else of an answer than
// the handler meant, and where an earlier request keeps this one from succeeding.
func (d describer) addRefusals(r *Request, request *lifecycle.Request) {
	note := func(text string) { r.Notes = addOnce(r.Notes, text) }
	for _, outcome := range hazard.Outcomes(d.Subject) {
		switch {
		case outcome.Request.Type != r.Type || len(outcome.Flaws) == 0 || !outcome.IsDelivered():
		case outcome.Via != "":
			note("CloudFormation refuses an answer that " + lifecycle.DescribeFlaws(outcome.Flaws))
		default:
			note("the framework answers FAILED to a result that " + lifecycle.DescribeFlaws(outcome.Flaws))
			if outcome.Life == d.Complete {
				r.addAnswer(d.answer(outcome.Answer))
			}
		}
	}
	for _, endless := range hazard.EndlessPolls(d.Subject) {
		if endless.Request.Type == r.Type {
			r.Answers = slices.DeleteFunc(r.Answers, func(answer Answer) bool { return answer.Status == success })
			r.addAnswer(d.answer(&lifecycle.Answer{Status: library.Failed, ID: endless.ID, Span: endless.Span}))
			note("isComplete never returns IsComplete as true, so the framework answers FAILED at its totalTimeout")
		}
	}
	if len(request.Contradictions) > 0 && !d.Provider.Kind.AnswersForHandler() {
		note("one path sends both FAILED and SUCCESS")
	}
	if obstacle, _ := hazard.RepeatedCreate(d.Subject); obstacle != nil && request == d.Life.Update {
		note("fails at " + obstacle.Call.Name + " if the name stays the same")
	}
	if obstacle := hazard.FailedRollback(d.Subject); obstacle != nil && request == d.Life.Delete {
		note("fails at " + obstacle.Call.Name + " after a failed Create")
	}
}
