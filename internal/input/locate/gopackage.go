package locate

import (
	"debug/buildinfo"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// A packageKind says what the Go files of a directory amount to.
type packageKind int

const (
	notAProgram   packageKind = iota // no main package, or the CDK app itself
	otherProgram                     // a main package that may start Lambda through a package of its own
	lambdaProgram                    // a main package that imports aws-lambda-go
)

func (g *goFinder) isProgram(dir string) bool { return g.kind(dir) != notAProgram }

func (g *goFinder) kind(dir string) packageKind {
	kind, ok := g.packages[dir]
	if !ok {
		kind = classifyPackage(g.store, dir)
		g.packages[dir] = kind
	}
	return kind
}

func classifyPackage(store *source.Store, dir string) packageKind {
	kind, usesCDK := notAProgram, false
	for _, file := range goFiles(store, dir) {
		header, err := parser.ParseFile(token.NewFileSet(), "", file.Content, parser.ImportsOnly)
		if err != nil || header.Name.Name != "main" || strings.Contains(file.Content[:header.Package-1], "//go:build ignore") {
			continue
		}
		kind = max(kind, otherProgram)
		for _, spec := range header.Imports {
			usesCDK = usesCDK || strings.Contains(spec.Path.Value, "github.com/aws/aws-cdk-go/")
			if strings.Contains(spec.Path.Value, "github.com/aws/aws-lambda-go/") {
				kind = lambdaProgram
			}
		}
	}
	if usesCDK && kind != lambdaProgram {
		return notAProgram
	}
	return kind
}

// goFiles returns the Go files of a directory that can be read, without its tests.
func goFiles(store *source.Store, dir string) []*source.File {
	var files []*source.File
	for _, path := range filesIn(store, dir) {
		if strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			if file, err := store.Read(path, source.MaxHandlerSize); err == nil {
				files = append(files, file)
			}
		}
	}
	return files
}

// linkedFrom returns the import path that the Go binary in an asset directory records, or "".
func linkedFrom(store *source.Store, dir, handler string) string {
	for _, name := range []string{"bootstrap", handler} {
		if path := filepath.Join(dir, name); store.IsFile(path) {
			if info, err := buildinfo.ReadFile(path); err == nil {
				return info.Path
			}
		}
	}
	return ""
}
