package vet

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const template = `Resources:
  Seed:
    Type: Custom::Seed
    Properties:
      ServiceToken: !ImportValue Seeder
      Revision: 1
`

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// writeUnit describes a package in a work directory, as the go command does.
func writeUnit(t *testing.T, work string, u unit) string {
	t.Helper()
	u.VetxOutput = filepath.Join(work, "b001", "vet.out")
	raw, err := json.Marshal(u)
	if err != nil {
		t.Fatal(err)
	}
	return write(t, filepath.Join(work, "b001", "vet.cfg"), string(raw))
}

// newModule returns the main package of a module that has a template with one finding.
func newModule(t *testing.T) unit {
	t.Helper()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module example.com/app\n")
	write(t, filepath.Join(dir, "stack.yaml"), template)
	main := write(t, filepath.Join(dir, "main.go"), "package main\n")
	return unit{ID: "example.com/app", ImportPath: "example.com/app", ModulePath: "example.com/app", Dir: dir, GoFiles: []string{main}}
}

func invoke(t *testing.T, args ...string) (status int, output string) {
	t.Helper()
	var out strings.Builder
	return run(t.Context(), args, &out, &out), out.String()
}

func TestIsInvocation(t *testing.T) {
	cfg := writeUnit(t, t.TempDir(), unit{ImportPath: "fmt"})
	namesake := write(t, filepath.Join(t.TempDir(), "vet.cfg"), `{"Resources": {}}`)
	for _, args := range [][]string{{"-V=full"}, {"-flags"}, {cfg}, {"-json", "-tags", "x", cfg}} {
		if !IsInvocation(args) {
			t.Errorf("%q is taken for a command line", args)
		}
	}
	for _, args := range [][]string{nil, {"./..."}, {"--version"}, {"missing.cfg"}, {namesake}} {
		if IsInvocation(args) {
			t.Errorf("%q is taken for go vet's", args)
		}
	}
}

func TestOnlyImmutablePackagesCanBeCached(t *testing.T) {
	for name, test := range map[string]struct {
		unit   unit
		cached bool
	}{
		"standard":   {unit{ImportPath: "fmt"}, true},
		"downloaded": {unit{ImportPath: "a.io/x", ModulePath: "a.io/x", ModuleVersion: "v1.0.0", Dir: "/mod/a.io/x@v1.0.0"}, true},
		"vendored":   {unit{ImportPath: "a.io/x", ModulePath: "a.io/x", ModuleVersion: "v1.0.0", Dir: "/app/vendor/a.io/x"}, true},
		"replaced":   {unit{ImportPath: "a.io/x", ModulePath: "a.io/x", ModuleVersion: "v0.0.0", Dir: "/src/x"}, false},
		"own":        {unit{ImportPath: "a.io/x", ModulePath: "a.io/x", Dir: "/src/x"}, false},
	} {
		work := t.TempDir()
		test.unit.VetxOnly = true
		status, output := invoke(t, "-json", writeUnit(t, work, test.unit))
		_, err := os.Stat(filepath.Join(work, "b001", "vet.out"))
		if status != 0 || output != "" || (err == nil) != test.cached {
			t.Errorf("%s: status %d, output %q, facts file: %v", name, status, output, err)
		}
	}
}

func TestAnalyzerFlags(t *testing.T) {
	cfg := writeUnit(t, t.TempDir(), newModule(t))
	for flags, reported := range map[string]bool{
		"":                               true,
		"-missing_service_timeout":       true,
		"-physical_id_churn=false":       true,
		"-missing_service_timeout=false": false,
		"-physical_id_churn":             false,
	} {
		status, output := invoke(t, append(strings.Fields(flags), cfg)...)
		if (status == 1) != reported || strings.Contains(output, "stack.yaml:2:3: warning: ") != reported {
			t.Errorf("with %q: status %d\n%s", flags, status, output)
		}
	}
}

func TestSurveyLastsForOneRunOfTheGoCommand(t *testing.T) {
	module := newModule(t)
	first := writeUnit(t, filepath.Join(t.TempDir(), "go-build1"), module)
	second := writeUnit(t, filepath.Join(t.TempDir(), "go-build2"), module)
	foreign := writeUnit(t, t.TempDir(), module)
	expect := func(cfg string, want int) {
		t.Helper()
		if status, output := invoke(t, cfg); status != want {
			t.Errorf("%s: status %d, want %d\n%s", cfg, status, want, output)
		}
	}
	expect(first, 1)
	expect(foreign, 1)
	write(t, filepath.Join(module.Dir, "stack.yaml"), template+"      ServiceTimeout: 60\n")
	expect(first, 1)
	expect(second, 0)
	expect(foreign, 0)
}
