package cdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

func TestSourceOfAsset(t *testing.T) {
	const (
		node, python = "nodejs22.x", "python3.13"
		projen       = `{"tasks": {"bundle": {"steps": [{"exec": "esbuild --bundle src/other.ts --outfile=\"assets/a/index.js\""}]}}}`
	)
	for _, c := range []struct {
		name, asset, runtime, handler string
		files                         string // paths, separated by spaces
		recipe, recipeText            string
		want                          string // "" if the asset is its own source, or has none
	}{
		{"plain JavaScript", "fn", node, "index.handler", "fn/index.js", "", "", ""},
		{"JavaScript in lib", "lib/fn", node, "index.handler", "lib/fn/index.js src/fn/index.js", "", "", ""},
		{"uncompiled", "fn", node, "index.handler", "fn/index.ts", "", "", "fn/index.ts"},
		{"compiled in place", "fn", node, "index.handler", "fn/index.ts fn/index.js", "", "", "fn/index.ts"},
		{"built", "dist/fn", node, "a/b.handler", "dist/fn/a/b.js src/fn/a/b.ts", "", "", "src/fn/a/b.ts"},
		{"a bundle's directory", "assets/a.lambda", node, "index.handler", "src/a.lambda.ts", "", "", "src/a.lambda.ts"},
		{"an archive", "build/fn.zip", node, "index.handler", "src/fn/index.ts", "", "", "src/fn/index.ts"},
		{"a projen task", "assets/a", node, "index.handler", "src/a.ts src/other.ts", ".projen/tasks.json", projen, "src/other.ts"},
		{"a script", "out", node, "b.handler", "x/a.ts x/b.ts", "package.json", `{"scripts": {"b": "tsc && esbuild x/a.ts x/b.ts --outdir=out"}}`, "x/b.ts"},
		{"a broken recipe", "assets/a", node, "index.handler", "src/a.ts", ".projen/tasks.json", "{", "src/a.ts"},
		{"no source", "dist/fn", node, "index.handler", "src/other/index.ts", "", "", ""},
		{"Python", "build/fn", python, "pkg.main.run", "src/fn/pkg/main.py", "", "", "src/fn"},
		{"Python's archive", "fn.zip", python, "index.handler", "fn/index.py", "", "", "fn"},
		{"Python that is there", "build/fn", python, "index.handler", "build/fn/index.py src/fn/index.py", "", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			root := t.TempDir()
			for _, name := range strings.Fields(c.files) {
				write(t, filepath.Join(root, name), "")
			}
			if c.recipe != "" {
				write(t, filepath.Join(root, c.recipe), c.recipeText)
			}
			b := newBuilder(&Synthesis{Config: Config{Store: source.NewStore(), WorkingDirs: []string{root}}})
			got := ""
			if code, ok := b.sourceOfAsset(filepath.Join(root, c.asset), &model.Function{Runtime: known(c.runtime), Handler: known(c.handler)}); ok {
				if got = paths.Rel(root, code.Dir); code.Entry != "" {
					got = paths.Rel(root, code.Entry)
				}
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
