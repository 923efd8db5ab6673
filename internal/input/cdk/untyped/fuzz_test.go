package untyped_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/cdknode"
	"github.com/crlint/crlint/internal/input/cdk/cdkpython"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/source"
)

// maxFuzzedSize keeps the time for one input short.
const maxFuzzedSize = 16 << 10

func FuzzNode(f *testing.F)   { fuzzDialect(f, cdknode.New, "app.ts") }
func FuzzPython(f *testing.F) { fuzzDialect(f, cdkpython.New, "app.py") }

// fuzzDialect checks that no source makes the front end panic, and that each resource has a place in it.
func fuzzDialect(f *testing.F, newDialect func(*source.Store) untyped.Dialect, name string) {
	cases, _ := filepath.Glob(casesGlob) // the pattern is constant
	for _, path := range cases {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if filepath.Ext(file.Name) == filepath.Ext(name) && cdk.IsImportedBy(file.Data) {
				f.Add(file.Data)
			}
		}
	}
	path := filepath.Join(extract(f, &txtar.Archive{Files: []txtar.File{{Name: name}}}), name)
	f.Fuzz(func(t *testing.T, code []byte) {
		store := source.NewStore()
		file := store.Add(path, code[:min(len(code), maxFuzzedSize)])
		inventory := untyped.Load(t.Context(), store, newDialect(store), []string{path}, func(string) bool { return true })
		for _, input := range inventory.Unread {
			if strings.Contains(input.Reason, "could not be analysed") { // a panic that was recovered
				t.Fatal(input.Reason)
			}
		}
		for _, r := range inventory.Resources {
			if r.Span.File != file || r.Span.End > len(file.Content) || len(r.Providers) == 0 {
				t.Fatalf("%s has the place %v and %d providers", r.ID, r.Span, len(r.Providers))
			}
		}
	})
}

const entryPoints = `
-- cdk.json --
-- package.json --
{"scripts": {"synth": "tsc && node dist/bin/shop.js"}}
-- src/bin/shop.ts --
-- bin/app.ts --
-- bin/app.js --
-- main.mjs --
-- app.py --
-- src/shop/__main__.py --
-- infra/stack.py --
`

// commands holds the file that each app of a cdk.json runs.
var commands = map[string]string{
	"npx ts-node --prefer-ts-exts bin/app.ts":        "bin/app.ts",
	"npx ts-node -P tsconfig.json ./bin/app":         "bin/app.ts",
	"npx tsx 'bin/app.ts'":                           "bin/app.ts",
	"node bin/app.js":                                "bin/app.ts",
	"node --import tsx/esm main.mjs":                 "main.mjs",
	"npm run build && node dist/bin/shop.js":         "src/bin/shop.ts",
	"npm run --silent synth":                         "src/bin/shop.ts",
	"python3 app.py":                                 "app.py",
	"uv run --with boto3 app.py":                     "app.py",
	"poetry run python -m infra.stack":               "infra/stack.py",
	"PYTHONPATH=src .venv/bin/python -m shop --fast": "src/shop/__main__.py",
	"go mod download && go run .":                    "",
	"":                                               "",
}

func entryPoint(store *source.Store, settings cdk.Settings) string {
	return cdknode.New(store).EntryPoint(settings) + cdkpython.New(store).EntryPoint(settings)
}

func TestEntryPoint(t *testing.T) {
	dir := extract(t, txtar.Parse([]byte(entryPoints)))
	for command, want := range commands {
		got := entryPoint(source.NewStore(), cdk.Settings{Dir: dir, Command: command})
		if got = filepath.ToSlash(strings.TrimPrefix(got, dir+string(filepath.Separator))); got != want {
			t.Errorf("%q runs %q, want %q", command, got, want)
		}
	}
}

// FuzzSettings checks that any cdk.json names a file that exists, or none.
func FuzzSettings(f *testing.F) {
	dir := extract(f, txtar.Parse([]byte(entryPoints)))
	for command := range commands {
		f.Add([]byte(`{"app": "` + command + `", "context": {"flag": true, "list": [1]}}`))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		store := source.NewStore()
		store.Add(filepath.Join(dir, cdk.SettingsFile), content)
		settings := cdk.FindSettings(store, filepath.Join(dir, "bin"))
		for _, dialect := range []untyped.Dialect{cdknode.New(store), cdkpython.New(store)} {
			if file := dialect.EntryPoint(settings); settings.Dir != dir || file != "" && !store.IsFile(file) {
				t.Fatalf("the app in %q runs %q", settings.Dir, file)
			}
		}
	})
}
