package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"example.com/cases/aspect/tenant"
)

type timeouts struct{}

func (*timeouts) Visit(node constructs.IConstruct) {
	if resource, ok := node.(awscdk.CfnResource); ok && *resource.CfnResourceType() == "AWS::CloudFormation::CustomResource" {
		resource.AddPropertyOverride(jsii.String("ServiceTimeout"), 120)
	}
}

func main() {
	app := awscdk.NewApp(nil)
	stack := awscdk.NewStack(app, jsii.String("Tenants"), nil)
	tenant.New(stack, awscdk.Fn_ImportValue(jsii.String("TenantProvider")))
	awscdk.Aspects_Of(app).Add(&timeouts{}, nil)
	app.Synth(nil)
}
