package golang_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

const workspace = `
-- go.work --
go 1.22
use (
	./app
	./sibling
)
-- app/go.mod --
module example.com/app
require (
	example.com/replaced v0.0.0
	github.com/aws/aws-lambda-go v1.47.0
)
replace example.com/replaced => ../replaced
-- app/cmd/main.go --
package main
import (
	"example.com/app/own"
	_ "example.com/app/plugin"
	"example.com/replaced"
	. "example.com/sibling"
)
func main() { own.Count++; print(own.Count, own.New().Name(), odd.Value, Sibling(), system) }
-- app/cmd/system_linux.go --
package main
const system = "linux"
-- app/cmd/system_windows.go --
package main
const system = "windows"
-- app/cmd/generate.go --
//go:build ignore

package other
-- app/cmd/main_test.go --
this is not Go
-- app/own/own.go --
package own
var Count = 1
type T struct{}
func New() *T { return &T{} }
func (*T) Name() string { return "own" }
-- app/plugin/plugin.go --
package plugin
import "example.com/app/own"
func init() { own.Count *= 10 }
-- replaced/go.mod --
module example.com/replaced
-- replaced/odd.go --
package odd
var Value = "replaced"
-- sibling/go.mod --
module example.com/sibling
-- sibling/sibling.go --
package sibling
func Sibling() string { return "sibling" }
`

func TestLoadNeedsNoGoCommand(t *testing.T) {
	t.Setenv("PATH", "")
	program := load(t, filepath.Join(write(t, workspace[1:]), "app", "cmd"))
	r, _, _ := run(program)
	if got, want := strings.Join(r.printed, " "), "11 own replaced sibling linux"; got != want {
		t.Errorf("printed %q, want %q", got, want)
	}
	if got := program.Version("github.com/aws/aws-lambda-go"); got != "v1.47.0" {
		t.Errorf("Version = %q", got)
	}
	if files, imports := len(program.Files()), len(program.Main.Imports); files != 6 || imports != 4 {
		t.Errorf("%d files and %d imports, want 6 and 4", files, imports)
	}
}

func TestBuildTags(t *testing.T) {
	dir := write(t, "package main\n-- a.go --\n//go:build a\n\npackage main\n-- b.go --\n//go:build b && c\n\npackage main\n")
	t.Setenv("GOFLAGS", "-tags=a -mod=mod -tags=b,c")
	if files := load(t, dir).Files(); len(files) != 2 || filepath.Base(files[0].Path) != "b.go" {
		t.Errorf("want b.go and main.go, got %d files from %s", len(files), files[0].Path)
	}
}

func TestConcurrentLoadsShareTheirWork(t *testing.T) {
	dir, loader := filepath.Join(write(t, workspace[1:]), "app", "cmd"), golang.NewLoader(source.NewStore())
	programs := make([]*golang.Program, 8)
	var group sync.WaitGroup
	for i := range programs {
		group.Go(func() { programs[i], _ = loader.Load(dir) })
	}
	group.Wait()
	for _, program := range programs {
		if program == nil || program.Main != programs[0].Main {
			t.Fatal("the package was not lowered exactly once")
		}
	}
}

func TestLoadErrors(t *testing.T) {
	for name, test := range map[string]struct {
		archive, file string
		line          int
		message       string
	}{
		"syntax":       {"package main\n//line other.go:90\nfunc main() {\n\tx := )\n}\n", "main.go", 4, "syntax error"},
		"in an import": {"package main\nimport _ \"m/lib\"\n-- go.mod --\nmodule m\n-- lib/lib.go --\npackage lib\nvar 1\n", "lib.go", 2, "syntax error"},
		"two packages": {"package main\n-- z.go --\n\npackage z\n", "z.go", 2, "found packages main and z"},
		"nesting":      {"package main\nvar x = " + strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000), "main.go", 2, "limit of 1000"},
	} {
		_, err := golang.NewLoader(source.NewStore()).Load(write(t, test.archive))
		got, ok := errors.AsType[*source.Error](err)
		if !ok || filepath.Base(got.Path) != test.file || got.Line != test.line || !strings.Contains(got.Message, test.message) {
			t.Errorf("%s: error = %#v, want %s:%d: %s", name, err, test.file, test.line, test.message)
		}
	}
}

func TestImportCycle(t *testing.T) {
	r, _, _ := run(load(t, write(t, `package main
import "m/a"
func main() { print(a.A()) }
-- go.mod --
module m
-- a/a.go --
package a
import "m/b"
func A() string { return b.B() }
var Name = "a"
-- b/b.go --
package b
import "m/a"
func B() string { return a.Name }
`)))
	if got := strings.Join(r.printed, " "); got != "a" {
		t.Errorf("printed %q", got)
	}
}

// FuzzLower holds that whatever parses is lowered and evaluated without a panic.
func FuzzLower(f *testing.F) {
	for _, program := range programs {
		f.Add(program.source)
	}
	dir := f.TempDir()
	path := filepath.Join(dir, "main.go")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, trace := range []*golang.Trace{nil, {}} {
			store := source.NewStore()
			store.Add(path, []byte("package main\n"+body))
			loader := golang.NewLoader(store)
			loader.Module(dir).Trace = trace
			if program, err := loader.Load(dir); err == nil {
				_, _, _ = run(program)
			} else if strings.Contains(err.Error(), "could not be analysed") {
				t.Fatal(err)
			}
		}
	})
}
