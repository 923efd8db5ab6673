package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/template"
)

// counterpart returns the resource with the same logical id in the other version of its stack.
func (p *planner) counterpart(d template.Deployed) (template.Deployed, bool) {
	other := p.otherStack[d.In]
	if other == nil || other.Resource(d.ID) == nil {
		return template.Deployed{}, false
	}
	return template.Deployed{In: other, Resource: other.Resource(d.ID)}, true
}

// attributeOf returns the attribute that a reference reads; "" for one that gives what Ref gives.
func attributeOf(reference *expression) string {
	switch reference.Target.Type + "." + reference.Text {
	case "AWS::SNS::Topic.TopicArn", "AWS::Lambda::Version.FunctionArn", "AWS::Lambda::Alias.AliasArn", "AWS::SQS::Queue.QueueUrl",
		"AWS::EC2::VPC.VpcId", "AWS::EC2::Subnet.SubnetId", "AWS::KMS::Key.KeyId", "AWS::Cognito::UserPool.UserPoolId",
		"AWS::ApiGateway::RestApi.RestApiId", "AWS::StepFunctions::StateMachine.Arn":
		return ""
	}
	return reference.Text
}

// identifies reports whether no other resource gives the same value for a reference.
func identifies(reference *expression) bool {
	attribute := attributeOf(reference)
	if isCustom(reference.Target) || strings.HasPrefix(attribute, "Outputs.") {
		return false
	}
	if attribute == "VpcId" || strings.Contains(attribute, "HostedZone") || strings.Contains(attribute, "AvailabilityZone") {
		return false
	}
	return attribute == "" || slices.ContainsFunc([]string{"arn", "id", "name", "url", "uri", "address", "endpoint", "version", "alias"},
		func(suffix string) bool { return strings.HasSuffix(strings.ToLower(attribute), suffix) })
}

func isCustom(d template.Deployed) bool { return aws.IsCustomType(d.Type) }

func certainIf(holds bool) Certainty {
	if holds {
		return Will
	}
	return May
}

func (p *planner) compareReferences(before, after *expression) Difference {
	target := after.Target
	if other, _ := p.counterpart(before.Target); other != target {
		cause := target.ID + " takes the place of " + before.Target.ID
		if target.ID == before.Target.ID {
			cause = target.ID + " is in another stack"
		}
		return because(certainIf(identifies(before) && identifies(after)), target.Span, cause)
	}
	if attributeOf(before) != attributeOf(after) {
		// Of a function, the name, the ARN, an alias and a version all differ.
		return Difference{Certainty: certainIf(target.Type == aws.FunctionType || target.Type == aws.SAMFunctionType || after.Text == "Arn" || before.Text == "Arn")}
	}
	if isCustom(target) {
		return p.customAttribute(before.Target, target, after.Text)
	}
	d := p.replaced(before.Target, target)
	if !identifies(after) {
		d = d.atMost(May)
	}
	return d.or(p.followsProperties(before.Target, target, after.Text))
}

// vanishes says whether an old value names something that the deployment does away with.
func (p *planner) vanishes(e *expression) Difference {
	if e.Op != template.Reference || !identifies(e) || nameOf(e.Target) != nil {
		return same
	}
	if after, kept := p.counterpart(e.Target); kept {
		return p.replaced(e.Target, after)
	}
	return because(Will, e.Target.Span, e.Target.ID+" is removed")
}

// appears says whether a new value names something that the deployment makes.
func (p *planner) appears(e *expression) Difference {
	if e.Op != template.Reference || !identifies(e) || nameOf(e.Target) != nil {
		return same
	}
	if before, existed := p.counterpart(e.Target); existed {
		return p.replaced(before, e.Target)
	}
	return because(Will, e.Target.Span, e.Target.ID+" is new")
}

// nameOf returns the physical name that the template gives a resource, or nil.
func nameOf(d template.Deployed) *expression {
	property := nameProperty(d.Type)
	if property == "" {
		return nil
	}
	return d.Settings().Get(property)
}

// spelledOut returns a reference in terms of its resource's name, or nil if it cannot be.
func spelledOut(e *expression) *expression {
	if e.Op != template.Reference {
		return nil
	}
	name, attribute := nameOf(e.Target), attributeOf(e)
	if slices.Contains(alternatives(name), nil) {
		name = nil
	}
	join := func(pieces ...*expression) *expression { return &expression{Op: template.Join, Args: pieces} }
	regional := func(service, kind string) *expression {
		return join(&expression{Text: "arn:aws:" + service + ":"}, &expression{Op: template.Parameter, Text: "AWS::Region"}, &expression{Text: ":"},
			&expression{Op: template.Parameter, Text: "AWS::AccountId"}, &expression{Text: ":" + kind}, name)
	}
	switch kind := e.Target.Type; {
	case (kind == aws.FunctionType || kind == aws.SAMFunctionType) && attribute == "Arn":
		name = cmp.Or(name, &expression{Op: template.Reference, Target: e.Target})
		return regional("lambda", "function:")
	case name == nil:
		return nil
	case kind == "AWS::SNS::Topic" && attribute == "":
		return regional("sns", "")
	case kind == "AWS::S3::Bucket" && attribute == "Arn":
		return join(&expression{Text: "arn:aws:s3:::"}, name)
	case attribute == "":
		return name
	}
	return nil
}
