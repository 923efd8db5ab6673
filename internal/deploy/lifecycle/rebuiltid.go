package lifecycle

import (
	"context"
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// judgeRebuiltID deals with a framework handler whose Delete takes the id apart and returns what it makes of that.
// The framework refuses any other id, so Delete is sent the one that Create gave. If that is not known, Delete is partial.
func (r *run) judgeRebuiltID(ctx context.Context) {
	request := r.life.Delete
	successes := request.Successes()
	rebuilt := slices.IndexFunc(successes, func(a *Answer) bool { return a.ID.Sources.Has(origin.PhysicalID) && !a.ID.Echoed })
	if rebuilt < 0 || request.Extent != Complete {
		return
	}
	if id := onlyID(r.life.Create.Successes()); id != "" {
		again := r.rerun(ctx, r.subject.Resource, r.life.Function, rerun{requestType: Delete, id: id})
		if again != nil && again.Extent == Complete && !slices.ContainsFunc(again.Successes(), func(a *Answer) bool { return !a.ID.Known && !a.ID.Echoed }) {
			for _, answer := range again.Answers {
				if slices.ContainsFunc(answer.Flaws, func(flaw library.Flaw) bool { return flaw.Kind == library.ChangedID }) {
					request.Answers = append(request.Answers, answer)
				}
			}
			return
		}
	}
	request.Extent = Partial
	request.Approximations = []eval.Approximation{{Span: successes[rebuilt].Span, Reason: "the id is made anew from the request's own, and may differ from it"}}
}

// onlyID returns the known id that all the answers have, or "".
func onlyID(answers []*Answer) string {
	if len(answers) == 0 || slices.ContainsFunc(answers, func(a *Answer) bool { return !a.ID.Known || a.ID.Text != answers[0].ID.Text }) {
		return ""
	}
	return answers[0].ID.Text
}
