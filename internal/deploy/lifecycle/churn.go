package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A Churn is an Update that changes the physical id for no reason of the resource's own.
// CloudFormation then sends Delete for the id that was given up.
type Churn struct {
	Cause string      // what the id is: "the log stream name"
	Span  source.Span // where it is decided
	Steps []source.Label
	// Once is set if the id changes on the first Update only.
	Once bool
	// OnlyOnFailure is set if only a FAILED answer changes it.
	OnlyOnFailure bool
	// Suspected is set if the id merely looks as if it changes.
	Suspected bool

	// Damage is the call by which Delete removes something that is still wanted, if there is one.
	Damage *source.Label
	// Hidden is a call by which Delete does something out of view, if there is no Damage.
	Hidden *source.Label
}

// IsHarmful reports whether the Delete that follows can do harm to the subject.
func (c *Churn) IsHarmful(s *Subject) bool {
	return (c.Damage != nil || c.Hidden != nil) && !s.Resource.RetainedOnReplace
}

// Churn returns how the id changes on Update, or nil if it is stable or out of view.
func (s *Subject) Churn() *Churn {
	if s.Resource.SDKCalls != nil {
		return sdkChurn(s.Resource.SDKCalls)
	}
	if s.Life == nil {
		return nil
	}
	var onFailure *Churn
	for _, answer := range s.Life.Update.Answers {
		churn := s.churnOf(answer)
		switch {
		case churn == nil:
		case !churn.OnlyOnFailure:
			return churn
		case onFailure == nil && churn.Damage != nil:
			onFailure = churn
		}
	}
	return onFailure
}

func (s *Subject) churnOf(answer *Answer) *Churn {
	life := s.Life
	churn := &Churn{Span: answer.Span, Steps: answer.Steps, OnlyOnFailure: answer.Status == library.Failed}
	if cause, ok := s.instability(answer.ID); ok {
		churn.Cause = describeSource(cause)
		if cause.Span.IsValid() {
			churn.Span = cause.Span
		}
	} else if s.differsFromCreate(answer.ID) {
		churn.Cause, churn.Once = answer.ID.String()+", which is not what Create answers", true
	} else {
		return nil
	}
	if answer.Doubtful {
		return nil
	}

	damage := life.Damage()
	byProperties := slices.IndexFunc(damage, func(call *Call) bool { return !call.ByID })
	switch hidden := life.HiddenDelete(); {
	case byProperties >= 0 && !churn.OnlyOnFailure && life.replacesOnChange(damage[byProperties]):
		return nil
	case byProperties >= 0:
		churn.Damage = damage[byProperties].label()
	case churn.OnlyOnFailure:
		// The id that is deleted is the new one, which names nothing.
	case len(damage) > 0 && life.Update.names(answer.ID):
		return nil // a deliberate replacement
	case len(damage) > 0 && slices.ContainsFunc(life.Create.Successes(), life.Create.namesWhatItMade):
		churn.Damage = damage[0].label()
	case hidden != nil && (!hidden.ByID || !life.Update.names(answer.ID)):
		churn.Hidden = hidden.label()
	}
	return churn
}

// replacesOnChange reports whether Update keeps the id unless a property that names the call's
// target has changed. The Delete that follows has the old properties, so removes the old target.
func (l *Lifecycle) replacesOnChange(call *Call) bool {
	return slices.ContainsFunc(l.Update.Successes(), func(answer *Answer) bool { return answer.ID.Echoed }) &&
		slices.ContainsFunc(l.watched, func(s eval.Source) bool { return s.Kind == eval.Property && call.Sources.HasProperty(s.Name) })
}

func (c *Call) label() *source.Label { return &source.Label{Span: c.Span, Message: c.Name} }

