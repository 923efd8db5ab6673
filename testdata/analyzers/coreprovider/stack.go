// Package coreprovider uses the provider that is meant for the construct library.
package coreprovider

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct) {
	provider := awscdk.CustomResourceProvider_GetOrCreateProvider(scope, jsii.String("Custom::Sum"), &awscdk.CustomResourceProviderProps{ // want `warning: .* \[internal-provider\]`
		CodeDirectory: jsii.String("coreprovider/handler"),
		Runtime:       awscdk.CustomResourceProviderRuntime_NODEJS_22_X,
	})
	awscdk.NewCustomResource(scope, jsii.String("Sum"), &awscdk.CustomResourceProps{
		ServiceToken:   provider.ServiceToken(),
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(16)),
		Properties:     &map[string]any{"Code": provider.CodeHash()},
	})
}
