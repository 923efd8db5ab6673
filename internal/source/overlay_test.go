package source

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOverlayHidesAndAddsFiles(t *testing.T) {
	dir := t.TempDir()
	edited, added := filepath.Join(dir, "b.py"), filepath.Join(dir, "a.py")
	if err := os.WriteFile(edited, []byte("saved"), 0o600); err != nil {
		t.Fatal(err)
	}
	store := NewStoreWithOverlay(Overlay{edited: []byte("being typed"), added: []byte("new")})
	for path, want := range map[string]string{edited: "being typed", added: "new"} {
		if file, err := store.Read(path, MaxHandlerSize); err != nil || file.Content != want || !store.IsFile(path) {
			t.Errorf("%s: got %v, %v; want %q", path, file, err, want)
		}
	}
	entries, err := store.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if want := []string{"a.py", "b.py"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %v, %v; want %v", names, err, want)
	}
}
