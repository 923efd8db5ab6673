package analyzers_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/crlint/crlint/analyzers"
	"github.com/crlint/crlint/internal/rules"
)

func TestEveryLintRuleHasAnAnalyzer(t *testing.T) {
	if err := analysis.Validate(analyzers.All()); err != nil {
		t.Fatal(err)
	}
	for _, rule := range rules.All() {
		if analyzer := analyzers.Lookup(rule.ID); (analyzer == nil) != rule.DiffOnly {
			t.Errorf("Lookup(%q) = %v", rule.ID, analyzer)
		}
	}
}

// fixtures returns the module on the real CDK. analysistest turns the module proxy off.
func fixtures(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("../testdata/analyzers")
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "-C", dir, "list", "-deps", "./...").CombinedOutput(); err != nil {
		t.Fatalf("downloading the CDK: %v\n%s", err, out)
	}
	return dir
}

// TestDiagnostics runs all analyzers as one, as each call of analysistest type-checks the CDK.
func TestDiagnostics(t *testing.T) {
	combined := *analyzers.All()[0]
	combined.Run = func(pass *analysis.Pass) (any, error) {
		for _, analyzer := range analyzers.All() {
			own := *pass
			own.Report = func(d analysis.Diagnostic) {
				if analyzers.Lookup(d.Category) != analyzer {
					t.Errorf("%s reported a finding of %s", analyzer.Name, d.Category)
				}
				pass.Report(d)
			}
			if _, err := analyzer.Run(&own); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	analysistest.Run(t, fixtures(t), &combined, "./...")
}

func TestSuggestedFix(t *testing.T) {
	analysistest.RunWithSuggestedFixes(t, fixtures(t), analyzers.Lookup("missing-service-timeout"), "./timeout")
}

const template = `Resources:
  Seed:
    Type: Custom::Seed
    Properties:
      ServiceToken: !ImportValue Seeder
      Revision: 1
`

// A process that analyses twice, as an editor does, sees the edits in between.
func TestOtherFilesAreReadAnewInEachRun(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(want ...string) {
		t.Helper()
		if got := analyse(t, dir); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	write("go.mod", "module example.com/app\n")
	write("a/a.go", "package a\n")
	write("deploy/main.go", "package main\n\nfunc main() {}\n")

	write("stack.yaml", template)
	expect("example.com/app/deploy missing_service_timeout stack.yaml:2")
	write("stack.yaml", template+"      ServiceTimeout: 60\n")
	expect()
	write("stack.yaml", template+"      ServiceTimeout: [\n")
	if got := analyse(t, dir); len(got) != 1 || !strings.Contains(got[0], "unreadable_input stack.yaml") {
		t.Errorf("got %q, want the broken template", got)
	}
}

// analyse runs all analyzers as multichecker does.
func analyse(t *testing.T, dir string) []string {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.LoadAllSyntax | packages.NeedModule}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	graph, err := checker.Analyze(analyzers.All(), loaded, nil)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, action := range graph.Roots {
		if action.Err != nil {
			t.Fatal(action.Err)
		}
		for _, d := range action.Diagnostics {
			at := action.Package.Fset.Position(d.Pos)
			found = append(found, fmt.Sprintf("%s %s %s:%d", action.Package.ID, action.Analyzer.Name, filepath.Base(at.Filename), at.Line))
		}
	}
	return found
}
