// Package exported declares a core provider for other stacks, and no resource of its own.
package exported

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct) {
	token := awscdk.CustomResourceProvider_GetOrCreate(scope, jsii.String("Custom::Shared"), &awscdk.CustomResourceProviderProps{ // expect: internal-provider
		CodeDirectory: jsii.String("c02_core_provider/handler"),
		Runtime:       awscdk.CustomResourceProviderRuntime_NODEJS_22_X,
	})
	awscdk.NewCfnOutput(scope, jsii.String("Token"), &awscdk.CfnOutputProps{Value: token, ExportName: jsii.String("shared-provider")})
}
