package template

import (
	"bytes"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/template/serverless"
	"github.com/crlint/crlint/internal/source"
)

// The resource types that only this package knows.
const (
	typeStack        = "AWS::CloudFormation::Stack"
	typeApplication  = "AWS::Serverless::Application"
	typeVersion      = "AWS::Lambda::Version"
	typeAlias        = "AWS::Lambda::Alias"
	typeTopic        = "AWS::SNS::Topic"
	typeStackSet     = "AWS::CloudFormation::StackSet"
	typeStoredValue  = "AWS::SSM::Parameter"
	typeSubscription = "AWS::SNS::Subscription"
)

// Sniff reports, without parsing, whether a file may be a template that holds a custom resource
// or serves one: as its parent stack, or with a function or topic that it can refer to.
func Sniff(raw []byte) bool {
	// A zero byte this early means UTF-16, or else a binary file.
	if start := raw[:min(len(raw), 4)]; bytes.IndexByte(start, 0) >= 0 {
		if source.NewFile("", start).Encoding == source.UTF8 {
			return false
		}
		raw = []byte(source.NewFile("", raw).Content)
	}
	has := func(text string) bool { return bytes.Contains(raw, []byte(text)) }
	if !hasResourcesKey(raw) {
		return bytes.Contains(raw, []byte("${file(")) && serverless.Sniff(raw)
	}
	return has(aws.CustomTypePrefix) || has(aws.CustomResourceType) || has(typeStack) || has(typeApplication) || serverless.Sniff(raw) ||
		(has("Outputs") || has("FunctionName") || has("TopicName") || has(typeStoredValue)) && (has(aws.FunctionType) || has(aws.SAMFunctionType) || has(typeTopic))
}

func hasResourcesKey(raw []byte) bool {
	for {
		_, after, found := bytes.Cut(raw, []byte("Resources"))
		if !found {
			return false
		}
		if raw = after; bytes.HasPrefix(bytes.TrimLeft(raw, "\"' \t\r\n"), []byte(":")) {
			return true
		}
	}
}

func mentionsCustomResource(file *source.File) bool {
	return strings.Contains(file.Content, aws.CustomTypePrefix) || strings.Contains(file.Content, aws.CustomResourceType)
}

func mentionsNestedStack(file *source.File) bool {
	return strings.Contains(file.Content, typeStack) || strings.Contains(file.Content, typeApplication)
}

func isSection(key string) bool {
	sections := []string{"AWSTemplateFormatVersion", "Description", "Transform", "Metadata", "Parameters", "Rules", "Mappings", "Conditions", "Globals", "Resources", "Outputs"}
	return slices.Contains(sections, key)
}

// firstKey returns the text before the first colon that is not in a comment.
func firstKey(content string) string {
	for line := range strings.Lines(content) {
		line = strings.Trim(line, "{ \t\r\n")
		if line == "" || line[0] == '#' || line[0] == '%' || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "---") {
			continue
		}
		key, _, _ := strings.Cut(line, ":")
		return strings.Trim(key, `"' `)
	}
	return ""
}
