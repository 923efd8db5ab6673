package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

const code = "send(event, context)"

// finding returns a warning on some code in a template under root, after a preamble.
func finding(root, preamble, code string, ids ...string) diag.Finding {
	file := source.NewFile(filepath.Join(root, "infra", "site.yaml"), []byte(preamble+code))
	f := diag.Finding{
		Rule: "physical-id-churn", Severity: diag.Warning, Message: preamble,
		Span: source.Span{File: file, Start: len(preamble), End: len(file.Content)},
	}
	for _, id := range ids {
		f.Resources = append(f.Resources, &model.Resource{ID: id, Span: source.Span{File: file}})
	}
	return f
}

func TestWriteGivesVersion1(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "baseline.json")
	if _, err := Write(path, root, []diag.Finding{finding(root, "", code, "Zone", "Assets"), finding(root, "", "no resource")}, Gaps{}); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(path)
	if want, _ := os.ReadFile("testdata/version1.json"); string(got) != string(want) {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestFilterWithVersion1(t *testing.T) {
	root, _ := filepath.Abs("testdata")
	accepted, err := Read(source.NewStore(), filepath.Join(root, "version1.json"), root)
	if err != nil {
		t.Fatal(err)
	}
	old := finding(root, "", code, "Assets")
	worse, milder, otherRule := old, old, old
	worse.Severity, milder.Severity, otherRule.Rule = diag.Error, diag.Note, "missing-response"
	for name, tt := range map[string]struct {
		findings []diag.Finding
		want     []string
	}{
		"moved and reworded": {[]diag.Finding{finding(root, "\n\n# new\n  ", code, "Assets", "Zone")}, nil},
		"reformatted":        {[]diag.Finding{finding(root, "", "send( event,context )", "Zone")}, nil},
		"milder":             {[]diag.Finding{milder}, nil},
		"without a resource": {[]diag.Finding{finding(root, "\n", "no resource")}, nil},
		"new resource":       {[]diag.Finding{finding(root, "", code, "Assets", "Logs")}, []string{"Logs"}},
		"other code":         {[]diag.Finding{finding(root, "", "send(e, c)", "Zone")}, []string{"Zone"}},
		"other file":         {[]diag.Finding{finding(filepath.Join(root, "b"), "", code, "Zone")}, []string{"Zone"}},
		"other rule":         {[]diag.Finding{otherRule}, []string{"Assets"}},
		"worse":              {[]diag.Finding{worse}, []string{"Assets"}},
		"once more":          {[]diag.Finding{old, old}, []string{"Assets"}},
	} {
		var got []string
		for _, f := range accepted.Filter(tt.findings) {
			got = append(got, "")
			for _, resource := range f.Resources {
				got[len(got)-1] += resource.ID
			}
		}
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: new on %q, want %q", name, got, tt.want)
		}
	}
}

func TestDeclarationMayBeEdited(t *testing.T) {
	identify := func(declaration string) Identity {
		f := finding("/app", "", declaration, "Seed")
		f.Resources[0].Span = f.Span
		return Identify(f, "/app")[0]
	}
	if before, after := identify("New(Props{})"), identify("New(Props{ServiceTimeout: t})"); before != after || after.Code != "declaration" {
		t.Errorf("%v became %v", before, after)
	}
}

func TestReadRefuses(t *testing.T) {
	for content, want := range map[string]string{
		`{"version": 2, "findings": {}}`:              "upgrade crlint",
		`{"name": "app"}`:                             "not a baseline",
		`{"version": 1, "findings": [{"rule": "a"}]}`: "not a baseline",
		"{\n<<<<<<< HEAD":                             "not valid JSON",
	} {
		path := filepath.Join(t.TempDir(), "baseline.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(source.NewStore(), path, filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}
