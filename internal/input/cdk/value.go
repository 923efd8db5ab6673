package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
)

// A builder turns the construct tree of a finished synthesis into the model.
type builder struct {
	*Synthesis
	functions    map[*construct]*model.Function
	stacks       map[*construct]*model.Stack
	suppressions map[*construct][]*model.Suppression
	// located holds the functions whose code has been looked for, which only handlers need.
	located map[*construct]bool

	declarers    map[*model.Function]*construct
	roles        map[*construct]*roleReading // by the first construct that stands for a function
	dependencies map[*construct]*dependencies
	index        *useIndex
}

func newBuilder(s *Synthesis) *builder {
	return &builder{
		Synthesis: s, functions: map[*construct]*model.Function{}, stacks: map[*construct]*model.Stack{},
		suppressions: map[*construct][]*model.Suppression{}, located: map[*construct]bool{},
		declarers: map[*model.Function]*construct{}, roles: map[*construct]*roleReading{}, dependencies: map[*construct]*dependencies{},
	}
}

// maxValueDepth bounds a value, which can hold itself.
const maxValueDepth = 24

func (b *builder) value(d Snapshot) model.Value { return b.convert(d, 0) }

// convert makes a value that is set on some paths only Unknown, not a Choice with Absent:
// the paths may differ in a condition that is always true in the app, but was not understood.
func (b *builder) convert(d Snapshot, depth int) model.Value {
	set := d.set()
	switch {
	case len(set) == 0:
		return model.Value{}
	case depth > maxValueDepth:
		return b.unknown(d)
	case d.object() != nil:
		return b.container(d, depth)
	case len(set) < len(d.alternatives()):
		return b.unknown(d)
	case len(set) > 1:
		choice := model.Value{Kind: model.Choice, Span: d.span}
		for _, alternative := range set {
			choice.Items = append(choice.Items, b.convert(alternative, depth+1))
		}
		return choice
	}
	scalar, ok := set[0].value.(*eval.Scalar)
	if !ok {
		return b.unknown(set[0])
	}
	kinds := [...]model.Kind{eval.BoolKind: model.Bool, eval.NumberKind: model.Number, eval.StringKind: model.String}
	return model.Value{Kind: kinds[scalar.Kind], Text: scalar.String(), Refs: b.refs(d), Span: d.span}
}

func (b *builder) unknown(d Snapshot) model.Value {
	value := model.Value{Kind: model.Unknown, Refs: b.refs(d), Span: d.span}
	if seconds, ok := d.handle().seconds(); ok {
		// jsii sends a Duration's own fields.
		amount := model.Value{Kind: model.Number, Text: eval.Number(seconds).String(), Span: d.span}
		return model.Value{Kind: model.Map, Open: true, Fields: []model.Field{{Name: "amount", Key: d.span, Value: amount}}, Span: d.span}
	}
	u, ok := d.one().(*eval.Unknown)
	if ok {
		value.Text = u.Text
	}
	if encoded, isJSON := eval.PayloadOf[stdlib.JSONText](d.one()); isJSON && value.Text == "" {
		value.Text = b.referenceIn(d.with(encoded.Document), 0)
	}
	// Of a JSON string, all that went into it is known.
	if len(value.Refs) == 0 && (!ok || u.Payload == nil) {
		value.Refs = []model.Ref{{Kind: model.Unread, Span: d.span}}
	}
	return value
}

// referenceIn returns the pattern of a text that holds a document's first secure dynamic reference, or "".
func (b *builder) referenceIn(document Snapshot, depth int) string {
	const maxDepth = 4
	if text := document.Pattern(); strings.Contains(text, "{{resolve:secretsmanager") || strings.Contains(text, "{{resolve:ssm-secure") {
		return eval.Gap + text + eval.Gap
	}
	o := document.object()
	if o == nil || depth == maxDepth || b.constructOf(document) != nil {
		return ""
	}
	parts := slices.Clone(o.Items)
	for _, field := range o.Fields {
		parts = append(parts, field.Value)
	}
	b.m.Spend(len(parts))
	for _, part := range parts {
		if pattern := b.referenceIn(document.with(part), depth+1); pattern != "" {
			return pattern
		}
	}
	return ""
}

