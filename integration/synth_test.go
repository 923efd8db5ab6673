//go:build integration

package integration

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// typeScriptApp returns a copy of the TypeScript app, with its dependencies.
func typeScriptApp(t *testing.T) string {
	t.Helper()
	dir := writeFiles(t, copyDir(t, "integration/testdata/typescript"), map[string]string{"package-lock.json": "{}"})
	if err := os.Symlink(nodeModules(t), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func synthesize(t *testing.T, dir, context string, app ...string) {
	t.Helper()
	in(dir, app...).with("CDK_OUTDIR=cdk.out", "CDK_CONTEXT_JSON="+context).expect(t, 0)
}

// eachFile visits the files of an app whose names have a suffix, by slash-separated path.
func eachFile(t *testing.T, dir, suffix string, visit func(name, content string)) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, suffix) {
			visit(name, readFile(t, dir, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func sameLines(t *testing.T, got, want []string) {
	t.Helper()
	got, want = slices.Compact(slices.Sorted(slices.Values(got))), slices.Compact(slices.Sorted(slices.Values(want)))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestSynthesizedTypeScriptApp(t *testing.T) {
	for name, context := range map[string]string{
		"exports and metadata":       `{"aws:cdk:enable-path-metadata": true, "aws:cdk:enable-asset-metadata": true}`,
		"stack outputs, no metadata": `{"@aws-cdk/core:defaultCrossStackReferences": "weak"}`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := typeScriptApp(t)
			synthesize(t, dir, context, "tsx", "app.ts")
			var got, want []string
			eachFile(t, dir, ".ts", func(name, content string) {
				for i, line := range strings.Split(content, "\n") {
					if _, rule, marked := strings.Cut(line, " expect: "); marked {
						want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, rule))
					}
				}
			})
			for _, finding := range lintJSON(t, dir, ".").Findings {
				if finding.Severity != "note" {
					got = append(got, fmt.Sprintf("%s:%d %s", finding.Location.File, finding.Location.Line, finding.Rule))
				}
				if strings.HasPrefix(finding.Location.File, "cdk.out") {
					t.Errorf("%s is reported in %s", finding.Rule, finding.Location.File)
				}
			}
			sameLines(t, got, want)
		})
	}
}

// timeouts returns the ServiceTimeout of each custom resource in a stack and its nested stacks.
func timeouts(t *testing.T, dir, stack string) map[string]string {
	t.Helper()
	found := map[string]string{}
	eachFile(t, filepath.Join(dir, "cdk.out"), ".template.json", func(name, content string) {
		var template struct {
			Resources map[string]struct{ Properties map[string]json.RawMessage }
		}
		if err := json.Unmarshal([]byte(content), &template); err != nil {
			t.Fatal(err)
		}
		for id, resource := range template.Resources {
			if resource.Properties["ServiceToken"] != nil && strings.HasPrefix(name, stack) {
				found[id] = string(resource.Properties["ServiceTimeout"])
			}
		}
	})
	return found
}

// libraryNotes returns the notes about resources that libraries made.
func libraryNotes(t *testing.T, dir string) []jsonFinding {
	t.Helper()
	return slices.DeleteFunc(lintJSON(t, dir, "cdk.out").Findings, func(f jsonFinding) bool {
		return f.Rule != "missing-service-timeout" || f.Severity != "note"
	})
}

func TestAspectInTheHelpWorks(t *testing.T) {
	dir := typeScriptApp(t)
	synthesize(t, dir, "{}", "tsx", "app.ts")
	notes := libraryNotes(t, dir)
	if len(notes) == 0 {
		t.Fatal("there is no note about the library's resources")
	}
	_, aspect, _ := strings.Cut(notes[0].Help, "\n")
	app := strings.Replace(readFile(t, dir, "app.ts"), "app.synth();", "const stack = site;\n"+aspect+"\napp.synth();", 1)
	writeFiles(t, dir, map[string]string{
		"app.ts":    "import * as cdk from 'aws-cdk-lib';\n" + app,
		"aspect.ts": "import * as cdk from 'aws-cdk-lib';\ndeclare const stack: cdk.Stack;\n" + aspect,
	})
	in(dir, "tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "aspect.ts").expect(t, 0)
	synthesize(t, dir, "{}", "tsx", "app.ts")

	after := timeouts(t, dir, "Site")
	if len(after) != 4 || after["Address"] != `"77"` || slices.Contains(slices.Collect(maps.Values(after)), "") {
		t.Errorf("with\n%s\nthe timeouts are %v", aspect, after)
	}
	if notes := libraryNotes(t, dir); len(notes) > 0 {
		t.Errorf("the note is still there: %s", notes[0].Message)
	}
}

// goCasesApp returns a copy of the numbered Go cases with a main package that makes a stack of each.
func goCasesApp(t *testing.T) string {
	t.Helper()
	dir := copyDir(t, "testdata/go")
	cases, err := fs.Glob(os.DirFS(dir), "c[0-9][0-9]_*")
	if err != nil {
		t.Fatal(err)
	}
	var imports, stacks string
	for _, name := range cases {
		imports += fmt.Sprintf("import %s %q\n", name[:3], "example.com/cases/"+name)
		stacks += fmt.Sprintf("\t%s.Build(awscdk.NewStack(app, jsii.String(%[1]q), nil))\n", name[:3])
	}
	return writeFiles(t, dir, map[string]string{
		"cdk.json": `{"app": "go run ."}`,
		"main.go": "package main\n\nimport \"github.com/aws/aws-cdk-go/awscdk/v2\"\nimport \"github.com/aws/jsii-runtime-go\"\n" + imports +
			"\nfunc main() {\n\tdefer jsii.Close()\n\tapp := awscdk.NewApp(nil)\n" + stacks + "\tapp.Synth(nil)\n}\n",
	})
}

// byCase counts the resources that each rule reports in each case. A case's directory and its
// template both start with its number.
func byCase(report jsonReport) []string {
	counts := map[string]int{}
	for _, finding := range report.Findings {
		for _, resource := range finding.Resources {
			if number := strings.TrimPrefix(resource.File, "cdk.out/")[:3]; finding.Severity != "note" && number[0] == 'c' {
				counts[number+" "+finding.Severity+" "+finding.Rule]++
			}
		}
	}
	var lines []string
	for key, count := range counts {
		lines = append(lines, fmt.Sprint(key, " ", count))
	}
	return lines
}

func TestSynthesizedGoCasesAgreeWithTheirSource(t *testing.T) {
	dir := goCasesApp(t)
	for output, main := range map[string]string{
		"c07_go_wrapped/dist":                  "c07_go_wrapped/cmd/quota",
		"c11_ok_direct_responders/dist/direct": "c11_ok_direct_responders/cmd/direct",
		"c11_ok_direct_responders/dist/framed": "c11_ok_direct_responders/cmd/framed",
	} {
		in(dir, "go", "build", "-o", output+"/bootstrap", "./"+main).expect(t, 0)
	}
	fromSource := byCase(lintJSON(t, dir, "."))
	in(dir, "go", "run", ".").with("CDK_OUTDIR=cdk.out").expect(t, 0)

	t.Run("together", func(t *testing.T) {
		report := lintJSON(t, dir, ".")
		sameLines(t, byCase(report), fromSource)
		for _, finding := range report.Findings {
			if strings.HasPrefix(finding.Location.File, "cdk.out") {
				t.Errorf("%s is reported in %s", finding.Rule, finding.Location.File)
			}
		}
	})
	t.Run("assembly alone", func(t *testing.T) {
		// Without the stacks' source, the assembly is all that there is to go by.
		eachFile(t, dir, ".go", func(name, content string) {
			if strings.Contains(content, "aws-cdk-go") {
				if err := os.Remove(filepath.Join(dir, name)); err != nil {
					t.Fatal(err)
				}
			}
		})
		// The source shows a call to time.Now; the assembly, only a literal that looks like its result.
		want := slices.Clone(fromSource)
		for i, line := range want {
			want[i] = strings.Replace(line, "c03 error physical-id-churn", "c03 warning physical-id-churn", 1)
		}
		sameLines(t, byCase(lintJSON(t, dir, "cdk.out")), want)
	})
}
