package template

import (
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// callsSDK recognises an AwsCustomResource by its properties; its type can be overridden.
func (r *Resource) callsSDK() bool {
	hasCall := r.property("Create") != nil || r.property("Update") != nil || r.property("Delete") != nil
	return hasCall && (r.property("InstallLatestAwsSdk") != nil || r.Type == aws.SDKCallType && r.template.synthesized)
}

func (r *Resource) sdkCalls() *model.SDKCalls {
	s := r.scope()
	return &model.SDKCalls{
		Create: s.sdkCall(r.property("Create")), Update: s.sdkCall(r.property("Update")), Delete: s.sdkCall(r.property("Delete")),
		InstallsLatest: s.value(r.property("InstallLatestAwsSdk")),
	}
}

func (s scope) sdkCall(node *tree.Node) *model.SDKCall {
	if node == nil || isNoValue(node) {
		return nil
	}
	value := s.value(node)
	if value.Kind != model.Map { // early versions of the CDK did not encode the call
		value = s.embeddedJSON(node)
	}
	known := func(v model.Value) string {
		if v.IsScalar() {
			return v.Text
		}
		return ""
	}
	call := &model.SDKCall{
		Service: known(value.Get("service")), Action: known(value.Get("action")), Parameters: value.Get("parameters"),
		ID: value.Get("physicalResourceId").Get("id"), IDFromResponse: known(value.Get("physicalResourceId").Get("responsePath")),
		OutputPaths: value.Get("outputPaths"), IgnoredErrors: value.Get("ignoreErrorCodesMatching"), Span: node.Span,
		AssumesRole: value.Get("assumedRoleArn").Kind != model.Absent,
	}
	if single := value.Get("outputPath"); single.Kind != model.Absent { // the spelling of CDK v1
		call.OutputPaths = model.Value{Kind: model.List, Items: []model.Value{single}, Span: single.Span}
	}
	for parameter := range call.Parameters.All() {
		call.UsesID = call.UsesID || strings.Contains(parameter.Text, aws.PhysicalIDReference)
	}
	return call
}

// embeddedJSON parses a string that holds JSON, with intrinsic functions joined into it.
func (s scope) embeddedJSON(node *tree.Node) model.Value {
	text, substitutions := s.text(s.parts(node))
	documents, err := tree.Parse(&source.File{Content: text.Content})
	if err != nil || len(documents) != 1 || !documents[0].Is(tree.Map) {
		return unread(node.Span)
	}
	return embedding{s, text, substitutions}.value(documents[0])
}

// An embedding is JSON inside a string of a template.
type embedding struct {
	scope         scope
	text          *source.Text
	substitutions []model.Value
}

func (e embedding) span(node *tree.Node) source.Span {
	return e.text.Span(node.Span.Start, node.Span.End)
}

func (e embedding) value(node *tree.Node) model.Value {
	value := model.Value{Text: node.Text, Span: e.span(node)}
	switch node.Kind {
	case tree.Null:
		return model.Value{}
	case tree.Bool:
		value.Kind = model.Bool
	case tree.Number:
		return e.scope.literal(model.Number, node.Text, value.Span)
	case tree.String:
		return e.string(node.Text, value.Span)
	case tree.List:
		value.Kind = model.List
		for _, item := range node.Items {
			value.Items = append(value.Items, e.value(item))
		}
	case tree.Map:
		value.Kind = model.Map
		for _, field := range node.Fields {
			value.Fields = append(value.Fields, model.Field{Name: e.string(field.Key.Text, value.Span).Text, Key: e.span(field.Key), Value: e.value(field.Value)})
		}
	}
	return value
}

// string turns placeholders back into gaps.
func (e embedding) string(text string, at source.Span) model.Value {
	pieces := strings.Split(text, source.PlaceholderPrefix)
	var refs []model.Ref
	for i := 1; i < len(pieces); i++ {
		number, rest, _ := strings.Cut(pieces[i], "_")
		if n, err := strconv.Atoi(number); err == nil && n >= 0 && n < len(e.substitutions) {
			pieces[i], refs = textOf(e.substitutions[n])+rest, mergeRefs(refs, e.substitutions[n])
		}
	}
	value := e.scope.literal(model.String, strings.Join(pieces, ""), at)
	if value.Refs = mergeRefs(refs, value); len(pieces) > 1 {
		value.Kind = model.Unknown
	}
	return value
}
