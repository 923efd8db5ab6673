package aws

import (
	"strings"

	"golang.org/x/mod/semver"
)

// Resource types.
const (
	// CustomResourceType is the type of a custom resource that has no Custom:: name of its own.
	CustomResourceType = "AWS::CloudFormation::CustomResource"
	// SDKCallType is the default type of an AwsCustomResource.
	SDKCallType = "Custom::AWS"
)

// PhysicalIDReference is how the CDK writes a PhysicalResourceIdReference.
const PhysicalIDReference = "PHYSICAL:RESOURCEID:"

// HasServiceTimeoutProp reports whether the constructs of a CDK version take serviceTimeout. An unknown version is taken to.
func HasServiceTimeoutProp(cdkVersion string) bool {
	return cdkVersion == "" || semver.Compare("v"+strings.TrimPrefix(cdkVersion, "v"), "v2.174.0") >= 0
}
