// Package shared holds what several cases need.
package shared

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

// Token is the token of a provider that another team deploys.
func Token() *string { return awscdk.Fn_ImportValue(jsii.String("platform-provider")) }

// Wait is a timeout that suits every handler here.
func Wait() awscdk.Duration { return awscdk.Duration_Minutes(jsii.Number(5)) }

// Python declares a function from one of the directories beside this file.
func Python(scope constructs.Construct, id, dir string) awslambda.Function {
	return awslambda.NewFunction(scope, &id, &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_13(),
		Handler: jsii.String("index.handler"),
		Code:    awslambda.Code_FromAsset(jsii.Sprintf("shared/%s", dir), nil),
		Timeout: awscdk.Duration_Minutes(jsii.Number(1)),
	})
}

// Serve puts a Provider in front of a function, and returns its token.
func Serve(fn awslambda.IFunction) *string {
	id := *fn.Node().Id() + "Provider"
	return customresources.NewProvider(fn.Stack(), &id, &customresources.ProviderProps{OnEventHandler: fn}).ServiceToken()
}