// instability returns what makes an id differ from one Update to the next.
func (s *Subject) instability(id ID) (eval.Source, bool) {
	if cause, ok := id.Sources.Find(eval.Volatile); ok {
		return cause, true
	}
	for _, cause := range id.Sources {
		isCause := func(field model.Field) bool {
			return field.Name == cause.Name && s.isTrigger(field) && !isVersionOfSomething(field)
		}
		if cause.Kind == eval.Property && !s.Life.Update.passesOn(cause.Name) && s.findProperty(isCause) != nil {
			return cause, true
		}
	}
	return eval.Source{}, false
}

// differsFromCreate reports whether an id that is stable from now on cannot be the one that Create gave.
func (s *Subject) differsFromCreate(id ID) bool {
	created := s.Life.Create.Successes()
	if id.Omitted || id.Sources.Has(eval.PhysicalID|eval.Unread|eval.Lookup|eval.Creation|eval.OldProperty) || len(created) == 0 {
		return false
	}
	return !slices.ContainsFunc(created, func(answer *Answer) bool {
		switch first := answer.ID; {
		case first.Known && id.Known:
			return first.Text == id.Text
		case first.Sources.Has(eval.Volatile), id.Sources.Has(eval.RequestType):
			return false
		default:
			return !id.IsConstant() || first.Omitted || len(first.Sources) == 0 || first.Sources.Has(eval.Unread)
		}
	})
}

// names reports whether an id names something that the request makes: it is the result of a
// call that changes something, or what is new in it goes into one.
func (r *Request) names(id ID) bool {
	return id.Sources.Has(eval.Creation) || slices.ContainsFunc(r.Calls, func(call *Call) bool {
		return call.changes() && !call.Sources.Has(eval.ResponseURL) && slices.ContainsFunc(id.Sources, func(s eval.Source) bool {
			return s.Kind&eval.Volatile != 0 && slices.Contains(call.Sources, s)
		})
	})
}

func (r *Request) namesWhatItMade(answer *Answer) bool {
	return !answer.ID.Sources.Has(eval.Volatile) || r.names(answer.ID)
}

func sdkChurn(calls *model.SDKCalls) *Churn {
	if calls.Update == nil || calls.Delete == nil {
		return nil
	}
	id := calls.Update.ID
	churn := &Churn{Span: id.Span.Or(calls.Update.Span)}
	refs := id.AllRefs()
	switch i := slices.IndexFunc(refs, followsEdits); {
	case i >= 0:
		if calls.Delete.UsesID && passesID(calls.Update, refs[i]) {
			return nil // a deliberate replacement
		}
		churn.Cause = map[model.RefKind]string{
			model.Timestamp: "a timestamp", model.Random: "a random value", model.Digest: "a hash", model.CurrentVersion: "a function version",
		}[refs[i].Kind]
		// A literal is only known to look like one; a hash may be what the call is about.
		churn.Suspected = id.IsScalar()
		if refs[i].Kind == model.Digest && (churn.Suspected || passesID(calls.Update, refs[i])) {
			return nil
		}
	case calls.Create != nil && id.IsScalar() && calls.Create.ID.IsScalar() && calls.Create.ID.Text != id.Text:
		churn.Cause, churn.Once = "another constant than onCreate's", true
	default:
		return nil
	}
	label := &source.Label{Span: calls.Delete.Span, Message: calls.Delete.Service + "." + calls.Delete.Action}
	switch effect := library.EffectOf(calls.Delete.Action); {
	case calls.Delete.Action == "":
		churn.Hidden = &source.Label{Span: calls.Delete.Span, Message: "onDelete"}
	case effect != library.Reads && effect != library.Notifies:
		churn.Damage = label
	}
	return churn
}

// passesID reports whether what changes in a call's id also goes into the call.
func passesID(call *model.SDKCall, changing model.Ref) bool {
	for v := range call.Parameters.All() {
		if call.ID.IsScalar() && v.Text == call.ID.Text || slices.ContainsFunc(v.Refs, func(ref model.Ref) bool { return ref.Kind == changing.Kind }) {
			return true
		}
	}
	return false
}
