package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// An Evaluator evaluates handlers, and parses each file once. It is safe for concurrent use.
type Evaluator struct {
	// Fails, if set, decides which outside calls fail. Otherwise each is followed both ways.
	Fails func(call string) bool

	store   *source.Store
	modules sync.Map // moduleKey to func() (*ir.Module, error)
	golang  func() *golang.Loader
}

// NewEvaluator returns an evaluator that reads through the store.
func NewEvaluator(store *source.Store) *Evaluator {
	return &Evaluator{store: store, golang: sync.OnceValue(func() *golang.Loader { return library.NewGoLoader(store) })}
}

// EvaluateAll evaluates each resource with each of its providers, on all cores. The errors are
// inputs that could not be read. Progress may be nil.
func EvaluateAll(ctx context.Context, store *source.Store, resources []*model.Resource, progress func(done, total int)) ([]*Subject, []*source.Error) {
	var subjects []*Subject
	for _, resource := range resources {
		for _, provider := range resource.Providers {
			subjects = append(subjects, &Subject{Resource: resource, Provider: provider})
		}
	}
	evaluator := NewEvaluator(store)
	failures := make([]*source.Error, len(subjects))
	var workers sync.WaitGroup
	var next atomic.Int64
	var mu sync.Mutex
	done := 0
	// A goroutine for each subject would have to grow a deep stack each time.
	for range min(runtime.GOMAXPROCS(0), len(subjects)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(subjects); i = int(next.Add(1)) - 1 {
				if ctx.Err() != nil {
					subjects[i].Unseen = interrupted()
					continue
				}
				failures[i] = evaluator.Evaluate(ctx, subjects[i])
				mu.Lock()
				if done++; progress != nil {
					progress(done, len(subjects))
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	return subjects, distinctErrors(failures)
}

func distinctErrors(failures []*source.Error) []*source.Error {
	var errs []*source.Error
	seen := map[source.Error]bool{}
	for _, failure := range failures {
		if failure != nil && !seen[*failure] {
			seen[*failure] = true
			errs = append(errs, failure)
		}
	}
	return errs
}

// Evaluate fills in a subject from its Resource and Provider. It returns an error if an input
// could not be read, or if crlint itself is at fault; the subject is then Unseen.
func (e *Evaluator) Evaluate(ctx context.Context, s *Subject) (failure *source.Error) {
	defer func() {
		if problem := recover(); problem != nil {
			s.Life, s.Complete = nil, nil
			s.Unseen = &model.Unseen{Reason: "crlint failed while evaluating the handler", Remedy: "report this as a bug in crlint"}
			failure = source.ErrorAt(s.Resource.Span, fmt.Sprintf("internal error while analysing %s: %v", s.Resource.ID, problem))
		}
	}()
	provider := s.Provider
	switch {
	case s.Resource.Library || provider.Library || provider.Kind == model.SDKCaller:
		return nil
	case provider.Handler == nil:
		s.Unseen = provider.Unseen
		return nil
	}
	s.Life, failure = e.evaluate(ctx, s, provider.Handler, false)
	if provider.IsComplete != nil && failure == nil {
		s.Complete, failure = e.evaluate(ctx, s, provider.IsComplete, true)
	}
	if s.Unseen == nil && s.Life != nil {
		s.Unseen = unfollowed(s)
	}
	return failure
}

// An unseenError is a reason why a handler cannot be evaluated.
type unseenError struct{ model.Unseen }

func (e *unseenError) Error() string { return e.Reason }

func unseen(reason, remedy string) error {
	return &unseenError{model.Unseen{Reason: reason, Remedy: remedy}}
}

func (e *Evaluator) evaluate(ctx context.Context, s *Subject, function *model.Function, isComplete bool) (*Lifecycle, *source.Error) {
	if function.Code.Unseen != nil {
		s.Unseen = function.Code.Unseen
		return nil, nil
	}
	r := &run{Evaluator: e, subject: s, isCompletionHandler: isComplete, life: newLifecycle(function)}
	err := r.evaluate(ctx)
	if err == nil {
		r.rerunRequests(ctx)
		r.life.Update.inheritGaps()
		r.life.Delete.inheritGaps()
		r.life.denials = r.newDenials(ctx)
		return r.life, nil
	}
	s.Unseen = r.whyUnseen(err)
	if errors.Is(err, syntax.ErrNoParser) {
		return nil, source.ErrorAt(function.Code.Span.Or(function.Span), err.Error())
	}
	failure, _ := errors.AsType[*source.Error](err)
	return nil, failure
}

func interrupted() *model.Unseen {
	return &model.Unseen{Reason: "the run was interrupted", Remedy: "run crlint again"}
}

// whyUnseen says why an error leaves the handler unanalysed.
func (r *run) whyUnseen(err error) *model.Unseen {
	if known, ok := errors.AsType[*unseenError](err); ok {
		return &known.Unseen
	}
	if flaw, ok := errors.AsType[*syntax.Error](err); ok {
		remedy := "check the syntax there; if it is valid, report it as a bug in crlint"
		if flaw.OverLimit {
			remedy = "if the handler is a bundle, " + r.mapRemedy()
		}
		return &model.Unseen{Reason: flaw.Message + " at " + place(flaw.Span), Remedy: remedy}
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return interrupted()
	}
	if errors.Is(err, eval.ErrBudget) {
		return &model.Unseen{Reason: err.Error(), Remedy: "if the handler is a bundle, " + r.mapRemedy()}
	}
	return &model.Unseen{Reason: err.Error(), Remedy: "mend the error that is reported for the handler"}
}

func newLifecycle(function *model.Function) *Lifecycle {
	return &Lifecycle{
		Function: function, Entry: function.Code.Span.Or(function.Span),
		Import: &Request{Type: Import}, Create: &Request{Type: Create}, Update: &Request{Type: Update}, Delete: &Request{Type: Delete},
	}
}
