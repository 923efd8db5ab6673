package resource

import (
	"slices"
	"testing"
)

func TestReplacementOf(t *testing.T) {
	for _, tt := range []struct {
		resourceType, path string
		always, sometimes  bool
	}{
		{"AWS::S3::Bucket", "BucketName", true, false},
		{"AWS::S3::Bucket", "Tags", false, false},
		{"AWS::KinesisFirehose::DeliveryStream", "ElasticsearchDestinationConfiguration.VpcConfiguration", true, false},
		{"AWS::EC2::Instance", "UserData", false, true},
		{"AWS::RDS::DBInstance", "MultiAZ", false, false},
		{"AWS::Serverless::Function", "FunctionName", true, false},
	} {
		r, known := ReplacementOf(tt.resourceType)
		if !known || slices.Contains(r.Always, tt.path) != tt.always || slices.Contains(r.Sometimes, tt.path) != tt.sometimes {
			t.Errorf("%s %s: got %v, %v", tt.resourceType, tt.path, r, known)
		}
	}
	if _, known := ReplacementOf("Vendor::Product::Thing"); known {
		t.Error("a third party's type is known")
	}
}
