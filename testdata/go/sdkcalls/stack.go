// Package sdkcalls gives AwsCustomResource ids that change, and ids that only seem to.
package sdkcalls

import (
	"math/rand"
	"strings"
	"time"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

var started = time.Now()

func call(action string, id *string) *customresources.AwsSdkCall {
	c := &customresources.AwsSdkCall{Service: jsii.String("SSM"), Action: &action, Parameters: map[string]any{"Name": "/app/flag"}}
	if id != nil {
		c.PhysicalResourceId = customresources.PhysicalResourceId_Of(id)
	}
	return c
}

func props(create, update, remove *customresources.AwsSdkCall) *customresources.AwsCustomResourceProps {
	return &customresources.AwsCustomResourceProps{
		OnCreate: create, OnUpdate: update, OnDelete: remove, ServiceTimeout: shared.Wait(),
		Policy: customresources.AwsCustomResourcePolicy_FromSdkCalls(&customresources.SdkCallsPolicyOptions{
			Resources: customresources.AwsCustomResourcePolicy_ANY_RESOURCE(),
		}),
	}
}

func nonce() string {
	const letters = "abcdef"
	var b strings.Builder
	for range 4 {
		b.WriteByte(letters[rand.Intn(len(letters))])
	}
	return b.String()
}

func Build(scope constructs.Construct) {
	stamp, remove := jsii.Sprintf("flag-%d", started.UnixMilli()), call("DeleteParameter", nil)
	customresources.NewAwsCustomResource(scope, jsii.String("Stamped"), props(nil, call("PutParameter", stamp), remove))                                                         // expect: physical-id-churn
	customresources.NewAwsCustomResource(scope, jsii.String("Drawn"), props(nil, call("PutParameter", jsii.String(nonce())), remove))                                            // expect: physical-id-churn
	customresources.NewAwsCustomResource(scope, jsii.String("TwoNames"), props(call("PutParameter", jsii.String("made")), call("PutParameter", jsii.String("changed")), remove)) // expect: physical-id-churn
	customresources.NewAwsCustomResource(scope, jsii.String("CreateOnly"), props(call("PutParameter", stamp), call("PutParameter", nil), remove))
	customresources.NewAwsCustomResource(scope, jsii.String("NoDelete"), props(nil, call("PutParameter", stamp), nil))
	customresources.NewAwsCustomResource(scope, jsii.String("ByStack"), props(nil, call("PutParameter", awscdk.Stack_Of(scope).StackName()), remove))
}
