package main

import (
	"context"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"
)

func main() {
	lambda.Start(cfn.LambdaWrap(func(context.Context, cfn.Event) (string, map[string]any, error) { // want `error: .* \[cfn-response-in-framework\]`
		return "quota", nil, nil
	}))
}
