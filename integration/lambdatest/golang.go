package lambdatest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/mod/modfile"
)

const lambdaGoModule = "github.com/aws/aws-lambda-go"

var missingPackage = regexp.MustCompile(`(?:no required module provides|cannot find module providing) package ([^\s;:]+)`)

// prepareGo builds a handler with the libraries of testdata/go. Of its own go.mod, it keeps the
// module's path and the version of aws-lambda-go.
func prepareGo(t testing.TB, f *deployedFunction) (launch, error) {
	dir, libraries := f.taskDir(), filepath.Join(projectRoot(), "integration", "lambdatest", "testdata", "go")
	own, ownErr := readGoMod(dir)
	pinned, pinnedErr := readGoMod(libraries)
	sums, sumsErr := os.ReadFile(filepath.Join(libraries, "go.sum"))
	if err := errors.Join(ownErr, pinnedErr, sumsErr); err != nil {
		return launch{}, err
	}
	path := own.Module.Mod.Path
	err := errors.Join(
		pinned.AddModuleStmt(path),
		writeFile(filepath.Join(dir, "go.mod"), modfile.Format(pinned.Syntax)),
		writeFile(filepath.Join(dir, "go.sum"), sums),
		copyLauncher("launch.go.txt", filepath.Join(dir, "lambdatestlaunch", "launch.go")),
		writeFile(filepath.Join(dir, "lambdatestlaunch.go"), fmt.Appendf(nil, "package main\n\nimport _ %q\n", path+"/lambdatestlaunch")),
	)
	if version := lambdaGoVersion(own); err == nil && version != "" && version != lambdaGoVersion(pinned) {
		err = runGo(t, dir, "get", lambdaGoModule+"@"+version)
	}
	binary := filepath.Join(f.root, "bootstrap")
	if err == nil {
		err = runGo(t, dir, "build", "-trimpath", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s -w", "-o", binary, ".")
	}
	return launch{argv: []string{binary}}, err
}

func readGoMod(dir string) (*modfile.File, error) {
	path := filepath.Join(dir, "go.mod")
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := modfile.Parse(path, content, nil)
	if err == nil && file.Module == nil {
		err = fmt.Errorf("%s names no module", path)
	}
	return file, err
}

func lambdaGoVersion(file *modfile.File) string {
	for _, require := range file.Require {
		if require.Mod.Path == lambdaGoModule {
			return require.Mod.Version
		}
	}
	return ""
}

func runGo(t testing.TB, dir string, args ...string) error {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=")
	output, err := cmd.CombinedOutput()
	if missing := missingPackage.FindSubmatch(output); missing != nil {
		return &UnrunnableError{fmt.Sprintf("it imports %s, which is not in lambdatest/testdata/go/go.mod", missing[1])}
	}
	if err != nil {
		return fmt.Errorf("go %s: %w\n%s", args[0], err, output)
	}
	return nil
}
