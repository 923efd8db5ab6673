//go:build integration

package differential

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "record the real results")

// A runner runs the programs at some paths under dir, in one process. It returns a line for each:
// the program's name and its result.
type runner func(t *testing.T, dir string, paths []string) string

var runners = map[string]runner{"python": runPython, "javascript": runNode, "go": runGo}

func TestRecords(t *testing.T) {
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			s, dir := readSuite(t, l), t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "real", l.name))); err != nil {
				t.Fatal(err)
			}
			programs := slices.Concat(s.handPicked, s.seeded)
			var paths []string
			for _, p := range programs {
				paths = append(paths, p.write(t, dir))
			}
			results := parseRecords(runners[l.name](t, dir, paths))
			for _, p := range programs {
				if results[p.name] == "" || results[p.name] != p.record && !*update {
					t.Errorf("%s gives %q, but the record is %q", p.name, results[p.name], p.record)
				}
			}
			if *update && !t.Failed() {
				writeRecords(t, l, s, results)
			}
		})
	}
}

func writeRecords(t *testing.T, l language, s suite, results map[string]string) {
	for i, p := range s.handPicked {
		s.archive.Files[i].Data = fmt.Appendf(nil, "%s%s => %s\n", p.code, l.comment, results[p.name])
	}
	writeFile(t, l.file(".txtar"), string(txtar.Format(s.archive)))
	var seeded strings.Builder
	for _, p := range s.seeded {
		fmt.Fprintln(&seeded, p.name, results[p.name])
	}
	writeFile(t, l.file(".seeded"), seeded.String())
}

func runPython(t *testing.T, dir string, paths []string) string {
	return output(t, dir, "python3", append([]string{"run.py"}, paths...)...)
}

func runNode(t *testing.T, dir string, paths []string) string {
	compile := []string{"--format=cjs", "--target=es2022", "--outbase=.", "--outdir=.", "--log-level=error"}
	for _, path := range paths {
		if filepath.Ext(path) == ".ts" {
			compile = append(compile, path)
		}
	}
	output(t, dir, "esbuild", compile...)
	return output(t, dir, "node", append([]string{"run.js"}, paths...)...)
}

// runGo builds one binary, with the dependencies of this project.
func runGo(t *testing.T, dir string, paths []string) string {
	const module = "example.com/outside"
	moduleLine := regexp.MustCompile(`(?m)^module .*`)
	writeFile(t, filepath.Join(dir, "go.mod"), moduleLine.ReplaceAllString(readFile(t, "../../../go.mod"), "module "+module))
	writeFile(t, filepath.Join(dir, "go.sum"), readFile(t, "../../../go.sum"))
	var imports, calls strings.Builder
	for i, path := range paths {
		folder := filepath.Base(filepath.Dir(path))
		fmt.Fprintf(&imports, "import p%d %q\n", i, module+"/"+folder)
		fmt.Fprintf(&calls, "run(%q, p%d.Result)\n", strings.TrimSuffix(folder, ".d"), i)
	}
	writeFile(t, filepath.Join(dir, "run", "main.go"), fmt.Sprintf("package main\n%sfunc main() {\n%s}\n", &imports, &calls))
	return output(t, dir, "go", "run", "-trimpath", "./run")
}

func output(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "NODE_PATH="+dir)
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	t.Log(stderr.String())
	return string(stdout)
}
