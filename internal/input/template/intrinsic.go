package template

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/template/tree"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// call resolves an intrinsic function.
func (s scope) call(function string, argument, node *tree.Node) model.Value {
	switch function {
	case "Ref", "Fn::GetAtt":
		return s.reference(s.referenceName(function, argument), node.Span)
	case "Fn::Sub", "Fn::Join":
		return s.concatenate(s.parts(node), node.Span)
	case "Fn::If":
		return s.choose(argument, node.Span)
	case "Fn::FindInMap":
		return s.findInMap(argument, node.Span)
	case "Fn::ImportValue":
		return s.importValue(argument, node.Span)
	case "Fn::GetStackOutput":
		name := s.pattern(argument.Get("StackName")) + "." + s.pattern(argument.Get("OutputName"))
		value := model.Value{Kind: model.Unknown, Refs: []model.Ref{{Kind: model.Import, Name: name, Span: node.Span}}, Span: node.Span}
		if e, ok := s.stackOutput(argument); ok {
			value.Refs = append(value.Refs, e.carriedRefs(node.Span)...)
		}
		return value
	case "Fn::Select":
		return s.selectItem(argument, node.Span)
	case "Fn::Split":
		return s.split(argument, node.Span)
	case "Fn::GetAZs", "Fn::Cidr":
		return model.Value{Kind: model.List, Open: true, Refs: mergeRefs(nil, s.value(argument)), Span: node.Span}
	case "Fn::Base64", "Fn::ToJsonString", "Fn::Length":
		return derived(node.Span, s.value(argument))
	}
	return unread(node.Span)
}

// derived is an unknown value that is computed from others.
func derived(at source.Span, from ...model.Value) model.Value {
	value := model.Value{Kind: model.Unknown, Span: at}
	for _, input := range from {
		value.Refs = mergeRefs(value.Refs, input)
	}
	return value
}

func (s scope) concatenate(parts []part, at source.Span) model.Value {
	var text strings.Builder
	var refs []model.Ref
	known := true
	for _, p := range parts {
		if p.isLiteral() {
			text.WriteString(p.text())
			continue
		}
		value := s.partValue(p, at)
		known = known && value.IsScalar()
		refs = mergeRefs(refs, value)
		text.WriteString(textOf(value))
		if !s.spend(len(value.Text)/bytesPerStep+len(value.Refs), at) {
			return unread(at)
		}
	}
	result := s.literal(model.String, text.String(), at)
	result.Refs = mergeRefs(refs, result)
	if !known {
		result.Kind = model.Unknown
	}
	return result
}

func (s scope) choose(argument *tree.Node, at source.Span) model.Value {
	condition := s.pattern(argument.At(0))
	if argument.At(2) == nil {
		return unread(at)
	}
	switch s.holds(condition) {
	case yes:
		return s.value(argument.At(1))
	case no:
		return s.value(argument.At(2))
	default:
		return model.Value{Kind: model.Choice, Condition: condition, Items: []model.Value{s.value(argument.At(1)), s.value(argument.At(2))}, Span: at}
	}
}

func (s scope) selectItem(argument *tree.Node, at source.Span) model.Value {
	position, list := s.value(argument.At(0)), s.value(argument.At(1))
	// An item that may be AWS::NoValue moves those after it.
	mayVanish := func(item model.Value) bool { return item.Kind == model.Choice }
	i, ok := position.Int()
	if ok && list.Kind == model.List && !list.Open && i >= 0 && i < len(list.Items) && !slices.ContainsFunc(list.Items[:i], mayVanish) {
		return list.Items[i]
	}
	return derived(at, position, list)
}

func (s scope) split(argument *tree.Node, at source.Span) model.Value {
	separator, text := s.value(argument.At(0)), s.value(argument.At(1))
	list := model.Value{Kind: model.List, Span: at}
	if !text.IsScalar() || !separator.IsScalar() || separator.Text == "" || !s.spend(strings.Count(text.Text, separator.Text), at) {
		list.Open, list.Refs = true, mergeRefs(nil, text)
		return list
	}
	for item := range strings.SplitSeq(text.Text, separator.Text) {
		list.Items = append(list.Items, s.literal(model.String, item, at))
	}
	return list
}

func (s scope) findInMap(argument *tree.Node, at source.Span) model.Value {
	keys := []model.Value{s.value(argument.At(0)), s.value(argument.At(1)), s.value(argument.At(2))}
	value, ok := s.lookUp(s.root.Get("Mappings"), keys, "mapping", argument.At(3).Get("DefaultValue"))
	if !ok {
		return derived(at, keys...)
	}
	// The Refs also tell a Choice by a parameter from the parameter itself.
	value.Refs, value.Span = append(derived(at, keys...).Refs, value.Refs...), at
	return value
}

// lookUp follows keys into a table. A key that is not known gives a Choice of the rows it can pick.
func (s scope) lookUp(table *tree.Node, keys []model.Value, path string, fallback *tree.Node) (model.Value, bool) {
	switch {
	case table == nil:
		return s.value(fallback), fallback != nil
	case len(keys) == 0:
		return s.value(table), true
	case table.Get("Fn::Transform") != nil || !s.spend(len(table.Fields)/bytesPerStep, table.Span):
		return model.Value{}, false
	case keys[0].IsScalar():
		return s.lookUp(table.Get(keys[0].Text), keys[1:], path+":"+keys[0].Text, fallback)
	}
	choice := model.Value{Kind: model.Choice, Condition: keys[0].Condition}
	var rows []*tree.Node
	if keys[0].Kind == model.Choice && !slices.ContainsFunc(keys[0].Items, func(key model.Value) bool { return !key.IsScalar() }) {
		for _, key := range keys[0].Items {
			rows = append(rows, table.Get(key.Text))
		}
	} else {
		choice.Condition = path + ":" + textOf(keys[0])
		for _, row := range table.Fields {
			rows = append(rows, row.Value)
		}
		if fallback != nil {
			rows = append(rows, nil)
		}
	}
	for _, row := range rows {
		item, ok := s.lookUp(row, keys[1:], choice.Condition, fallback)
		if !ok {
			return model.Value{}, false
		}
		choice.Items = append(choice.Items, item)
	}
	differs := func(item model.Value) bool { return !item.IsScalar() || item.Text != choice.Items[0].Text }
	if len(rows) > 0 && !slices.ContainsFunc(choice.Items, differs) {
		return choice.Items[0], true
	}
	return choice, len(rows) > 0 && len(rows) <= maxChoices
}