func (b *builder) container(d Snapshot, depth int) model.Value {
	o := d.object()
	b.m.Spend(1 + len(o.Fields) + len(o.Items))
	value := model.Value{Kind: model.Map, Open: o.Extra != nil, Span: d.span}
	switch {
	case o.Path != "" || b.constructOf(d) != nil || o.Kind == eval.Instance && o.Type != nil && o.Type.Kind == ir.ExternalType && b.HidesFields(o.Type):
		return b.unknown(d)
	case o.Kind == eval.List:
		value.Kind = model.List
	}
	if value.Open {
		value.Refs = append(b.refs(d.with(o.Extra)), model.Ref{Kind: model.Unread, Span: d.span})
	}
	for _, item := range o.Items {
		value.Items = append(value.Items, b.convert(d.with(item), depth+1))
	}
	for _, field := range o.Fields {
		inner, converted := d.with(field.Value), model.Field{Name: jsonName(o.Type, field.Name), Key: d.span}
		if entry := writtenEntry(o, field.Name); entry != nil {
			converted.Key, inner.span = entry.Key.Pos(), entry.Value.Pos()
		}
		if converted.Value = b.convert(inner, depth+1); converted.Value.Kind != model.Absent && converted.Name != "" {
			value.Fields = append(value.Fields, converted)
		}
	}
	return value
}

// jsonName returns the key that a field is sent under, or "" if it is not sent.
func jsonName(t *ir.Type, name string) string {
	if t != nil {
		for _, field := range t.Fields {
			if field.Name == name {
				return field.JSON
			}
		}
	}
	return name
}

// refs returns what a value is made from.
func (b *builder) refs(d Snapshot) []model.Ref {
	var refs []model.Ref
	from := d.Origins()
	// What code out of view made of a file may be one setting in it, and so no digest.
	if from.Has(eval.Unread) {
		from = b.m.Without(from, eval.FileContent)
	}
	for _, src := range b.m.Sources(from) {
		ref := model.Ref{Kind: refKindOf(src.Kind), Name: src.Name, Span: src.Span.Or(d.span)}
		if o, ok := b.tokenSourceOf(src); ok {
			ref.Kind, ref.Name, ref.Attribute, ref.NoEcho = o.kind, o.name, o.attribute, o.noEcho
			if o.kind != model.Attribute && o.construct != nil {
				ref.Function = b.lambdaOf(o.construct)
			}
		} else if src.Kind == Written {
			continue
		}
		if !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	return refs
}

// duration returns a Duration in seconds, of the kind that the template will hold.
func (b *builder) duration(d Snapshot, kind model.Kind) model.Value {
	set := d.set()
	choice := model.Value{Kind: model.Choice, Span: d.span}
	for _, alternative := range set {
		seconds, ok := alternative.handle().seconds()
		if !ok {
			return model.Value{Kind: model.Unknown, Refs: b.refs(d), Span: d.span}
		}
		choice.Items = append(choice.Items, model.Value{Kind: kind, Text: eval.Number(seconds).String(), Span: d.span})
	}
	// Each length is known, so this is the app's own choice to leave it out.
	if len(set) < len(d.alternatives()) {
		choice.Items = append(choice.Items, model.Value{})
	}
	if len(choice.Items) == 1 {
		return choice.Items[0]
	}
	return choice
}

func mapOf(fields ...model.Field) model.Value {
	return model.Value{Kind: model.Map, Fields: slices.DeleteFunc(fields, func(field model.Field) bool { return field.Value.Kind == model.Absent })}
}

func field(name string, value model.Value) model.Field {
	return model.Field{Name: name, Key: value.Span, Value: value}
}

func known(text string) model.Value { return model.Value{Kind: model.String, Text: text} }

// refKindOf classifies a source that is not the CDK's.
func refKindOf(kind eval.OriginKind) model.RefKind {
	switch kind {
	case eval.Clock:
		return model.Timestamp
	case eval.Random:
		return model.Random
	case eval.FileContent:
		return model.Digest
	default:
		return model.Unread
	}
}
