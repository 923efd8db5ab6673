package cdkgo

import (
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// static performs a function that makes no construct. Most give a handle that remembers the call.
func (s *synthesis) static(c call, name string) eval.Value {
	first := c.arg(0)
	switch name {
	case "awscdk.Stack_Of", "awscdk.NestedStack_Of":
		return s.stackOf(s.scopeOf(first)).value
	case "awscdk.Stage_Of", "awscdk.App_Of":
		if stage := s.scopeOf(first).enclosing(stageClass, appClass); stage != nil {
			return stage.value
		}
		return s.outer.value
	case "constructs.Node_Of":
		return s.facet("Node", s.scopeOf(first))
	case "awscdk.Aspects_Of", "awscdk.Validations_Of", "awscdk.RemovalPolicies_Of", "awscdk.MissingRemovalPolicies_Of", "awscdk.Mixins_Of", "awscdk.PropertyInjectors_Of":
		return s.facet(strings.TrimSuffix(c.member, "_Of"), s.scopeOf(first))
	case "awscdk.CfnResource_IsCfnResource":
		if of := s.constructOf(first); of != nil && of.class != "" {
			return eval.Bool(of.isCfnResource())
		}
	case "awscdk.Token_AsString", "awscdk.Token_AsNumber", "awscdk.Token_AsAny", "awscdk.Token_AsList":
		return c.State.Deref(first.value)
	case "awscdk.Fn_ImportValue", "awscdk.Fn_ImportListValue":
		return s.token(origin{kind: model.Import, name: first.pattern()}, c.Span)
	case "awscdk.FileSystem_Fingerprint":
		return s.token(origin{kind: model.Digest, name: first.pattern()}, c.Span)
	case "awscdk.Names_UniqueId", "awscdk.Names_UniqueResourceName", "awscdk.Names_NodeUniqueId":
		return s.token(origin{kind: model.Attribute, name: s.scopeOf(first).name, attribute: c.member}, c.Span)
	case "awscdk.SecretValue_SecretsManager", "awscdk.SecretValue_SsmSecure", "awscdk.NewCfnDynamicReference":
		return s.dynamicReference(c)
	case "awscdk.Fn_Join":
		return s.join(c)
	case "awscdk.Aws_NO_VALUE":
		return eval.Null
	case "customresources.NewPhysicalResourceIdReference":
		return eval.String(idReference)
	}
	from := s.m.OriginsOf(c.State, c.Arguments()...)
	switch _, property, isStatic := strings.Cut(c.member, "_"); {
	case strings.HasPrefix(name, "awscdk.Aws_"):
		return s.token(origin{kind: model.PseudoParameter, name: property}, c.Span)
	case property == "PROPERTY_INJECTION_ID":
		return eval.String(strings.TrimSuffix(name, "_"+property))
	case strings.HasPrefix(name, "awscdk.Lazy_"):
		return s.m.Unread(from)
	case isStatic && strings.HasPrefix(property, "Is"):
		return s.unread()
	}
	return s.newHandle(&handle{call: name, args: c.args(), span: c.Span}, from)
}

// facet returns an object, such as a Node, whose methods act on a construct.
func (s *synthesis) facet(kind string, about *construct) eval.Value {
	return s.newHandle(&handle{call: kind, about: about}, eval.Origins{})
}

func (s *synthesis) join(c call) eval.Value {
	items, open := c.arg(1).items()
	if open || len(items) == 0 {
		return s.m.Data(s.m.OriginsOf(c.State, c.Arguments()...))
	}
	parts := []eval.Value{items[0].value}
	for _, item := range items[1:] {
		parts = append(parts, c.Arg(0), item.value)
	}
	return s.m.Concat(c.State, parts...)
}

func (s *synthesis) dynamicReference(c call) eval.Value {
	service, name := "secretsmanager", c.arg(0)
	if c.member == "SecretValue_SsmSecure" {
		service = "ssm-secure"
	} else if strings.HasPrefix(c.member, "New") {
		service, name = strings.NewReplacer("SECRETS_MANAGER", service, "SSM_SECURE", "ssm-secure", "SSM", "ssm").Replace(name.pattern()), c.arg(1)
	}
	return s.resolveToken(service, name.pattern(), s.m.OriginsOf(c.State, c.Arguments()...))
}

func (s *synthesis) resolveToken(service, name string, from eval.Origins) eval.Value {
	return s.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy | eval.IsString, Text: "{{resolve:" + service + ":" + name + "}}"})
}
