package assembly

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A sample is a private copy of an app in testdata, with its cdk.out.
type sample struct {
	*testing.T
	dir string
}

var longAgo = time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)

func copyOf(t *testing.T, name string) sample {
	s := sample{t, t.TempDir()}
	s.must(os.CopyFS(s.dir, os.DirFS(filepath.Join("../../../testdata/assemblies", name))))
	s.must(filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, longAgo, longAgo) }))
	return s
}

func (s sample) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// path returns the first file that matches a pattern.
func (s sample) path(pattern string) string {
	s.Helper()
	matches, _ := filepath.Glob(filepath.Join(s.dir, pattern))
	if len(matches) == 0 {
		s.Fatalf("nothing matches %s", pattern)
	}
	return matches[0]
}

func (s sample) read(pattern string) string {
	raw, err := os.ReadFile(s.path(pattern))
	s.must(err)
	return string(raw)
}

func (s sample) write(name, content string) {
	path := paths.Abs(s.dir, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(content), 0o644))
	s.must(os.Chtimes(path, longAgo, longAgo))
}

func (s sample) replace(pattern, old, replacement string) {
	s.Helper()
	content := s.read(pattern)
	if !strings.Contains(content, old) {
		s.Fatalf("%s lacks %q", pattern, old)
	}
	s.write(s.path(pattern), strings.ReplaceAll(content, old, replacement))
}

func (s sample) load() *Assembly {
	store := source.NewStore()
	s.Cleanup(func() { _ = store.Close() })
	return Load(store, filepath.Join(s.dir, "cdk.out"))
}

func (s sample) resource(a *Assembly, id string) *model.Resource {
	s.Helper()
	i := slices.IndexFunc(a.Resources, func(r *model.Resource) bool { return r.ID == id })
	if i < 0 {
		s.Fatalf("there is no resource %s; errors: %v", id, a.Errors)
	}
	return a.Resources[i]
}

func (s sample) where(span source.Span) string {
	return fmt.Sprintf("%s:%d", paths.Rel(s.dir, span.Path()), span.Position().Line)
}

func (s sample) expect(got, want string) {
	s.Helper()
	if got != want {
		s.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// entryOf returns the span of some text in a file of a resource's handler, as the evaluator would see it.
func (s sample) entryOf(a *Assembly, id, name, text string) source.Span {
	s.Helper()
	code := s.resource(a, id).Providers[0].Handler.Code
	file, err := a.store.Read(filepath.Join(code.Dir, name), source.MaxHandlerSize)
	s.must(err)
	file = code.Committed(file)
	start := strings.Index(file.Content, text)
	if start < 0 {
		s.Fatalf("%s lacks %q", name, text)
	}
	return source.Span{File: file, Start: start, End: start + len(text)}
}
