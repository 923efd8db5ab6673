package cdk

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// reference returns the one construct that a token names, through an export of the app if need be.
func (s *Synthesis) reference(token Snapshot, hops int) (found tokenSource) {
	for _, src := range s.m.Sources(token.Origins()) {
		o, ok := s.tokenSourceOf(src)
		if exported, isOwn := s.exports[o.name]; ok && o.kind == model.Import && isOwn && hops < maxPointers {
			o = s.reference(exported, hops+1)
		}
		switch {
		case o.construct == nil && found.construct == nil && o.kind == model.Import:
			found = o
		case o.construct == nil || o.construct == s.stackOf(o.construct):
		case token.Origins().Has(eval.Unread):
			// Code out of view was given the construct, and may have returned anything.
		case found.construct != nil && found.construct != o.construct:
			return tokenSource{}
		default:
			found = o
		}
	}
	return found
}

func (s *Synthesis) referent(token Snapshot) *construct { return s.reference(token, 0).construct }

// providers returns what each branch of a token leads to, and whether one is a function's name.
func (b *builder) providers(token Snapshot) (providers []*model.Provider, isName bool) {
	for _, branch := range token.set() {
		to := b.reference(branch, 0)
		providers = append(providers, b.providersAt(to, branch)...)
		isName = isName || to.kind == model.FunctionIdentity && (to.attribute == "FunctionName" || to.attribute == "Ref") &&
			branch.Pattern() == eval.Gap && len(b.refs(branch)) == 1 && b.handles[branch.value] == nil
	}
	if len(providers) == 0 {
		providers = []*model.Provider{{Unseen: &model.Unseen{Reason: "it has no ServiceToken", Remedy: "set ServiceToken"}}}
	}
	return providers, isName
}

func (b *builder) providersAt(to tokenSource, token Snapshot) []*model.Provider {
	c := to.construct
	switch {
	case c == nil:
	case c.lambda() != nil:
		function := c.lambda()
		return []*model.Provider{b.served(model.Provider{Kind: model.Direct, Span: function.span, Subnets: b.subnets(function.props)}, function)}
	case c.class == jsii.Provider:
		return b.behindFramework(c)
	case c.isCoreProvider():
		return []*model.Provider{b.coreProvider(c)}
	case c.isTopic():
		// With several, which of them answers is not known.
		if subscribers := b.subscribersOf(c); len(subscribers) == 1 && subscribers[0] != nil {
			function := subscribers[0]
			provider := model.Provider{Kind: model.Topic, Span: c.span, Chain: []source.Label{hop(c, "topic")}, Subnets: b.subnets(function.props)}
			return []*model.Provider{b.served(provider, function)}
		}
	}
	return []*model.Provider{{Span: token.span, Unseen: unseenToken(to, token)}}
}

func unseenToken(to tokenSource, token Snapshot) *model.Unseen {
	const remedy = "synthesize the app, so that its cloud assembly is checked too"
	_, isLiteral := token.Text()
	switch c := to.construct; {
	case to.kind == model.Import:
		return &model.Unseen{Reason: "its token is the export " + to.name + " of a stack that is out of view", Remedy: "lint that stack's template with this app's cloud assembly"}
	case isLiteral || c != nil && strings.HasPrefix(token.Pattern(), "arn:"):
		return &model.Unseen{Reason: "its token is the ARN of something outside this app", Remedy: "lint the app that declares the provider"}
	case c != nil && c.isTopic():
		return &model.Unseen{Reason: "the topic " + c.name + " does not have exactly one function subscribed", Remedy: remedy}
	case c != nil:
		return &model.Unseen{Reason: "its token comes from " + c.name + ", whose handler is not in this source", Remedy: remedy}
	}
	return &model.Unseen{Reason: "its token is not known before the app runs", Remedy: remedy}
}

func hop(c *construct, kind string) source.Label {
	return source.Label{Span: c.span, Message: kind + " " + c.name}
}

// served completes a provider with its handler.
func (b *builder) served(provider model.Provider, function *construct) *model.Provider {
	provider.Handler = b.handler(function)
	provider.Chain = append(slices.Clip(provider.Chain), hop(function, "function"))
	return &provider
}

func (b *builder) behindFramework(c *construct) []*model.Provider {
	isComplete := c.props.field("isCompleteHandler")
	provider := model.Provider{
		Kind: model.Framework, Span: c.span, Chain: []source.Label{hop(c, "Provider")}, Subnets: b.subnets(c.props),
		Polls: !isComplete.isUnset() && c.props.object() != nil, TotalTimeout: b.duration(c.props.field("totalTimeout"), model.Number),
	}
	if function := b.constructOf(isComplete).lambda(); function != nil {
		provider.IsComplete = b.handler(function)
	} else if provider.TotalTimeout.Kind == model.Absent && b.constructOf(isComplete) == nil && provider.Polls {
		// It may be nil, and then the default does not apply.
		provider.TotalTimeout.Kind = model.Unknown
	}
	var providers []*model.Provider
	for _, onEvent := range c.props.field("onEventHandler").set() {
		if function := b.constructOf(onEvent).lambda(); function != nil {
			providers = append(providers, b.served(provider, function))
		}
	}
	if len(providers) == 0 {
		provider.Unseen = &model.Unseen{
			Reason: "the OnEventHandler of " + c.name + " is not declared in this source",
			Remedy: "synthesize the app, so that its cloud assembly is checked too",
		}
		providers = append(providers, &provider)
	}
	return providers
}

func (b *builder) coreProvider(c *construct) *model.Provider {
	provider := &model.Provider{Kind: model.Core, Span: c.span, Chain: []source.Label{hop(c, "CustomResourceProvider")}, Handler: b.handler(c)}
	if c.props.field("useCfnResponseWrapper").is(false) {
		provider.Kind = model.CoreUnwrapped
	}
	return provider
}

// sdkProvider describes the function that all of a stack's AwsCustomResources share. The first
// of them decides its settings.
func (b *builder) sdkProvider(c *construct) *model.Provider {
	first := b.constructs[slices.IndexFunc(b.constructs, func(other *construct) bool {
		return other.class == jsii.AwsCustomResource && b.stackOf(other) == b.stackOf(c)
	})]
	if b.functions[first] == nil {
		timeout := b.duration(first.props.field("timeout"), model.Number)
		if timeout.Kind == model.Absent {
			timeout = model.Value{Kind: model.Number, Text: strconv.Itoa(aws.DefaultSDKCallTimeout)}
		}
		b.functions[first] = &model.Function{
			ID: first.name, Span: first.span, Timeout: timeout, Runtime: model.Value{Kind: model.Unknown}, Handler: known("index.handler"),
			Code: model.Code{Unseen: &model.Unseen{Reason: "the handler is the CDK's own"}},
		}
	}
	return &model.Provider{
		Kind: model.SDKCaller, Library: true, Span: c.span, Chain: []source.Label{hop(c, "AwsCustomResource")},
		Handler: b.functions[first], Subnets: b.subnets(first.props),
	}
}
