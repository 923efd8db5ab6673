package lifecycle

import (
	"context"
	"slices"
	"sync"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A Consequence is what becomes of a request if one of its calls is always denied.
type Consequence int

// The consequences, mildest first.
const (
	// Harmless: the handler tolerates the denial, or makes the call only on the way to failing, or that cannot be told.
	Harmless Consequence = iota
	// FailsSometimes: some successful paths make the call.
	FailsSometimes
	// FailsAlways: every successful path does.
	FailsAlways
)

// A Denial is the consequence of a denied call for one request, and a path that shows it.
type Denial struct {
	Consequence
	Steps []source.Label
}

// denials runs a handler again for each call that is asked about. Few are: those that a role does not allow in time.
type denials struct {
	rerun func(denied *Call) map[RequestType]Denial
	mu    sync.Mutex
	known map[callSite]map[RequestType]Denial
}

type callSite struct {
	span source.Span
	name string
}

// IfDenied says what becomes of a request if one of its calls is denied whenever it is made.
func (l *Lifecycle) IfDenied(request *Request, call *Call) Denial {
	d, site := l.denials, callSite{call.Span, call.Name}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.known[site] == nil {
		d.known[site] = d.rerun(call)
	}
	return d.known[site][request.Type]
}

func (r *run) newDenials(ctx context.Context) *denials {
	// The run itself is not kept, as it holds the evaluator's heap.
	evaluator, isComplete, function := r.Evaluator, r.isCompletionHandler, r.life.Function
	resource, provider := r.subject.Resource, r.subject.Provider
	return &denials{known: map[callSite]map[RequestType]Denial{}, rerun: func(denied *Call) map[RequestType]Denial {
		again := &run{Evaluator: evaluator, subject: &Subject{Resource: resource, Provider: provider}, isCompletionHandler: isComplete, life: newLifecycle(function)}
		again.deniedCall, again.consequences = denied.Call, map[RequestType]Denial{}
		_ = again.evaluate(ctx) // a request that the run does not reach stays Harmless
		return again.consequences
	}}
}

func (r *run) isParameter(property string) bool {
	refs := r.subject.Resource.Properties.Get(property).AllRefs()
	return slices.ContainsFunc(refs, func(ref model.Ref) bool { return ref.Kind == model.Parameter })
}

// noteDenial compares the paths on which the call went through, was denied, and was not made.
func (r *run) noteDenial(request *Request, ends eval.Results) {
	var (
		isNeeded    bool        // some successful path makes the call
		isAvoidable bool        // some successful path does without it
		isTolerated bool        // some path succeeds although it is denied
		isReached   bool        // the deployment can be trusted to take the path in failure
		failure     *eval.State // a path that fails by the denial
	)
	r.eachOutcome(request, ends, func(st *eval.State, succeeds bool) {
		switch allowed, denied := st.Is(library.Allowed), st.Is(library.Denied); {
		case allowed && denied, st.Is(library.MistookDenial): // no deployment takes such a path
		case denied && succeeds:
			isTolerated = true
		case denied && !st.IsApproximate():
			if !isReached {
				failure, isReached = st, !st.Is(library.PerhapsSpared)
			}
		case allowed && succeeds:
			isNeeded = true
		case succeeds:
			isAvoidable = true
		}
	})
	if failure == nil || isTolerated || !isNeeded || isAvoidable && !isReached {
		return
	}
	denial := Denial{FailsAlways, r.describeSteps(request, stepsUpTo(failure.Steps(), r.deniedCall.Span))}
	if isAvoidable {
		denial.Consequence = FailsSometimes
	}
	r.consequences[request.Type] = denial
}

// eachOutcome visits each way in which a request is decided. One that is left to others may succeed.
func (r *run) eachOutcome(request *Request, ends eval.Results, visit func(st *eval.State, succeeds bool)) {
	mustRespond := request != r.life.Import && !r.hasFramework()
	for _, response := range r.lib.Log.Responses {
		if mustRespond {
			visit(response.State, response.Status != library.Failed)
		}
	}
	for _, end := range ends {
		if !mustRespond || !end.State.Is(library.Responded) {
			visit(end.State, end.Exit == eval.Normal && (!mustRespond || end.State.Is(library.HandedOff)))
		}
	}
}

// stepsUpTo returns the steps before a call fails.
func stepsUpTo(steps []eval.Step, call source.Span) []eval.Step {
	for i, step := range steps {
		if step.Kind == eval.Faulted && step.Span == call {
			return steps[:i]
		}
	}
	return steps
}
