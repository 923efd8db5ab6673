package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
)

// FunctionTimeout returns the timeout of the function that does the work, if it is known.
func FunctionTimeout(s *lifecycle.Subject) (int, bool) {
	switch {
	case s.Provider.Kind == model.SDKCaller && s.Provider.Handler == nil:
		return aws.DefaultSDKCallTimeout, true
	case s.Provider.Kind == model.SDKCaller:
		return lifecycle.LongestSeconds(s.Provider.Handler.Timeout, aws.DefaultSDKCallTimeout)
	case s.Provider.Handler == nil:
		return 0, false
	}
	return lifecycle.LongestSeconds(s.Provider.Handler.Timeout, aws.DefaultFunctionTimeout)
}

// TotalTimeout returns how long a Provider polls: 0 if it does not.
func TotalTimeout(s *lifecycle.Subject) (int, bool) {
	if !s.Provider.Polls {
		return 0, true
	}
	return lifecycle.LongestSeconds(s.Provider.TotalTimeout, aws.DefaultTotalTimeout)
}

// DeleteSleep returns the pause that a library is certain to take before it answers a Delete, or nil.
func DeleteSleep(s *lifecycle.Subject) *library.Sleep {
	if s.Life == nil || s.Life.Delete.Sleep == nil {
		return nil
	}
	if timeout, known := FunctionTimeout(s); !known || timeout <= s.Life.Delete.Sleep.IfTimeoutOver {
		return nil
	}
	return s.Life.Delete.Sleep
}

// LongestRun returns how long a request that goes well can take. It is not known if the provider
// is out of view, or if something else answers later.
func LongestRun(s *lifecycle.Subject) (int, bool) {
	isOutOfView := s.Provider.Handler == nil && s.Provider.Kind != model.SDKCaller
	isAnsweredLater := s.Life != nil && !s.Provider.Kind.AnswersForHandler() && slices.ContainsFunc(s.Life.Requests(), answersLater)
	if isOutOfView || isAnsweredLater {
		return 0, false
	}
	longest, known := FunctionTimeout(s)
	if !known {
		longest = aws.MaxFunctionTimeout
	}
	if s.Life != nil && s.Life.Delete.Sleep != nil {
		longest += s.Life.Delete.Sleep.Seconds
	}
	total, known := TotalTimeout(s)
	return longest + total, known
}

func answersLater(r *lifecycle.Request) bool {
	return r.Polls || slices.ContainsFunc(r.HandOffs, (*lifecycle.Call).IsOutside)
}
