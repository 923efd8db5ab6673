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
	get := exec.CommandContext(t.Context(), "go", "get", "github.com/aws/aws-cdk-go/awscdk/v2@v2.172.0")
	get.Dir = dir
	if output, err := get.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	setTimeouts(t, dir)
	if edited, _ := os.ReadFile(filepath.Join(dir, "a.go")); strings.Count(string(edited), `"ServiceTimeout": 75`) != 2 {
		t.Errorf("want the key in Properties:\n%s", edited)
	}
}
