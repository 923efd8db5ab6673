//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestAnOpenLogKeepsItsContent(t *testing.T) {
	dir := t.TempDir()
	log, err := os.OpenFile(filepath.Join(dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	_, err = log.WriteString("earlier\n")
	link := filepath.Join(dir, "link")
	if err := errors.Join(err, os.Symlink(fmt.Sprintf("/dev/fd/%d", log.Fd()), link), Write(link, []byte("report\n")), log.Close()); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(log.Name()); string(got) != "earlier\nreport\n" {
		t.Errorf("the log holds %q", got)
	}
}
