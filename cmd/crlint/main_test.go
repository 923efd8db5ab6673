package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/crlint/crlint/internal/source"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"crlint": main}) }

// TestScripts runs the scripts of testdata/script against the program, as a process of its own.
// In them, $REPO is the top of this repository.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	// Scripts have no home directory, but those that load a Go app share the user's modules.
	var goEnv map[string]string
	settings, err := exec.CommandContext(t.Context(), "go", "env", "-json", "GOPATH", "GOMODCACHE", "GOCACHE", "GOPROXY", "GOSUMDB", "GOFLAGS").Output()
	if err := errors.Join(err, json.Unmarshal(settings, &goEnv)); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repo, "testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "field": field, "replace": replace, "copydir": copyDir, "utf16": toUTF16, "age": age,
		},
	})
}

// exits STATUS PROGRAM [ARG...] runs a program and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// field FILE PATH JSON checks the value at a dotted path of a JSON file. A last step "#" is a list's length.
func field(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		switch within := value.(type) {
		case map[string]any:
			value = within[step]
		case []any:
			if i, err := strconv.Atoi(step); step == "#" {
				value = len(within)
			} else if err == nil && i < len(within) {
				value = within[i]
			} else {
				ts.Fatalf("%s has no item %s", args[1], step)
			}
		default:
			ts.Fatalf("%s has no %s", args[1], step)
		}
	}
	if got, _ := json.Marshal(value); string(got) != args[2] {
		ts.Fatalf("%s is %s, want %s", args[1], got, args[2])
	}
}

// replace FILE OLD NEW edits a file. OLD and NEW may hold \n.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content, old := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n")
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	content = strings.Replace(content, old, strings.ReplaceAll(args[2], `\n`, "\n"), 1)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o600))
}

// copydir FROM TO copies a directory tree.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// utf16 FILE... saves files as Windows PowerShell does: UTF-16 with CRLF.
func toUTF16(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args {
		raw, err := source.UTF16LE.Encode(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n"))
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), raw, 0o600))
	}
}

// age DIR HOURS dates all that a directory holds back by some hours.
func age(ts *testscript.TestScript, _ bool, args []string) {
	hours, err := strconv.Atoi(args[1])
	ts.Check(err)
	then := time.Now().Add(-time.Duration(hours) * time.Hour)
	ts.Check(filepath.WalkDir(ts.MkAbs(args[0]), func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, then, then))
	}))
}
