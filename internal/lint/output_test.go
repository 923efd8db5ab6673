package lint

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/lint/config"
)

// A hard link is, on every system, what a name in another case is on Windows and macOS.
func TestReportDoesNotReplaceAnInputUnderAnotherName(t *testing.T) {
	input, settings := filepath.Join(t.TempDir(), "stack.yaml"), config.Default()
	settings.Output = filepath.Join(t.TempDir(), "report")
	if err := errors.Join(os.WriteFile(input, []byte("Resources:\n  Seed:\n    Type: Custom::Seed\n"), 0o644), os.Link(input, settings.Output)); err != nil {
		t.Fatal(err)
	}
	if _, err := Run(t.Context(), Options{Paths: []string{input}, Config: settings}); err == nil || !strings.Contains(err.Error(), "would overwrite") {
		t.Errorf("the error is %v", err)
	}
}
