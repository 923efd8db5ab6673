//go:build integration

// Package integration runs crlint with the real programs that it works beside.
// `.ci/run tools` installs them; a test whose program is missing fails.
package integration

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var (
	projectRoot string // the top of the module
	scratch     string // a directory that lasts for all tests
)

func TestMain(m *testing.M) {
	if err := setUp(); err != nil {
		log.Fatal(err)
	}
	status := m.Run()
	if err := os.RemoveAll(scratch); err != nil {
		log.Print(err)
	}
	os.Exit(status)
}

func setUp() (err error) {
	if projectRoot, err = filepath.Abs(".."); err != nil {
		return err
	}
	if scratch, err = os.MkdirTemp("", "crlint-integration"); err != nil {
		return err
	}
	tools := cmp.Or(os.Getenv("CRLINT_CI_TOOLS"), filepath.Join(projectRoot, ".ci", "tools"))
	path := []string{filepath.Join(tools, "bin"), filepath.Join(tools, "npm", "node_modules", ".bin"), os.Getenv("PATH")}
	return errors.Join(
		os.Setenv("PATH", strings.Join(path, string(filepath.ListSeparator))),
		os.Setenv("AWS_EC2_METADATA_DISABLED", "true"),
	)
}

var buildOnce = sync.OnceValues(func() (string, error) {
	build := exec.Command("go", "build", "-o", filepath.Join(scratch, "bin")+string(filepath.Separator), "./cmd/crlint")
	build.Dir = projectRoot
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building crlint: %w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(scratch, "bin", "crlint"))
})

// crlintBinary returns the path of crlint, which is built once.
func crlintBinary(t testing.TB) string {
	t.Helper()
	path, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// program returns the path of a program on PATH.
func program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; `.ci/run tools` installs it", err)
	}
	return path
}

// nodeModules returns the node_modules directory that holds the packages of .ci/package.json.
func nodeModules(t testing.TB) string {
	t.Helper()
	return filepath.Dir(filepath.Dir(program(t, "sarif-multitool")))
}

// A command is a program to run.
type command struct {
	dir  string
	env  []string // added to the environment of the test
	argv []string
}

// An outcome is how a command ended.
type outcome struct {
	stdout, stderr string
	status         int
}

func (o outcome) output() string { return o.stdout + o.stderr }

// run fails the test only if the program cannot be started.
func (c command) run(t testing.TB) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program(t, c.argv[0]), c.argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = c.dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), c.env...)
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%s: %v", c.argv[0], err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// expect runs the command, and fails the test unless it has the exit status and prints each text.
func (c command) expect(t testing.TB, status int, texts ...string) outcome {
	t.Helper()
	got := c.run(t)
	if got.status != status {
		t.Fatalf("%s: exit status %d, want %d\n%s", strings.Join(c.argv, " "), got.status, status, got.output())
	}
	for _, text := range texts {
		if !strings.Contains(got.output(), text) {
			t.Fatalf("%s: the output lacks %q\n%s", strings.Join(c.argv, " "), text, got.output())
		}
	}
	return got
}

// in returns a command that runs in dir.
func in(dir string, argv ...string) command { return command{dir: dir, argv: argv} }

// with returns the command with more NAME=value pairs in its environment.
func (c command) with(env ...string) command {
	c.env = append(c.env[:len(c.env):len(c.env)], env...)
	return c
}

// A jsonReport is the output of --format json.
type jsonReport struct {
	Findings   []jsonFinding
	Unanalysed []struct {
		Resource jsonPlace
		Reason   string
	}
	Errors []struct{ File, Message string }
}

type jsonFinding struct {
	Rule, Severity, Message, Help string
	Location                      jsonPlace
	Resources                     []jsonPlace
}

// A jsonPlace is a location, or a resource with its ID.
type jsonPlace struct {
	ID, Path, File string
	Line, Column   int
}

// lintJSON runs crlint in dir, and fails the test if an input could not be read.
func lintJSON(t testing.TB, dir string, args ...string) jsonReport {
	t.Helper()
	got := in(dir, append([]string{crlintBinary(t), "--format=json", "--fail-on=never"}, args...)...).expect(t, 0)
	var report jsonReport
	if err := json.Unmarshal([]byte(got.stdout), &report); err != nil {
		t.Fatalf("%v\n%s", err, got.output())
	}
	return report
}

// writeFiles writes files below dir, by slash-separated path, and returns dir.
func writeFiles(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// readFile returns the content of the file at the joined path.
func readFile(t testing.TB, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// copyDir copies a directory of the project, by slash-separated path, to a new one.
func copyDir(t testing.TB, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(projectRoot, name))); err != nil {
		t.Fatal(err)
	}
	return dir
}
