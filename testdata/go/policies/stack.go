// Package policies has what softens or silences a finding, and what the other rules read.
package policies

import (
	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudformation"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct) {
	token := shared.Serve(shared.Python(scope, "Fn", "purge"))
	props := func() *awscdk.CustomResourceProps {
		return &awscdk.CustomResourceProps{ServiceToken: token, ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Revision": 4}}
	}
	awscdk.NewCustomResource(scope, jsii.String("Churns"), props()) // expect: physical-id-churn
	awscdk.NewCustomResource(scope, jsii.String("Retained"), props()).ApplyRemovalPolicy(awscdk.RemovalPolicy_RETAIN)
	kept := constructs.NewConstruct(scope, jsii.String("Kept"))
	awscdk.RemovalPolicies_Of(kept).Retain(nil)
	awscdk.NewCustomResource(kept, jsii.String("ByScope"), props())

	quiet := constructs.NewConstruct(scope, jsii.String("Quiet"))
	awscdk.Validations_Of(quiet).Acknowledge(
		&awscdk.Acknowledgment{Id: jsii.String("crlint::missing-service-timeout"), Reason: jsii.String("the provider takes an hour")},
		&awscdk.Acknowledgment{Id: jsii.String("other::rule"), Reason: jsii.String("not for crlint")},
	)
	awscdk.NewCustomResource(quiet, jsii.String("Acknowledged"), &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &map[string]any{"A": true}})
	awscloudformation.NewCfnCustomResource(scope, jsii.String("Annotated"), &awscloudformation.CfnCustomResourceProps{ServiceToken: shared.Token()}).
		AddMetadata(jsii.String("crlint"), map[string]any{"ignore": []any{map[string]any{"rule": "missing-service-timeout", "reason": "slow"}}})

	secret := awssecretsmanager.NewSecret(scope, jsii.String("Secret"), nil)
	awscdk.NewCustomResource(scope, jsii.String("Login"), &awscdk.CustomResourceProps{ // expect: missing-service-timeout
		ServiceToken: shared.Token(),
		Properties:   &map[string]any{"Password": secret.SecretValue().UnsafeUnwrap(), "Arn": secret.SecretArn(), "ServiceTimeout": shared.Wait()},
	})

	queue := customresources.NewAwsCustomResource(scope, jsii.String("Queue"), &customresources.AwsCustomResourceProps{
		OnUpdate: &customresources.AwsSdkCall{
			Service: jsii.String("SQS"), Action: jsii.String("CreateQueue"), Parameters: map[string]any{"QueueName": "jobs"},
			PhysicalResourceId: customresources.PhysicalResourceId_FromResponse(jsii.String("QueueUrl")),
		},
		OnDelete: &customresources.AwsSdkCall{
			Service: jsii.String("SQS"), Action: jsii.String("DeleteQueue"),
			Parameters: map[string]any{"QueueUrl": customresources.NewPhysicalResourceIdReference()},
		},
		ServiceTimeout: shared.Wait().Plus(awscdk.Duration_Seconds(jsii.Number(30))),
		Policy: customresources.AwsCustomResourcePolicy_FromSdkCalls(&customresources.SdkCallsPolicyOptions{
			Resources: customresources.AwsCustomResourcePolicy_ANY_RESOURCE(),
		}),
	})
	queue.GetResponseField(jsii.String("QueueUrl"))
}
