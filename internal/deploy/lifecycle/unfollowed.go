package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crlint/crlint/internal/model"
)

// unfollowed says why the answer to some request is out of view, or returns nil.
func unfollowed(life *Lifecycle) *model.Unseen {
	for _, request := range life.Requests() {
		handOff := slices.IndexFunc(request.HandOffs, func(call *Call) bool { return !call.IsOutside() })
		switch {
		case len(request.Answers) > 0 && len(request.Successes()) == 0 && request.crash != nil:
			return &model.Unseen{
				Reason: fmt.Sprintf("every %s fails before its work is in view: %s at %s", request.Type, request.crash.What, place(request.crash.Span)),
				Remedy: "mend that; if it cannot happen, report it as a bug in crlint",
			}
		case !request.IsOpenEnded():
		case len(request.Answers) == 0 && handOff >= 0:
			call := request.HandOffs[handOff]
			return &model.Unseen{
				Reason: fmt.Sprintf("the handler passes %s to %s at %s, whose code is out of view", request.Type, cmp.Or(call.Name, "a function"), place(call.Span)),
				Remedy: "crlint follows the handler's own modules and the common response libraries; review this one by hand",
			}
		case request.Extent == Unknown || len(request.Answers) == 0 && len(request.HandOffs) == 0:
			return &model.Unseen{
				Reason: "the handler's " + request.Type + " depends on control flow that crlint cannot follow",
				Remedy: "review it by hand, or report the construct as a gap in crlint",
			}
		}
	}
	return nil
}
