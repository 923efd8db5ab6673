package cdkgo

import (
	"strings"
	"time"

	"github.com/crlint/crlint/internal/interp/eval"
)

// secondsIn holds the length of each unit of a Duration, by the name that its methods use.
var secondsIn = map[string]float64{"Millis": 0.001, "Milliseconds": 0.001, "Seconds": 1, "Minutes": 60, "Hours": 3600, "Days": 86400}

// seconds returns the length of a Duration, if that is known.
func (h *handle) seconds() (float64, bool) {
	unit, isDuration := strings.CutPrefix(h.call, "awscdk.Duration_")
	if clock, isTime := strings.CutPrefix(h.arg(0).pattern(), "PT"); isTime && unit == "Parse" {
		parsed, err := time.ParseDuration(strings.ToLower(clock))
		return parsed.Seconds(), err == nil
	}
	amount, isKnown := eval.NumberOf(h.arg(0).one())
	return amount * secondsIn[unit], isDuration && isKnown && secondsIn[unit] != 0
}

// durationMethod computes with a Duration of known length. It returns nil for anything else.
func (s *synthesis) durationMethod(c call, h *handle) eval.Value {
	seconds, ok := h.seconds()
	other, hasOther := c.arg(0).handle().seconds()
	switch unit := secondsIn[strings.TrimPrefix(c.member, "To")]; {
	case !ok:
		return nil
	case unit != 0:
		return eval.Number(seconds / unit)
	case c.member == "Minus" && hasOther:
		seconds -= other
	case c.member == "Plus" && hasOther:
		seconds += other
	default:
		return nil
	}
	return s.newHandle(&handle{call: "awscdk.Duration_Seconds", args: []datum{c.arg(0).with(eval.Number(seconds))}}, eval.Origins{})
}

// goDurationMethod converts a known time.Duration to a unit. It returns nil for anything else.
func goDurationMethod(c call) eval.Value {
	nanoseconds, ok := eval.NumberOf(c.State.Deref(c.Self))
	if unit := secondsIn[c.member]; ok && unit != 0 {
		return eval.Number(nanoseconds / float64(time.Second) / unit)
	}
	return nil
}
