package cdkgo

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// method performs a method of something that the CDK made, or that has one of its types.
func (s *synthesis) method(c call) eval.Results {
	h := s.handles[c.Self]
	if h == nil {
		h = s.handleForUnknown(c)
	}
	var result eval.Value
	switch {
	case h.construct != nil && c.member == "Synth":
		return s.applyAspects(c.State).Giving(s.unread())
	case h.construct != nil:
		result = s.constructMethod(c, h.construct)
	case h.about != nil:
		result = s.facetMethod(c, h)
	default:
		result = s.durationMethod(c, h)
	}
	if result != nil {
		return c.Return(result)
	}
	if slices.Contains([]string{"ToString", "UnsafeUnwrap", "ToJSON"}, c.member) && h.call == "" {
		return c.Return(c.Self) // a token, as text
	}
	return c.Return(s.m.Data(s.m.OriginsOf(c.State, append(c.Arguments(), c.Self)...)))
}

// handleForUnknown takes a receiver that was not seen being made for what its type says it is.
func (s *synthesis) handleForUnknown(c call) *handle {
	if c.static == nil {
		return &handle{}
	}
	switch receiver := cdkTypeName(c.static.Signature().Recv().Type().String()); {
	case receiver == "constructs.Node":
		return &handle{call: "Node", about: s.outer}
	case receiver == "awscdk.Aspects":
		return &handle{call: "Aspects", about: s.outer}
	case c.member == "Node", c.member == "With", c.member == "Synth", strings.HasSuffix(c.member, "Override"), strings.HasPrefix(c.member, "SetService"):
		return s.handles[s.pickedFrom(c).value]
	}
	return &handle{}
}

// pickedFrom returns a construct for an unknown receiver. One that was picked from a collection
// by an unknown key is made from the constructs in there; any other could be anything.
func (s *synthesis) pickedFrom(c call) *construct {
	picked := &construct{id: eval.Gap, isOpaque: true}
	for _, src := range s.m.Sources(s.m.OriginsOf(c.State, c.Self)) {
		if o, ok := s.originOf(src); ok && o.construct != nil && o.attribute == "" && o.construct.owner.isCustomResource() {
			picked.among = append(picked.among, o.construct)
		}
	}
	if picked.among == nil {
		return s.outer
	}
	return s.add(picked.among[0].parent, picked)
}

func (s *synthesis) facetMethod(c call, h *handle) eval.Value {
	switch about := h.about; h.call + "." + c.member {
	case "Aspects.Add":
		s.aspects = append(s.aspects, aspect{about, c.arg(0)})
	case "Validations.Acknowledge":
		for _, rule := range c.args() {
			about.addAcknowledgement(rule)
		}
	case "RemovalPolicies.Retain", "RemovalPolicies.RetainOnUpdateOrDelete", "RemovalPolicies.Destroy", "RemovalPolicies.Apply":
		s.applyRemovalPolicies(c, about)
	case "Mixins.Apply", "Mixins.MustApply":
		s.applyMixins(c, about)
		return c.Self
	case "PropertyInjectors.Add":
		s.addInjectors(about, c.arg(0).with(s.m.New(c.State, eval.Object{Kind: eval.List, Items: c.Args, Extra: c.More})).at(c.State))
	case "CfnOptions.SetDeletionPolicy", "CfnOptions.SetUpdateReplacePolicy", "CfnOptions.SetMetadata":
		about.override(c.arg(0), strings.TrimPrefix(c.member, "Set"))
	default:
		if h.call == "Node" {
			return s.nodeMethod(c, about)
		}
		if h.call == "Mixins" {
			return c.Self
		}
	}
	return nil
}

func (s *synthesis) constructMethod(c call, of *construct) eval.Value {
	isGetter := len(c.Args) == 0 && c.member != "CfnProperties"
	if known := of.getters[c.member]; known != nil && isGetter {
		return known
	}
	var result eval.Value
	for _, method := range []func(call, *construct) eval.Value{s.treeMethod, s.templateMethod, s.lambdaMethod, s.serviceMethod, s.attribute} {
		if result = method(c, of); result != nil {
			break
		}
	}
	if isGetter {
		if of.getters == nil {
			of.getters = map[string]eval.Value{}
		}
		of.getters[c.member] = result
	}
	return result
}

func (s *synthesis) treeMethod(c call, of *construct) eval.Value {
	switch c.member {
	case "Node", "CfnOptions":
		return s.facet(c.member, of)
	case "Stack":
		return s.stackOf(of).value
	case "With":
		s.applyMixins(c, of)
		return of.value
	case "Region", "Account", "Partition", "StackName", "StackId", "UrlSuffix":
		if of.isOpaque || of == s.stackOf(of) {
			return s.token(origin{kind: model.PseudoParameter, name: c.member}, c.Span)
		}
	case "ExportValue":
		if name, ok := c.arg(1).field("Name").text(); ok {
			s.exports[name] = c.arg(0)
		}
		return c.State.Deref(c.Arg(0))
	case "GetAtt", "GetAttString", "GetResponseField", "GetResponseFieldReference":
		name, isKnown := c.arg(0).text()
		if isKnown {
			of.owner.reads = append(of.owner.reads, model.Read{Attribute: name, Span: c.Span})
		}
		if function := of.lambda(); function != nil && name == "Arn" {
			return s.token(origin{kind: model.FunctionIdentity, name: function.name, attribute: name, construct: function}, c.Span)
		}
		return s.token(origin{kind: model.Attribute, name: of.name, attribute: c.arg(0).pattern(), construct: of}, c.Span)
	}
	return nil
}

