// Package network puts the responding function in a VPC.
package network

import (
	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func declare(scope constructs.Construct, vpc awsec2.IVpc, subnets *awsec2.SubnetSelection) {
	provider := customresources.NewProvider(scope, jsii.String("Provider"), &customresources.ProviderProps{
		OnEventHandler: shared.Python(scope, "Fn", "harmless"), Vpc: vpc, VpcSubnets: subnets,
	})
	awscdk.NewCustomResource(scope, jsii.String("Resource"), &awscdk.CustomResourceProps{
		ServiceToken: provider.ServiceToken(), ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Revision": 1},
	})
}

func NoGateway(scope constructs.Construct) {
	vpc := awsec2.NewVpc(scope, jsii.String("Vpc"), &awsec2.VpcProps{NatGateways: jsii.Number(0)})
	vpc.AddGatewayEndpoint(jsii.String("Tables"), &awsec2.GatewayVpcEndpointOptions{Service: awsec2.GatewayVpcEndpointAwsService_DYNAMODB()})
	declare(scope, vpc, nil)
}

func Endpoint(scope constructs.Construct) {
	vpc := awsec2.NewVpc(scope, jsii.String("Vpc"), &awsec2.VpcProps{NatGateways: jsii.Number(0)})
	declare(scope, vpc, nil)
	vpc.AddGatewayEndpoint(jsii.String("S3"), &awsec2.GatewayVpcEndpointOptions{Service: awsec2.GatewayVpcEndpointAwsService_S3()})
}

func Default(scope constructs.Construct) {
	declare(scope, awsec2.NewVpc(scope, jsii.String("Vpc"), nil), nil)
}

func Selected(scope constructs.Construct) {
	vpc := awsec2.NewVpc(scope, jsii.String("Vpc"), &awsec2.VpcProps{SubnetConfiguration: &[]*awsec2.SubnetConfiguration{
		{Name: jsii.String("edge"), SubnetType: awsec2.SubnetType_PUBLIC},
		{Name: jsii.String("app"), SubnetType: awsec2.SubnetType_PRIVATE_WITH_EGRESS},
		{Name: jsii.String("data"), SubnetType: awsec2.SubnetType_PRIVATE_ISOLATED},
	}})
	declare(scope, vpc, &awsec2.SubnetSelection{SubnetGroupName: jsii.String("data")})
}

func Imported(scope constructs.Construct) {
	declare(scope, awsec2.Vpc_FromLookup(scope, jsii.String("Vpc"), &awsec2.VpcLookupOptions{IsDefault: jsii.Bool(true)}), nil)
}
