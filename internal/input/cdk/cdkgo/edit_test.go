package cdkgo_test

import (
	"go/format"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const editCases = `
-- lines/a.go --
package lines

import (
	cdk "github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	j "github.com/aws/jsii-runtime-go"
)

func Build(scope constructs.Construct) {
	cdk.NewCustomResource(scope, j.String("Lines"), &cdk.CustomResourceProps{
		ServiceToken: j.String("token"), // kept
	})
	cdk.NewCfnCustomResource(scope, j.String("L1"), &cdk.CfnCustomResourceProps{ServiceToken: j.String("token")})
	cdk.NewCfnResource(scope, j.String("Raw"), &cdk.CfnResourceProps{Type: j.String("Custom::X"), Properties: &map[string]any{}})
	cdk.NewCfnResource(scope, j.String("Bare"), &cdk.CfnResourceProps{Type: j.String("Custom::X")})
}
-- dotted/a.go --
package dotted

import . "github.com/aws/aws-cdk-go/awscdk/v2"

func Build(scope Stack, id string) {
	NewCustomResource(scope, &id, &CustomResourceProps{})
}
-- unimported/a.go --
package unimported

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
)

func Build(scope constructs.Construct, id string) {
	props := customresources.AwsCustomResourceProps{}
	customresources.NewAwsCustomResource(scope, &id, &props)
}
`

// setTimeouts applies every resource's edits. Those must leave formatted code that loads.
func setTimeouts(t *testing.T, dir string) {
	t.Helper()
	inventory := load(t, dir)
	edits := map[*source.File][]source.Edit{}
	for _, r := range inventory.Resources {
		if r.SetTimeout == nil {
			t.Fatalf("no edit for %s", describe(dir, r))
		}
		edits[r.Span.File] = append(edits[r.Span.File], r.SetTimeout(75)...)
	}
	for file, its := range edits {
		slices.SortFunc(its, func(a, b source.Edit) int { return b.Span.Compare(a.Span) })
		text := file.Content
		for _, edit := range slices.Compact(its) {
			text = text[:edit.Span.Start] + edit.Text + text[edit.Span.End:]
		}
		formatted, _ := format.Source([]byte(text))
		if strings.Contains(file.Content, "\r") {
			formatted = []byte(strings.ReplaceAll(string(formatted), "\n", "\r\n"))
		}
		if string(formatted) != text {
			t.Errorf("not as gofmt would write it:\n%s", text)
		}
		if err := os.WriteFile(file.Path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	after := load(t, dir)
	if len(after.Errors) > 0 || len(after.Resources) != len(inventory.Resources) || len(after.Resources) == 0 {
		t.Fatalf("after the edits: %q, resources %s", problems(dir, after.Errors), ids(after))
	}
	for _, r := range after.Resources {
		if r.Timeout.Text != "75" || r.SetTimeout != nil {
			t.Errorf("after the edit: %s", describe(dir, r))
		}
	}
}

func TestSetTimeout(t *testing.T) {
	setTimeouts(t, newModule(t, editCases))
	setTimeouts(t, newModule(t, strings.ReplaceAll(strings.ReplaceAll(editCases, "\n", "\r\n"), " --\r\n", " --\n")))
}

func TestNoEditWhereItIsUnsafe(t *testing.T) {
	dir := newModule(t, "-- a.go --\npackage a"+imports+`
func Shadowed(scope constructs.Construct, id *string) {
	token := jsii.String("token")
	for _, jsii := range []*string{id} {
		awscdk.NewCustomResource(scope, jsii, &awscdk.CustomResourceProps{ServiceToken: token})
	}
}

func Shared(scope constructs.Construct) {
	props := &awscdk.CustomResourceProps{}
	awscdk.NewCustomResource(scope, jsii.String("One"), props)
	awscdk.NewCustomResource(scope, jsii.String("Other"), props)
}

func Explicit(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("Nil"), &awscdk.CustomResourceProps{ServiceTimeout: nil})
	var props awscdk.CustomResourceProps
	awscdk.NewCustomResource(scope, jsii.String("NoLiteral"), &props)
}
`)
	inventory := load(t, dir)
	if len(inventory.Errors) > 0 || len(inventory.Resources) != 5 {
		t.Fatalf("errors %q, resources %s", problems(dir, inventory.Errors), ids(inventory))
	}
	for _, r := range inventory.Resources {
		if r.SetTimeout != nil || r.Timeout.Kind != model.Absent {
			t.Errorf("want no timeout and no edit: %s", describe(dir, r))
		}
	}
}
