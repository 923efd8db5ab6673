package main

import (
	"context"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"
)

func main() {
	lambda.Start(func(context.Context, cfn.Event) (map[string]any, error) {
		return map[string]any{"PhysicalResourceId": "plain"}, nil
	})
}
