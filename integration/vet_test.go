//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	// seedTemplate has one finding: missing-service-timeout.
	seedTemplate = `Transform: AWS::Serverless-2016-10-31
Resources:
  Seed:
    Type: Custom::Seed
    Properties:
      ServiceToken: !GetAtt Seeder.Arn
      Revision: 1
  Seeder:
    Type: AWS::Serverless::Function
    Properties:
      Runtime: python3.12
      Handler: index.handler
      Timeout: 30
      CodeUri: seeder
`
	soundHandler = `import cfnresponse


def handler(event, context):
    cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, "seed")
`
	// muteHandler has one finding: missing-response.
	muteHandler = `import cfnresponse


def handler(event, context):
    if event["RequestType"] != "Delete":
        cfnresponse.send(event, context, cfnresponse.SUCCESS, {}, "seed")
`
)

var soundTemplate = strings.Replace(seedTemplate, "      Revision: 1\n", "      Revision: 1\n      ServiceTimeout: 60\n", 1)

// soundProject writes a template and its handler, which have no finding, and any other files.
func soundProject(t *testing.T, others map[string]string) string {
	t.Helper()
	files := map[string]string{"stack.yaml": soundTemplate, "seeder/index.py": soundHandler, "seeder/requirements.txt": "cfnresponse\n"}
	maps.Copy(files, others)
	return writeFiles(t, t.TempDir(), files)
}

// soundModule is a soundProject in a Go module with a library and both kinds of test.
func soundModule(t *testing.T) string {
	t.Helper()
	return soundProject(t, map[string]string{
		"go.mod":           "module example.com/app\n\ngo 1.26\n",
		"main.go":          "package main\n\nfunc main() {}\n",
		"main_test.go":     "package main\n",
		"external_test.go": "package main_test\n",
		"lib/lib.go":       "package lib\n",
	})
}

func goVet(t *testing.T, dir string, args ...string) command {
	t.Helper()
	return in(dir, append([]string{"go", "vet", "-vettool=" + crlintBinary(t)}, args...)...)
}

var vetLine = regexp.MustCompile(`(?m)^(?:\./)?(\S+:\d+):\d+: ((?:error|warning): .*)$`)

// vetFindings returns what go vet prints, sorted, as "file:line: severity: message [rule]".
func vetFindings(t *testing.T, dir string, args ...string) []string {
	t.Helper()
	got := goVet(t, dir, args...).run(t)
	var findings []string
	for _, match := range vetLine.FindAllStringSubmatch(got.stderr, -1) {
		findings = append(findings, match[1]+": "+match[2])
	}
	if got.status != min(len(findings), 1) {
		t.Fatalf("go vet exits %d with %d findings\n%s", got.status, len(findings), got.output())
	}
	slices.Sort(findings)
	return findings
}

