package cdkgo_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"github.com/crlint/crlint/internal/input/cdk/cdkgo"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

var update = flag.Bool("update", false, "rewrite the expected models")

func casesDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../../../../testdata/go")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func load(t *testing.T, dir string, patterns ...string) model.Inventory {
	t.Helper()
	return cdkgo.Load(t.Context(), source.NewStore(), dir, patterns)
}

// newModule writes the files of a txtar archive beside the go.mod and go.sum of the cases.
func newModule(t *testing.T, archive string) string {
	t.Helper()
	dir, parsed := t.TempDir(), txtar.Parse([]byte(archive))
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(casesDir(t), name))
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(parsed.Files, func(f txtar.File) bool { return f.Name == name }) {
			parsed.Files = append(parsed.Files, txtar.File{Name: name, Data: data})
		}
	}
	files, err := txtar.FS(parsed)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func problems(dir string, errs []*source.Error) []string {
	var lines []string
	for _, err := range errs {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", (&describer{base: dir}).path(err.Path), err.Line, err.Message))
	}
	return lines
}

func ids(inventory model.Inventory) string {
	var all []string
	for _, r := range inventory.Resources {
		all = append(all, r.ID)
	}
	return strings.Join(all, " ")
}

// TestModel compares what each case declares with testdata/<case>.txt.
func TestModel(t *testing.T) {
	dir := casesDir(t)
	inventory := load(t, dir, "./...")
	if len(inventory.Errors) > 0 {
		t.Fatal(problems(dir, inventory.Errors))
	}
	got := map[string]string{}
	caseOf := func(path string) string {
		name, _, _ := strings.Cut((&describer{base: dir}).path(path), "/")
		return filepath.Join("testdata", name+".txt")
	}
	for _, r := range inventory.Resources {
		got[caseOf(r.Span.Path())] += describe(dir, r)
	}
	for i, notice := range problems(dir, inventory.Notices) {
		got[caseOf(inventory.Notices[i].Path)] += notice + "\n"
	}
	expected, _ := filepath.Glob("testdata/*.txt")
	for _, name := range expected {
		got[name] += ""
	}
	for name, text := range got {
		if *update {
			if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(name); string(want) != text {
			t.Error(udiff.Unified(name, "got", string(want), text))
		}
	}
}

const imports = `
import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
)
`

// declaring returns a package whose Build declares one resource.
func declaring(name string) string {
	return "-- " + name + "/stack.go --\npackage " + name + imports + `
func Build(scope constructs.Construct) {
	awscdk.NewCustomResource(scope, jsii.String("` + name + `"), &awscdk.CustomResourceProps{ServiceToken: jsii.String("token")})
}
`
}

func TestBrokenPackagesLeaveTheRestChecked(t *testing.T) {
	dir := newModule(t, declaring("good")+`
-- syntax/a.go --
package syntax

func broken( {
-- syntax/user/user.go --
package user
import ( "example.com/cases/syntax"; "github.com/aws/aws-cdk-go/awscdk/v2" )
var _, _ = syntax.X, awscdk.NewApp
-- types/a.go --
package types`+imports+`
func Build(scope constructs.Construct) {
	awscdk.NewStack(scope, jsii.String("Stack"), &awscdk.StackProps{Wrong: 1})
}
-- missing/a.go --
package missing

import "github.com/aws/aws-cdk-go/awscdk/v2"
import "example.com/nowhere"

var _, _ = awscdk.NewApp, nowhere.X
-- service/a.go --
package service

import _ "example.com/not/needed"
`)
	inventory := load(t, dir, "./...")
	got := problems(dir, inventory.Errors)
	want := []string{"missing/a.go:4: could not import example.com/nowhere", "syntax/a.go:3: syntax error", "types/a.go:9: unknown field Wrong"}
	if !slices.EqualFunc(got, want, strings.HasPrefix) || ids(inventory) != "good" {
		t.Errorf("errors = %q and resources = %q; want %q and good", got, ids(inventory), want)
	}
	if inventory = load(t, dir, "./good"); len(inventory.Errors) > 0 || len(inventory.Files) != 1 {
		t.Errorf("./good has errors %q and %d files", problems(dir, inventory.Errors), len(inventory.Files))
	}
}

func TestModuleThatCannotBeDownloaded(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOFLAGS", "-mod=mod")
	const goMod = "module m\n\nrequire github.com/aws/aws-cdk-go/awscdk/v2 v2.0.1\n"
	dir := newModule(t, declaring("app")+"-- go.mod --\n"+goMod+"-- go.sum --\n")
	got := problems(dir, load(t, dir, "./...").Errors)
	if len(got) != 1 || !strings.HasPrefix(got[0], "app/stack.go:3: could not import github.com/aws/aws-cdk-go/awscdk/v2 (") {
		t.Errorf("errors = %q", got)
	}
	for name, want := range map[string]string{"go.mod": goMod, "go.sum": ""} {
		if after, _ := os.ReadFile(filepath.Join(dir, name)); string(after) != want {
			t.Errorf("%s was changed to %q", name, after)
		}
	}
}

func TestGoCommandIsNeededOnlyForCustomResources(t *testing.T) {
	t.Setenv("PATH", "")
	dir := newModule(t, strings.ReplaceAll(declaring("app"), "CustomResource", "CfnOutput"))
	if inventory := load(t, dir, "./..."); len(inventory.Errors) > 0 || len(inventory.Files) != 1 {
		t.Errorf("errors = %q, %d files", problems(dir, inventory.Errors), len(inventory.Files))
	}
	dir = newModule(t, declaring("app"))
	if got := problems(dir, load(t, dir, "./...").Errors); len(got) != 1 || !strings.Contains(got[0], "needs the go command") {
		t.Errorf("errors = %q", got)
	}
}

func TestBrokenGoMod(t *testing.T) {
	dir := newModule(t, declaring("app")+"-- go.mod --\nmodule m\n\nrequire x\n")
	if got := problems(dir, load(t, dir, "./...").Errors); len(got) != 1 || !strings.HasPrefix(got[0], "go.mod:3: ") {
		t.Errorf("errors = %q", got)
	}
}

func TestPatternsSelectResourcesButNotCallers(t *testing.T) {
	dir := newModule(t, declaring("lib")+declaring("other")+`
-- cmd/main.go --
package main
import "example.com/cases/lib"`+imports+`
func main() { var scope constructs.Construct = awscdk.NewStack(awscdk.NewApp(nil), jsii.String("S"), nil); lib.Build(scope) }
`)
	for pattern, want := range map[string]string{"./...": "lib other", "./lib": "lib", "./cmd/...": "lib", "./other/...": "other", ".": ""} {
		inventory := load(t, dir, pattern)
		if got := ids(inventory); got != want {
			t.Errorf("%s gives %q, want %q", pattern, got, want)
		} else if strings.HasPrefix(got, "lib") && (inventory.Resources[0].Path != "S/lib" || inventory.Resources[0].Stack.CDKVersion != "2.277.0") {
			t.Errorf("%s gives %+v", pattern, inventory.Resources[0])
		}
	}
}

func TestSkippedDirectoryIsReadIfNamed(t *testing.T) {
	dir := newModule(t, declaring("testdata"))
	if searched, named := ids(load(t, dir, "./...")), ids(load(t, dir, "./testdata")); searched != "" || named != "testdata" {
		t.Errorf("the search finds %q and the name %q", searched, named)
	}
}

// The module is not required, so this also shows that a constructor is known without its types.
func TestPythonFunction(t *testing.T) {
	dir := newModule(t, "-- py/lib/app.py --\n-- a.go --\npackage a"+imports+`
import python "github.com/aws/aws-cdk-go/awscdklambdapythonalpha/v2"

func Build(scope constructs.Construct) {
	fn := python.NewPythonFunction(scope, jsii.String("Py"), &python.PythonFunctionProps{Entry: jsii.String("py"), Index: jsii.String("lib/app.py")})
	awscdk.NewCustomResource(scope, jsii.String("R"), &awscdk.CustomResourceProps{ServiceToken: fn.FunctionArn()})
}
`)
	const want = `Py - "lib.app.handler" timeout=- env=- layers=false dir py built=true`
	if got := describe(dir, load(t, dir).Resources...); !strings.Contains(got, want) {
		t.Errorf("want %s in\n%s", want, got)
	}
}

func TestAssetsStartWhereCDKJSONIs(t *testing.T) {
	dir := newModule(t, `
-- infra/cdk.json --
{}
-- handler/index.js --
-- infra/handler/index.js --
-- infra/app/main.go --
package main`+imports+`
func main() {
	var scope constructs.Construct = awscdk.NewStack(nil, nil, nil)
	token := awscdk.CustomResourceProvider_GetOrCreate(scope, jsii.String("P"), &awscdk.CustomResourceProviderProps{
		CodeDirectory: jsii.String("handler"), UseCfnResponseWrapper: jsii.Bool(false),
	})
	awscdk.NewCustomResource(scope, jsii.String("R"), &awscdk.CustomResourceProps{ServiceToken: token})
}
`)
	provider := load(t, dir).Resources[0].Providers[0]
	if want := filepath.Join(dir, "infra", "handler"); provider.Kind != model.CoreUnwrapped || provider.Handler.Code.Dir != want {
		t.Errorf("provider = %+v with code %+v, want it unwrapped in %s", provider, provider.Handler.Code, want)
	}
}

func TestStepLimit(t *testing.T) {
	dir := newModule(t, strings.Replace(declaring("app"), "})\n}", "})\n\tfor range 99 { for range 99 { for range 99 { for range 99 { print() } } } }\n}", 1))
	inventory := load(t, dir)
	if notices := problems(dir, inventory.Notices); len(notices) == 0 || !strings.Contains(notices[0], "Build is over the limit") {
		t.Errorf("notices = %q", notices)
	}
	if len(inventory.Resources) != 1 || inventory.Resources[0].Timeout.Kind != model.Unknown {
		t.Errorf("got %s; what did not run might have set the timeout", describe(dir, inventory.Resources...))
	}
}
