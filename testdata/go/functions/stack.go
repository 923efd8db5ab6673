// Package functions reaches handlers through each kind of function and token.
package functions

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambdanodejs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3assets"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssnssubscriptions"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

func here() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Dir(file)
}

type localBuild struct{ pkg string }

func (b *localBuild) TryBundle(outputDir *string, _ *awscdk.BundlingOptions) *bool {
	err := exec.Command("go", "build", "-o", filepath.Join(*outputDir, "bootstrap"), b.pkg).Run()
	return jsii.Bool(err == nil)
}

func declare(scope constructs.Construct, id string, token *string) {
	awscdk.NewCustomResource(scope, &id, &awscdk.CustomResourceProps{
		ServiceToken: token, ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Revision": 1},
	})
}

func provided(scope constructs.Construct, id string, code awslambda.Code) awslambda.Function {
	return awslambda.NewFunction(scope, &id, &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PROVIDED_AL2023(), Handler: jsii.String("bootstrap"), Code: code, Timeout: awscdk.Duration_Minutes(jsii.Number(1)),
	})
}

func Build(scope constructs.Construct) {
	node := awslambdanodejs.NewNodejsFunction(scope, jsii.String("NodeFn"), &awslambdanodejs.NodejsFunctionProps{
		Entry: jsii.String(filepath.Join(here(), "src", "greet.ts")), Handler: jsii.String("onEvent"),
	})
	declare(scope, "Node", shared.Serve(node))

	image := awslambda.Runtime_PROVIDED_AL2023().BundlingImage()
	bundled := provided(scope, "BundledFn", awslambda.Code_FromAsset(jsii.String("."), &awss3assets.AssetOptions{
		Bundling: &awscdk.BundlingOptions{Image: image, Command: jsii.Strings("bash", "-c", "go build -o /asset-output/bootstrap ./functions/cmd/wrapped")},
	}))
	declare(scope, "Bundled", bundled.FunctionArn())

	local := provided(scope, "LocalFn", awslambda.Code_FromAsset(jsii.String("."), &awss3assets.AssetOptions{
		Bundling: &awscdk.BundlingOptions{Image: image, Local: &localBuild{"./functions/cmd/plain"}},
	}))
	declare(scope, "Local", shared.Serve(local))

	custom := provided(scope, "CustomFn", awslambda.Code_FromCustomCommand(jsii.String("out/custom"),
		jsii.Strings("go", "build", "-o", "out/custom/bootstrap", "./functions/cmd/plain"), nil))
	declare(scope, "Custom", shared.Serve(custom))

	cwd, _ := os.Getwd()
	python := awslambda.NewFunction(scope, jsii.String("PythonFn"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_13(), Handler: jsii.String("index.handler"),
		Code: awslambda.AssetCode_FromAsset(jsii.String(cwd+"/shared/harmless"), nil),
	})
	python.Node().DefaultChild().(awslambda.CfnFunction).SetTimeout(jsii.Number(30))
	python.AddEnvironment(jsii.String("LEVEL"), awscdk.NewCfnParameter(scope, jsii.String("Level"), nil).ValueAsString(), nil)
	python.AddLayers(awslambda.LayerVersion_FromLayerVersionArn(scope, jsii.String("Layer"), jsii.String("arn:aws:lambda:eu-west-1:111122223333:layer:tools:1")))
	provider := customresources.NewProvider(scope, jsii.String("Polling"), &customresources.ProviderProps{
		OnEventHandler: python.CurrentVersion(), IsCompleteHandler: node, TotalTimeout: awscdk.Duration_Minutes(jsii.Number(2)),
	})
	awscdk.NewCfnOutput(scope, jsii.String("Export"), &awscdk.CfnOutputProps{ExportName: jsii.String("polling"), Value: provider.ServiceToken()})
	declare(scope, "Exported", awscdk.Fn_ImportValue(jsii.String("polling")))

	topic := awssns.NewTopic(scope, jsii.String("Topic"), nil)
	topic.AddSubscription(awssnssubscriptions.NewLambdaSubscription(provided(scope, "S3Fn",
		awslambda.Code_FromBucket(awss3.NewBucket(scope, jsii.String("Code"), nil), jsii.String("fn.zip"), nil)), nil))
	declare(scope, "Subscribed", topic.TopicArn())

	raw := awslambda.NewCfnFunction(scope, jsii.String("RawFn"), &awslambda.CfnFunctionProps{
		Runtime: jsii.String("python3.12"), Handler: jsii.String("index.handler"), Role: jsii.String("arn:aws:iam::111122223333:role/raw"),
		Code: &awslambda.CfnFunction_CodeProperty{ZipFile: jsii.String("import cfnresponse\ndef handler(e, c): cfnresponse.send(e, c, 'SUCCESS', {}, 'raw')")},
	})
	declare(scope, "Raw", raw.AttrArn())
	declare(scope, "Named", raw.Ref())
	declare(scope, "Imported", awslambda.Function_FromFunctionArn(scope, jsii.String("Again"), raw.AttrArn()).FunctionArn())
}
