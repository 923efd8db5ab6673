package aws

import (
	"strings"

	"golang.org/x/mod/semver"
)

// SDKCallType is the default type of an AwsCustomResource.
const SDKCallType = "Custom::AWS"

// AssetPrefix starts the name of a file or folder that synthesis has staged in a cloud assembly.
const AssetPrefix = "asset."

// PhysicalIDReference is how the CDK writes a PhysicalResourceIdReference.
const PhysicalIDReference = "PHYSICAL:RESOURCEID:"

// HasServiceTimeoutProp reports whether the constructs of a CDK version take serviceTimeout. An unknown version is taken to.
func HasServiceTimeoutProp(cdkVersion string) bool {
	return cdkVersion == "" || semver.Compare("v"+strings.TrimPrefix(cdkVersion, "v"), "v2.174.0") >= 0
}
