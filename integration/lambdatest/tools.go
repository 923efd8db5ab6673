package lambdatest

import (
	"cmp"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

//go:embed launch
var launchers embed.FS

// projectRoot is the top of the module that the tests run in.
var projectRoot = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".ci", "run")); err == nil {
			break
		}
	}
	return dir
})

// tool returns the path of something that .ci/run installs.
func tool(t testing.TB, path ...string) string {
	t.Helper()
	tools := cmp.Or(os.Getenv("CRLINT_CI_TOOLS"), filepath.Join(projectRoot(), ".ci", "tools"))
	full := filepath.Join(tools, filepath.Join(path...))
	if _, err := os.Stat(full); err != nil {
		t.Fatalf("%v; `.ci/run tools` installs it", err)
	}
	return full
}

// copyLauncher copies a file of launch to a path.
func copyLauncher(name, path string) error {
	code, err := launchers.ReadFile("launch/" + name)
	if err != nil {
		return err
	}
	return writeFile(path, code)
}

func writeFile(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600))
}

// linkLibraries makes the folder to, with a link to each wanted entry of the folder from.
func linkLibraries(from, to string, isWanted func(name string) bool) error {
	entries, err := os.ReadDir(from)
	errs := []error{err, os.MkdirAll(to, 0o750)}
	for _, entry := range entries {
		if isWanted(entry.Name()) {
			errs = append(errs, os.Symlink(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
	}
	return errors.Join(errs...)
}
