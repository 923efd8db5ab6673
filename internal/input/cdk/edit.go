package cdk

import (
	"slices"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A Declaration is what a front end needs to know to write a timeout into a constructor.
type Declaration struct {
	Class string
	Call  source.Span
	// Props and Properties are the literals that made those objects, if they have no timeout and no
	// resource that is declared elsewhere shares them. Else they are nil.
	Props, Properties *ir.Record
	HasProperties     bool
	// HasTimeoutField is set if the props have that field, though with no value.
	HasTimeoutField bool
}

// OfferEdits sets SetTimeout where adding to one literal changes that resource and no other.
// Plan returns nil if it cannot write the edit.
func OfferEdits(found []*Resource, plan func(Declaration) func(seconds int) []source.Edit) {
	users := map[*ir.Record][]*Resource{}
	for _, r := range found {
		for _, d := range []Snapshot{r.props, r.props.field("properties")} {
			users[d.literal()] = append(users[d.literal()], r)
		}
	}
	for _, r := range found {
		deletes := slices.ContainsFunc(r.overrides, func(o override) bool { return slices.Contains(o.path, "ServiceTimeout") })
		if r.Timeout.Kind != model.Absent || r.TimeoutOmittedAt.IsValid() || deletes {
			continue
		}
		editable := func(d Snapshot, timeoutKey string) *ir.Record {
			isOther := func(other *Resource) bool { return other.Span != r.Span || other.Timeout.Kind != model.Absent }
			if d.literal() == nil || d.object().Get(timeoutKey) != nil || slices.ContainsFunc(users[d.literal()], isOther) {
				return nil
			}
			return d.literal()
		}
		r.SetTimeout = plan(Declaration{
			Class: r.class, Call: r.Span, Props: editable(r.props, r.props.s.Spell("serviceTimeout")), Properties: editable(r.props.field("properties"), "ServiceTimeout"),
			HasProperties: r.props.hasField("properties"), HasTimeoutField: r.props.hasField("serviceTimeout"),
		})
	}
}

// literal returns the one literal that made a struct or map, or nil.
func (d Snapshot) literal() *ir.Record {
	if o := d.object(); o != nil && d.one() != nil {
		return o.Literal
	}
	return nil
}

func (d Snapshot) hasField(name string) bool {
	o := d.object()
	return o != nil && slices.ContainsFunc(o.Fields, func(f eval.Field) bool { return isSpelling(f.Name, name) })
}
