// Package framework deploys two Go handlers, whose findings lie in their own packages.
package framework

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

//go:generate go build -o dist/quota/bootstrap ./cmd/quota
//go:generate go build -o dist/hook/bootstrap ../churn

func Build(scope constructs.Construct) {
	quota, hook := function(scope, "quota"), function(scope, "hook")
	provider := customresources.NewProvider(scope, jsii.String("Provider"), &customresources.ProviderProps{OnEventHandler: quota})
	declare(scope, "Quota", provider.ServiceToken(), quota)
	declare(scope, "Hook", hook.FunctionArn(), hook)
}

func function(scope constructs.Construct, name string) awslambda.Function {
	return awslambda.NewFunction(scope, &name, &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PROVIDED_AL2023(),
		Handler: jsii.String("bootstrap"),
		Code:    awslambda.Code_FromAsset(jsii.String("framework/dist/"+name), nil),
		Timeout: awscdk.Duration_Seconds(jsii.Number(30)),
	})
}

func declare(scope constructs.Construct, id string, token *string, fn awslambda.Function) {
	awscdk.NewCustomResource(scope, &id, &awscdk.CustomResourceProps{
		ServiceToken:   token,
		ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
		Properties:     &map[string]any{"Build": fn.CurrentVersion().Version()},
	})
}
