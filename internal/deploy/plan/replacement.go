package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/aws/resource"
	"github.com/crlint/crlint/internal/input/template"
)

// replaced says whether the deployment replaces a resource that keeps its logical id.
func (p *planner) replaced(before, after template.Deployed) Difference {
	// SAM's transform turns the one into the other.
	canonical := strings.NewReplacer(aws.SAMFunctionType, aws.FunctionType)
	if canonical.Replace(before.Type) != canonical.Replace(after.Type) {
		return because(Will, after.Span, "the type of "+after.ID+" changes")
	}
	replacement, known := resource.ReplacementOf(after.Type)
	if !known {
		if p.compare(before.Settings(), after.Settings()).Certainty == No {
			return same
		}
		return because(May, after.Span, after.ID+" changes, and it is not known whether that replaces it")
	}
	d := same
	for _, path := range slices.Concat(replacement.Always, replacement.Sometimes) {
		a, b := settingAt(before, path), settingAt(after, path)
		if implied := resource.Default(after.Type, path); implied != "" {
			a, b = cmp.Or(a, &expression{Text: implied}), cmp.Or(b, &expression{Text: implied})
		}
		at := after.Span
		if b != nil {
			at = b.Span.Or(at)
		}
		switch certainty := p.compare(a, b).Certainty; {
		case certainty == Will && slices.Contains(replacement.Always, path):
			d = d.or(because(Will, at, "the new "+path+" replaces "+after.ID))
		case certainty != No:
			d = d.or(because(May, at, "the new "+path+" may replace "+after.ID))
		}
	}
	return d
}

// settingAt returns the value at a dotted path of a resource's properties.
func settingAt(d template.Deployed, path string) *expression {
	return pick(d.Settings(), strings.Split(path, "."))
}

// pick follows a path. A * in it gives a list of what the rest leads to in each item that has it.
func pick(e *expression, path []string) *expression {
	switch {
	case e == nil || len(path) == 0:
		return e
	case path[0] != "*":
		return pick(e.Get(path[0]), path[1:])
	case !e.Is(template.List):
		return e
	}
	picked := &expression{Op: template.List, Span: e.Span}
	for _, item := range e.Args {
		if value := pick(item, path[1:]); value != nil {
			picked.Args = append(picked.Args, value)
		}
	}
	if len(picked.Args) == 0 {
		return nil
	}
	return picked
}

// followsProperties says whether an attribute changes although its resource stays.
func (p *planner) followsProperties(before, after template.Deployed, attribute string) Difference {
	property := func(name string) Difference {
		return because(p.compare(settingAt(before, name), settingAt(after, name)).Certainty, after.Span, "the "+name+" of "+after.ID+" changes")
	}
	switch {
	case after.Type == aws.SAMFunctionType && strings.HasPrefix(attribute, "Alias"):
		return property("AutoPublishAlias")
	case after.Type == aws.SAMFunctionType && strings.HasPrefix(attribute, "Version") && len(before.Functions()) > 0:
		edit := p.functionEdit(before.Functions()[0], after.Functions()[0], before.In, after.In)
		return because(edit.Certainty, after.Span, "SAM publishes a new version of "+after.ID).or(property("AutoPublishCodeSha256"))
	case attribute != "" && before.Settings().Is(template.Map) && before.Settings().Get(attribute) != nil:
		return property(attribute) // such as the Value of a Systems Manager parameter
	}
	d := same
	for _, name := range resource.Follows(after.Type, attribute) {
		d = d.or(property(name))
	}
	return d
}

// nameProperty returns the property that sets the physical name of a type, or "".
// Ref gives that name, except for a topic.
func nameProperty(resourceType string) string {
	switch resourceType {
	case aws.FunctionType, aws.SAMFunctionType, "AWS::S3::Bucket", "AWS::SNS::Topic", "AWS::DynamoDB::Table", "AWS::IAM::Role", "AWS::IAM::User",
		"AWS::ECR::Repository", "AWS::ECS::Cluster", "AWS::Logs::LogGroup", "AWS::CloudWatch::Alarm":
		return resourceType[strings.LastIndexByte(resourceType, ':')+1:] + "Name"
	case "AWS::SSM::Parameter", "AWS::Events::EventBus", "AWS::Kinesis::Stream", "AWS::CodeBuild::Project", "AWS::EKS::Cluster":
		return "Name"
	}
	return ""
}
