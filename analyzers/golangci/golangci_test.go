package golangci

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

const untimed = "Resources:\n  Seed:\n    Type: Custom::Seed\n    Properties:\n      ServiceToken: !ImportValue seeder\n      Revision: 1\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// lint runs the plugin on a module that has a template. It returns the issues, and the names that the cache is keyed by.
func lint(t *testing.T, template string) (issues []string, key string) {
	t.Helper()
	for name, content := range map[string]string{"go.mod": "module example.com/app\n", "main.go": "package main\n\nfunc main() {}\n", "stack.yaml": template} {
		check(t, os.WriteFile(name, []byte(content), 0o644))
	}
	construct, err := register.GetPlugin("crlint")
	check(t, err)
	plugin, err := construct(nil)
	check(t, err)
	list, err := plugin.BuildAnalyzers()
	check(t, err)
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, ".")
	check(t, err)
	graph, err := checker.Analyze(list, loaded, nil)
	check(t, err)
	for _, action := range graph.Roots {
		check(t, action.Err)
		key += action.Analyzer.Name
		for _, d := range action.Diagnostics {
			issues = append(issues, filepath.Base(action.Package.Fset.Position(d.Pos).Filename)+": "+d.Message)
		}
	}
	return issues, key
}

func TestTemplateFindingIsShownAndNeverStale(t *testing.T) {
	t.Chdir(t.TempDir())
	issues, key := lint(t, untimed)
	if len(issues) != 1 || !strings.HasPrefix(issues[0], "main.go: stack.yaml:2:3: warning: Seed has no ServiceTimeout") {
		t.Errorf("the issues are %q", issues)
	}
	if _, again := lint(t, untimed); again != key {
		t.Error("the cache's key changed although nothing else did")
	}
	if issues, mended := lint(t, untimed+"      ServiceTimeout: 60\n"); len(issues) > 0 || mended == key {
		t.Errorf("after the fix the issues are %q, and the key went from %s to %s", issues, key, mended)
	}
}

func TestSettingsAreRefused(t *testing.T) {
	if _, err := newPlugin(map[string]any{"disable": []string{"no-update-trigger"}}); err == nil || !strings.Contains(err.Error(), ".crlint.yaml") {
		t.Errorf("the error is %v", err)
	}
}
