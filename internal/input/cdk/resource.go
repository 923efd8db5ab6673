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

// A Resource is a custom resource with what its fix and its location are worked out from.
type Resource struct {
	*model.Resource
	*construct
}

// typeOf returns the CloudFormation type of a construct of one of the resourceClasses.
func typeOf(c *construct) Snapshot {
	switch c.class {
	case jsii.CfnResource:
		return c.props.field("type")
	case jsii.AwsCustomResource:
		return c.props.field("resourceType").or(c.props.with(eval.String(aws.SDKCallType)))
	case jsii.CustomResource:
		return c.props.field("resourceType").or(c.props.with(eval.String(aws.CustomResourceType)))
	}
	return c.props.with(eval.String(aws.CustomResourceType))
}

func (c *construct) isCustomResource() bool {
	if c.owner != c || !slices.Contains(ResourceClasses, c.class) {
		return false
	}
	if c.class != jsii.CfnResource {
		return true
	}
	name := typeOf(c).Pattern()
	if strings.HasPrefix(name, eval.Gap) {
		properties := c.props.field("properties").object()
		return properties != nil && properties.Get("ServiceToken") != nil
	}
	return aws.IsCustomType(name)
}

// resources returns the custom resources that are in the tree.
func (s *Synthesis) resources() []*Resource {
	b := newBuilder(s)
	var found []*Resource
	for _, c := range s.top.all() {
		if c.isCustomResource() {
			found = append(found, &Resource{b.resource(c), c})
		}
	}
	return found
}

// reads returns the attributes that can reach the template. A token does so only where it is used.
func (b *builder) reads(c *construct) []model.Read {
	var reads []model.Read
	for _, read := range c.reads {
		isUsed := b.useIndex().attributes[ownedAttribute{c, read.Attribute}]
		if read.IsOffered = !isUsed; isUsed || c.enclosing(jsii.App) == nil {
			reads = append(reads, read)
		}
	}
	return reads
}

func (b *builder) resource(c *construct) *model.Resource {
	policy := b.value(c.props.field("removalPolicy"))
	entry := b.overridden(mapOf(
		field("Type", b.value(typeOf(c))), field("Properties", b.declaredProperties(c)),
		field("DeletionPolicy", policy), field("UpdateReplacePolicy", policy),
	), c)
	properties := entry.Get("Properties")
	r := &model.Resource{
		ID: c.name, Path: c.path(), Span: c.span, Stack: b.stack(b.stackOf(c)), Reads: b.reads(c),
		Type: entry.Get("Type"), Token: properties.Get("ServiceToken"), Timeout: properties.Get("ServiceTimeout"),
		RetainedOnDelete: retains(entry.Get("DeletionPolicy")), RetainedOnReplace: retains(entry.Get("UpdateReplacePolicy")),
	}
	for _, name := range []string{"ServiceToken", "ServiceTimeout"} {
		properties = setPath(properties, []string{name}, model.Value{}, c.span)
	}
	r.Properties = properties
	for _, caller := range slices.Backward(c.callers) {
		r.Related = append(r.Related, source.Label{Span: caller, Message: c.name + " is declared through this call"})
	}
	for scope := c; scope != nil; scope = scope.parent {
		r.Suppressions = append(r.Suppressions, b.suppressionsOn(scope)...)
	}
	if c.class == jsii.AwsCustomResource {
		r.SDKCalls = b.sdkCalls(c.props)
		r.Providers = []*model.Provider{b.sdkProvider(c)}
	} else {
		r.Providers, r.TokenIsName = b.providers(tokenOf(c))
		r.TokenIsOther = b.otherThanProvider(tokenOf(c))
	}
	b.addAccess(r, c)
	return r
}

func retains(policy model.Value) bool {
	return strings.HasPrefix(strings.ToLower(policy.Text), "retain")
}

