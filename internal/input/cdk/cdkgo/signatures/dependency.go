package signatures

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

// A dependency is a package that is not the user's own.
type dependency struct {
	path, dir, name string
	err             error

	files []*sourceFile
	// declarations holds those not yet asked for, by name. A method is under its receiver's.
	declarations map[string][]*declaration

	checking bool
	types    *types.Package
}

// A declaration is a range of a file. That of a function ends before the body.
type declaration struct {
	file       *sourceFile
	start, end int
	parsed     bool
}

type sourceFile struct {
	path    string
	content string // read again only if a declaration is needed
	imports []*ast.ImportSpec
	named   map[string]*dependency // nil for a name that is no import
	used    []need                 // the imports in use, each with its name in the file
	decls   []ast.Decl
}

func (f *sourceFile) load(store *source.Store, fset *token.FileSet) (*sourceFile, error) {
	if f.content != "" {
		return f, nil
	}
	var buffer bytes.Buffer
	if err := readInto(store, &buffer, f.path); err != nil {
		return nil, err
	}
	f.content = buffer.String()
	header, err := parser.ParseFile(fset, f.path, buffer.Bytes(), parser.ImportsOnly|parser.SkipObjectResolution)
	f.imports = header.Imports
	return f, err
}

func (f *sourceFile) use(name string, dep *dependency) *dependency {
	if f.named == nil {
		f.named = map[string]*dependency{}
	}
	f.named[name] = dep
	if dep != nil && !slices.Contains(f.used, need{dep, name}) {
		f.used = append(f.used, need{dep, name})
	}
	return dep
}

// skim finds the package's name and where its declarations are.
func (dep *dependency) skim(store *source.Store) error {
	entries, err := store.ReadDir(dep.dir)
	if err != nil {
		return err
	}
	var buffer bytes.Buffer
	for _, entry := range entries {
		name := entry.Name()
		// Half of the files that jsii generates hold only its unexported argument checks.
		if entry.IsDir() || !golang.IsSourceName(name) || strings.HasSuffix(name, "__checks.go") || strings.HasSuffix(name, "__no_checks.go") {
			continue
		}
		file := &sourceFile{path: filepath.Join(dep.dir, name)}
		if err := readInto(store, &buffer, file.path); err != nil {
			return err
		}
		found := skim(buffer.Bytes())
		if found.packageName == "" || !golang.Builds(name, func() string { return string(buffer.Bytes()[:found.headerEnd]) }) {
			continue
		}
		dep.name, dep.files = found.packageName, append(dep.files, file)
		for _, top := range found.declarations {
			d := &declaration{file: file, start: top.start, end: top.end}
			for _, name := range top.names {
				dep.declarations[name] = append(dep.declarations[name], d)
			}
		}
	}
	if dep.name == "" {
		return fmt.Errorf("no Go source files are built in %s", dep.dir)
	}
	return nil
}

func readInto(store *source.Store, buffer *bytes.Buffer, path string) error {
	file, err := store.Open(path)
	if err != nil {
		return err
	}
	buffer.Reset()
	_, err = buffer.ReadFrom(file)
	return errors.Join(err, file.Close())
}
