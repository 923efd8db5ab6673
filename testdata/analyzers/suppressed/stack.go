// Package suppressed has a suppression that works and one that matches nothing.
package suppressed

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct, token *string) {
	// crlint:ignore missing-service-timeout the vendor's provider may take the whole hour
	awscdk.NewCustomResource(scope, jsii.String("Slow"), &awscdk.CustomResourceProps{
		ServiceToken: token,
		Properties:   &map[string]any{"Revision": 1},
	})

	/* want `warning: .* \[bad-suppression\]` */ // crlint:ignore missing-service-timeout it has one now
	awscdk.NewCustomResource(scope, jsii.String("Quick"), &awscdk.CustomResourceProps{
		ServiceToken:   token,
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
		Properties:     &map[string]any{"Revision": 1},
	})

	awscdk.NewCustomResource(scope, jsii.String("Login"), &awscdk.CustomResourceProps{
		ServiceToken:   token,
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
		Properties: &map[string]any{
			"Password": "{{resolve:secretsmanager:db}}", // want `error: .* \[secure-reference\]`
		},
	})
}
