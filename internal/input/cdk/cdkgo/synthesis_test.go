//go:build integration

package cdkgo_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/model"
)

type synthesized struct {
	DeletionPolicy string
	Metadata       map[string]any
	Properties     map[string]any
}

// synthesize runs a main package, and returns its custom resources by construct path.
func synthesize(t *testing.T, dir, main string) map[string]synthesized {
	t.Helper()
	out := t.TempDir()
	run := exec.CommandContext(t.Context(), "go", "run", main)
	run.Dir = dir
	run.Env = append(os.Environ(), "AWS_EC2_METADATA_DISABLED=true", "CDK_OUTDIR="+out, `CDK_CONTEXT_JSON={"aws:cdk:enable-path-metadata": true}`)
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	found := map[string]synthesized{}
	err := filepath.WalkDir(out, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".template.json") {
			return err
		}
		var template struct{ Resources map[string]synthesized }
		raw, _ := os.ReadFile(path)
		err = json.Unmarshal(raw, &template)
		for _, resource := range template.Resources {
			if constructPath, ok := resource.Metadata["aws:cdk:path"].(string); ok && resource.Properties["ServiceToken"] != nil {
				found[constructPath] = resource
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// TestModelAgreesWithSynthesis holds what the evaluator knows to what the real CDK writes.
func TestModelAgreesWithSynthesis(t *testing.T) {
	dir := t.TempDir()
	main := "package main\n" + imports
	body := "func main() {\n\tdefer jsii.Close()\n\tvar app constructs.Construct = awscdk.NewApp(nil)\n"
	for _, name := range []string{"inline", "loops", "options", "policies", "sdkcalls", "singleton", "spellings", "subclass", "triggers"} {
		main += fmt.Sprintf("import %q\n", "example.com/cases/"+name)
		body += fmt.Sprintf("\t%s.Build(awscdk.NewStack(app, jsii.String(%[1]q), nil))\n", name)
	}
	main += body + "\tapp.(awscdk.App).Synth(nil)\n}\n"
	if err := os.CopyFS(dir, os.DirFS(casesDir(t))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(main), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PICK", "a")
	t.Setenv("CODE", "pass")
	for _, pkg := range []string{".", "./aspects"} {
		truth, inventory := synthesize(t, dir, pkg), load(t, dir, pkg)
		if len(truth) == 0 || len(inventory.Resources) != len(truth) {
			t.Errorf("%s: the source has %s; synthesis has %v", pkg, ids(inventory), slices.Sorted(maps.Keys(truth)))
		}
		for _, r := range inventory.Resources {
			compare(t, r, truth)
		}
		t.Logf("%s: %d resources", pkg, len(truth))
	}
}

func compare(t *testing.T, r *model.Resource, truth map[string]synthesized) {
	t.Helper()
	path := strings.ReplaceAll(r.Path, "${}", "") // the cases leave gaps only for what is empty here
	var want synthesized
	for _, below := range []string{"", "/Default", "/Resource/Default"} {
		if found, ok := truth[path+below]; ok {
			want = found
		}
	}
	if want.Properties == nil {
		t.Errorf("%s was not synthesized", r.Path)
		return
	}
	if r.RetainedOnDelete != (want.DeletionPolicy == "Retain") {
		t.Errorf("%s: retained is %t with DeletionPolicy %q", r.Path, r.RetainedOnDelete, want.DeletionPolicy)
	}
	values := map[string]model.Value{"ServiceTimeout": r.Timeout}
	if r.SDKCalls == nil {
		for name := range want.Properties {
			if !strings.HasPrefix(name, "Service") {
				values[name] = r.Properties.Get(name)
			}
		}
		for _, field := range r.Properties.Fields {
			values[field.Name] = field.Value
		}
	}
	for name, value := range values {
		actual := want.Properties[name]
		if value.Kind != model.Unknown && (value.Kind == model.Absent) != (actual == nil) || value.IsScalar() && value.Text != fmt.Sprint(actual) {
			t.Errorf("%s: %s is %s, but synthesis gives %v", r.Path, name, show(value), actual)
		}
	}
}
