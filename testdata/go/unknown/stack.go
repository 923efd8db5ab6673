// Package unknown is a library whose callers are out of view. What they might set is not missing.
package unknown

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type Props struct {
	Handler   awslambda.IFunction
	Wait      awscdk.Duration
	Extra     map[string]any
	Customize func(*awscdk.CustomResourceProps)
	Finish    func(awscdk.CustomResource)
	Aspect    awscdk.IAspect
	Bucket    awss3.IBucket
}

func Forwarded(scope constructs.Construct, props *Props) {
	awscdk.NewCustomResource(scope, jsii.String("Forwarded"), &awscdk.CustomResourceProps{
		ServiceToken: shared.Serve(props.Handler), ServiceTimeout: props.Wait, Properties: &map[string]any{"Build": props.Handler.FunctionName()},
	})
}

func Guarded(scope constructs.Construct, id string, props Props) {
	own := &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &map[string]any{"Name": id}}
	if props.Wait != nil {
		own.ServiceTimeout = props.Wait
	}
	awscdk.NewCustomResource(scope, &id, own)
}

func Copied(scope constructs.Construct, props *Props) {
	values := map[string]any{"Name": "copied"}
	for key, value := range props.Extra {
		values[key] = value
	}
	awscdk.NewCustomResource(scope, jsii.String("Copied"), &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &values})
}

func Whole(scope constructs.Construct, props *awscdk.CustomResourceProps) {
	awscdk.NewCustomResource(scope, jsii.String("Whole"), props)
}

func Customized(scope constructs.Construct, props *Props) {
	own := awscdk.CustomResourceProps{ServiceToken: shared.Token()}
	props.Customize(&own)
	awscdk.NewCustomResource(scope, jsii.String("Customized"), &own)
}

func Finished(scope constructs.Construct, props *Props) {
	props.Finish(awscdk.NewCustomResource(scope, jsii.String("Finished"), &awscdk.CustomResourceProps{ServiceToken: shared.Token()}))
}

func Visited(scope constructs.Construct, props *Props) {
	awscdk.NewCustomResource(scope, jsii.String("Visited"), &awscdk.CustomResourceProps{ServiceToken: shared.Token()})
	awscdk.Aspects_Of(awscdk.Stack_Of(scope)).Add(props.Aspect, nil)
}

func Decoded(scope constructs.Construct) {
	var values map[string]any
	raw, err := os.ReadFile("unknown/settings.json")
	if err != nil {
		log.Fatal(err)
	}
	if err := json.Unmarshal(raw, &values); err != nil {
		log.Fatal(err)
	}
	awscdk.NewCustomResource(scope, jsii.String("Decoded"), &awscdk.CustomResourceProps{ServiceToken: shared.Token(), Properties: &values})
}

// Depended hands the resource to the CDK alone, which sets nothing.
func Depended(scope constructs.Construct, props *Props) {
	resource := awscdk.NewCustomResource(scope, jsii.String("Depended"), &awscdk.CustomResourceProps{ // expect: missing-service-timeout
		ServiceToken: shared.Token(), Properties: &map[string]any{"Bucket": props.Bucket.BucketName()},
	})
	props.Bucket.Node().AddDependency(resource)
	fmt.Println(resource)
}
