// Aspects reach what is below their scope, but not another stack, and not into a Stage.
package main

import (
	"slices"
	"strings"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

type defaultWait struct{ types []string }

func (w *defaultWait) Visit(node constructs.IConstruct) {
	resource, ok := node.(awscdk.CfnResource)
	if !ok || !slices.Contains(w.types, *resource.CfnResourceType()) {
		return
	}
	if _, isSet := (*resource.CfnProperties())["ServiceTimeout"]; !isSet {
		resource.AddPropertyOverride(jsii.String("ServiceTimeout"), 600)
	}
}

type tagger struct{}

func (*tagger) Visit(node constructs.IConstruct) {
	switch node := node.(type) {
	case awscdk.CfnCustomResource: // a CustomResource makes a plain CfnResource
		node.SetServiceTimeout(jsii.Number(45))
	case awslambda.CfnAlias:
		node.AddPropertyOverride(jsii.String("Description"), "tagged")
	case awslambda.Function:
		node.AddEnvironment(jsii.String("STAGE"), jsii.String("prod"), nil)
	}
}

func declare(scope constructs.Construct, id, resourceType string, wait awscdk.Duration) awscdk.CustomResource {
	return awscdk.NewCustomResource(scope, &id, &awscdk.CustomResourceProps{
		ResourceType: &resourceType, ServiceToken: shared.Token(), ServiceTimeout: wait, Properties: &map[string]any{"Name": id},
	})
}

func main() {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	awscdk.Aspects_Of(app).Add(&defaultWait{[]string{"Custom::Listed"}}, nil)
	awscdk.Aspects_Of(app).Add(&tagger{}, nil)
	awscdk.Tags_Of(app).Add(jsii.String("team"), jsii.String("web"), nil)

	stack := awscdk.NewStack(app, jsii.String("Web"), nil)
	declare(stack, "Covered", "Custom::Listed", nil)
	declare(stack, "Explicit", "Custom::Listed", shared.Wait())
	declare(awscdk.NewNestedStack(stack, jsii.String("Inner"), nil), "Nested", "Custom::Listed", nil)
	declare(stack, "OtherType", "Custom::Other", nil) // expect: missing-service-timeout
	fn := shared.Python(stack, "Fn", "harmless")
	awscdk.NewCfnCustomResource(stack, jsii.String("L1"), &awscdk.CfnCustomResourceProps{ServiceToken: shared.Serve(fn)}). // expect: no-update-trigger
																CfnOptions().SetDeletionPolicy(awscdk.CfnDeletionPolicy_RETAIN)

	staged := awscdk.NewStack(awscdk.NewStage(app, jsii.String("Prod"), nil), jsii.String("Web"), nil)
	declare(staged, "InStage", "Custom::Listed", nil) // expect: missing-service-timeout

	walked := awscdk.NewStack(app, jsii.String("Walked"), nil)
	declare(walked, "Found", "Custom::Other", nil)
	for _, node := range *walked.Node().FindAll(constructs.ConstructOrder_PREORDER) {
		if resource, ok := node.(awscdk.CfnResource); ok && strings.HasPrefix(*resource.CfnResourceType(), "Custom::") {
			resource.AddPropertyOverride(jsii.String("ServiceTimeout"), "120")
		}
	}
	cleared := declare(walked, "Cleared", "Custom::Other", shared.Wait()) // expect: missing-service-timeout
	cleared.Node().FindChild(jsii.String("Default")).(awscdk.CfnResource).AddPropertyDeletionOverride(jsii.String("ServiceTimeout"))
	declare(walked, "Removed", "Custom::Other", nil)
	walked.Node().TryRemoveChild(jsii.String("Removed"))
	app.Synth(nil)
}
