//go:build integration

package integration

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A sourceCase is a project of testdata/source. The text before its first file can have these lines:
//
//	No synthesis: REASON
//	Only in source: SEVERITY RULE CONSTRUCT: REASON
//	Only in assembly: SEVERITY RULE CONSTRUCT: REASON
type sourceCase struct {
	name, dir, entryPoint string
	differences           []string
	fromSource            []string
}

var knownDifference = regexp.MustCompile(`(?m)^(Only in \w+: \S+ \S+ \S+): \S`)

// sourceCases writes out the cases that can be synthesized, and lints their source.
func sourceCases(t *testing.T, prefixes ...string) (cases []sourceCase) {
	t.Helper()
	archives, err := filepath.Glob(filepath.Join(projectRoot, "testdata", "source", "*.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range archives {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		archive := txtar.Parse([]byte(readFile(t, path)))
		if language, _, _ := strings.Cut(name, "-"); !slices.Contains(prefixes, language) || strings.Contains(string(archive.Comment), "No synthesis: ") {
			continue
		}
		files := map[string]string{".git/HEAD": "", "package-lock.json": "{}"}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		var settings struct{ App string }
		if err := json.Unmarshal([]byte(files["cdk.json"]), &settings); err != nil {
			t.Fatal(name, err)
		}
		c := sourceCase{name: name, dir: writeFiles(t, t.TempDir(), files), entryPoint: settings.App[strings.LastIndex(settings.App, " ")+1:]}
		for _, match := range knownDifference.FindAllStringSubmatch(string(archive.Comment), -1) {
			c.differences = append(c.differences, match[1])
		}
		c.fromSource = alarms(lintJSON(t, c.dir, "."))
		cases = append(cases, c)
	}
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	return cases
}

// alarms returns a line for each construct of each error and warning.
func alarms(report jsonReport) (lines []string) {
	for _, finding := range report.Findings {
		for _, resource := range finding.Resources {
			if finding.Severity != "note" {
				lines = append(lines, finding.Severity+" "+finding.Rule+" "+resource.Path)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(lines)))
}

// synthesizeAll runs a program of testdata/synthesize on the cases, and holds each assembly to its source.
func synthesizeAll(t *testing.T, driver command, cases []sourceCase) {
	t.Helper()
	for _, c := range cases {
		driver.argv = append(driver.argv, c.dir, c.entryPoint)
	}
	// The CDK's own validation of templates is slow, and some cases are invalid on purpose.
	driver.with("CDK_VALIDATION=false", `CDK_CONTEXT_JSON={"aws:cdk:enable-path-metadata": true, "aws:cdk:enable-asset-metadata": true}`).expect(t, 0)
	for _, c := range cases {
		t.Run(c.name, c.compareWithAssembly)
	}
}

func (c sourceCase) compareWithAssembly(t *testing.T) {
	report := lintJSON(t, c.dir, "cdk.out")
	for _, finding := range report.Findings {
		if i := slices.IndexFunc(finding.Resources, func(r jsonPlace) bool { return r.Path == "" }); i >= 0 {
			t.Fatalf("%s has no construct path", finding.Resources[i].ID)
		}
	}
	fromAssembly := alarms(report)
	var differences []string
	for _, line := range c.fromSource {
		if !slices.Contains(fromAssembly, line) {
			differences = append(differences, "Only in source: "+line)
		}
	}
	for _, line := range fromAssembly {
		if !slices.Contains(c.fromSource, line) {
			differences = append(differences, "Only in assembly: "+line)
		}
	}
	slices.Sort(differences)
	if want := slices.Sorted(slices.Values(c.differences)); !slices.Equal(differences, want) {
		t.Errorf("the differences are:\n%s\nwant:\n%s", strings.Join(differences, "\n"), strings.Join(want, "\n"))
	}
	t.Logf("%d findings in source, %d in the assembly", len(c.fromSource), len(fromAssembly))
}

func TestNodeSourceAgreesWithSynthesis(t *testing.T) {
	cases := sourceCases(t, "ts", "js")
	for _, c := range cases {
		if err := os.Symlink(nodeModules(t), filepath.Join(c.dir, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
	synthesizeAll(t, in(t.TempDir(), "tsx", filepath.Join(projectRoot, "integration", "testdata", "synthesize", "all.cjs")), cases)
}

// cdkPython returns the Python that has the CDK.
func cdkPython() string {
	return filepath.Join(cmp.Or(os.Getenv("CRLINT_CI_TOOLS"), filepath.Join(projectRoot, ".ci", "tools")), "cdk", "bin", "python")
}

func TestPythonSourceAgreesWithSynthesis(t *testing.T) {
	driver := in(t.TempDir(), cdkPython(), filepath.Join(projectRoot, "integration", "testdata", "synthesize", "all.py"))
	synthesizeAll(t, driver, sourceCases(t, "py"))
}
