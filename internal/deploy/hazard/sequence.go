package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// An Obstacle is a call that keeps a request from succeeding, because of what an earlier request did.
type Obstacle struct {
	Call    *lifecycle.Call
	Target  library.Target
	Failure *lifecycle.Answer // the answer that follows
}

// obstacleOf returns why a request that can succeed in general cannot do so after a Create, or nil.
func obstacleOf(request *lifecycle.Request) *Obstacle {
	afterCreate := request.AfterCreate
	if afterCreate == nil || afterCreate.BlockedCall == nil {
		return nil
	}
	isOutOfView := request.IsOpenEnded() || afterCreate.IsOpenEnded() || afterCreate.Polls && len(afterCreate.Answers) == 0
	failsOnlyAfterCreate := request.CanSucceed() && (!afterCreate.CanSucceed() || succeedsOnlyWithNothingToDo(afterCreate))
	if isOutOfView || !failsOnlyAfterCreate {
		return nil
	}
	call := afterCreate.BlockedCall
	failures := slices.DeleteFunc(slices.Clone(afterCreate.Answers), func(answer *lifecycle.Answer) bool {
		return answer.Doubtful || answer.Status != library.Failed
	})
	getsPastCall := func(hang *lifecycle.Hang) bool { return hang.Fault == nil || hang.Swallowed && hang.Span == call.Span }
	if len(failures) == 0 || slices.ContainsFunc(afterCreate.Hangs, getsPastCall) {
		return nil
	}
	own := slices.IndexFunc(failures, func(answer *lifecycle.Answer) bool {
		return answer.Fault == nil || answer.Fault.Span == call.Span || passesCall(answer, call)
	})
	failure := *failures[max(own, 0)]
	if own < 0 { // it stands for several paths, and its steps are those of another call's failure
		failure.Steps = []source.Label{{Span: call.Span, Message: call.Name + " fails"}}
	}
	return &Obstacle{call, call.Targets[0], &failure}
}

// passesCall reports whether the failure of a call is among the steps of an answer.
func passesCall(answer *lifecycle.Answer, call *lifecycle.Call) bool {
	return slices.ContainsFunc(answer.Steps, func(step source.Label) bool { return step.Span == call.Span })
}

// succeedsOnlyWithNothingToDo reports whether a request gets past its blocked call only where the
// properties leave the call out, as when it is made for each entry of a list.
func succeedsOnlyWithNothingToDo(afterCreate *lifecycle.Request) bool {
	looksFirst := slices.ContainsFunc(afterCreate.Calls, func(call *lifecycle.Call) bool { return call.IsOutside() && call.Effect == library.Reads })
	tolerates := slices.ContainsFunc(afterCreate.Successes(), func(answer *lifecycle.Answer) bool {
		return answer.AfterFault || passesCall(answer, afterCreate.BlockedCall)
	})
	return afterCreate.BlockedBlindly && !looksFirst && !tolerates
}

// FailedRollback returns why the Delete that follows a failed Create fails too, or nil.
func FailedRollback(s *lifecycle.Subject) *Obstacle {
	if s.Life == nil || s.Resource.RetainedOnDelete {
		return nil
	}
	return obstacleOf(s.Life.Delete)
}

// RefusedPlaceholder returns the answer of a Delete that crashes on the id of a failed Create, as when
// it splits that in two, or nil.
func RefusedPlaceholder(s *lifecycle.Subject) *lifecycle.Answer {
	if s.Life == nil || s.Resource.RetainedOnDelete {
		return nil
	}
	rollback := s.Life.Delete.AfterCreate
	if rollback == nil || rollback.IsOpenEnded() || len(rollback.Successes()) > 0 || !s.Life.Delete.CanSucceed() {
		return nil
	}
	for _, answer := range rollback.Answers {
		if !answer.Doubtful && answer.Fault != nil && answer.Fault.IsCrash() && !answer.Fault.AfterFault {
			return answer
		}
	}
	return nil
}

// RemovalByDefaultID returns a call by which Delete removes what the physical id names, and a
// successful answer to Create whose id a library made up, so that it names nothing.
func RemovalByDefaultID(s *lifecycle.Subject) (*lifecycle.Call, *lifecycle.Answer) {
	if s.Life == nil || s.Resource.RetainedOnDelete || s.Life.Create.IsOpenEnded() {
		return nil, nil
	}
	created := slices.DeleteFunc(s.Life.Create.Successes(), func(answer *lifecycle.Answer) bool { return answer.AfterFault || answer.Doubtful })
	mayNameSomething := func(answer *lifecycle.Answer) bool {
		return !answer.ID.IsDefault || idNamesWorkOf(s.Life.Create, answer.ID)
	}
	if len(created) == 0 || slices.ContainsFunc(created, mayNameSomething) {
		return nil, nil
	}
	for _, call := range Damage(s.Life) {
		if call.Effect == library.Removes && call.Sources.Has(origin.PhysicalID) && !call.Sources.Has(origin.ResponseURL) {
			return call, created[0]
		}
	}
	return nil, nil
}

// RepeatedCreate returns the call by which Update makes again what Create made, and a property that
// can send that Update without changing the name.
func RepeatedCreate(s *lifecycle.Subject) (*Obstacle, string) {
	if s.Life == nil {
		return nil, ""
	}
	obstacle := obstacleOf(s.Life.Update)
	if obstacle == nil || mayRemove(s.Life.Update, obstacle.Target) {
		return nil, ""
	}
	if edited := s.Life.Update.AfterCreate.Edited; edited != "" {
		return obstacle, edited
	}
	properties, _ := propertyNames(s.Resource)
	for _, property := range properties {
		if !slices.Contains(obstacle.Target.NamingProperties(), property) {
			return obstacle, property
		}
	}
	return nil, ""
}

// mayRemove reports whether a request makes a call that could remove such a target.
func mayRemove(request *lifecycle.Request, t library.Target) bool {
	return slices.ContainsFunc(request.Calls, func(call *lifecycle.Call) bool {
		if len(call.Targets) > 0 {
			return call.Targets[0].Kind == t.Kind && !call.Targets[0].Role.Makes() && call.Effect != library.Reads
		}
		return call.Effect == library.Removes && !onlyTouchesTags(call)
	})
}

func onlyTouchesTags(call *lifecycle.Call) bool {
	return call.Operation != nil && call.Operation.API != nil && tagOperation.MatchString(call.Operation.API.Name)
}

var tagOperation = lazy.NewRegexp(`^Untag|^(Delete|Remove)Tags|Tagging$`)
