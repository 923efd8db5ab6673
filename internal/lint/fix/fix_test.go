package fix

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path string, raw []byte) *source.File {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o750))
	must(t, os.WriteFile(path, raw, 0o600))
	return source.NewFile(path, raw)
}

func replace(file *source.File, start, end int, text string) diag.Finding {
	return diag.Finding{Fix: &diag.Fix{Edits: []source.Edit{{Span: source.Span{File: file, Start: start, End: end}, Text: text}}}}
}

func TestApplyKeepsTheEncoding(t *testing.T) {
	for encoding := source.UTF8; encoding <= source.UTF16BEWithoutBOM; encoding++ {
		before, _ := encoding.Encode("a: é\r\n")
		want, _ := encoding.Encode("b: 1\r\na: é\r\n")
		file := save(t, filepath.Join(t.TempDir(), "t.yaml"), before)
		must(t, Plan([]diag.Finding{replace(file, 0, 0, "b: 1\r\n")})[0].Apply())
		if got, _ := os.ReadFile(file.Path); !bytes.Equal(got, want) {
			t.Errorf("encoding %d: got %q, want %q", encoding, got, want)
		}
	}
}

func TestApplyKeepsModeAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and links")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "t.yaml"), filepath.Join(dir, "link.yaml")
	save(t, target, []byte("a"))
	must(t, os.Chmod(target, 0o750))
	must(t, os.Symlink("t.yaml", link))
	must(t, Plan([]diag.Finding{replace(source.NewFile(link, []byte("a")), 1, 1, "b")})[0].Apply())
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	entries, _ := os.ReadDir(dir)
	if _, err := os.Readlink(link); err != nil || string(content) != "ab" || info.Mode() != 0o750 || len(entries) != 2 {
		t.Errorf("link: %v, content %q, mode %v, entries %v", err, content, info.Mode(), entries)
	}
}

func TestApplyRefuses(t *testing.T) {
	dir := t.TempDir()
	changed := save(t, filepath.Join(dir, "changed"), []byte("old"))
	save(t, changed.Path, []byte("new"))
	readOnly := save(t, filepath.Join(dir, "locked"), []byte("a"))
	must(t, os.Chmod(readOnly.Path, 0o400))
	loneSurrogate := save(t, filepath.Join(dir, "utf16"), []byte("\xff\xfea\x00\x00\xd8b\x00"))
	for file, want := range map[*source.File]string{changed: "changed while", readOnly: "read-only", loneSurrogate: "not valid"} {
		if err := Plan([]diag.Finding{replace(file, 0, 0, "x")})[0].Apply(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file.Path, err, want)
		}
	}
}

func TestPlan(t *testing.T) {
	dir := t.TempDir()
	file := save(t, filepath.Join(dir, "t.yaml"), []byte("abcdef\n"))
	synthesized := save(t, filepath.Join(dir, "cdk.out", "App.template.json"), []byte("{}"))
	changes := Plan([]diag.Finding{
		replace(file, 4, 4, "1"),
		replace(file, 4, 4, "1"), // the same edit is made once
		replace(file, 4, 4, "2"), // these two conflict with it
		replace(file, 3, 5, "3"),
		replace(file, 0, 1, "A"),
		replace(synthesized, 1, 1, "x"),
		{},
	})
	if len(changes) != 1 || changes[0].Fixes != 3 {
		t.Fatalf("got %+v", changes)
	}
	const want = "--- a/t.yaml\n+++ b/t.yaml\n@@ -1 +1 @@\n-abcdef\n+Abcd1ef\n"
	if got, err := changes[0].Diff(dir); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}
