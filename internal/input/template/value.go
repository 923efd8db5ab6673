package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const (
	// maxChoices is the most values that a parameter or a mapping is told apart into.
	maxChoices = 8
	// namelessGap stands in a text for an expression that is no plain reference.
	namelessGap = model.UnnamedGap
	// bytesPerStep is how much text costs one step of the budget.
	bytesPerStep = 16
)

func gap(name string) string { return "${" + name + "}" }

// unread is the value of a macro, an include or anything else that is out of view.
func unread(at source.Span) model.Value {
	return model.Value{Kind: model.Unknown, Refs: []model.Ref{{Kind: model.Unread, Span: at}}, Span: at}
}

// enter charges for resolving a node. If it returns true, leave must follow. The bound on depth
// is out of reach of the nodes of one file: it ends cycles through mappings and other stacks.
func (s scope) enter(node *tree.Node) bool {
	if s.depth > 4*source.MaxNesting || !s.spend(1+len(node.Text)/bytesPerStep, node.Span) {
		return false
	}
	s.depth++
	return true
}

func (s scope) leave() { s.depth-- }

// value resolves a node as far as it can be known before deployment.
func (s scope) value(node *tree.Node) model.Value {
	if node == nil || node.Kind == tree.Null {
		return model.Value{}
	}
	if !s.enter(node) {
		return unread(node.Span)
	}
	defer s.leave()
	switch node.Kind {
	case tree.Bool:
		return model.Value{Kind: model.Bool, Text: boolText(node.Text), Span: node.Span}
	case tree.Number:
		return s.literal(model.Number, node.Text, node.Span)
	case tree.String:
		return s.literal(model.String, node.Text, node.Span)
	case tree.List:
		return s.list(node)
	default:
		if function, argument := node.Function(); function != "" && !strings.HasPrefix(function, forEachPrefix) {
			return s.call(function, argument, node)
		}
		return s.record(node)
	}
}

func (s scope) literal(kind model.Kind, text string, at source.Span) model.Value {
	value := model.Value{Kind: kind, Text: text, Refs: s.classifyLiteral(text, at), Span: at}
	// Secure dynamic references stay literal: a custom resource receives them unresolved.
	if strings.Contains(text, "{{resolve:ssm:") {
		value.Kind = model.Unknown
		value.Refs = append(value.Refs, model.Ref{Kind: model.Unread, Name: text, Span: at})
	}
	return value
}

func (s scope) list(node *tree.Node) model.Value {
	list := model.Value{Kind: model.List, Items: make([]model.Value, 0, len(node.Items)), Span: node.Span}
	for _, item := range node.Items {
		function, _ := item.Function()
		list.Open = list.Open || function == "Fn::Transform" || function == "Rain::Include"
		if value := s.value(item); value.Kind != model.Absent {
			list.Items = append(list.Items, value)
		}
	}
	return list
}

func (s scope) record(node *tree.Node) model.Value {
	record := model.Value{Kind: model.Map, Fields: make([]model.Field, 0, len(node.Fields)), Span: node.Span}
	for _, field := range node.Fields {
		name := substitute(field.Key.Text, s.variables)
		if strings.HasPrefix(name, "Fn::") || strings.HasPrefix(name, "Rain::") {
			record.Open = true
			record.Refs = append(record.Refs, model.Ref{Kind: model.Unread, Span: field.Value.Span})
		} else if value := s.value(field.Value); value.Kind != model.Absent {
			record.Fields = append(record.Fields, model.Field{Name: name, Key: field.Key.Span, Value: value})
		}
	}
	return record
}

// pattern returns the text of a node, with a gap for each part that is not known.
func (s scope) pattern(node *tree.Node) string {
	if node == nil || node.IsScalar() {
		return node.Scalar()
	}
	return textOf(s.value(node))
}

// textOf returns what a value adds to a string.
func textOf(value model.Value) string {
	if name, ok := strings.CutPrefix(value.Condition, parameterChoice); ok && len(value.Refs) == 0 {
		return gap(name)
	}
	if value.IsScalar() || value.Kind == model.Absent || value.Kind == model.Unknown && value.Text != "" {
		return value.Text
	}
	return namelessGap
}

// mergeRefs adds to refs what the value is made from, each thing once.
func mergeRefs(refs []model.Ref, value model.Value) []model.Ref {
	// Past this many, repeats are kept: looking for them would take quadratic time.
	const searchLimit = 64
	for _, ref := range value.AllRefs() {
		isSame := func(other model.Ref) bool {
			return other.Kind == ref.Kind && other.Name == ref.Name && other.Attribute == ref.Attribute
		}
		if !slices.ContainsFunc(refs[:min(len(refs), searchLimit)], isSame) {
			refs = append(refs, ref)
		}
	}
	return refs
}