// declaredProperties returns the Properties that the constructor gives, before any override.
func (b *builder) declaredProperties(c *construct) model.Value {
	props := c.props
	properties := mapOf(field("ServiceToken", b.value(props.field("serviceToken"))))
	_, isV1 := v1Provider(c)
	if isV1 {
		properties = mapOf(field("ServiceToken", model.Value{Kind: model.Unknown, Span: c.span}))
	}
	timeout := b.duration(props.field("serviceTimeout"), model.String)
	switch c.class {
	case jsii.CfnResource:
		return setPath(b.value(props.field("properties")), []string{""}, model.Value{}, c.span)
	case jsii.AwsCustomResource:
		create := props.field("onCreate").or(props.field("onUpdate"))
		properties = mapOf(
			field("ServiceToken", model.Value{Kind: model.Unknown, Span: c.span}), field("Create", b.value(create)),
			field("Update", b.value(props.field("onUpdate"))), field("Delete", b.value(props.field("onDelete"))),
		)
	case jsii.CfnCustomResource, jsii.GeneratedCfnCustomResource:
		timeout = b.value(props.field("serviceTimeout"))
	}
	properties.Span = props.field("properties").span.Or(c.span)
	properties = setPath(properties, []string{"ServiceTimeout"}, timeout, timeout.Span)
	if c.class != jsii.CustomResource {
		return properties
	}
	own := b.value(props.field("properties"))
	if own.Kind != model.Map {
		properties.Open, properties.Refs = own.Kind != model.Absent, own.AllRefs()
		return properties
	}
	properties.Open, properties.Refs = own.Open, own.Refs
	pascal := props.field("pascalCaseProperties")
	if !pascal.isUnset() && !pascal.is(true) && !pascal.is(false) {
		properties.Open = true
	}
	for _, field := range own.Fields {
		field.Value.IsBool = field.Value.Kind == model.Unknown && field.Value.Text == "" && isDeclaredBoolean(field.Value.Span)
		if pascal.is(true) || isV1 {
			field.Name = exported(field.Name)
		}
		properties = setPath(properties, []string{field.Name}, field.Value, field.Key)
	}
	return properties
}

// tokenOf returns the ServiceToken that reaches the template.
func tokenOf(c *construct) Snapshot {
	for _, o := range slices.Backward(c.overrides) {
		if slices.Equal(o.path, []string{"Properties", "ServiceToken"}) {
			return o.value
		}
	}
	if c.class == jsii.CfnResource {
		return c.props.field("properties").entry("ServiceToken")
	}
	if provider, isV1 := v1Provider(c); isV1 {
		return provider
	}
	return c.props.field("serviceToken").or(c.props.field("properties").entry("ServiceToken"))
}

func (b *builder) stack(c *construct) *model.Stack {
	if b.stacks[c] == nil {
		b.stacks[c] = &model.Stack{Name: c.name, Span: c.span, Notation: b.Notation, CDKVersion: b.CDKVersion}
		if c == b.outer {
			b.stacks[c].Name = b.RootName
		}
	}
	return b.stacks[c]
}

// suppressionsOn returns those that a construct acknowledges, or has in its Metadata.
func (b *builder) suppressionsOn(c *construct) []*model.Suppression {
	found, ok := b.suppressions[c]
	if ok {
		return found
	}
	found = slices.Clone(c.acknowledge)
	for _, part := range c.all() {
		if part != c && part.owner == c {
			found = append(found, part.acknowledge...)
		}
	}
	for _, entry := range b.overridden(mapOf(), c).Get("Metadata").Get("crlint").Get("ignore").Items {
		found = append(found, &model.Suppression{Rule: entry.Get("rule").Text, Reason: entry.Get("reason").Text, Span: entry.Get("rule").Span.Or(entry.Span)})
	}
	b.suppressions[c] = found
	return found
}

// v1Provider returns the Provider, function or topic that a jsii.V1CustomResource was given.
func v1Provider(c *construct) (provider Snapshot, isV1 bool) {
	props := c.props.object()
	if c.class != jsii.CustomResource || props == nil {
		return provider, false
	}
	// Before 1.0, a function and a topic each had a prop of their own.
	for _, name := range []string{"lambdaProvider", "topicProvider"} {
		if props.Get(name) != nil {
			return c.props.field(name), true
		}
	}
	if props.Get("provider") == nil {
		return provider, false
	}
	provider = c.props.field("provider")
	if made := provider.s.handles[provider.one()]; made != nil && made.construct == nil && len(made.args) > 0 {
		return made.args[0], true // CustomResourceProvider.fromLambda and its like
	}
	return provider, true
}
