//go:build integration

package integration

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// releaseStubs stand in for two programs of the workflow. This gh only prints its arguments. This
// micromamba runs the command from PATH, and leaves out --all, which takes too long for a test.
var releaseStubs = map[string]string{
	"gh":         `echo gh "$@"`,
	"micromamba": `shift 3; for word; do shift; [ "$word" = --all ] || set -- "$@" "$word"; done; exec "$@"`,
}

// TestRelease runs the release workflow once, and then uses what it made as each kind of user would.
func TestRelease(t *testing.T) {
	stubs := t.TempDir()
	for name, script := range releaseStubs {
		if err := os.WriteFile(filepath.Join(stubs, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	r := newRunner(t, copyProject(t))
	in(r.workspace, "chmod", "+x", "packaging/build").expect(t, 0)
	r.env = append(r.env, "GITHUB_REF_NAME=v1.2.3", "npm_config_prefer_offline=true", "PATH="+stubs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	jobs := readDefinition(t, ".github/workflows/release.yml").Jobs
	archive := "crlint_v1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH + ".tar.gz"
	if r.run(t, slices.Concat(jobs["build"].Steps, jobs["try"].Steps, jobs["publish"].Steps)) != 0 || !strings.Contains(r.log, archive+" checksums.txt") {
		t.Fatal(r.log)
	}
	dist := filepath.Join(r.workspace, "dist")
	in(dist, "sha256sum", "--check", "checksums.txt").expect(t, 0, archive, ".whl", ".tgz", ".vsix")

	t.Run("npm", func(t *testing.T) { testNpmPackage(t, dist) })
	t.Run("pip", func(t *testing.T) { testWheel(t, dist) })
	t.Run("extension", func(t *testing.T) { testExtensionPackage(t, dist) })
	t.Run("Action", func(t *testing.T) { testActionDownloads(t, dist, archive) })
}

func matching(t *testing.T, pattern ...string) []string {
	t.Helper()
	found, err := filepath.Glob(filepath.Join(pattern...))
	if err != nil || len(found) == 0 {
		t.Fatalf("nothing matches %q: %v", pattern, err)
	}
	return found
}

// pathWithOnly returns a setting of PATH with some programs, and so without Go or a C compiler.
func pathWithOnly(t *testing.T, names ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		if err := os.Symlink(program(t, name), filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	return "PATH=" + dir
}

func expectLicences(t *testing.T, path string) {
	t.Helper()
	licences := readFile(t, path)
	for _, want := range []string{"The Go Authors", "tree-sitter-python", "src/unicode/LICENSE", "github.com/spf13/cobra", "Apache License", "internal/aws/NOTICE"} {
		if !strings.Contains(licences, want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
}

func testNpmPackage(t *testing.T, dist string) {
	path, dir := pathWithOnly(t, "node", "npm", "sh"), copyDir(t, "examples/seed-database")
	writeFiles(t, dir, map[string]string{"package.json": "{}"})
	install := []string{"npm", "install", "--offline", "--no-audit", "--ignore-scripts"}
	in(dir, slices.Concat(install, matching(t, dist, "*.tgz"))...).with(path).expect(t, 0)
	in(dir, "npm", "exec", "--offline", "--no", "crlint").with(path).expect(t, 1, "seeder/index.mjs:", "[missing-response]")
	platformPackage := matching(t, dir, "node_modules", "@crlint", "*")[0]
	expectLicences(t, filepath.Join(platformPackage, "LICENSES.txt"))

	prefix := t.TempDir()
	in(dir, slices.Concat(install, []string{"--global", "--prefix", prefix}, matching(t, dist, "*.tgz"))...).with(path).expect(t, 0)
	in(dir, filepath.Join(prefix, "bin", "crlint"), "--version").with(path).expect(t, 0, "crlint v1.2.3")

	launcher := filepath.Join(dir, "node_modules", "crlint", "launcher.cjs")
	in(dir, "sh", "-c", `"$0" - <template.yaml`, launcher).with(path).expect(t, 1, "<stdin>", "[missing-response]")
	if err := os.RemoveAll(platformPackage); err != nil {
		t.Fatal(err)
	}
	in(dir, launcher).with(path).expect(t, 2, "@crlint/", "is not installed")
}

func testWheel(t *testing.T, dist string) {
	dir := copyDir(t, "examples/site-settings")
	in(dir, "python3", "-m", "venv", ".venv").expect(t, 0)
	bin := filepath.Join(dir, ".venv", "bin")
	in(dir, filepath.Join(bin, "pip"), "install", "--no-index", "--find-links", dist, "crlint").with("PATH="+bin).expect(t, 0)
	in(dir, filepath.Join(bin, "crlint"), "template.yaml").with("PATH="+bin).expect(t, 1, "[physical-id-churn]")
	expectLicences(t, matching(t, dir, ".venv/lib/*/site-packages/crlint-1.2.3.dist-info/licenses/LICENSES.txt")[0])

	in(dir, filepath.Join(bin, "pip"), "uninstall", "--yes", "crlint").expect(t, 0)
	if _, err := os.Stat(filepath.Join(bin, "crlint")); err == nil {
		t.Error("pip left the command behind")
	}
}

func testExtensionPackage(t *testing.T, dist string) {
	dir := t.TempDir()
	in(dir, "python3", "-m", "zipfile", "--extract", filepath.Join(dist, "crlint-1.2.3.vsix"), ".").expect(t, 0)
	for name, want := range map[string]string{
		"extension.vsixmanifest":      `Version="1.2.3"`,
		"extension/dist/extension.js": "crlint.restart",
		"extension/dist/LICENSES.txt": "vscode-languageclient",
	} {
		if !strings.Contains(readFile(t, dir, name), want) {
			t.Errorf("%s lacks %q", name, want)
		}
	}
}

func testActionDownloads(t *testing.T, dist, archive string) {
	releases := httptest.NewServer(http.StripPrefix("/owner/crlint/releases/download/v1.2.3/", http.FileServer(http.Dir(dist))))
	defer releases.Close()
	runAt := func(ref string, status int, log, version string) {
		t.Helper()
		r := newRunner(t, soundProject(t, map[string]string{"seeder/index.py": muteHandler}))
		r.env = append(r.env, "GITHUB_SERVER_URL="+releases.URL, "no_proxy=*", "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH])
		r.context["github.action_repository"], r.context["github.action_ref"] = "owner/crlint", ref
		if got := r.runAction(t, "crlint", nil); got != status || !strings.Contains(r.log, log) {
			t.Fatalf("at %s the status is %d, want %d and %q in the log\n%s", ref, got, status, log, r.log)
		}
		if binary := filepath.Join(r.temp, "crlint-bin", "crlint"); version != "" {
			in(r.temp, binary, "--version").expect(t, 0, version)
		} else if _, err := os.Stat(binary); err == nil {
			t.Error("a binary was unpacked")
		}
	}
	runAt("v1.2.3", 1, "missing-response", "v1.2.3")
	runAt("v9.9.9", 1, "built from source", "devel")
	writeFiles(t, dist, map[string]string{archive: "damaged"})
	runAt("v1.2.3", 1, "does not match the checksums", "")
}
