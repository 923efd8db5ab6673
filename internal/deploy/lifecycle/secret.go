package lifecycle

import (
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// secretsOf returns the origins of the NoEcho parameters that a value of the template is made from.
func (r *run) secretsOf(v model.Value) (from eval.Origins) {
	for _, ref := range v.Refs {
		if ref.NoEcho {
			from = from.Union(r.lib.Secret(source.Label{Span: ref.Span, Message: "the NoEcho parameter " + ref.Name}))
		}
	}
	return from
}

// oldSecrets returns the old values of the properties that are secret, as those were secret too.
func (r *run) oldSecrets() []eval.Field {
	var fields []eval.Field
	for _, field := range r.subject.Resource.Properties.Fields {
		if secret := r.secretsOf(field.Value); secret.Has(origin.Content) {
			old := r.lib.Data(secret.Union(r.oldProperties()))
			fields = append(fields, eval.Field{Name: field.Name, Value: old})
		}
	}
	return fields
}
