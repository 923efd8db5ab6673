//go:build integration

package cdkgo_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestSetTimeoutBeforeTheField uses a CDK whose CustomResourceProps has no ServiceTimeout.
func TestSetTimeoutBeforeTheField(t *testing.T) {
	dir := newModule(t, "-- go.mod --\nmodule old\n\ngo 1.23\n-- go.sum --\n-- a.go --\npackage old\n"+imports+`
func Build(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("Bare"), &awscdk.CustomResourceProps{})
	awscdk.NewCustomResource(scope, jsii.String("Some"), &awscdk.CustomResourceProps{
		Properties: &map[string]any{
			"Name": "some",
		},
	})
}
`)
	goGet(t, dir, "awscdk/v2@v2.172.0")
	setTimeouts(t, dir)
	if edited, _ := os.ReadFile(filepath.Join(dir, "a.go")); strings.Count(string(edited), `"ServiceTimeout": 75`) != 2 {
		t.Errorf("want the key in Properties:\n%s", edited)
	}
}

func TestGoFunction(t *testing.T) {
	dir := newModule(t, "-- go.mod --\nmodule alpha\n\ngo 1.23\n-- go.sum --\n-- cmd/main.go --\npackage main\n-- a.go --\npackage alpha\n"+imports+`
import golambda "github.com/aws/aws-cdk-go/awscdklambdagoalpha/v2"

func Build(scope constructs.Construct) {
	fn := golambda.NewGoFunction(scope, jsii.String("Go"), &golambda.GoFunctionProps{Entry: jsii.String("cmd/main.go")})
	awscdk.NewCustomResource(scope, jsii.String("R"), &awscdk.CustomResourceProps{ServiceToken: fn.FunctionArn()})
}
`)
	goGet(t, dir, "awscdk/v2@v2.172.0", "awscdklambdagoalpha/v2@v2.172.0-alpha.0")
	const want = `Go "provided.al2" "bootstrap" timeout=- env=- layers=false dir cmd built=true`
	inventory := load(t, dir)
	if got := describe(dir, inventory.Resources...); !strings.Contains(got, want) || len(inventory.Errors) > 0 {
		t.Errorf("want %s in\n%s%q", want, got, problems(dir, inventory.Errors))
	}
}

// goGet makes a module require modules of the CDK.
func goGet(t *testing.T, dir string, modules ...string) {
	t.Helper()
	get := exec.CommandContext(t.Context(), "go", "get")
	for _, module := range modules {
		get.Args = append(get.Args, "github.com/aws/aws-cdk-go/"+module)
	}
	get.Dir = dir
	if output, err := get.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
