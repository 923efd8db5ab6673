//go:build integration

package integration

import (
	"path/filepath"
	"strings"
	"testing"
)

// install runs `go install` and returns the path of the binary.
func install(t *testing.T, env ...string) string {
	t.Helper()
	bin := t.TempDir()
	in(projectRoot, "go", "install", "./cmd/crlint").with("GOBIN="+bin).with(env...).expect(t, 0)
	return filepath.Join(bin, "crlint")
}

func TestInstalledBinaryNeedsNothingElse(t *testing.T) {
	crlint := install(t)
	dir := soundProject(t, map[string]string{"seeder/index.py": muteHandler})
	in(dir, crlint).with("PATH=").expect(t, 1, "seeder/index.py:", "[missing-response]")
	in(dir, crlint, "rules", "missing-response").with("PATH=").expect(t, 0, "missing-response")
	in(t.TempDir(), crlint, dir).with("PATH=").expect(t, 1, "[missing-response]")
}

func TestBuildWithoutCgoSaysWhatItLacks(t *testing.T) {
	crlint := install(t, "CGO_ENABLED=0")
	in(soundProject(t, map[string]string{"stack.yaml": seedTemplate}), crlint).expect(t, 2, "C compiler", "[missing-service-timeout]")

	withoutHandler := strings.Replace(soundTemplate, "!GetAtt Seeder.Arn", "!ImportValue Seeder", 1)
	in(writeFiles(t, t.TempDir(), map[string]string{"stack.yaml": withoutHandler}), crlint).expect(t, 0)
}
