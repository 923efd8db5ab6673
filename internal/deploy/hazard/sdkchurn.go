package hazard

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// sdkChurn is ChurnOf for an AwsCustomResource, whose ids are written in its properties.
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
		churn.Cause = changingRefs[refs[i].Kind]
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
	switch effect := library.EffectOfCall(calls.Delete.Service, calls.Delete.Action); {
	case calls.Delete.Action == "":
		churn.Hidden = &source.Label{Span: calls.Delete.Span, Message: "onDelete"}
	case effect.Changes():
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
