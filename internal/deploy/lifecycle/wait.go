package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/model"
)

// Limits and defaults of the platform, in seconds.
const (
	MaxServiceTimeout      = 3600
	DefaultFunctionTimeout = 3
	MaxFunctionTimeout     = 900
	DefaultTotalTimeout    = 1800
	defaultSDKCallTimeout  = 120
)

// seconds returns the longest that a setting can be.
func seconds(v model.Value, ifAbsent int) (longest int, known bool) {
	for _, alternative := range v.Alternatives() {
		n, ok := alternative.Int()
		if alternative.Kind == model.Absent {
			n, ok = ifAbsent, true
		}
		if !ok {
			return 0, false
		}
		longest = max(longest, n)
	}
	return longest, true
}

// FunctionTimeout returns the timeout of the function that does the work, if it is known.
func (s *Subject) FunctionTimeout() (int, bool) {
	switch {
	case s.Provider.Kind == model.SDKCaller && s.Provider.Handler == nil:
		return defaultSDKCallTimeout, true
	case s.Provider.Kind == model.SDKCaller:
		return seconds(s.Provider.Handler.Timeout, defaultSDKCallTimeout)
	case s.Provider.Handler == nil:
		return 0, false
	}
	return seconds(s.Provider.Handler.Timeout, DefaultFunctionTimeout)
}

// TotalTimeout returns how long a Provider polls: 0 if it does not.
func (s *Subject) TotalTimeout() (int, bool) {
	if !s.Provider.Polls {
		return 0, true
	}
	return seconds(s.Provider.TotalTimeout, DefaultTotalTimeout)
}

// DeleteSleep returns the pause that a library is certain to take before it answers a Delete, or nil.
func (s *Subject) DeleteSleep() *library.Sleep {
	if s.Life == nil || s.Life.Delete.Sleep == nil {
		return nil
	}
	if timeout, known := s.FunctionTimeout(); !known || timeout <= s.Life.Delete.Sleep.IfTimeoutOver {
		return nil
	}
	return s.Life.Delete.Sleep
}

// LongestRun returns how long a request that goes well can take. It is not known if the provider
// is out of view, or if something else answers later.
func (s *Subject) LongestRun() (int, bool) {
	if s.Provider.Handler == nil && s.Provider.Kind != model.SDKCaller ||
		s.Life != nil && !s.Provider.Kind.AnswersForHandler() && slices.ContainsFunc(s.Life.Requests(), (*Request).answersLater) {
		return 0, false
	}
	longest, known := s.FunctionTimeout()
	if !known {
		longest = MaxFunctionTimeout
	}
	if s.Life != nil && s.Life.Delete.Sleep != nil {
		longest += s.Life.Delete.Sleep.Seconds
	}
	total, known := s.TotalTimeout()
	return longest + total, known
}

func (r *Request) answersLater() bool {
	return r.Polls || slices.ContainsFunc(r.HandOffs, (*Call).IsOutside)
}
