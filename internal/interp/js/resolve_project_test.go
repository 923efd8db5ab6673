package js_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/source"
)

const monorepo = `
-- .git/HEAD --
-- package.json --
{"workspaces": ["packages/*"]}
-- tsconfig.base.json --
{
  // Comments and trailing commas are allowed.
  "compilerOptions": {"baseUrl": "shared", "paths": {"@/*": ["gone/*", "*"], "@/deep/*": ["other/*"], "@/exact": ["other/b"],},},
}
-- shared/a.ts --
-- shared/exact.ts --
-- shared/deep/b.ts --
-- shared/other/b.ts --
-- app/tsconfig.json --
{"extends": ["@tsconfig/node22", "../tsconfig.base"]}
-- app/package.json --
{"imports": {"#own/*": {"default": "./dist/own/*.js"}}, "dependencies": {"aliased": "file:../elsewhere"}}
-- app/both.ts --
-- app/both.js --
-- app/dir/index.ts --
-- app/data.json --
-- app/src/own/c.ts --
-- app/node_modules/installed/package.json --
{"name": "installed"}
-- app/node_modules/installed/index.js --
-- elsewhere/index.js --
-- packages/built/package.json --
{"name": "@corp/built", "main": "lib/main.js"}
-- packages/built/lib/main.js --
-- packages/built/src/main.ts --
-- packages/built/src/inner.ts --
-- packages/mapped/package.json --
{"name": "mapped", "scripts": 3, "exports": {".": {"types": "./dist/entry.d.ts"}, "./tools/*": "./dist/kit/*.js"}}
-- packages/mapped/src/entry.ts --
-- packages/mapped/src/kit/d.ts --
-- loop/tsconfig.json --
{"extends": "./tsconfig.json", "compilerOptions": {"paths": {"e": ["./e"]}}}
-- loop/e.ts --
-- broken/tsconfig.json --
{"compilerOptions":
`

func writeMonorepo(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(monorepo)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestResolver(t *testing.T) {
	root := writeMonorepo(t)
	resolver := js.NewResolver(source.NewStore())
	for _, c := range []struct{ from, specifier, want string }{
		{"app", "./both", "app/both.ts"},
		{"app", "./both.js", "app/both.ts"},
		{"app", "./dir", "app/dir/index.ts"},
		{"app", "./data", "app/data.json"},
		{"app", "./missing", ""},
		{"app/dir", "@/a", "shared/a.ts"},
		{"app", "@/deep/b", "shared/other/b.ts"},
		{"app", "@/exact", "shared/other/b.ts"},
		{"app", "deep/b", "shared/deep/b.ts"},
		{"app/dir", "#own/c", "app/src/own/c.ts"},
		{"app", "#other", ""},
		{"app", "aliased", "elsewhere/index.js"},
		{"app", "@corp/built", "packages/built/src/main.ts"},
		{"app", "@corp/built/lib/inner", "packages/built/src/inner.ts"},
		{"app", "mapped", "packages/mapped/src/entry.ts"},
		{"app", "mapped/tools/d", "packages/mapped/src/kit/d.ts"},
		{"app", "installed", ""},
		{"app", "node:path", ""},
		{"app", "", ""},
		{"loop", "e", "loop/e.ts"},
		{"broken", "mapped", "packages/mapped/src/entry.ts"},
	} {
		got := resolver.Resolve(filepath.Join(root, c.from, "main.ts"), c.specifier)
		if got = filepath.ToSlash(strings.TrimPrefix(got, root+string(filepath.Separator))); got != c.want {
			t.Errorf("%q from %s leads to %q, want %q", c.specifier, c.from, got, c.want)
		}
	}
}

func TestManifestLimits(t *testing.T) {
	for name, content := range map[string]string{
		"deep":  strings.Repeat("[", 500_000),
		"large": `{"name": "a"}` + strings.Repeat(" ", 2<<20),
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "package.json"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := js.ReadManifest(source.NewStore(), dir); ok {
			t.Errorf("the %s manifest was read", name)
		}
	}
}

// FuzzResolver checks that any tsconfig.json and package.json lead an import to a file that exists, or to none.
func FuzzResolver(f *testing.F) {
	root := writeMonorepo(f)
	for _, file := range txtar.Parse([]byte(monorepo)).Files {
		for _, specifier := range []string{"@/a", "#own/c", "mapped/tools/d", "aliased"} {
			if strings.HasSuffix(file.Name, ".json") {
				f.Add(file.Data, specifier)
			}
		}
	}
	f.Fuzz(func(t *testing.T, content []byte, specifier string) {
		store := source.NewStore()
		for _, name := range []string{"app/tsconfig.json", "app/package.json", "packages/mapped/package.json"} {
			store.Add(filepath.Join(root, name), content)
		}
		if file := js.NewResolver(store).Resolve(filepath.Join(root, "app", "main.ts"), specifier); file != "" && !store.IsFile(file) {
			t.Fatalf("%q leads to %s, which is no file", specifier, file)
		}
	})
}
