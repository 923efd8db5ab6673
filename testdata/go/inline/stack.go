// Package inline gives handlers as strings that are put together in several ways.
package inline

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/cases/shared"
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)

//go:embed reply.py
var embedded string

const header = "import cfnresponse\n\n"

const template = `import cfnresponse

def handler(event, context):
    data = {"Bucket": "%s", "Retries": %d}
    cfnresponse.send(event, context, cfnresponse.SUCCESS, data, "id")  # // expect: cfn-response-in-framework
`

func declare(scope constructs.Construct, id, code string) {
	fn := awslambda.NewFunction(scope, jsii.String(id+"Fn"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_13(), Handler: jsii.String("index.handler"), Code: awslambda.NewInlineCode(&code),
	})
	awscdk.NewCustomResource(scope, &id, &awscdk.CustomResourceProps{ // expect: cfn-response-in-framework
		ServiceToken: shared.Serve(fn), ServiceTimeout: shared.Wait(), Properties: &map[string]any{"Code": fn.CurrentVersion().Version()},
	})
}

func Build(scope constructs.Construct) {
	declare(scope, "Escaped", header+
		"def handler(event, context):\n"+
		"\tcfnresponse.send(event, context, \"SUCCESS\", {\"caf\u00e9\": 1}, \"id\")\n") // expect: cfn-response-in-framework

	bucket := awss3.NewBucket(scope, jsii.String("Bucket"), nil)
	declare(scope, "Formatted", fmt.Sprintf(template, *bucket.BucketName(), 3))

	declare(scope, "Joined", strings.Join([]string{
		"import cfnresponse",
		"def handler(event, context):",
		"    cfnresponse.send(event, context, 'SUCCESS', {}, 'joined')", // expect: cfn-response-in-framework
	}, "\n"))

	declare(scope, "Embedded", embedded)

	read, _ := os.ReadFile(filepath.Join("inline", "quiet.py"))
	declare(scope, "Read", strings.ReplaceAll(string(read), "NAME", "read"))

	declare(scope, "Hidden", os.Getenv("CODE"))
}
