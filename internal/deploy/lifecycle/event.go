package lifecycle

import (
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// given returns the one string that stands for a field of the request.
func (r *run) given(kind eval.OriginKind, name string) *eval.Unknown {
	from := r.lib.Origin(eval.Source{Kind: kind, Name: name})
	return r.lib.Derive(nil, name, eval.Unknown{From: from, Traits: eval.IsString | eval.Truthy})
}

func (r *run) requestID() *eval.Unknown  { return r.given(origin.RequestID, "the request id") }
func (r *run) physicalID() *eval.Unknown { return r.given(origin.PhysicalID, "the request's own id") }

// event builds the request that the handler receives.
func (r *run) event(st *eval.State, requestType string) eval.Value {
	resource := r.subject.Resource
	var resourceType eval.Value = r.given(origin.Setting, "the resource type")
	if resource.Type.Kind == model.String {
		resourceType = eval.String(resource.Type.Text)
	}
	fields := []eval.Field{
		{Name: "RequestType", Value: eval.String(requestType).With(r.given(origin.RequestType, "the request type").From)},
		{Name: "ResponseURL", Value: eval.String(library.SampleResponseURL).With(r.given(origin.ResponseURL, "the response URL").From)},
		{Name: "RequestId", Value: r.requestID()},
		{Name: "StackId", Value: r.given(origin.StackID, "the stack id")},
		{Name: "LogicalResourceId", Value: r.given(origin.LogicalID, "the logical id")},
		{Name: "ServiceToken", Value: r.given(origin.Setting, "the service token")},
		{Name: "ResourceType", Value: resourceType},
		{Name: "ResourceProperties", Value: r.properties(st, resource.Properties)},
	}
	if requestType != "Create" || r.isComplete {
		fields = append(fields, eval.Field{Name: "PhysicalResourceId", Value: r.idInRequest()})
	}
	if requestType == "Update" {
		old := r.lib.Data(r.given(origin.OldProperty, "the old properties").From)
		token := eval.Field{Name: "ServiceToken", Value: r.given(origin.Setting, "the service token")}
		fields = append(fields, eval.Field{Name: "OldResourceProperties", Value: r.lib.New(st, eval.Object{Fields: append(r.oldSecrets(), token), Extra: old})})
	}
	event := eval.Object{Fields: fields}
	if r.isComplete {
		event.Extra = r.lib.Data(r.onEventResult())
	}
	if r.subject.Provider.Kind != model.Topic {
		return r.lib.New(st, event)
	}
	envelope := r.given(origin.Setting, "the SNS envelope")
	notification := r.lib.New(st, eval.Object{Extra: envelope, Fields: []eval.Field{
		{Name: "Type", Value: eval.String("Notification")},
		{Name: "Subject", Value: eval.String("AWS CloudFormation custom resource request")},
		{Name: "TopicArn", Value: envelope},
		{Name: "Message", Value: r.lib.Encoded(st, r.lib.New(st, event))},
	}})
	record := r.lib.NewDict(st,
		eval.Field{Name: "EventSource", Value: eval.String("aws:sns")},
		eval.Field{Name: "EventVersion", Value: envelope},
		eval.Field{Name: "EventSubscriptionArn", Value: envelope},
		eval.Field{Name: "Sns", Value: notification})
	return r.lib.NewDict(st, eval.Field{Name: "Records", Value: r.lib.NewList(st, record)})
}

func (r *run) properties(st *eval.State, properties model.Value) eval.Value {
	if properties.Kind == model.Choice {
		return r.choice(properties, func(item model.Value) eval.Value { return r.properties(st, item) })
	}
	o := eval.Object{Supplied: true, Fields: []eval.Field{{Name: "ServiceToken", Value: r.given(origin.Setting, "the service token")}}}
	if r.subject.Resource.Timeout.Kind != model.Absent {
		o.Fields = append(o.Fields, eval.Field{Name: "ServiceTimeout", Value: r.given(origin.Setting, "the service timeout")})
	}
	for _, field := range properties.Fields {
		from := r.lib.Origin(eval.Source{Kind: origin.Property, Name: field.Name})
		if v := r.value(st, field.Value, field.Name, from); v != nil {
			o.Fields = append(o.Fields, eval.Field{Name: field.Name, Value: v})
		}
		if isLiteral(field.Value) {
			r.lib.Literals = r.lib.Literals.Union(from)
		}
	}
	if properties.Open || properties.Kind == model.Unknown {
		o.Extra = r.lib.Data(r.lib.Origin(eval.Source{Kind: origin.Property, Name: "that is out of view"}))
	}
	return r.lib.New(st, o)
}

func isLiteral(v model.Value) bool {
	for inner := range v.All() {
		if inner.Kind == model.Unknown || inner.Open {
			return false
		}
	}
	return true
}

func (r *run) environment(st *eval.State) eval.Object {
	variables := r.life.Function.Environment
	o := eval.Object{Supplied: true}
	for _, alternative := range variables.Alternatives() {
		for _, field := range alternative.Fields {
			if v := r.value(st, variables.Get(field.Name), "", eval.Origins{}); v != nil {
				o.Fields = append(o.Fields, eval.Field{Name: field.Name, Value: v})
			}
		}
		// Code that was only inferred may be meant for other settings.
		if alternative.Open || alternative.Kind == model.Unknown || r.life.Function.Code.Inferred {
			o.Extra = r.lib.Data(eval.Origins{})
		}
	}
	return o
}

// value converts a property, or with no name a variable or a substitution. Absent gives nil.
func (r *run) value(st *eval.State, v model.Value, property string, from eval.Origins) eval.Value {
	if property == "" {
		from = r.withParameters(from, v)
	}
	switch v.Kind {
	case model.Absent:
		return nil
	case model.Unknown:
		return r.unknownValue(v, property, from.Union(r.secretsOf(v)))
	case model.Choice:
		return r.choice(v, func(item model.Value) eval.Value { return r.value(st, item, property, from) })
	case model.List, model.Map:
		o := eval.Object{Supplied: v.Kind == model.Map}
		if v.Kind == model.List {
			o.Kind = eval.List
		}
		if v.Open {
			o.Extra = r.lib.Unknown(eval.Unknown{From: from, Traits: eval.NotNull | eval.Input})
		}
		for _, field := range v.Fields {
			if inner := r.value(st, field.Value, field.Name, from); inner != nil {
				o.Fields = append(o.Fields, eval.Field{Name: field.Name, Value: inner})
			}
		}
		for _, item := range v.Items {
			if inner := r.lib.Either(st, st.Alternatives(r.value(st, item, property, from))...); inner != nil {
				o.Items = append(o.Items, inner)
			}
		}
		return r.lib.New(st, o)
	default:
		scalar := &eval.Scalar{Kind: eval.StringKind, Text: v.Text, From: from}
		isBool := strings.EqualFold(v.Text, "true") || strings.EqualFold(v.Text, "false")
		if _, err := strconv.ParseFloat(v.Text, 64); property != "" && (isBool || err == nil) {
			scalar.Tag = r.lib.Watch(library.Stringified{Property: property, Span: v.Span, IsBool: isBool})
		}
		return scalar
	}
}

func (r *run) withParameters(from eval.Origins, v model.Value) eval.Origins {
	for _, ref := range v.Refs {
		s := eval.Source{Kind: origin.Setting, Name: "the function's settings"}
		if ref.Kind == model.Parameter {
			s = eval.Source{Kind: origin.Parameter, Name: ref.Name, Span: ref.Span}
		}
		from = from.Union(r.lib.Origin(s))
	}
	return from
}

func (r *run) unknownValue(v model.Value, property string, from eval.Origins) eval.Value {
	u := eval.Unknown{From: from, Traits: eval.NotNull | eval.Input}
	if v.Text != "" {
		u.Traits |= eval.IsString
	}
	isParameter := len(v.Refs) == 1 && v.Refs[0].Kind == model.Parameter && v.Text == "${"+v.Refs[0].Name+"}"
	switch {
	case isParameter && property != "":
		u.Tag = r.lib.Watch(library.Stringified{Property: property, Span: v.Span})
	case !isParameter && v.Text != "":
		u.Traits, u.Text = u.Traits|eval.Truthy, v.Text
	}
	return r.spell(r.lib.Unknown(u), v.Pattern())
}

// choice converts a Choice; those on one condition stay in step.
func (r *run) choice(v model.Value, convert func(model.Value) eval.Value) eval.Value {
	const maxChoices = 32
	if len(v.Items) == 0 || len(v.Items) > maxChoices {
		return r.lib.Data(eval.Origins{})
	}
	key := v.Condition + "/" + strconv.Itoa(len(v.Items))
	selector := r.selectors[key]
	if selector == nil || v.Condition == "" {
		selector = r.lib.NewSelector(len(v.Items))
		if r.selectors == nil {
			r.selectors = map[string]*eval.Selector{}
		}
		r.selectors[key] = selector
	}
	alternatives := make([]eval.Value, len(v.Items))
	for i, item := range v.Items {
		alternatives[i] = convert(item)
	}
	return selector.Of(alternatives...)
}

// placeholder returns the value of a name or string that the template fills in, or nil.
func (r *run) placeholder(text string) eval.Value {
	if !strings.Contains(text, source.PlaceholderPrefix) {
		return nil
	}
	u := eval.Unknown{Traits: eval.NotNull | eval.Input, Text: text}
	spelling := text
	for i, substitution := range r.life.Function.Code.Substitutions {
		if name := source.Placeholder(i); strings.Contains(text, name) {
			u.Text = strings.ReplaceAll(u.Text, name, eval.Gap)
			spelling = strings.ReplaceAll(spelling, name, substitution.Pattern())
			for inner := range substitution.All() {
				u.From = r.withParameters(u.From, inner).Union(r.secretsOf(inner))
			}
		}
	}
	if u.Text != eval.Gap {
		u.Traits |= eval.Truthy
	}
	return r.spell(r.lib.Derive(nil, text, u), spelling)
}
