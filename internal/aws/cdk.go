package aws

// Resource types.
const (
	// CustomResourceType is the type of a custom resource that has no Custom:: name of its own.
	CustomResourceType = "AWS::CloudFormation::CustomResource"
	// SDKCallType is the default type of an AwsCustomResource.
	SDKCallType = "Custom::AWS"
)

// PhysicalIDReference is how the CDK writes a PhysicalResourceIdReference.
const PhysicalIDReference = "PHYSICAL:RESOURCEID:"
