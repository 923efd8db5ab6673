// Package subclass extends the CDK's classes with the _Override constructors.
package subclass

import (
	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type licence struct {
	awscdk.CustomResource
}

type site struct {
	constructs.Construct
	token *string
}

func (s *site) addPage(id string) *licence {
	page := &licence{}
	awscdk.NewCustomResource_Override(page, s, &id, &awscdk.CustomResourceProps{
		ServiceToken: s.token, Properties: &map[string]any{"Page": id},
	})
	return page
}

func (l *licence) limit(seconds int) {
	l.Node().DefaultChild().(awscdk.CfnResource).AddPropertyOverride(jsii.String("ServiceTimeout"), seconds)
}

type lookup struct {
	customresources.AwsCustomResource
}

type coreProvider struct{ awscdk.CustomResourceProvider }

// jsii refuses a subclass that overrides nothing.
func (*licence) ToString() *string      { return jsii.String("licence") }
func (*site) ToString() *string         { return jsii.String("site") }
func (*lookup) ToString() *string       { return jsii.String("lookup") }
func (*coreProvider) ToString() *string { return jsii.String("provider") }

func Build(scope constructs.Construct) {
	s := &site{token: shared.Token()}
	constructs.NewConstruct_Override(s, scope, jsii.String("Site"))
	s.addPage("Home").limit(60)
	s.addPage("About").GetAttString(jsii.String("Url")) // expect: missing-service-timeout

	account := &lookup{}
	customresources.NewAwsCustomResource_Override(account, scope, jsii.String("Account"), &customresources.AwsCustomResourceProps{
		OnCreate: &customresources.AwsSdkCall{
			Service: jsii.String("STS"), Action: jsii.String("GetCallerIdentity"),
			PhysicalResourceId: customresources.PhysicalResourceId_FromResponse(jsii.String("Account")),
		},
		Policy: customresources.AwsCustomResourcePolicy_FromSdkCalls(&customresources.SdkCallsPolicyOptions{
			Resources: customresources.AwsCustomResourcePolicy_ANY_RESOURCE(),
		}),
	})
	account.Node().DefaultChild().Node().DefaultChild().(awscdk.CfnResource).AddOverride(jsii.String("Properties"), map[string]any{"ServiceTimeout": 150})

	provider := &coreProvider{}
	awscdk.NewCustomResourceProvider_Override(provider, scope, jsii.String("Core"), &awscdk.CustomResourceProviderProps{ // expect: internal-provider
		CodeDirectory: jsii.String("c02_core_provider/handler"), Runtime: awscdk.CustomResourceProviderRuntime_NODEJS_22_X,
	})
	awscdk.NewCustomResource(scope, jsii.String("Banner"), &awscdk.CustomResourceProps{
		ServiceToken: provider.ServiceToken(), ServiceTimeout: awscdk.Duration_Minutes(jsii.Number(16)),
		Properties: &map[string]any{"Text": "hello", "Code": provider.CodeHash()},
	})
}
