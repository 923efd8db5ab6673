package lifecycle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// unfollowed says where a subject's handlers were not followed, or returns nil.
func unfollowed(s *Subject) *model.Unseen {
	requests := s.Life.Requests()
	unseen := firstGap(requests)
	if unseen == nil && s.Complete != nil {
		unseen = firstGap(s.Complete.Requests())
	}
	if unseen != nil {
		unseen.Partial = slices.ContainsFunc(requests, func(r *Request) bool { return r.Extent != Unknown })
	}
	return unseen
}

// firstGap describes the first approximation of some requests, and names each one that it affects.
func firstGap(requests []*Request) *model.Unseen {
	first := slices.IndexFunc(requests, func(r *Request) bool { return r.Extent != Complete })
	if first < 0 {
		return nil
	}
	gap := requests[first].Approximations[0]
	var affected []string
	for _, request := range requests {
		if slices.Contains(request.Approximations, gap) {
			affected = append(affected, string(request.Type))
		}
	}
	when := strings.Join(affected, " and ")
	if len(affected) == len(requests) {
		when = "every request"
	}
	return &model.Unseen{
		Reason: fmt.Sprintf("on %s, %s (%s)", when, gap.Reason, place(gap.Span)), Span: gap.Span,
		Remedy: "review that part by hand; crlint follows the handler's own modules and the common libraries",
	}
}
