//go:build integration

package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNeovim(t *testing.T) {
	settings := filepath.Join(projectRoot, "editors", "neovim", "crlint.lua")
	if !strings.Contains(readFile(t, projectRoot, "docs", "install.md"), readFile(t, settings)) {
		t.Error("docs/install.md does not show the lines that are tested")
	}
	dir, home := soundProject(t, map[string]string{"stack.yaml": seedTemplate, ".git/HEAD": ""}), t.TempDir()
	in(dir, "nvim", "--headless", "-n", "-i", "NONE", "-u", settings, "-l", filepath.Join(projectRoot, "integration", "testdata", "neovim.lua")).
		with("PATH="+filepath.Dir(crlintBinary(t))+string(filepath.ListSeparator)+os.Getenv("PATH"), "XDG_STATE_HOME="+home, "XDG_CACHE_HOME="+home).
		expect(t, 0, "all steps passed")
	if readFile(t, dir, "stack.yaml") != seedTemplate {
		t.Error("the template was saved, so the test did not show that buffers are read")
	}
}
