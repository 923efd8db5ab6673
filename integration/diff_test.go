//go:build integration

package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const diffApp = `const cdk = require('aws-cdk-lib');
const stack = new cdk.Stack(new cdk.App(), 'Site');
const bucket = new cdk.aws_s3.Bucket(stack, 'Store');
const writer = new cdk.aws_lambda.Function(stack, 'Writer', {
  runtime: cdk.aws_lambda.Runtime.PYTHON_3_13, handler: 'index.handler', code: cdk.aws_lambda.Code.fromAsset('writer'),
  initialPolicy: [new cdk.aws_iam.PolicyStatement({ actions: ['s3:*Object'], resources: ['*'] })],
});
const provider = new cdk.custom_resources.Provider(stack, 'Provider', { onEventHandler: writer });
new cdk.CustomResource(stack, 'Plain', {
  serviceToken: provider.serviceToken, properties: { Bucket: bucket.bucketName, Key: 'plain' },
});
new cdk.CustomResource(new cdk.NestedStack(stack, 'Inner'), 'Triggered', {
  serviceToken: provider.serviceToken, properties: { Bucket: bucket.bucketName, Key: 'triggered', Handler: writer.currentVersion.version },
});
new cdk.custom_resources.AwsCustomResource(stack, 'Marker', {
  onUpdate: { service: 'S3', action: 'putObject', parameters: { Bucket: bucket.bucketName, Key: 'marker' },
    physicalResourceId: cdk.custom_resources.PhysicalResourceId.of('marker') },
  onDelete: { service: 'S3', action: 'deleteObject', parameters: { Bucket: bucket.bucketName, Key: 'marker' } },
  policy: cdk.custom_resources.AwsCustomResourcePolicy.fromSdkCalls({ resources: ['*'] }),
});
`

const diffHandler = `import boto3

def handler(event, context):
    p, s3 = event["ResourceProperties"], boto3.client("s3")
    if event["RequestType"] == "Delete":
        s3.delete_object(Bucket=p["Bucket"], Key=p["Key"])
    else:
        s3.put_object(Bucket=p["Bucket"], Key=p["Key"], Body="one")
`

// diffSummary returns a line for each change and each finding, by construct path.
func diffSummary(t *testing.T, dir string, args ...string) []string {
	t.Helper()
	got := in(dir, append([]string{crlintBinary(t), "diff", "--format=json", "--fail-on=never"}, args...)...).expect(t, 0)
	type resource struct{ Path string }
	var report struct {
		Changes []struct {
			Kind     string
			Resource resource
		}
		Findings []struct {
			Rule, Severity string
			Location       jsonPlace
			Resources      []resource
		}
	}
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, got.output())
	}
	var lines []string
	for _, change := range report.Changes {
		lines = append(lines, change.Kind+" "+change.Resource.Path)
	}
	for _, finding := range report.Findings {
		for _, affected := range finding.Resources {
			lines = append(lines, finding.Severity+" "+finding.Rule+" "+affected.Path+" in "+finding.Location.File)
		}
	}
	return lines
}

