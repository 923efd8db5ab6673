package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// NewApp makes an App, whose props are the last argument.
func (s *Synthesis) NewApp(c Call) eval.Value {
	made := s.add(s.top, &construct{class: jsii.App, span: c.Span, props: c.Snapshot(len(c.Args) - 1)})
	s.addInjectors(made, made.props.field("propertyInjectors"))
	return made.value
}

// Construct makes a construct from a scope, an id and props, once for each scope that it may have
// been given. A static member such as Function.fromFunctionArn makes one too.
func (s *Synthesis) Construct(c Call) eval.Results {
	return s.m.Cases(c.State, c.Arg(0), func(st *eval.State, scope eval.Value) eval.Results {
		c.Call = c.On(st)
		made := s.declare(c, c.Class, s.scopeOf(c.Snapshot(0).with(scope)))
		if c.Member != "" {
			s.completeImport(c, made)
		} else {
			s.complete(made)
			s.completeRole(made)
		}
		s.noteConstruction(c, made)
		return c.Return(made.value)
	})
}

// Embed makes an object of the app's own stand for a construct too.
func (s *Synthesis) Embed(object, construct eval.Value) { s.handles[object] = s.handles[construct] }

// Subclass is Embed for an instance of a subclass, which is also what the tree hands out from now on.
func (s *Synthesis) Subclass(instance eval.Ref, construct eval.Value) {
	s.Embed(instance, construct)
	if made := s.handles[construct].construct; made != nil {
		made.value = instance
	}
}

// IsConstruct reports whether a value is, or may be, a construct.
func (s *Synthesis) IsConstruct(v Snapshot) bool {
	return slices.ContainsFunc(v.set(), func(alternative Snapshot) bool { return s.constructOf(alternative) != nil })
}

func (s *Synthesis) declare(c Call, class string, scope *construct) *construct {
	id := c.Snapshot(1)
	made := &construct{class: class, id: id.Pattern(), span: c.Span, props: c.Snapshot(2)}
	made.callers = slices.DeleteFunc(s.m.CallSites(), func(span source.Span) bool { return !span.IsValid() })
	if strings.Contains(made.id, eval.Gap) {
		made.name = strings.Join(strings.Fields(strings.TrimPrefix(s.IDExpression(id.span).Text(), "&")), " ")
	}
	return s.add(scope, made)
}

// complete adds what the CDK makes along with a construct.
func (s *Synthesis) complete(made *construct) {
	switch props := made.props; made.class {
	case jsii.CustomResource:
		s.addPart(made, jsii.CfnResource, "Default")
	case jsii.AwsCustomResource:
		s.addPart(s.addPart(made, jsii.CustomResource, "Resource"), jsii.CfnResource, "Default")
	case jsii.Function, jsii.DockerImageFunction, jsii.NodejsFunction, jsii.GoFunction, jsii.PythonFunction, jsii.SingletonFunction:
		s.addPart(made, jsii.CfnFunction, "Resource")
		s.addPart(made, jsii.Asset, "Code")
		sources, _ := props.field("events").items()
		for _, events := range sources {
			s.addEventSource(made, events)
		}
	case jsii.Version:
		made.function = s.constructOf(props.field("lambda")).lambda()
	case jsii.Alias:
		made.function = s.constructOf(props.field("version")).lambda()
	case jsii.Stack, jsii.Stage:
		s.addInjectors(made, props.field("propertyInjectors"))
	case jsii.Core + ".CfnOutput":
		if name, ok := props.field("exportName").Text(); ok {
			s.exports[name] = props.field("value")
		}
	case jsii.Core + ".aws_sns.Subscription":
		if topic, function := s.constructOf(props.field("topic")), s.referent(props.field("endpoint")).lambda(); topic != nil && function != nil {
			topic.subscribers = append(topic.subscribers, function)
		}
	case jsii.EC2 + ".CfnRoute", jsii.EC2 + ".CfnNatGateway":
		s.hasRoutes = true
	case jsii.EC2 + ".CfnVPCEndpoint", jsii.EC2 + ".GatewayVpcEndpoint", jsii.EC2 + ".InterfaceVpcEndpoint":
		s.addEndpoint(props.field("service"))
	}
}

// completeImport lets an imported function stand for the app's own, if that is what its ARN or name is.
func (s *Synthesis) completeImport(c Call, made *construct) {
	made.class, made.importedAs = "", c.Class
	if reference := made.props; c.Class == jsii.Function && strings.HasPrefix(c.Member, "fromFunction") {
		if c.Member == "fromFunctionAttributes" {
			reference = reference.field("functionArn")
		}
		made.function = s.referent(reference).lambda()
	}
}

// getOrCreateProvider gives each stack one provider for each id.
func (s *Synthesis) getOrCreateProvider(c Call) eval.Value {
	stack, id := s.stackOf(s.scopeOf(c.Snapshot(0))), c.Snapshot(1).Pattern()+"CustomResourceProvider"
	provider := stack.child(id)
	if provider == nil || strings.Contains(id, eval.Gap) && provider.span != c.Span {
		provider = s.declare(c, jsii.CoreProvider, stack)
		provider.id = id
	}
	if c.Member == "getOrCreate" {
		return s.token(tokenSource{kind: model.Attribute, name: provider.name, attribute: "ServiceToken", construct: provider}, c.Span)
	}
	return provider.value
}

// HasConstructed reports whether the call at a place has made a construct.
func (s *Synthesis) HasConstructed(call source.Span) bool {
	return slices.ContainsFunc(s.constructs, func(c *construct) bool { return c.span == call })
}
