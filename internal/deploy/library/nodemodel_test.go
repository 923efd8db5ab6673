package library

import (
	"io/fs"
	"testing"

	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/source"
)

func TestNodeModelsLower(t *testing.T) {
	names, _ := fs.Glob(nodeModelFiles, "npm/*.js")
	if len(names) == 0 {
		t.Fatal("there are no models")
	}
	for _, name := range names {
		code, _ := nodeModelFiles.ReadFile(name)
		if _, err := js.LowerFor(js.Target{Format: js.CommonJS}, name, &source.Text{Content: string(code)}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
