package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// Method performs a method, or reads a property, of a value that the synthesis owns. If it does not
// own the receiver, Class is what the receiver's type is, if that is known.
func (s *Synthesis) Method(c Call) eval.Results {
	h := s.handles[c.Self]
	if h == nil {
		h = s.handleForUnknown(c)
		s.noteOutsideUse(c)
	}
	s.noteUse(c, h)
	if strings.HasPrefix(c.Member, "add") && strings.HasSuffix(c.Member, "Route") {
		s.hasRoutes = true
	}
	var result eval.Value
	switch {
	case h.construct != nil && c.Member == "synth":
		return s.applyAspects(c.State).Giving(s.Unread())
	case h.construct != nil:
		result = s.constructMethod(c, h.construct)
	case h.about != nil:
		result = s.facetMethod(c, h)
	default:
		result = s.durationMethod(c, h)
	}
	switch {
	case result != nil:
		return c.Return(result)
	case h.class == "" && IsConversionToText(c.Member):
		return c.Return(c.Self)
	}
	return c.Return(s.m.Data(c.inputs().Union(s.originsOf(c.State, c.Self))))
}

// IsConversionToText reports whether a method of a token gives the token again, as a string.
func IsConversionToText(member string) bool {
	return member == "toString" || member == "unsafeUnwrap" || strings.EqualFold(member, "toJSON")
}

// ActsOnAnyConstruct reports whether a member matters even if it is not known which construct it is used on.
func ActsOnAnyConstruct(member string) bool {
	return member == "node" || member == "with" || member == "synth" || strings.HasSuffix(member, "Override") || strings.HasPrefix(member, "setService")
}

// handleForUnknown takes a receiver that was not seen being made for what its type or the member says it is.
func (s *Synthesis) handleForUnknown(c Call) *handle {
	switch {
	case c.Class == jsii.Node, c.Class == aspectsClass:
		return &handle{class: c.Class, about: s.outer}
	case ActsOnAnyConstruct(c.Member):
		return s.handles[s.pickedFrom(c).value]
	}
	return &handle{}
}

func (s *Synthesis) facetMethod(c Call, h *handle) eval.Value {
	switch about, member := h.about, c.Member; {
	case h.class == jsii.Node:
		return s.nodeMethod(c, about)
	case h.class == aspectsClass && member == "add":
		s.aspects = append(s.aspects, aspect{about, c.Snapshot(0)})
	case h.class == validationsClass && member == "acknowledge":
		for _, rule := range c.Snapshots() {
			about.addAcknowledgement(rule)
		}
	case h.class == removalPoliciesClass && slices.Contains([]string{"retain", "retainOnUpdateOrDelete", "destroy", "apply"}, member):
		s.applyRemovalPolicies(c, about)
	case h.class == mixinsClass:
		if member == "apply" || member == "mustApply" {
			s.applyMixins(c, about)
		}
		return c.Self
	case h.class == injectorsClass && member == "add":
		s.addInjectors(about, c.Snapshot(0).with(s.m.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More})).at(c.State))
	case h.class == cfnOptionsClass && slices.Contains([]string{"setDeletionPolicy", "setUpdateReplacePolicy", "setMetadata"}, member):
		about.override(c.Snapshot(0), strings.TrimPrefix(member, "set"))
	}
	return nil
}

// pickedFrom returns a construct for an unknown receiver. One that was picked from a collection
// by an unknown key is made from the constructs in there; any other could be anything.
func (s *Synthesis) pickedFrom(c Call) *construct {
	picked := &construct{id: eval.Gap, isOpaque: true}
	for _, src := range s.m.Sources(s.originsOf(c.State, c.Self)) {
		if o, ok := s.tokenSourceOf(src); ok && o.construct != nil && o.attribute == "" && o.construct.owner.isCustomResource() {
			picked.among = append(picked.among, o.construct)
		}
	}
	if picked.among == nil {
		return s.outer
	}
	return s.add(picked.among[0].parent, picked)
}

func (s *Synthesis) constructMethod(c Call, of *construct) eval.Value {
	isGetter := len(c.Args) == 0 && c.Member != "cfnProperties" && c.Member != "stack"
	if known := of.getters[c.Member]; known != nil && isGetter {
		return known
	}
	var result eval.Value
	for _, method := range []func(Call, *construct) eval.Value{s.treeMethod, s.templateMethod, s.iamMethod, s.lambdaMethod, s.serviceMethod, s.attribute} {
		if result = method(c, of); result != nil {
			break
		}
	}
	if isGetter {
		if of.getters == nil {
			of.getters = map[string]eval.Value{}
		}
		of.getters[c.Member] = result
	}
	return result
}