// serviceMethod performs what matters of providers, assets, parameters, secrets, topics and VPCs.
func (s *synthesis) serviceMethod(c call, of *construct) eval.Value {
	isAsset := strings.HasSuffix(of.class, "Asset") || of.class == "awscdk.AssetStaging"
	switch c.member {
	case "OnEventHandler", "IsCompleteHandler":
		if of.class == providerClass {
			return of.props.field(c.member).one()
		}
	case "AssetHash", "CodeHash", "ObjectKeys":
		if pin := assetOptionsOf(of.owner).field("AssetHash"); isPinned(pin) {
			return pin.one()
		}
		return s.token(origin{kind: model.Digest, name: of.name, attribute: c.member}, c.Span)
	case "S3ObjectKey", "S3ObjectUrl", "HttpUrl", "AssetPath", "ImageUri", "ImageTag":
		if isAsset && !isPinned(assetOptionsOf(of.owner).field("AssetHash")) {
			return s.token(origin{kind: model.Digest, name: of.name, attribute: c.member}, c.Span)
		}
	case "Value", "ValueAsString", "ValueAsNumber", "ValueAsList":
		if of.class == "awscdk.CfnParameter" {
			return s.token(origin{kind: model.Parameter, name: of.name}, c.Span)
		}
	case "ImportValue":
		return of.props.field("Value").one()
	case "SecretValue", "SecretValueFromJson":
		return s.resolveToken("secretsmanager", eval.Gap, of.value.From)
	case "AddSubscription":
		if h := c.arg(0).handle(); h.call == "awssnssubscriptions.NewLambdaSubscription" {
			of.subscribers = append(of.subscribers, s.constructOf(h.arg(0)).lambda())
		}
	case "AddGatewayEndpoint", "AddInterfaceEndpoint":
		s.addRoute(c.arg(1).field("Service"))
	}
	return nil
}

// attribute is the result of any other method: something about the construct.
func (s *synthesis) attribute(c call, of *construct) eval.Value {
	if c.givesConstruct() {
		return s.add(of, &construct{id: c.member, name: of.name, span: c.Span, isOpaque: of.isOpaque}).value
	}
	from := s.m.OriginsOf(c.State, c.Arguments()...)
	if of.isOpaque {
		return s.m.Unread(from)
	}
	return s.m.Data(from.Union(s.from(origin{kind: model.Attribute, name: of.name, attribute: c.member, construct: of}, c.Span)))
}

func (s *synthesis) lambdaMethod(c call, of *construct) eval.Value {
	function := of.lambda()
	if function == nil {
		return nil
	}
	switch c.member {
	case "CurrentVersion":
		return s.add(function, &construct{class: versionClass, id: c.member, name: function.name, function: function}).value
	case "LatestVersion", "AddAlias":
		return s.add(function, &construct{class: aliasClass, id: c.member, name: function.name, function: function}).value
	case "Lambda":
		return function.value
	case "AddEnvironment":
		function.override(c.arg(1), "Properties", "Environment", "Variables", c.arg(0).pattern())
		return of.value
	case "AddLayers":
		function.override(c.arg(0), "Properties", "Layers")
	case "AddEventSource":
		s.addEventSource(function, c.arg(0))
	case "Timeout":
		return function.props.field(c.member).one()
	case "Version", "FunctionArn", "FunctionName", "EdgeArn", "Qualifier", "AliasName", "AttrArn", "Ref":
		if version := of.props.field("Version").one(); of.class == aliasClass && c.member == "Version" && version != nil {
			return version
		}
		return s.token(origin{kind: versionKind(of), name: function.name, attribute: c.member, construct: function}, c.Span)
	}
	return nil
}

// versionKind says whether the name of a function, version or alias follows the code.
func versionKind(of *construct) model.RefKind {
	switch {
	case of.class != versionClass || of.id != "CurrentVersion" || of.parent != of.function:
		return model.FunctionIdentity
	case isPinned(assetOptionsOf(of.function).field("AssetHash")):
		return model.PinnedVersion
	}
	return model.CurrentVersion
}

// isPinned reports whether a custom asset hash stays the same when the files change.
func isPinned(hash datum) bool {
	_, isKnown := hash.text()
	return isKnown && !hash.origins().Has(eval.FileContent)
}

// assetOptionsOf returns the struct that can pin the hash of an asset, or of a function's code.
func assetOptionsOf(c *construct) datum {
	switch code := c.props.field("Code").handle(); {
	case c.lambda() == nil:
		return c.props
	case code.call == "":
		return c.props.field("Bundling")
	default:
		return code.arg(len(code.args) - 1)
	}
}

func (s *synthesis) addEventSource(function *construct, events datum) {
	if h := events.handle(); h.call == "awslambdaeventsources.NewSnsEventSource" {
		if topic := s.constructOf(h.arg(0)); topic != nil {
			topic.subscribers = append(topic.subscribers, function)
		}
	}
}
