package config

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

var someRules = []string{"missing-service-timeout", "physical-id-churn"}

func load(t *testing.T, content string, ruleIDs []string) (*Config, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), ".crlint.yaml")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(source.NewStore(), path, ruleIDs)
}

func TestVersion1(t *testing.T) {
	dir, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	want := &Config{
		Path: filepath.Join(dir, "version1.yaml"), Format: SARIF, Output: filepath.Join(dir, "out", "crlint.sarif"),
		FailOn: Never, MinSeverity: diag.Warning, Enable: someRules, Disable: someRules[1:],
		Baseline: filepath.Join(dir, ".crlint-baseline.json"), Strict: true,
		Exclude:  []string{"legacy/", "**/*.generated.yaml"},
		Severity: map[string]diag.Severity{"missing-service-timeout": diag.Error},
		Handlers: map[string]string{"Writer": filepath.Join(dir, "src", "writer")},
	}
	if got, err := Load(source.NewStore(), want.Path, someRules); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestMistakes(t *testing.T) {
	for _, tt := range []struct {
		content string
		line    int
		want    string
	}{
		{"strict: true\nexlude: [a]", 2, `unknown key "exlude"; did you mean "exclude"?`},
		{"failOn: error", 1, `did you mean "fail-on"?`},
		{"disable:\n  - physical-id-churn\n  - churn", 3, `did you mean "physical-id-churn"?`},
		{"severity:\n  physical-id-churn: fatal", 2, `"fatal" is not a severity`},
		{"exclude: ['a[']", 1, "not a valid glob"},
		{"strict: true\nstrict: false", 2, "set twice"},
		{"version: 2", 1, "upgrade crlint"},
		{"fix: true", 1, "pass --fix"},
		{"output: ../report.json", 1, "outside the project"},
		{"output: .git/config", 1, "outside the project"},
		{"- format", 1, "expected keys"},
		{"strict: true\nformat: a: b", 2, "mapping values"},
		{"enable: &a [*a]", 1, "expected a single value"},
	} {
		_, err := load(t, tt.content, someRules)
		if got, ok := errors.AsType[*source.Error](err); !ok || got.Line != tt.line || !strings.Contains(got.Message, tt.want) {
			t.Errorf("%q: got %#v, want %q on line %d", tt.content, err, tt.want, tt.line)
		}
	}
}

func TestSelect(t *testing.T) {
	c := &Config{Disable: []string{"a"}}
	c.Select(nil, []string{"b"})
	if c.Enabled("a") || c.Enabled("b") || !c.Enabled("c") {
		t.Errorf("disable must add to the file's list: %+v", c)
	}
	c.Select([]string{"a"}, nil)
	if !c.Enabled("a") || c.Enabled("c") {
		t.Errorf("enable must override the file: %+v", c)
	}
}