func TestDiffOfSynthesizedAssemblies(t *testing.T) {
	dir := t.TempDir()
	if err := os.Symlink(nodeModules(t), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	// Each version is synthesized in the one directory, as when a branch is checked out over another.
	version := func(out string, edits ...string) {
		edit := strings.NewReplacer(edits...)
		writeFiles(t, dir, map[string]string{"cdk.json": `{"app": "node app.js"}`, "app.js": edit.Replace(diffApp), "writer/index.py": edit.Replace(diffHandler)})
		in(dir, "node", "app.js").with("CDK_OUTDIR="+out).expect(t, 0)
	}
	version("deployed")
	version("again")
	in(dir, crlintBinary(t), "diff", "deployed", "again").expect(t, 0, "Nothing changes for any custom resource.")

	version("edited", `Body="one"`, `Body="two"`)
	sameLines(t, diffSummary(t, dir, "deployed", "edited"), []string{
		"handler-changed Site/Plain", "warning no-update-trigger Site/Plain in app.js", "updated Site/Inner/Triggered",
	})

	version("renamed", "'Plain'", "'Simple'", "'Marker'", "'Flag'")
	sameLines(t, diffSummary(t, dir, "deployed", "renamed"), []string{
		"renamed Site/Simple", "error rename-deletes Site/Plain in app.js", "error rename-deletes Site/Simple in app.js",
		"renamed Site/Flag", "error rename-deletes Site/Marker in app.js", "error rename-deletes Site/Flag in app.js",
	})

	version("provider", "'Provider'", "'Framework'")
	sameLines(t, diffSummary(t, dir, "deployed", "provider"), []string{
		"refused Site/Plain", "error service-token-changed Site/Plain in app.js",
		"refused Site/Inner/Triggered", "error service-token-changed Site/Inner/Triggered in app.js",
	})
}

const diffGoApp = `package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/jsii-runtime-go"
)

func main() {
	stack := awscdk.NewStack(awscdk.NewApp(nil), jsii.String("Site"), nil)
	writer := awslambda.NewFunction(stack, jsii.String("Writer"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_13(), Handler: jsii.String("index.handler"), Code: awslambda.Code_FromAsset(jsii.String("writer"), nil),
	})
	writer.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings("s3:*Object"), Resources: jsii.Strings("*")}))
	token := customresources.NewProvider(stack, jsii.String("Provider"), &customresources.ProviderProps{OnEventHandler: writer}).ServiceToken()
	awscdk.NewCustomResource(stack, jsii.String("Plain"), &awscdk.CustomResourceProps{
		ServiceToken: token, Properties: &map[string]any{"Bucket": "store", "Key": "plain"},
	})
	awscdk.NewCustomResource(stack, jsii.String("Triggered"), &awscdk.CustomResourceProps{
		ServiceToken: token, Properties: &map[string]any{"Bucket": "store", "Key": "triggered", "Handler": writer.CurrentVersion().Version()},
	})
}
`

func TestDiffOfGoSource(t *testing.T) {
	dir := t.TempDir()
	version := func(name string, edits ...string) {
		edit := strings.NewReplacer(edits...)
		writeFiles(t, filepath.Join(dir, name), map[string]string{
			"go.mod": readFile(t, projectRoot, "testdata/go/go.mod"), "go.sum": readFile(t, projectRoot, "testdata/go/go.sum"),
			"main.go": edit.Replace(diffGoApp), "writer/index.py": edit.Replace(diffHandler),
		})
	}
	version("deployed")
	version("again", "func main() {", "// main moves every line down.\nfunc main() {")
	in(dir, crlintBinary(t), "diff", "deployed", "again").expect(t, 0, "Nothing changes", "compared as CDK source")

	version("edited", `Body="one"`, `Body="two"`)
	sameLines(t, diffSummary(t, dir, "deployed", "edited"), []string{
		"handler-changed Site/Plain", "warning no-update-trigger Site/Plain in edited/main.go", "updated Site/Triggered",
	})
	version("renamed", `"Plain"`, `"Simple"`)
	if got := diffSummary(t, dir, "deployed", "renamed"); !slices.Contains(got, "error rename-deletes Site/Plain in renamed/main.go") {
		t.Errorf("a renamed construct gives %q", got)
	}
	version("provider", `"Provider"`, `"Framework"`)
	if got := diffSummary(t, dir, "deployed", "provider"); !slices.Contains(got, "error service-token-changed Site/Plain in provider/main.go") {
		t.Errorf("a renamed Provider gives %q", got)
	}
}

func TestWorkflowsInTheManual(t *testing.T) {
	checked := 0
	manual := readFile(t, projectRoot, "README.md") + readFile(t, projectRoot, "docs", "ci.md")
	for _, block := range strings.Split(manual, "```yaml\n")[1:] {
		workflow, _, _ := strings.Cut(block, "```")
		if !strings.Contains(workflow, "\njobs:\n") {
			continue
		}
		in(writeFiles(t, t.TempDir(), map[string]string{"workflow.yml": workflow}), "actionlint", "workflow.yml").expect(t, 0)
		checked++
	}
	if checked == 0 {
		t.Fatal("the manual shows no workflow")
	}
}
