package cdkgo

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const genericType = "AWS::CloudFormation::CustomResource"

// A resource is a custom resource with what its fix and its location are worked out from.
type resource struct {
	*model.Resource
	*construct
}

// typeOf returns the CloudFormation type of a construct of one of the resourceClasses.
func typeOf(c *construct) datum {
	switch c.class {
	case cfnResourceClass:
		return c.props.field("Type")
	case sdkResourceClass:
		return c.props.field("ResourceType").or(c.props.with(eval.String("Custom::AWS")))
	case customResourceClass:
		return c.props.field("ResourceType").or(c.props.with(eval.String(genericType)))
	}
	return c.props.with(eval.String(genericType))
}

func (c *construct) isCustomResource() bool {
	if c.owner != c || !slices.Contains(resourceClasses, c.class) {
		return false
	}
	if c.class != cfnResourceClass {
		return true
	}
	name := typeOf(c).pattern()
	if strings.HasPrefix(name, eval.Gap) {
		properties := c.props.field("Properties").object()
		return properties != nil && properties.Get("ServiceToken") != nil
	}
	return name == genericType || strings.HasPrefix(name, "Custom::")
}

// resources returns the custom resources that are in the tree.
func (s *synthesis) resources() []*resource {
	b := newBuilder(s)
	var found []*resource
	for _, c := range s.top.all() {
		if c.isCustomResource() {
			found = append(found, &resource{b.resource(c), c})
		}
	}
	return found
}

func (b *builder) resource(c *construct) *model.Resource {
	policy := b.value(c.props.field("RemovalPolicy"))
	entry := b.overridden(mapOf(
		field("Type", b.value(typeOf(c))), field("Properties", b.declaredProperties(c)),
		field("DeletionPolicy", policy), field("UpdateReplacePolicy", policy),
	), c)
	properties := entry.Get("Properties")
	r := &model.Resource{
		ID: c.name, Path: c.path(), Span: c.span, Stack: b.stack(b.stackOf(c)), Reads: c.reads,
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
	if c.class == sdkResourceClass {
		r.SDKCalls = b.sdkCalls(c.props)
		r.Providers = []*model.Provider{b.sdkProvider(c)}
	} else {
		r.Providers, r.TokenIsName = b.providers(tokenOf(c))
	}
	return r
}

func retains(policy model.Value) bool {
	return strings.HasPrefix(strings.ToLower(policy.Text), "retain")
}

// declaredProperties returns the Properties that the constructor gives, before any override.
func (b *builder) declaredProperties(c *construct) model.Value {
	props := c.props
	properties := mapOf(field("ServiceToken", b.value(props.field("ServiceToken"))))
	timeout := b.duration(props.field("ServiceTimeout"), model.String)
	switch c.class {
	case cfnResourceClass:
		return setPath(b.value(props.field("Properties")), []string{""}, model.Value{}, c.span)
	case sdkResourceClass:
		create := props.field("OnCreate").or(props.field("OnUpdate"))
		properties = mapOf(
			field("ServiceToken", model.Value{Kind: model.Unknown, Span: c.span}), field("Create", b.value(create)),
			field("Update", b.value(props.field("OnUpdate"))), field("Delete", b.value(props.field("OnDelete"))),
		)
	case cfnCustomResourceClass, generatedResourceClass:
		timeout = b.value(props.field("ServiceTimeout"))
	}
	properties.Span = props.field("Properties").span.Or(c.span)
	properties = setPath(properties, []string{"ServiceTimeout"}, timeout, timeout.Span)
	if c.class != customResourceClass {
		return properties
	}
	own := b.value(props.field("Properties"))
	if own.Kind != model.Map {
		properties.Open, properties.Refs = own.Kind != model.Absent, own.AllRefs()
		return properties
	}
	properties.Open, properties.Refs = own.Open, own.Refs
	pascal := props.field("PascalCaseProperties")
	if !pascal.isUnset() && !pascal.is(true) && !pascal.is(false) {
		properties.Open = true
	}
	for _, field := range own.Fields {
		if pascal.is(true) {
			field.Name = strings.ToUpper(field.Name[:1]) + field.Name[1:]
		}
		properties = setPath(properties, []string{field.Name}, field.Value, field.Key)
	}
	return properties
}

// tokenOf returns the ServiceToken that reaches the template.
func tokenOf(c *construct) datum {
	for _, o := range slices.Backward(c.overrides) {
		if slices.Equal(o.path, []string{"Properties", "ServiceToken"}) {
			return o.value
		}
	}
	if c.class == cfnResourceClass {
		return c.props.field("Properties").field("ServiceToken")
	}
	return c.props.field("ServiceToken").or(c.props.field("Properties").field("ServiceToken"))
}

func (b *builder) stack(c *construct) *model.Stack {
	if b.stacks[c] == nil {
		b.stacks[c] = &model.Stack{Name: c.name, Span: c.span, Notation: model.GoSource, CDKVersion: b.cdkVersion()}
		if c == b.outer {
			b.stacks[c].Name = b.root.pkg.Name + "." + b.root.decl.Name.Name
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

// idReference is how the CDK writes a PhysicalResourceIdReference.
const idReference = "PHYSICAL:RESOURCEID:"

func (b *builder) sdkCalls(props datum) *model.SDKCalls {
	calls := &model.SDKCalls{Create: b.sdkCall(props.field("OnCreate")), Update: b.sdkCall(props.field("OnUpdate")), Delete: b.sdkCall(props.field("OnDelete"))}
	if props.field("OnCreate").isUnset() {
		calls.Create = calls.Update
	}
	return calls
}

// sdkCall returns nil for a call that is not certain to be there.
func (b *builder) sdkCall(d datum) *model.SDKCall {
	if d.object() == nil {
		return nil
	}
	call := &model.SDKCall{Parameters: b.value(d.field("Parameters")), Span: d.span}
	call.Service, _ = d.field("Service").text()
	call.Action, _ = d.field("Action").text()
	switch id := d.field("PhysicalResourceId"); id.handle().call {
	case "customresources.PhysicalResourceId_Of":
		call.ID = b.value(id.handle().arg(0))
	case "customresources.PhysicalResourceId_FromResponse":
		call.IDFromResponse = id.handle().arg(0).pattern()
	default:
		call.ID = b.value(id)
	}
	for parameter := range call.Parameters.All() {
		call.UsesID = call.UsesID || strings.Contains(parameter.Text, idReference)
	}
	return call
}
