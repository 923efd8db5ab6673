package cdkgo

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// function performs a call of a package-level function of the CDK or of a construct library.
func (s *synthesis) function(c call) eval.Results {
	name := cdkName(c.pkg, c.member)
	class, _ := constructedClass(name)
	overrides := strings.HasSuffix(c.member, "_Override")
	switch {
	case class == appClass:
		return c.Return(s.newApp(c, overrides).value)
	case strings.HasPrefix(name, coreProviderClass+"_GetOrCreate"):
		return c.Return(s.getOrCreateProvider(c))
	case c.takesScope() || c.static == nil && class != "" && len(c.Args) >= 2 && eval.IsText(c.arg(1).one()),
		slices.Contains(resourceClasses, class), class == stackClass:
		return s.construct(c, class, overrides)
	}
	return c.Return(s.static(c, name))
}

func (s *synthesis) newApp(c call, overrides bool) *construct {
	made := s.add(s.top, &construct{class: appClass, span: c.Span, props: c.arg(len(c.Args) - 1)})
	if overrides {
		s.embed(c, made)
	}
	s.addInjectors(made, made.props.field("PropertyInjectors"))
	return made
}

// construct makes a construct, once for each scope that it may have been given.
func (s *synthesis) construct(c call, class string, overrides bool) eval.Results {
	first := 0
	if overrides {
		first = 1
	}
	return s.m.Cases(c.State, c.Arg(first), func(st *eval.State, scope eval.Value) eval.Results {
		c.Call = c.On(st)
		made := s.declare(c, class, s.scopeOf(c.arg(first).with(scope)), first+1)
		s.complete(c, made)
		if overrides {
			s.embed(c, made)
		}
		return c.Return(made.value)
	})
}

// declare adds the construct whose id is the argument at a position, and whose props follow it.
func (s *synthesis) declare(c call, class string, scope *construct, position int) *construct {
	id := c.arg(position)
	made := &construct{class: class, id: id.pattern(), span: c.Span, props: c.arg(position + 1)}
	made.callers = slices.DeleteFunc(s.m.CallSites(), func(span source.Span) bool { return !span.IsValid() })
	if strings.Contains(made.id, eval.Gap) {
		made.name = s.spelling(id.span)
	}
	return s.add(scope, made)
}

// spelling returns the source of an id, without the conversion to a pointer around it.
func (s *synthesis) spelling(span source.Span) string {
	if conversion, file, ok := nodeAt[*ast.CallExpr](s.app, span); ok && len(conversion.Args) == 1 {
		if function := s.graph.callees[span]; function != nil && function.Name() == "String" {
			span = file.Span(conversion.Args[0])
		}
	}
	return strings.Join(strings.Fields(strings.TrimPrefix(span.Text(), "&")), " ")
}

// complete adds what the CDK makes along with a construct.
func (s *synthesis) complete(c call, made *construct) {
	switch props := made.props; made.class {
	case customResourceClass:
		s.addPart(made, cfnResourceClass, "Default")
	case sdkResourceClass:
		s.addPart(s.addPart(made, customResourceClass, "Resource"), cfnResourceClass, "Default")
	case functionClass, imageFunctionClass, nodeFunctionClass, goFunctionClass, pythonFunctionClass, singletonClass:
		s.addPart(made, cfnFunctionClass, "Resource")
		s.addPart(made, assetClass, "Code")
		sources, _ := props.field("Events").items()
		for _, events := range sources {
			s.addEventSource(made, events)
		}
	case versionClass:
		made.function = s.constructOf(props.field("Lambda")).lambda()
	case aliasClass:
		made.function = s.constructOf(props.field("Version")).lambda()
	case stackClass, stageClass:
		s.addInjectors(made, props.field("PropertyInjectors"))
	case "awscdk.CfnOutput":
		if name, ok := props.field("ExportName").text(); ok {
			s.exports[name] = props.field("Value")
		}
	case "awssns.Subscription":
		if topic, function := s.constructOf(props.field("Topic")), s.referent(props.field("Endpoint")).lambda(); topic != nil && function != nil {
			topic.subscribers = append(topic.subscribers, function)
		}
	case "awsec2.CfnRoute", "awsec2.CfnVPCEndpoint", "awsec2.GatewayVpcEndpoint", "awsec2.InterfaceVpcEndpoint", "awsec2.CfnNatGateway":
		s.addRoute(props.field("Service"))
	case "":
		if name := cdkName(c.pkg, c.member); strings.HasPrefix(name, functionClass+"_FromFunction") {
			if name == functionClass+"_FromFunctionAttributes" {
				props = props.field("FunctionArn")
			}
			made.function = s.referent(props).lambda()
		}
	}
}

// getOrCreateProvider gives each stack one provider for each id.
func (s *synthesis) getOrCreateProvider(c call) eval.Value {
	stack, id := s.stackOf(s.scopeOf(c.arg(0))), c.arg(1).pattern()+"CustomResourceProvider"
	provider := stack.child(id)
	if provider == nil || strings.Contains(id, eval.Gap) && provider.span != c.Span {
		provider = s.declare(c, coreProviderClass, stack, 1)
		provider.id = id
	}
	if strings.HasSuffix(c.member, "GetOrCreate") {
		return s.token(origin{kind: model.Attribute, name: provider.name, attribute: "ServiceToken", construct: provider}, c.Span)
	}
	return provider.value
}

// embed does what jsii does for NewX_Override: it fills the interface that the struct embeds.
func (s *synthesis) embed(c call, made *construct) {
	self := c.State.Deref(c.Arg(0))
	s.handles[self] = s.handles[made.value]
	s.fillEmbedded(c.State, self, made, 0)
}

func (s *synthesis) fillEmbedded(st *eval.State, self eval.Value, made *construct, depth int) {
	ref, ok := st.Resolve(self).(eval.Ref)
	if !ok || st.Object(ref).Type == nil || depth > maxPointers {
		return
	}
	for _, field := range st.Object(ref).Type.Fields {
		switch held := st.Field(ref, field.Name); {
		case !field.Embedded:
		case field.Type.Kind == ir.StructType:
			s.fillEmbedded(st, held, made, depth+1)
		case eval.IsNothing(held):
			st.SetField(ref, field.Name, made.value)
		}
	}
}
