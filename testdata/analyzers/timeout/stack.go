// Package timeout has a finding with a suggested fix, and tests beside it.
package timeout

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

const code = `
import cfnresponse

def handler(event, context):
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, "greeting")
`

func Build(scope constructs.Construct) {
	fn := awslambda.NewFunction(scope, jsii.String("Fn"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_12(),
		Handler: jsii.String("index.handler"),
		Code:    awslambda.Code_FromInline(jsii.String(code)),
		Timeout: awscdk.Duration_Seconds(jsii.Number(30)),
	})
	awscdk.NewCustomResource(scope, jsii.String("Greeting"), &awscdk.CustomResourceProps{ // want `warning: .*Greeting.* \[missing-service-timeout\]`
		ServiceToken: fn.FunctionArn(),
		Properties:   &map[string]any{"Build": fn.CurrentVersion().Version()},
	})
}
