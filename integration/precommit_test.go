//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// git runs without the user's settings.
func git(t *testing.T, dir string, args ...string) command {
	t.Helper()
	return in(dir, append([]string{"git", "-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...).
		with("GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
}

// commitAll makes dir a repository with one commit, and returns its hash.
func commitAll(t *testing.T, dir string) string {
	t.Helper()
	git(t, dir, "init", "--quiet").expect(t, 0)
	git(t, dir, "add", "--all").expect(t, 0)
	git(t, dir, "commit", "--quiet", "--message=Start").expect(t, 0)
	return strings.TrimSpace(git(t, dir, "rev-parse", "HEAD").expect(t, 0).stdout)
}

// copyProject copies the work tree as it is now, without what git ignores.
func copyProject(t *testing.T) string {
	t.Helper()
	files := map[string]string{}
	listed := in(projectRoot, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").expect(t, 0).stdout
	for name := range strings.SplitSeq(listed, "\x00") {
		if info, err := os.Stat(filepath.Join(projectRoot, name)); err == nil && info.Mode().IsRegular() {
			files[name] = readFile(t, projectRoot, name)
		}
	}
	return writeFiles(t, t.TempDir(), files)
}

func TestPreCommit(t *testing.T) {
	hooks := copyProject(t)
	revision := commitAll(t, hooks)
	// pre-commit gives the hook a GOPATH of its own, which would download and compile every module again.
	modules := "GOMODCACHE=" + strings.TrimSpace(in(hooks, "go", "env", "GOMODCACHE").expect(t, 0).stdout)

	for hook, path := range map[string]string{
		"crlint":        os.Getenv("PATH"),
		"crlint-system": filepath.Dir(crlintBinary(t)) + string(filepath.ListSeparator) + os.Getenv("PATH"),
	} {
		t.Run(hook, func(t *testing.T) {
			env := []string{"PRE_COMMIT_HOME=" + t.TempDir(), "PATH=" + path, modules}
			dir := soundProject(t, map[string]string{
				".pre-commit-config.yaml": fmt.Sprintf("repos:\n  - repo: file://%s\n    rev: %s\n    hooks:\n      - id: %s\n", filepath.ToSlash(hooks), revision, hook),
			})
			commitAll(t, dir)
			in(dir, "pre-commit", "install").with(env...).with("GIT_CONFIG_GLOBAL="+os.DevNull).expect(t, 0)
			commit := func(name, content string, status int, texts ...string) {
				t.Helper()
				writeFiles(t, dir, map[string]string{name: content})
				git(t, dir, "add", "--all").expect(t, 0)
				git(t, dir, "commit", "--message=Edit").with(env...).expect(t, status, texts...)
			}
			commit("README.md", "# Seeder\n", 0, "Skipped")
			commit("seeder/index.py", muteHandler, 1, "seeder/index.py:", "[missing-response]")
			commit("seeder/index.py", soundHandler+"# mended\n", 0, "Passed")
			commit("other.template", seedTemplate, 1, "other.template:", "[missing-service-timeout]")
		})
	}
}
