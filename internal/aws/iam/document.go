package iam

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// A Reader reads policy documents from values. The zero Reader takes every item of a Choice to be there.
type Reader struct {
	// Branch says whether an item of a Choice can be deployed, and on which side of a condition; nil is on any.
	Branch func(condition string, item int) (when *model.Branch, possible bool)
	// ARN spells out the references in the text of a resource. It may be nil.
	ARN func(text string) model.ARN
}

// An Item is one element of a list, or a value that stands alone where a list may.
type Item struct {
	model.Value
	When *model.Branch
	// Optional is set if it is in a Choice, so is not certain to be deployed even where When holds.
	Optional bool
}

// Items flattens the lists and choices in an item. An Unknown item stands for what is out of view.
// An item within several conditions keeps only the outermost.
func (r Reader) Items(outer Item) []Item {
	var items []Item
	switch outer.Kind {
	case model.Absent:
	case model.List:
		for _, value := range outer.Items {
			items = append(items, r.Items(outer.With(value))...)
		}
		if outer.Open {
			items = append(items, outer.With(model.Value{Kind: model.Unknown, Span: outer.Span}))
		}
	case model.Choice:
		for i, value := range outer.Items {
			if inner, possible := r.Under(outer.With(value), outer.Condition, i); possible {
				items = append(items, r.Items(inner)...)
			}
		}
	default:
		items = []Item{outer}
	}
	return items
}

// With returns another value that is deployed whenever the item is.
func (it Item) With(value model.Value) Item {
	it.Value = value
	return it
}

// Under puts an item on one side of a condition, and reports whether it can be deployed there.
func (r Reader) Under(item Item, condition string, side int) (Item, bool) {
	item.Optional = true
	if r.Branch == nil {
		return item, true
	}
	when, possible := r.Branch(condition, side)
	if item.When == nil {
		item.When = when
	}
	return item, possible
}

// Field returns the flattened values of a field of an item.
func (r Reader) Field(item Item, name string) []Item { return r.Items(item.With(item.Get(name))) }

// Document reads the statements of a policy, and reports whether those are all.
func (r Reader) Document(document Item) (statements []model.Statement, complete bool) {
	complete = true
	for _, document := range r.Items(document) {
		complete = complete && document.Kind == model.Map && document.Get("Statement").Kind != model.Absent
		for _, item := range r.Field(document, "Statement") {
			read, ok := r.Statement(item)
			statements, complete = append(statements, read...), complete && ok
		}
	}
	return statements, complete
}

// Statement reads one statement. It gives several if its actions or resources are under different conditions.
func (r Reader) Statement(item Item) (statements []model.Statement, ok bool) {
	if item.Kind != model.Map || item.Open {
		return nil, false
	}
	base := model.Statement{Deny: item.Get("Effect").Text == "Deny", HasCondition: item.Get("Condition").Kind != model.Absent, Span: item.Span}
	var actions, resources []Item
	actions, base.NotAction = r.fieldOrNegation(item, "Action")
	resources, base.NotResource = r.fieldOrNegation(item, "Resource")
	if len(resources) == 0 { // as in a trust policy
		resources = []Item{item.With(model.Value{Kind: model.String, Text: "*"})}
	}
	isOptional := func(it Item) bool { return it.Optional }
	if slices.ContainsFunc(actions, isOptional) || slices.ContainsFunc(resources, isOptional) {
		base.HasCondition = base.HasCondition || base.Deny
		if base.NotAction && !base.Deny { // an exception that may not be there excepts nothing
			actions = slices.DeleteFunc(actions, isOptional)
		}
	}
	for _, actions := range byBranch(actions) {
		for _, resources := range byBranch(resources) {
			statement := base
			for _, action := range actions {
				statement.Actions, statement.When = append(statement.Actions, textOf(action.Value)), action.When
			}
			for _, resource := range resources {
				statement.Resources = append(statement.Resources, r.arn(textOf(resource.Value)))
			}
			if statement.When == nil {
				statement.When = resources[0].When
			}
			statements = append(statements, statement)
		}
	}
	return statements, len(actions) > 0 || item.Get("Action").Kind != model.Absent
}

func (r Reader) fieldOrNegation(item Item, name string) (values []Item, negated bool) {
	if negation := r.Field(item, "Not"+name); len(negation) > 0 {
		return negation, true
	}
	return r.Field(item, name), false
}

func (r Reader) arn(text string) model.ARN {
	if r.ARN == nil {
		return model.ARN{Text: text}
	}
	return r.ARN(text)
}

// byBranch groups items by the side of a condition that they are on.
func byBranch(items []Item) [][]Item {
	var groups [][]Item
	for _, item := range items {
		at := slices.IndexFunc(groups, func(group []Item) bool { return sameBranch(group[0].When, item.When) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

func sameBranch(a, b *model.Branch) bool {
	return a == b || a != nil && b != nil && a.Condition == b.Condition && a.Holds == b.Holds
}

// Principals returns the texts of a statement's principals of one kind, "AWS" or "Service". They
// include "*" for everyone, and an unnamed gap for what is out of view.
func Principals(statement model.Value, kind string) []string {
	var texts []string
	for _, principal := range (Reader{}).Field(Item{Value: statement}, "Principal") {
		if principal.Kind == model.Map {
			principal.Value = principal.Get(kind)
		}
		for _, item := range (Reader{}).Items(principal) {
			texts = append(texts, textOf(item.Value))
		}
	}
	return texts
}

// RefusesLambda reports whether a trust policy is certain not to let Lambda assume the role.
func RefusesLambda(document model.Value) bool {
	if _, complete := (Reader{}).Document(Item{Value: document}); !complete {
		return false
	}
	mayBeLambda := func(principal string) bool { return parse(strings.ToLower(principal)).overlaps(parse("lambda.*")) }
	for _, item := range (Reader{}).Field(Item{Value: document}, "Statement") {
		statements, _ := Reader{}.Statement(item)
		allows := slices.ContainsFunc(statements, func(s model.Statement) bool { return !s.Deny && mayConcern(&s, &Action{Name: "sts:AssumeRole"}) })
		if allows && (slices.ContainsFunc(Principals(item.Value, "Service"), mayBeLambda) || slices.Contains(Principals(item.Value, "AWS"), "*")) {
			return false
		}
	}
	return true
}
