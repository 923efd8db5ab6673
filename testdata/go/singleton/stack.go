// Package singleton shares one provider among the resources of a stack, as constructs often do.
package singleton

import (
	"encoding/json"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type Seed struct {
	constructs.Construct
	Resource awscdk.CustomResource
}

type SeedProps struct {
	Rows           []map[string]string
	TimeoutSeconds *float64
}

func provider(scope constructs.Construct) customresources.Provider {
	stack := awscdk.Stack_Of(scope)
	if existing := stack.Node().TryFindChild(jsii.String("SeedProvider")); existing != nil {
		return existing.(customresources.Provider)
	}
	fn := awslambda.NewSingletonFunction(stack, jsii.String("SeedFn"), &awslambda.SingletonFunctionProps{
		Uuid: jsii.String("7d1c"), Runtime: awslambda.Runtime_PYTHON_3_13(), Handler: jsii.String("index.handler"),
		Code: awslambda.Code_FromAsset(jsii.String("shared/harmless"), nil), Timeout: awscdk.Duration_Seconds(jsii.Number(30)),
	})
	return customresources.NewProvider(stack, jsii.String("SeedProvider"), &customresources.ProviderProps{OnEventHandler: fn})
}

func NewSeed(scope constructs.Construct, id string, props *SeedProps) *Seed {
	if props == nil {
		props = &SeedProps{}
	}
	seed := &Seed{Construct: constructs.NewConstruct(scope, &id)}
	rows, _ := json.Marshal(props.Rows)
	own := &awscdk.CustomResourceProps{
		ServiceToken: provider(seed.Construct).ServiceToken(),
		Properties:   &map[string]any{"Rows": string(rows), "Handler": provider(seed.Construct).OnEventHandler().FunctionArn(), "Revision": 2},
	}
	if props.TimeoutSeconds != nil {
		own.ServiceTimeout = awscdk.Duration_Seconds(props.TimeoutSeconds)
	}
	seed.Resource = awscdk.NewCustomResource(seed.Construct, jsii.String("Resource"), own)
	return seed
}

func Build(scope constructs.Construct) {
	NewSeed(scope, "Given", &SeedProps{TimeoutSeconds: jsii.Number(60), Rows: []map[string]string{{"id": "1"}}})
	NewSeed(scope, "NoProps", nil) // expect: missing-service-timeout
	late := NewSeed(scope, "Late", &SeedProps{})
	if raw, ok := late.Resource.Node().DefaultChild().(awscdk.CfnResource); ok {
		raw.AddPropertyOverride(jsii.String("ServiceTimeout"), jsii.Number(60))
	}
}
