package cdk

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// The classes of facets, besides jsii.Node.
const (
	aspectsClass         = jsii.Core + ".Aspects"
	validationsClass     = jsii.Core + ".Validations"
	removalPoliciesClass = jsii.Core + ".RemovalPolicies"
	mixinsClass          = jsii.Core + ".Mixins"
	injectorsClass       = jsii.Core + ".PropertyInjectors"
	cfnOptionsClass      = jsii.Core + ".ICfnResourceOptions"
)

// Static performs a static member, or a constructor that makes no construct. Most give a handle that remembers the call.
func (s *Synthesis) Static(c Call) eval.Value {
	if c.Class != "" { // else it is cdk-nag's
		s.noteUse(c, &handle{})
	}
	if c.Member == "of" {
		if found := s.lookUp(c.Class, s.scopeOf(c.Snapshot(0)), c.State); found != nil {
			return found
		}
	}
	if c.Class == jsii.CoreProvider && strings.HasPrefix(c.Member, "getOrCreate") {
		return s.getOrCreateProvider(c)
	}
	if token := s.staticToken(c); token != nil {
		return token
	}
	switch {
	case c.Class == jsii.CfnResource && c.Member == "isCfnResource", c.Class == jsii.Stack && c.Member == "isStack":
		if is, known := s.IsInstance(c.State, c.Arg(0), c.Class); known {
			return eval.Bool(is)
		}
		return s.Unread()
	case c.Class == jsii.Core+".Token" && c.Member == "isUnresolved" && isLiteral(c.Snapshot(0)):
		return eval.False
	case c.Member == "PROPERTY_INJECTION_ID":
		return eval.String(c.Class)
	case c.Class == jsii.Core+".Lazy":
		return s.m.Unread(c.inputs())
	case strings.HasPrefix(c.Member, "is"):
		return s.Unread()
	}
	return s.newHandle(&handle{class: c.Class, member: c.Member, args: c.Snapshots()}, c.inputs())
}

// lookUp performs Class.of(scope). It returns nil for a class whose "of" takes no scope.
func (s *Synthesis) lookUp(class string, scope *construct, st *eval.State) eval.Value {
	switch class {
	case jsii.Stack, jsii.NestedStack:
		return s.stackOf(scope).on(st)
	case jsii.Stage, jsii.App:
		return cmp.Or(scope.enclosing(jsii.Stage, jsii.App), s.outer).on(st)
	case jsii.Node, aspectsClass, validationsClass, removalPoliciesClass, jsii.Core + ".MissingRemovalPolicies", mixinsClass, injectorsClass:
		return s.facet(class, scope)
	}
	return nil
}

// staticToken performs what gives a value that is filled in later. It returns nil for anything else.
func (s *Synthesis) staticToken(c Call) eval.Value {
	first := c.Snapshot(0)
	switch strings.TrimPrefix(c.Class, jsii.Core+".") + "." + c.Member {
	case "Token.asString", "Token.asNumber", "Token.asAny", "Token.asList":
		return s.Standard.OrNothing(c.State.Deref(first.value))
	case "Fn.importValue", "Fn.importListValue":
		return s.token(tokenSource{kind: model.Import, name: first.Pattern()}, c.Span)
	case "FileSystem.fingerprint":
		return s.token(tokenSource{kind: model.Digest, name: first.Pattern()}, c.Span)
	case "Names.uniqueId", "Names.uniqueResourceName", "Names.nodeUniqueId":
		return s.token(tokenSource{kind: model.Attribute, name: s.scopeOf(first).name, attribute: exported(c.Member)}, c.Span)
	case "SecretValue.secretsManager":
		return s.resolveToken("secretsmanager", first.Pattern(), c.inputs())
	case "SecretValue.ssmSecure":
		return s.resolveToken("ssm-secure", first.Pattern(), c.inputs())
	case "CfnDynamicReference.":
		service := strings.NewReplacer("SECRETS_MANAGER", "secretsmanager", "SSM_SECURE", "ssm-secure", "SSM", "ssm").Replace(first.Pattern())
		return s.resolveToken(service, c.Snapshot(1).Pattern(), c.inputs())
	case "Fn.join":
		return s.join(c)
	case "Aws.NO_VALUE":
		return eval.Null
	case "custom_resources.PhysicalResourceIdReference.":
		return eval.String(aws.PhysicalIDReference)
	}
	if c.Class == jsii.Core+".Aws" {
		return s.token(tokenSource{kind: model.PseudoParameter, name: c.Member}, c.Span)
	}
	return nil
}

// exported returns a member's name with a capital, as attributes and properties have in a template.
func exported(member string) string {
	first, size := utf8.DecodeRuneInString(member)
	return string(unicode.ToUpper(first)) + member[size:]
}

func (s *Synthesis) facet(class string, about *construct) eval.Value {
	return s.newHandle(&handle{class: class, about: about}, eval.Origins{})
}

func (s *Synthesis) join(c Call) eval.Value {
	items, open := c.Snapshot(1).items()
	if open || len(items) == 0 {
		return s.m.Data(c.inputs())
	}
	parts := []eval.Value{items[0].value}
	for _, item := range items[1:] {
		parts = append(parts, c.Arg(0), item.value)
	}
	return s.m.Concat(c.State, parts...)
}

func (s *Synthesis) resolveToken(service, name string, from eval.Origins) eval.Value {
	return s.m.Unknown(eval.Unknown{From: from, Traits: eval.Truthy | eval.IsString, Text: "{{resolve:" + service + ":" + name + "}}"})
}

func isLiteral(d Snapshot) bool {
	_, isKnown := d.Text()
	return isKnown
}
