package aws

import "strings"

// Resource types.
const (
	// CustomTypePrefix starts the type of a custom resource that has a name of its own.
	CustomTypePrefix = "Custom::"
	// CustomResourceType is the type of one that has none.
	CustomResourceType = "AWS::CloudFormation::CustomResource"
	FunctionType       = "AWS::Lambda::Function"
	SAMFunctionType    = "AWS::Serverless::Function"
)

// IsCustomType reports whether a resource of a type is a custom resource.
func IsCustomType(name string) bool {
	return name == CustomResourceType || strings.HasPrefix(name, CustomTypePrefix)
}