// expectParity checks that go vet and the command give the same findings, which are of these rules.
func expectParity(t *testing.T, dir string, rules ...string) {
	t.Helper()
	var want, found []string
	for _, f := range lintJSON(t, dir, "--min-severity=warning").Findings {
		want = append(want, fmt.Sprintf("%s:%d: %s: %s [%s]", f.Location.File, f.Location.Line, f.Severity, f.Message, f.Rule))
		found = append(found, f.Rule)
	}
	slices.Sort(want)
	if got := vetFindings(t, dir, "./..."); !slices.Equal(got, want) {
		t.Errorf("go vet:\n%s\ncrlint:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if slices.Sort(found); !slices.Equal(found, rules) {
		t.Errorf("the findings are of %q, want %q", found, rules)
	}
}

func TestVetIsNeverStale(t *testing.T) {
	dir := soundModule(t)
	edit := func(name, content string, rules ...string) {
		t.Helper()
		writeFiles(t, dir, map[string]string{name: content})
		expectParity(t, dir, rules...)
	}
	expectParity(t, dir)
	edit("seeder/index.py", muteHandler, "missing-response")
	edit("seeder/index.py", soundHandler)
	edit("stack.yaml", seedTemplate, "missing-service-timeout")
	edit(".crlint.yaml", "disable: [missing-service-timeout]\n")
	edit(".crlint.yaml", "severity: {missing-service-timeout: note}\n")
	edit(".crlint.yaml", "severity: {missing-service-timeout: error}\n", "missing-service-timeout")
	edit(".crlint.yaml", "exclude: [stack.yaml]\n")
	edit(".crlint.yaml", "version: 1\n", "missing-service-timeout")

	const comment = "  Seed: # crlint:ignore missing-service-timeout it may take an hour\n"
	edit("stack.yaml", strings.Replace(seedTemplate, "  Seed:\n", comment, 1))
	edit("stack.yaml", strings.Replace(soundTemplate, "  Seed:\n", comment, 1), "bad-suppression")
	edit("stack.yaml", "Metadata: {crlint: {ignore: [{rule: missing-service-timeout, reason: slow}]}}\n"+seedTemplate)

	edit("stack.yaml", seedTemplate, "missing-service-timeout")
	in(dir, crlintBinary(t), "--write-baseline", "baseline.json").expect(t, 0)
	edit(".crlint.yaml", "baseline: baseline.json\n")
}

func TestVetReportsUnreadableInput(t *testing.T) {
	dir := soundModule(t)
	writeFiles(t, dir, map[string]string{"broken.yaml": seedTemplate + "  - [\n", "seeder/index.py": muteHandler})
	goVet(t, dir, "./...").expect(t, 1, "broken.yaml:", "[missing-response]")
	goVet(t, dir, "-physical_id_churn", "./...").expect(t, 1, "broken.yaml:")

	writeFiles(t, dir, map[string]string{".crlint.yaml": "version: 1\nexclued: []\n"})
	goVet(t, dir, "./...").expect(t, 1, ".crlint.yaml:2:1: error: ", "exclude")

	dir = soundModule(t)
	writeFiles(t, dir, map[string]string{"stack.yaml": strings.Replace(soundTemplate, "CodeUri: seeder", "CodeUri: s3://builds/1.zip", 1), "seeder/index.py": ""})
	goVet(t, dir, "./...").expect(t, 0)
	writeFiles(t, dir, map[string]string{".crlint.yaml": "strict: true\n"})
	goVet(t, dir, "./...").expect(t, 1, "Seed was not analysed")
}

func TestVetJSONAndFlags(t *testing.T) {
	dir := writeFiles(t, soundModule(t), map[string]string{"stack.yaml": seedTemplate})
	var edits []string
	for decoder := json.NewDecoder(strings.NewReader(goVet(t, dir, "-json", "./...").expect(t, 0).stdout)); decoder.More(); {
		var tree map[string]map[string][]struct {
			Category string
			Fixes    []struct{ Edits []struct{ New string } } `json:"suggested_fixes"`
		}
		if err := decoder.Decode(&tree); err != nil {
			t.Fatal(err)
		}
		for _, byAnalyzer := range tree {
			for _, d := range byAnalyzer["missing_service_timeout"] {
				edits = append(edits, d.Category+fmt.Sprint(d.Fixes))
			}
		}
	}
	if len(edits) != 1 || !strings.HasPrefix(edits[0], "missing-service-timeout") || !strings.Contains(edits[0], "ServiceTimeout") {
		t.Errorf("-json gives %q, want one diagnostic with its fix", edits)
	}
	goVet(t, dir, "-missing_service_timeout=false", "./...").expect(t, 0)
	goVet(t, dir, "-missing_response", "./...").expect(t, 0)
	goVet(t, dir, "-missing_service_timeout", "-tags=extra", "./...").expect(t, 1, "[missing-service-timeout]")
}

func TestVetReportsANestedModuleOnce(t *testing.T) {
	dir := soundModule(t)
	writeFiles(t, filepath.Join(dir, "inner"), map[string]string{
		"go.mod": "module example.com/inner\n\ngo 1.26\n", "inner.go": "package inner\n",
		"stack.yaml": strings.Replace(seedTemplate, "CodeUri: seeder", "CodeUri: ../seeder", 1),
	})
	expectParity(t, dir, "missing-service-timeout")
	in(dir, "go", "work", "init", ".", "inner").expect(t, 0)
	if got := vetFindings(t, dir, "./...", "./inner/..."); len(got) != 1 {
		t.Errorf("in a workspace go vet gives %q, want one finding", got)
	}
}

var fixtureRules = []string{
	"bad-suppression", "cfn-response-in-framework", "internal-provider", "missing-service-timeout",
	"no-update-trigger", "physical-id-churn", "secure-reference",
}

func TestVetOnGoSource(t *testing.T) {
	dir := copyDir(t, "testdata/analyzers")
	writeFiles(t, dir, map[string]string{"top/top.go": "package top\n\nimport _ \"example.com/cases/timeout\"\n"})
	// Having been a dependency must not hide a package's findings from the next run.
	goVet(t, dir, "./top").expect(t, 0)
	expectParity(t, dir, fixtureRules...)
	if got := vetFindings(t, dir, "./timeout", "./top", "./timeout/..."); len(got) != 1 {
		t.Errorf("go vet gives %q, want one finding", got)
	}
}

func TestVetFix(t *testing.T) {
	files := map[string]string{"stack.yaml": "\uFEFF" + strings.ReplaceAll(seedTemplate, "\n", "\r\n"), "seeder/index.py": soundHandler, "seeder/requirements.txt": "cfnresponse\n"}
	byVet, byCommand := writeFiles(t, copyDir(t, "testdata/analyzers"), files), writeFiles(t, copyDir(t, "testdata/analyzers"), files)
	in(byCommand, crlintBinary(t), "--fix", "--fail-on=never").expect(t, 0)

	goVet(t, byVet, "-fix", "-diff", "./...").expect(t, 1, "+++ b/stack.yaml", "+++ b/timeout/stack.go")
	if readFile(t, byVet, "stack.yaml") != files["stack.yaml"] {
		t.Error("-diff changed the template")
	}
	for range 2 {
		goVet(t, byVet, "-fix", "./...").expect(t, 0)
		for _, name := range []string{"stack.yaml", "timeout/stack.go"} {
			if got, want := readFile(t, byVet, name), readFile(t, byCommand, name); got != want || strings.Count(got, "ServiceTimeout:") != 1 {
				t.Fatalf("go vet -fix made %s\n%s\nand crlint --fix\n%s", name, got, want)
			}
		}
	}
	goVet(t, byVet, "-missing_service_timeout", "./...").expect(t, 0)
}

const slowApp = `package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/jsii-runtime-go"
)

func main() {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	stack := awscdk.NewStack(app, jsii.String("Slow"), nil)
	fn := awslambda.NewFunction(stack, jsii.String("Fn"), &awslambda.FunctionProps{
		Runtime: awslambda.Runtime_PYTHON_3_12(),
		Handler: jsii.String("index.handler"),
		Code:    awslambda.Code_FromAsset(jsii.String("handler"), nil),
		Timeout: awscdk.Duration_Minutes(jsii.Number(15)),
	})
	fn.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings("ssm:*"), Resources: jsii.Strings("*")}))
	provider := customresources.NewProvider(stack, jsii.String("Provider"), &customresources.ProviderProps{OnEventHandler: fn})
	awscdk.NewCustomResource(stack, jsii.String("Motd"), &awscdk.CustomResourceProps{
		ServiceToken: provider.ServiceToken(),
		Properties:   &map[string]any{PROPERTIES},
	})
	app.Synth(nil)
}
`

// goApp writes a CDK app whose one resource has these properties, written in Go.
func goApp(t *testing.T, properties string) string {
	t.Helper()
	fixtures := filepath.Join(projectRoot, "testdata", "analyzers")
	return writeFiles(t, t.TempDir(), map[string]string{
		"go.mod":           readFile(t, fixtures, "go.mod"),
		"go.sum":           readFile(t, fixtures, "go.sum"),
		"cdk.json":         `{"app": "go run ."}`,
		"main.go":          strings.Replace(slowApp, "PROPERTIES", properties, 1),
		"handler/index.py": readFile(t, fixtures, "trigger", "handler", "index.py"),
	})
}

func TestAppWithTimeoutAndTriggerIsClean(t *testing.T) {
	const timeout, trigger = `"ServiceTimeout": 60`, `"dummyForUpdate": "2024-11-19"`
	clean := goApp(t, timeout+", "+trigger)
	in(clean, crlintBinary(t), "./...").expect(t, 0)
	expectParity(t, clean)
	expectParity(t, goApp(t, trigger), "missing-service-timeout")
	expectParity(t, goApp(t, timeout), "no-update-trigger")
}

// extraStack is built only with a tag, so that it reaches crlint through the assembly alone.
const extraStack = `//go:build extra

package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
)

func init() {
	extend = func(app awscdk.App) {
		awscdk.NewCustomResource(awscdk.NewStack(app, jsii.String("Extra"), nil), jsii.String("Login"), &awscdk.CustomResourceProps{
			ServiceToken: awscdk.Fn_ImportValue(jsii.String("Vendor")),
			Properties:   &map[string]any{"ServiceTimeout": 60, "Password": "{{resolve:secretsmanager:db}}"},
		})
	}
}
`

func TestVetReadsTheAssembly(t *testing.T) {
	dir := goApp(t, `"Revision": 1`)
	main := strings.Replace(readFile(t, dir, "main.go"), "app.Synth(nil)", "extend(app)\n\tapp.Synth(nil)", 1) + "\nvar extend = func(awscdk.App) {}\n"
	writeFiles(t, dir, map[string]string{"main.go": main, "extra.go": extraStack})
	out := filepath.Join(dir, "cdk.out")
	in(dir, "go", "run", "-tags=extra", ".").with("CDK_OUTDIR="+out).expect(t, 0)
	expectParity(t, dir, "missing-service-timeout", "secure-reference")

	if err := os.RemoveAll(out); err != nil {
		t.Fatal(err)
	}
	expectParity(t, dir, "missing-service-timeout")
	goVet(t, dir, "-tags=extra", "./...").expect(t, 1, "extra.go:", "[secure-reference]")
}
