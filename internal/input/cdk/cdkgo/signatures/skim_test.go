package signatures

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crlint/crlint/internal/interp/golang"
)

const awkward = "\ufeff// func inComment() {\npackage p; import (\"a\"; b \"b\")\n" + `
/* type InBlock int
*/
func plain() struct{ x int } { _ = "}"; _ = '}'; _ = '\''; return struct{ x int }{} }
func (r *Recv[K, V]) method(f func() interface{ M() }) (_ map[string]struct{}) {
}
func assembly(x int) interface{}
var raw, second = ` + "`\nfunc inString() {\n`" + `, func() { var local int }
const (
	A, B kind = iota, 2 / 1 // comment
	C, D
)
type ( Generic[T any] []T; Alias = other.T )
type Last struct{ Field int }`

// outlineOf is skim done by the real parser.
func outlineOf(t *testing.T, src []byte) (found outline) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	found.packageName = file.Name.Name
	for _, decl := range file.Decls {
		top := topLevel{start: int(decl.Pos() - file.FileStart), end: int(decl.End() - file.FileStart)}
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			top.names = strings.Split(golang.GlobalName(decl), ".")[:1]
			top.end = int(decl.Type.End() - file.FileStart)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					top.names = append(top.names, spec.Name.Name)
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						top.names = append(top.names, name.Name)
					}
				}
			}
			if decl.Tok == token.IMPORT {
				continue
			}
		}
		found.declarations = append(found.declarations, top)
	}
	return found
}

func TestSkimAgreesWithTheParser(t *testing.T) {
	sources := map[string][]byte{"awkward": []byte(awkward)}
	names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "go", "*", "*.go"))
	for _, name := range names {
		sources[name], _ = os.ReadFile(name)
	}
	for name, src := range sources {
		got, want := skim(src), outlineOf(t, src)
		agree := func(got, want topLevel) bool {
			if got.end < want.end {
				return false
			}
			// Only white space and a comment may follow.
			rest := strings.TrimSpace(string(src[want.end:got.end]))
			return slices.Equal(got.names, want.names) && got.start == want.start && (rest == "" || rest == ";" || rest[0] == '/')
		}
		if got.packageName != want.packageName || !slices.EqualFunc(got.declarations, want.declarations, agree) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}

func FuzzSkim(f *testing.F) {
	f.Add([]byte(awkward))
	f.Fuzz(func(t *testing.T, src []byte) {
		for _, top := range skim(src).declarations {
			if top.start > top.end || top.end > len(src) {
				t.Fatalf("%v is not within %d bytes", top, len(src))
			}
		}
	})
}
