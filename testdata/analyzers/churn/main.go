// Churn is a handler that no stack imports. The finding is its own, not that of the stack's package.
package main

import (
	"context"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/cfn"
	"github.com/aws/aws-lambda-go/lambda"
)

func handle(ctx context.Context, event cfn.Event) (string, map[string]any, error) {
	if event.RequestType == cfn.RequestDelete {
		request, err := http.NewRequestWithContext(ctx, http.MethodDelete, "https://hooks.example.com/site", nil)
		if err == nil {
			_, err = http.DefaultClient.Do(request)
		}
		return event.PhysicalResourceID, nil, err
	}
	if _, err := http.Post("https://hooks.example.com/site", "text/plain", nil); err != nil {
		return event.PhysicalResourceID, nil, err
	}
	return time.Now().String(), nil, nil // want `error: .* \[physical-id-churn\]`
}

func main() { lambda.Start(cfn.LambdaWrap(handle)) }
