package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// An Obstacle is a call that keeps a request from succeeding, because of what an earlier request did.
type Obstacle struct {
	Call    *lifecycle.Call
	Target  library.Target
	Failure *lifecycle.Answer // the answer that follows
}

// obstacleOf returns why a request that can succeed in general cannot do so in its sequel, or nil.
func obstacleOf(request *lifecycle.Request) *Obstacle {
	isReal := func(answer *lifecycle.Answer) bool { return !answer.Doubtful }
	sequel := request.Sequel
	if sequel == nil || sequel.Thwarted == nil || request.IsOpenEnded() || sequel.IsOpenEnded() || sequel.Polls && len(sequel.Answers) == 0 ||
		!slices.ContainsFunc(request.Successes(), isReal) || slices.ContainsFunc(sequel.Successes(), isReal) {
		return nil
	}
	call := sequel.Thwarted
	failures := slices.DeleteFunc(slices.Clone(sequel.Answers), func(answer *lifecycle.Answer) bool { return answer.Doubtful })
	if len(failures) == 0 || slices.ContainsFunc(sequel.Hangs, func(hang *lifecycle.Hang) bool { return hang.Fault == nil || hang.Swallowed && hang.Span == call.Span }) {
		return nil
	}
	own := slices.IndexFunc(failures, func(answer *lifecycle.Answer) bool { return answer.Fault == nil || answer.Fault.Span == call.Span })
	return &Obstacle{call, call.Targets[0], failures[max(own, 0)]}
}

// FailedRollback returns why the Delete that follows a failed Create fails too, or nil.
func FailedRollback(s *lifecycle.Subject) *Obstacle {
	if s.Life == nil || s.Resource.RetainedOnDelete {
		return nil
	}
	return obstacleOf(s.Life.Delete)
}

// RemovalByDefaultID returns a call by which Delete removes what the physical id names, and a
// successful answer to Create whose id a library made up, so that it names nothing.
func RemovalByDefaultID(s *lifecycle.Subject) (*lifecycle.Call, *lifecycle.Answer) {
	if s.Life == nil || s.Resource.RetainedOnDelete || s.Life.Create.IsOpenEnded() {
		return nil, nil
	}
	created := slices.DeleteFunc(s.Life.Create.Successes(), func(answer *lifecycle.Answer) bool { return answer.AfterFault || answer.Doubtful })
	mayNameSomething := func(answer *lifecycle.Answer) bool { return !answer.ID.IsDefault || names(s.Life.Create, answer.ID) }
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
	properties, _ := propertyNames(s.Resource)
	for _, property := range properties {
		if !slices.Contains(NamingProperties(obstacle.Target), property) {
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
		return call.Effect == library.Removes
	})
}

// NamingProperties returns the properties that the names of a target are made from.
func NamingProperties(t library.Target) []string {
	var properties []string
	for _, name := range t.Names {
		for _, s := range name.Sources {
			if s.Kind == origin.Property {
				properties = append(properties, s.Name)
			}
		}
	}
	return properties
}

// An Orphan is a target that Update leaves behind when the property that names it changes.
type Orphan struct {
	Makes, Removes *lifecycle.Call // in Update, and in Delete
	Target         library.Target
	Property       string
	Answer         *lifecycle.Answer
}

// OrphanOf returns what an Update leaves behind, or nil.
func OrphanOf(s *lifecycle.Subject) *Orphan {
	if s.Life == nil || s.Resource.RetainedOnDelete || s.Life.Update.IsOpenEnded() || readsOldProperties(s.Life) {
		return nil
	}
	update := s.Life.Update
	for _, call := range update.Calls {
		for _, t := range call.Targets {
			naming := NamingProperties(withoutBucket(t))
			changing := slices.IndexFunc(naming, func(name string) bool { return isChosenAtDeployment(s.Resource.Properties.Get(name)) })
			if !t.Role.Makes() || changing < 0 || t.IsFrom(mayChange) || mayRemove(update, t) || !keepsID(update, naming) {
				continue
			}
			if removal := removalOf(s.Life, t); removal != nil {
				return &Orphan{call, removal, t, naming[changing], update.Successes()[0]}
			}
		}
	}
	return nil
}

// mayChange are the origins of what can differ between two requests with the same properties.
const mayChange = origin.Volatile | origin.Lookup | origin.Creation | eval.Unread

// withoutBucket leaves out the bucket of an object. A parameter that names it is seldom changed,
// except when the bucket goes too.
func withoutBucket(t library.Target) library.Target {
	if t.Kind.Service == "s3" && t.Kind.Noun == "Object" {
		t.Names = slices.DeleteFunc(slices.Clone(t.Names), func(name library.Name) bool { return name.Parameter == "Bucket" })
	}
	return t
}

func readsOldProperties(life *lifecycle.Lifecycle) bool {
	return len(life.Watched) > 0 || slices.ContainsFunc(life.Update.Calls, func(call *lifecycle.Call) bool { return call.Sources.Has(origin.OldProperty) })
}

// isChosenAtDeployment reports whether a value can change while the template stays as it is.
func isChosenAtDeployment(v model.Value) bool {
	return slices.ContainsFunc(v.AllRefs(), func(ref model.Ref) bool { return ref.Kind == model.Parameter })
}

// keepsID reports whether every successful Update answers with the same id, whatever some properties are.
func keepsID(update *lifecycle.Request, properties []string) bool {
	successes := update.Successes()
	return len(successes) > 0 && !slices.ContainsFunc(successes, func(answer *lifecycle.Answer) bool {
		id := answer.ID
		return !id.Known && len(id.Sources) == 0 || id.Sources.Has(mayChange) || slices.ContainsFunc(properties, id.Sources.HasProperty)
	})
}

// removalOf returns the call by which Delete removes a target, or nil.
func removalOf(life *lifecycle.Lifecycle, made library.Target) *lifecycle.Call {
	for _, call := range life.Delete.Calls {
		for _, t := range call.Targets {
			_, agree := t.Compare(made)
			if t.Kind == made.Kind && !t.Role.Makes() && call.Effect != library.Reads && (agree || t.IsFrom(origin.PhysicalID)) {
				return call
			}
		}
	}
	return nil
}

// StaleCall returns a call of Create's that Update makes with the old properties, while it does nothing with the new ones.
func StaleCall(s *lifecycle.Subject) *lifecycle.Call {
	if s.Life == nil || s.Life.Update.IsOpenEnded() || len(s.Life.Watched) > 0 || HasNoProperties(s.Resource) {
		return nil
	}
	update := s.Life.Update
	if slices.ContainsFunc(update.Calls, func(call *lifecycle.Call) bool { return call.Sources.Has(origin.Property) }) {
		return nil
	}
	for _, call := range update.Calls {
		isCreates := func(own *lifecycle.Call) bool { return own.Name == call.Name && own.Sources.Has(origin.Property) }
		if call.IsOutside() && call.Effect.Changes() && call.Effect != library.Removes && call.Sources.Has(origin.OldProperty) &&
			slices.ContainsFunc(s.Life.Create.Calls, isCreates) {
			return call
		}
	}
	return nil
}
