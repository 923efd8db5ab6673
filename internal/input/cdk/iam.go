package cdk

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
)

// serviceRoleID is the id of the role that a function makes for itself.
const serviceRoleID = "ServiceRole"

func (c *construct) hasExecutionRole() bool {
	return c.class == jsii.AwsCustomResource || c.class != jsii.CfnFunction && slices.Contains(functionClasses, c.class)
}

// completeRole adds the parts of a role, and the role of a function that is given none.
func (s *Synthesis) completeRole(made *construct) {
	switch {
	case made.class == jsii.Role:
		s.addPart(made, jsii.CfnRole, "Resource")
	case made.hasExecutionRole() && made.props.field("role").isUnset():
		s.completeRole(s.add(made, &construct{class: jsii.Role, id: serviceRoleID, name: made.name + "/" + serviceRoleID, span: made.span}))
	}
}

// executionRole returns the role of a function or an AwsCustomResource, or nil if that is not known.
func (s *Synthesis) executionRole(function *construct) *construct {
	if given := function.props.field("role"); !given.isUnset() {
		return s.constructOf(given.with(given.one()))
	}
	return function.child(serviceRoleID)
}

// iamMethod performs what leads to a role or to its grants, and what builds an ARN.
func (s *Synthesis) iamMethod(c Call, of *construct) eval.Value {
	switch c.Member {
	case "role", "grantPrincipal":
		if function := of.lambda(); function != nil && of.class != jsii.CfnFunction {
			of = function
		}
		if of.hasExecutionRole() {
			of = s.executionRole(of)
		}
		if of != nil && of.class == jsii.Role {
			return of.on(c.State)
		}
	case "grants":
		if class := strings.TrimSuffix(of.declaredClass(), "V2") + "Grants"; jsii.Lookup(class) != nil {
			return s.facet(class, of)
		}
	case "arnForObjects":
		arn := s.token(tokenSource{kind: model.Attribute, name: of.name, attribute: "BucketArn", construct: of}, c.Span)
		return s.m.Concat(c.State, arn, eval.String("/"), s.Standard.OrNothing(c.Arg(0)))
	case "formatArn":
		return s.formatARN(c)
	}
	return nil
}

// declaredClass returns the class of a construct, or that of which it is an import.
func (c *construct) declaredClass() string {
	if c.class == "" {
		return c.importedAs
	}
	return c.class
}

// formatARN performs Stack.formatArn. It returns nil if the separator before the name is not the default.
func (s *Synthesis) formatARN(c Call) eval.Value {
	parts := c.Snapshot(0)
	if parts.object() == nil || !parts.field("arnFormat").isUnset() || !parts.field("sep").isUnset() {
		return nil
	}
	pieces := []eval.Value{eval.String("arn")}
	for _, name := range []string{"partition", "service", "region", "account", "resource"} {
		piece := parts.field(name).value
		if parts.field(name).isUnset() {
			piece = s.token(tokenSource{kind: model.PseudoParameter, name: exported(name)}, c.Span)
		}
		pieces = append(pieces, eval.String(":"), piece)
	}
	if name := parts.field("resourceName"); !name.isUnset() {
		pieces = append(pieces, eval.String("/"), name.value)
	}
	return s.m.Concat(c.State, pieces...)
}
