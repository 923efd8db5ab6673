package lsp

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/crlint/crlint/internal/source"
)

func TestEditLintsOnlyItsInputsFirst(t *testing.T) {
	c := start(t, map[string]string{"stack.yaml": sound, "seeder/index.py": soundHandler, "other.yaml": muteInline})
	cancelled := false
	s := &server{documents: map[string]*document{}, cancelRun: func() { cancelled = true }}
	w := s.addWorkspace(c.dir, c.dir)
	w.isFolder = true
	run := func(overlay source.Overlay, want string) {
		t.Helper()
		j := s.nextJob()
		if !slices.Equal(j.paths, []string{filepath.Join(c.dir, want)}) {
			t.Fatalf("the job lints %q, want %s", j.paths, want)
		}
		j.overlay = overlay
		w.accept(j, analyse(t.Context(), j, ""))
	}
	run(nil, ".")

	handler := filepath.Join(c.dir, "seeder", "index.py")
	if s.edited(handler); !cancelled {
		t.Error("the edit did not cancel the run")
	}
	run(nil, "stack.yaml")
	run(nil, ".")

	// Once the whole workspace contradicts the inputs alone, they are not tried again.
	s.edited(handler)
	run(nil, "stack.yaml")
	run(source.Overlay{handler: []byte(muteHandler)}, ".")
	s.edited(handler)
	run(nil, ".")
}

func TestSavedDocumentsAreReadFromDisk(t *testing.T) {
	c := start(t, map[string]string{"saved.py": "\uFEFFa", "edited.py": "a"})
	saved, edited, added := filepath.Join(c.dir, "saved.py"), filepath.Join(c.dir, "edited.py"), filepath.Join(c.dir, "new.py")
	overlay := source.Overlay{saved: []byte("a"), edited: []byte("b"), added: []byte("a")}
	if dropSaved(overlay); len(overlay) != 2 || overlay[saved] != nil {
		t.Errorf("the overlay is %q", overlay)
	}
}
