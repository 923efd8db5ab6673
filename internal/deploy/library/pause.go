package library

import (
	"math"
	"time"

	"github.com/crlint/crlint/internal/interp/eval"
)

// pauses gives, for each function that waits, which argument says for how long, and in what unit.
var pauses = map[string]struct {
	position int
	unit     time.Duration
}{
	"time.sleep": {0, time.Second}, "asyncio.sleep": {0, time.Second}, "time.Sleep": {0, time.Nanosecond},
	"setTimeout": {1, time.Millisecond}, "timers/promises.setTimeout": {0, time.Millisecond},
}

// notePause marks a path that waits, before it responds, for as long as the function may run.
func (l *Library) notePause(c *eval.Call) {
	pause, isPause := pauses[c.Callee.Path]
	if !isPause || l.Function.Timeout == 0 {
		return
	}
	length, isKnown := eval.NumberOf(c.Arg(pause.position))
	seconds := length * pause.unit.Seconds()
	if !isKnown || seconds < float64(l.Function.Timeout) {
		return
	}
	sleep := &Sleep{Seconds: int(min(math.Round(seconds), math.MaxInt32)), Span: c.Span}
	elapse := func(st *eval.State) {
		if !st.Is(Responded) {
			st.Marks, l.Log.Oversleep = st.Marks|Overslept, sleep
		}
	}
	callback := c.Arg(0)
	if !eval.IsFunction(callback) {
		elapse(c.State)
		return
	}
	// A timer is waited for only if it fires.
	c.Args = append([]eval.Value{&eval.Native{Call: func(c *eval.Call) eval.Results {
		elapse(c.State)
		return l.Apply(callback, c)
	}}}, c.Args[1:]...)
}
