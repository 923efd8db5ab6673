package cdk

import (
	"strings"
	"time"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
)

// secondsIn holds the length of each unit of a Duration, by the name that its methods use.
var secondsIn = map[string]float64{"millis": 0.001, "milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600, "days": 86400}

// seconds returns the length of a Duration, if that is known.
func (h *handle) seconds() (float64, bool) {
	unit, isDuration := h.member, h.class == jsii.Duration
	if clock, isTime := strings.CutPrefix(h.arg(0).Pattern(), "PT"); isTime && unit == "parse" {
		parsed, err := time.ParseDuration(strings.ToLower(clock))
		return parsed.Seconds(), err == nil
	}
	amount, isKnown := eval.NumberOf(h.arg(0).one())
	return amount * secondsIn[unit], isDuration && isKnown && secondsIn[unit] != 0
}

// durationMethod computes with a Duration of known length. It returns nil for anything else.
func (s *Synthesis) durationMethod(c Call, h *handle) eval.Value {
	seconds, ok := h.seconds()
	other, hasOther := c.Snapshot(0).handle().seconds()
	switch unit := secondsIn[strings.ToLower(strings.TrimPrefix(c.Member, "to"))]; {
	case !ok:
		return nil
	case unit != 0:
		return eval.Number(seconds / unit)
	case c.Member == "minus" && hasOther:
		seconds -= other
	case c.Member == "plus" && hasOther:
		seconds += other
	default:
		return nil
	}
	return s.newHandle(&handle{class: jsii.Duration, member: "seconds", args: []Snapshot{c.Snapshot(0).with(eval.Number(seconds))}}, eval.Origins{})
}
