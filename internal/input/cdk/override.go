package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// An override changes a resource's entry in the template. Setters and the like are kept as
// overrides too. An unset value deletes.
type override struct {
	path  []string // a step with a gap in it could be any key
	value Snapshot
}

func (c *construct) override(value Snapshot, path ...string) {
	if !c.isOpaque {
		c.owner.overrides = append(c.owner.overrides, override{path, value})
		return
	}
	// It could be any construct below, so each may have the value.
	if path[0] == "Properties" && len(path) > 1 && (path[1] == "ServiceTimeout" || strings.Contains(path[1], eval.Gap)) {
		for _, other := range c.all() {
			other.overrides = append(other.overrides, override{path[:2], value.with(value.s.Unread())})
		}
	}
}

// mayChange records that code out of view may have set any property of a construct or its descendants.
func (c *construct) mayChange(span source.Span) {
	for _, other := range c.all() {
		other.owner.overrides = append(other.owner.overrides, anyOverride(span))
	}
}

// anyOverride stands for whatever the code that is called at a span does.
func anyOverride(span source.Span) override {
	return override{[]string{"Properties", eval.Gap}, Snapshot{span: span}}
}

// templateMethod performs a method that reads or changes a resource's entry in the template.
func (s *Synthesis) templateMethod(c Call, of *construct) eval.Value {
	switch c.Member {
	case "addPropertyOverride", "addPropertyDeletionOverride":
		of.override(c.Snapshot(1), splitPath("Properties."+c.Snapshot(0).Pattern())...)
	case "addOverride", "addDeletionOverride":
		of.override(c.Snapshot(1), splitPath(c.Snapshot(0).Pattern())...)
	case "addMetadata":
		of.override(c.Snapshot(1), "Metadata", c.Snapshot(0).Pattern())
	case "applyRemovalPolicy":
		of.applyRemovalPolicy(c.Snapshot(0))
	case "cfnResourceType":
		return s.resourceTypeValue(of)
	case "cfnProperties":
		return s.propertyKeys(c, of)
	case "serviceTimeout":
		return of.owner.props.field(c.Member).or(c.Snapshot(0).with(eval.Null)).one()
	default:
		property, isSetter := strings.CutPrefix(c.Member, "set")
		if !isSetter || len(c.Args) != 1 || !jsii.IsL1(of.class) && !of.isOpaque {
			return nil
		}
		of.override(c.Snapshot(0), "Properties", property)
	}
	return eval.Undefined
}

// splitPath splits at each dot that is not escaped.
func splitPath(path string) []string {
	steps := strings.Split(strings.ReplaceAll(path, `\.`, "\x00"), ".")
	for i, step := range steps {
		steps[i] = strings.ReplaceAll(step, "\x00", ".")
	}
	if strings.Contains(steps[0], eval.Gap) {
		return []string{"Properties", eval.Gap}
	}
	return steps
}

func (s *Synthesis) resourceTypeValue(of *construct) eval.Value {
	switch {
	case slices.Contains(ResourceClasses, of.owner.class):
		return typeOf(of.owner).one()
	case of.class == jsii.CfnFunction:
		return eval.String(aws.FunctionType)
	case of.isOpaque:
		return s.Unread()
	}
	// Its exact type does not matter, only that it is no custom resource.
	return eval.String("AWS::Other::Resource")
}

// propertyKeys returns a map with the keys that a custom resource was made with.
func (s *Synthesis) propertyKeys(c Call, of *construct) eval.Value {
	if !slices.Contains(ResourceClasses, of.owner.class) {
		return s.Unread()
	}
	properties := newBuilder(s).declaredProperties(of.owner)
	keys := eval.Object{}
	if properties.Kind != model.Map || properties.Open {
		keys.Extra = s.Unread()
	}
	for _, field := range properties.Fields {
		if strings.HasSuffix(of.class, ".CfnCustomResource") {
			field.Name = strings.Replace(field.Name, "Service", "service", 1)
		}
		keys.Fields = append(keys.Fields, eval.Field{Name: field.Name, Value: s.m.Unknown(eval.Unknown{From: s.Unread().From, Traits: eval.Truthy})})
	}
	return s.m.New(c.State, keys)
}

func (c *construct) applyRemovalPolicy(policy Snapshot) {
	c.override(policy, "DeletionPolicy")
	c.override(policy, "UpdateReplacePolicy")
}

// applyRemovalPolicies performs a method of RemovalPolicies, which applies to a whole scope.
func (s *Synthesis) applyRemovalPolicies(c Call, scope *construct) {
	policy, options := c.Snapshot(0).with(eval.String(c.Member)), c.Snapshot(len(c.Args)-1)
	if c.Member == "apply" {
		policy = c.Snapshot(0)
	}
	lists := func(field string, of *construct) bool {
		items, _ := options.field(field).items()
		return slices.ContainsFunc(items, func(item Snapshot) bool { return item.Pattern() == typeOf(of).Pattern() })
	}
	s.finally = append(s.finally, func() {
		for _, of := range scope.all() {
			included := options.field("applyToResourceTypes").isUnset() || lists("applyToResourceTypes", of)
			if of.isCustomResource() && included && !lists("excludeResourceTypes", of) {
				of.applyRemovalPolicy(policy)
			}
		}
	})
}

// overridden returns a template entry with a construct's overrides applied.
func (b *builder) overridden(entry model.Value, of *construct) model.Value {
	for _, o := range of.overrides {
		entry = setPath(entry, o.path, b.value(o.value), o.value.span)
	}
	return entry
}

// setPath merges a value into a map, as the CDK merges an override.
func setPath(in model.Value, path []string, value model.Value, span source.Span) model.Value {
	if len(path) == 0 {
		if in.Kind != model.Map || value.Kind != model.Map {
			return value
		}
		for _, field := range value.Fields {
			in = setPath(in, []string{field.Name}, field.Value, field.Key)
		}
		in.Open = in.Open || value.Open
		return in
	}
	if in.Kind != model.Map {
		in = model.Value{Kind: model.Map, Open: in.Kind == model.Unknown || in.Kind == model.Choice, Refs: in.AllRefs(), Span: in.Span.Or(span)}
	}
	if strings.Contains(path[0], eval.Gap) {
		in.Open, in.Refs = true, append(slices.Clip(in.Refs), model.Ref{Kind: model.Unread, Span: span})
		return in
	}
	at := slices.IndexFunc(in.Fields, func(field model.Field) bool { return field.Name == path[0] })
	if in.Fields = slices.Clone(in.Fields); at < 0 {
		at, in.Fields = len(in.Fields), append(in.Fields, model.Field{Name: path[0], Key: span})
	}
	if in.Fields[at].Value = setPath(in.Fields[at].Value, path[1:], value, span); in.Fields[at].Value.Kind == model.Absent {
		in.Fields = slices.Delete(in.Fields, at, at+1)
	}
	return in
}

func (c *construct) addAcknowledgement(given Snapshot) {
	id, _ := given.field("id").Text()
	if rule, ok := strings.CutPrefix(id, jsii.AcknowledgePrefix); ok {
		suppression := &model.Suppression{Rule: rule, Span: given.field("id").span}
		if reason := given.field("reason"); !reason.isUnset() {
			suppression.Reason = reason.Pattern()
		}
		c.acknowledge = append(c.acknowledge, suppression)
	}
}
