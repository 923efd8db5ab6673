// Package tenant sets no ServiceTimeout. The app that imports it does, so it has no finding.
package tenant

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func New(scope constructs.Construct, token *string) {
	awscdk.NewCustomResource(scope, jsii.String("Tenant"), &awscdk.CustomResourceProps{
		ServiceToken: token,
		Properties:   &map[string]any{"Revision": 1},
	})
}
