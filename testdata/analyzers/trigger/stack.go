// Package trigger has a warning, and a note that no Analyzer reports.
package trigger

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct) {
	fn := awslambda.NewFunction(scope, jsii.String("Fn"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_12(),
		Handler: jsii.String("index.handler"),
		Code:    awslambda.Code_FromAsset(jsii.String("trigger/handler"), nil),
		Timeout: awscdk.Duration_Seconds(jsii.Number(30)),
	})
	fn.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings("ssm:PutParameter"), Resources: jsii.Strings("*")}))
	provider := customresources.NewProvider(scope, jsii.String("Provider"), &customresources.ProviderProps{OnEventHandler: fn})
	awscdk.NewCustomResource(scope, jsii.String("Bare"), &awscdk.CustomResourceProps{ // want `warning: .*Bare.* \[no-update-trigger\]`
		ServiceToken:   provider.ServiceToken(),
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
	})
	awscdk.NewCustomResource(scope, jsii.String("Advised"), &awscdk.CustomResourceProps{
		ServiceToken:   provider.ServiceToken(),
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
		Properties:     &map[string]any{"Colour": "green"},
	})
}