func (s *Synthesis) treeMethod(c Call, of *construct) eval.Value {
	switch c.Member {
	case "node":
		return s.facet(jsii.Node, of)
	case "cfnOptions":
		return s.facet(cfnOptionsClass, of)
	case "stack":
		return s.stackOf(of).on(c.State)
	case "nestedStackParent", "nested":
		return s.nesting(c, of)
	case "with":
		s.applyMixins(c, of)
		return of.value
	case "region", "account", "partition", "stackName", "stackId", "urlSuffix":
		if setting, isKnown := of.environment(c.Member); isKnown {
			return eval.String(setting)
		}
		if of.isOpaque || of == s.stackOf(of) {
			return s.token(tokenSource{kind: model.PseudoParameter, name: exported(c.Member)}, c.Span)
		}
	case "exportValue":
		if name, ok := c.Snapshot(1).field("name").Text(); ok {
			s.exports[name] = c.Snapshot(0)
		}
		return c.State.Deref(c.Arg(0))
	case "getAtt", "getAttString", "getResponseField", "getResponseFieldReference":
		name, isKnown := c.Snapshot(0).Text()
		if isKnown {
			of.owner.reads = append(of.owner.reads, model.Read{Attribute: name, Span: c.Span})
		}
		if function := of.lambda(); function != nil && name == "Arn" {
			return s.token(tokenSource{kind: model.FunctionIdentity, name: function.name, attribute: name, construct: function}, c.Span)
		}
		return s.token(tokenSource{kind: model.Attribute, name: of.name, attribute: c.Snapshot(0).Pattern(), construct: of}, c.Span)
	}
	return nil
}

// serviceMethod performs what matters of providers, assets, parameters, secrets, topics and VPCs.
func (s *Synthesis) serviceMethod(c Call, of *construct) eval.Value {
	isAsset := strings.HasSuffix(of.class, "Asset") || of.class == jsii.Core+".AssetStaging"
	switch c.Member {
	case "onEventHandler", "isCompleteHandler":
		if of.class == jsii.Provider {
			return of.props.field(c.Member).one()
		}
	case "assetHash", "codeHash", "objectKeys":
		if pin := assetOptionsOf(of.owner).field("assetHash"); isPinned(pin) {
			return pin.one()
		}
		return s.token(tokenSource{kind: model.Digest, name: of.name, attribute: exported(c.Member)}, c.Span)
	case "s3ObjectKey", "s3ObjectUrl", "httpUrl", "assetPath", "imageUri", "imageTag":
		if isAsset && !isPinned(assetOptionsOf(of.owner).field("assetHash")) {
			return s.token(tokenSource{kind: model.Digest, name: of.name, attribute: exported(c.Member)}, c.Span)
		}
	case "value", "valueAsString", "valueAsNumber", "valueAsList":
		if of.class == jsii.Core+".CfnParameter" {
			return s.token(tokenSource{kind: model.Parameter, name: of.name, noEcho: of.props.field("noEcho").one() == eval.True}, c.Span)
		}
	case "importValue":
		return of.props.field("value").one()
	case "secretValue", "secretValueFromJson":
		return s.resolveToken("secretsmanager", eval.Gap, of.token.From)
	case "addSubscription":
		if h := c.Snapshot(0).handle(); h.is(jsii.Core+".aws_sns_subscriptions.LambdaSubscription", "") {
			of.subscribers = append(of.subscribers, s.constructOf(h.arg(0)).lambda())
		}
	case "addGatewayEndpoint", "addInterfaceEndpoint":
		s.addEndpoint(c.Snapshot(1).field("service"))
	}
	return nil
}

// attribute is the result of any other method: something about the construct.
func (s *Synthesis) attribute(c Call, of *construct) eval.Value {
	if c.GivesConstruct {
		return s.add(of, &construct{id: exported(c.Member), name: of.name, span: c.Span, isOpaque: of.isOpaque}).value
	}
	from := c.inputs()
	if of.isOpaque {
		return s.m.Unread(from)
	}
	return s.m.Data(from.Union(s.from(tokenSource{kind: model.Attribute, name: of.name, attribute: exported(c.Member), construct: of}, c.Span)))
}
