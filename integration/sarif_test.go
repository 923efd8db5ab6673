//go:build integration

package integration

import (
	"encoding/json"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// offlineRules turns off the one rule of the multitool that would request each URI in a log.
const offlineRules = `<?xml version="1.0" encoding="utf-8"?>
<Properties>
  <Properties Key="SARIF2006.UrisShouldBeReachable.Options">
    <Property Key="RuleEnabled" Value="Disabled" Type="Driver.RuleEnabledState" />
  </Properties>
</Properties>
`

// sarifSchema compiles the copy of the OASIS schema that comes with the multitool.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	platform := strings.Replace(runtime.GOOS, "windows", "win32", 1)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(nodeModules(t), "@microsoft", "sarif-multitool-"+platform, "sarif-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func validateSchema(t *testing.T, schema *jsonschema.Schema, log string) error {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(document)
}

// multitoolErrors validates a log, by the rules of SARIF and those of GitHub code scanning.
// The multitool exits 0 whatever it finds, so its own log is read.
func multitoolErrors(t *testing.T, log string) []string {
	t.Helper()
	dir := writeFiles(t, t.TempDir(), map[string]string{"in.sarif": log, "rules.xml": offlineRules})
	got := in(dir, "sarif-multitool", "validate", "in.sarif", "--config", "rules.xml", "--rule-kind", "Sarif", "Ghas", "--level", "Error", "--output", "out.sarif").
		with("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1").expect(t, 0, "1 files scanned")
	var verdict struct {
		Runs []struct{ Results []json.RawMessage }
	}
	if err := json.Unmarshal([]byte(strings.TrimPrefix(readFile(t, dir, "out.sarif"), "\uFEFF")), &verdict); err != nil || len(verdict.Runs) != 1 {
		t.Fatalf("the multitool wrote no verdict: %v\n%s", err, got.output())
	}
	var errs []string
	for _, result := range verdict.Runs[0].Results {
		errs = append(errs, string(result))
	}
	return errs
}

func sarifOf(t *testing.T, dir string, status int, texts ...string) string {
	t.Helper()
	return in(dir, crlintBinary(t), "--format=sarif").expect(t, status, texts...).stdout
}

func TestSARIFIsValid(t *testing.T) {
	schema := sarifSchema(t)
	awkward := strings.ReplaceAll(seedTemplate, "CodeUri: seeder", "CodeUri: ../seeder")
	for name, log := range map[string]string{
		"nothing found": sarifOf(t, soundProject(t, nil), 0),
		"a code flow":   sarifOf(t, soundProject(t, map[string]string{"seeder/index.py": muteHandler}), 1, `"codeFlows"`),
		"Go source":     sarifOf(t, copyDir(t, "testdata/analyzers"), 1, "physical-id-churn"),
		"the examples":  sarifOf(t, copyDir(t, "examples"), 1, `"ruleId"`),
		"awkward names and a broken file": sarifOf(t, soundProject(t, map[string]string{
			"größe #1/a {b} 100%.yaml": awkward, "broken.yaml": seedTemplate + "  - [\n",
		}), 2, "broken.yaml", "100%25.yaml"),
	} {
		t.Run(name, func(t *testing.T) {
			if err := validateSchema(t, schema, log); err != nil {
				t.Error(err)
			}
			for _, problem := range multitoolErrors(t, log) {
				t.Error(problem)
			}
		})
	}
}

func TestSARIFValidatorsRejectABadLog(t *testing.T) {
	log := sarifOf(t, soundProject(t, map[string]string{"stack.yaml": seedTemplate}), 1)
	if validateSchema(t, sarifSchema(t), strings.ReplaceAll(log, `"startLine"`, `"firstLine"`)) == nil {
		t.Error("the schema allows a region with an unknown key")
	}
	if len(multitoolErrors(t, strings.ReplaceAll(log, `"startLine": `, `"startLine": 99`))) == 0 {
		t.Error("the multitool allows a region that ends before it starts")
	}
}
