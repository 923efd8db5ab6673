package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/source"
)

// A Hang is a path that ends without a delivered response.
type Hang struct {
	Span  source.Span // the fault, the response that is not awaited, or the end of the path
	Fault *eval.Fault // the last thing that went wrong, if anything did
	// Swallowed is set if the handler ends normally in spite of the Fault.
	Swallowed bool
	// NotAwaited is set if a response was started, but the invocation does not wait for it.
	NotAwaited bool
	// Certain is set if the Fault needs nothing else to go wrong: it is a plain mistake, or no path avoids it.
	Certain bool
	Steps   []source.Label
}

// addHang records the end of a path as a Hang, unless its response was delivered or the path is not convincing.
func (r *run) addHang(request *Request, end eval.Result, ends eval.Results) {
	st := end.State
	if st.Is(library.Responded) && !st.Is(library.CutShort) {
		return
	}
	steps := st.Steps()
	hang := &Hang{Span: r.life.Entry, Fault: st.Fault(), Steps: r.describeSteps(request, steps)}
	switch {
	case st.Is(library.Responded):
		response := r.lib.Log.ResponseOn(st)
		hang.NotAwaited, hang.Fault, hang.Span = true, nil, response.Span
		// The first site is the runtime's call; the second is what the handler does not wait for.
		if len(response.Sites) > 1 {
			hang.Span = response.Sites[1]
		}
	case hang.Fault != nil:
		hang.Span, hang.Swallowed = hang.Fault.Span.Or(hang.Span), end.Exit == eval.Normal && wasCaught(steps)
		isPlainMistake := (hang.Fault.Kind == eval.UndefinedName || hang.Fault.Kind == eval.MissingInput) && !st.Is(library.EmptyInput)
		isUnavoidable := hang.Fault.IsOwn() && !r.lib.HasGaps() && !slices.ContainsFunc(ends, mayAnswer)
		// The last branch of a choice by a property is there for values that are not expected.
		isFallback := st.HasJustAssumed(library.UnmatchedProperty) && slices.ContainsFunc(ends, mayAnswer)
		hang.Certain = !hang.Fault.AfterFault && (isPlainMistake && !isFallback || isUnavoidable)
		if !isConvincing(hang, end) {
			r.omitUnconvincingCrash(request, hang, st, steps)
			return
		}
	case st.Is(library.EmptyInput):
		return
	case len(steps) > 0 && steps[len(steps)-1].Kind == eval.Returned && steps[len(steps)-1].Span.File == r.life.Entry.File:
		hang.Span = steps[len(steps)-1].Span
	}
	request.Hangs = append(request.Hangs, hang)
}

// omitUnconvincingCrash records a crash that is not reported as a gap, so that it does not pass in silence.
func (r *run) omitUnconvincingCrash(request *Request, hang *Hang, st *eval.State, steps []eval.Step) {
	// A listing is taken to have what the handler looks for in it, unless the handler catches the error of finding nothing.
	foundNothing := st.Is(library.EmptyInput) || slices.ContainsFunc(steps, func(step eval.Step) bool { return step.Kind == eval.SkippedLoop })
	switch {
	case hang.Fault.Kind != eval.Crashed || foundNothing && !hang.Swallowed || request.Type == Import:
	case st.IsApproximate(): // mayChangeVerdict weighs it against the real ones
		request.Hangs = append(request.Hangs, hang)
	default:
		r.lib.Omit(hang.Span, "no response is sent if a path is taken on which "+hang.Fault.What)
	}
}

// mayAnswer reports whether an end shows that a fault of the program's own can be avoided.
func mayAnswer(end eval.Result) bool {
	st := end.State
	mayHaveAnswered := st.Is(library.Responded|library.HandedOff) || st.IsApproximate()
	return !st.Faulted() || mayHaveAnswered && st.Fault().IsOwn()
}

// isConvincing leaves out faults that rest on guesses about unknown values.
func isConvincing(hang *Hang, end eval.Result) bool {
	switch fault := hang.Fault; {
	case hang.Certain:
		return true
	case fault.Kind == eval.ForeignFailed:
		return hang.Swallowed
	case fault.Kind == eval.Crashed && !fault.AfterFault:
		return false
	}
	return !end.State.Is(library.EmptyInput)
}

// wasCaught reports whether the last fault of a path was caught.
func wasCaught(steps []eval.Step) bool {
	for _, step := range slices.Backward(steps) {
		if step.Kind == eval.Faulted || step.Kind == eval.Caught && step.Span.IsValid() {
			return step.Kind == eval.Caught
		}
	}
	return false
}
