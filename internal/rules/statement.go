package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

var gapPattern = lazy.NewRegexp(`\$\{(?:AWS::)?([^#}]*)[^}]*}`)

// statementIn writes a statement that allows one action, as the user would.
func statementIn(notation model.Notation, action, resource string) string {
	if notation == model.Template {
		if resource = `"` + resource + `"`; strings.Contains(resource, "${") {
			resource = "!Sub " + resource
		}
		return "- Effect: Allow\n  Action: " + action + "\n  Resource: " + resource
	}
	resource = gapPattern.ReplaceAllString(resource, "<$1>")
	switch notation {
	case model.GoSource:
		return fmt.Sprintf("awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{\n  Actions:   jsii.Strings(%q),\n  Resources: jsii.Strings(%q),\n})", action, resource)
	case model.PythonSource:
		return fmt.Sprintf("iam.PolicyStatement(actions=[%q], resources=[%q])", action, resource)
	}
	return fmt.Sprintf("new iam.PolicyStatement({ actions: ['%s'], resources: ['%s'] })", action, resource)
}

// grouped parts items into groups of those that are alike, in the order in which each first appears.
func grouped[T any](items []T, alike func(a, b T) bool) [][]T {
	var groups [][]T
	for _, item := range items {
		at := slices.IndexFunc(groups, func(group []T) bool { return alike(group[0], item) })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], item)
	}
	return groups
}

// nameRequests names some requests so that a verb in the singular can follow. What a handler does as it loads concerns all.
func nameRequests(requests []lifecycle.RequestType) string {
	named := slices.DeleteFunc(lifecycle.RequestTypes(), func(name lifecycle.RequestType) bool { return !slices.Contains(requests, name) })
	switch {
	case slices.Contains(requests, lifecycle.Import) || len(named) == 3:
		return "every request"
	case len(named) == 2:
		return "each " + list(named)
	}
	return list(named)
}

func isOnlyUpdate(requests []lifecycle.RequestType) bool {
	return slices.Equal(requests, []lifecycle.RequestType{lifecycle.Update})
}

const latentSuffix = "; this is latent, as no Update is sent until the resource has a property"

// isUpdateOutOfReach reports whether the requests are just Update, and nothing can send one yet.
func (p *pass) isUpdateOutOfReach(requests []lifecycle.RequestType) bool {
	properties := p.Resource.Properties
	hasNone := p.Resource.SDKCalls == nil && properties.Kind == model.Map && !properties.Open && len(properties.Fields) == 0
	return hasNone && !slices.ContainsFunc(requests, func(request lifecycle.RequestType) bool { return request != lifecycle.Update })
}

// stepsTo ends a path with a step, unless there is no path to tell.
func stepsTo(steps []source.Label, last source.Label) []source.Label {
	if len(steps) == 0 {
		return nil
	}
	return then(steps, last)
}

// roleExample has a role that allows just what its handler calls.
var roleExample = sample{code: soundHandler, rest: `
  Role:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
  Policy:
    Type: AWS::IAM::RolePolicy
    Properties:
      RoleName: !Ref Role
      PolicyName: mode
      PolicyDocument:
        Statement:
          - Effect: Allow
            Action: [ssm:PutParameter, ssm:DeleteParameters]
            Resource: !Sub arn:aws:ssm:${AWS::Region}:${AWS::AccountId}:parameter/app/mode`}.example().
	with("!ImportValue handler-role", "!GetAtt Role.Arn").
	with("Type: Custom::Setting", "Type: Custom::Setting\n    DependsOn: Policy")
