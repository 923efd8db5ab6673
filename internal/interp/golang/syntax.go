package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crlint/crlint/internal/source"
)

// Syntax is the parsed files of one directory, as a Linux build without tests selects them.
type Syntax struct {
	Dir     string
	Name    string
	Files   []*File
	Imports []string      // the import paths, sorted
	Err     *source.Error // the first reason why it cannot be used
}

// A File is a parsed source file.
type File struct {
	*ast.File
	Source *source.File
}

// Span returns where a node of the file is.
func (f *File) Span(node ast.Node) source.Span {
	start := f.Offset(node.Pos())
	return source.Span{File: f.Source, Start: start, End: max(start, f.Offset(node.End()))}
}

// Offset converts a position in the file.
func (f *File) Offset(pos token.Pos) int {
	return min(max(int(pos-f.FileStart), 0), len(f.Source.Content))
}

// fileAt returns the file that holds a position, or nil.
func (s *Syntax) fileAt(pos token.Pos) *File {
	for _, file := range s.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// IsSourceName reports whether a file of that name can be part of a build.
func IsSourceName(name string) bool {
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && name[0] != '.' && name[0] != '_'
}

// buildTags returns the tags that GOFLAGS gives. As for the go command, the last -tags counts.
func buildTags() (tags []string) {
	for flag := range strings.FieldsSeq(os.Getenv("GOFLAGS")) {
		if list, ok := strings.CutPrefix(strings.TrimLeft(flag, "-"), "tags="); ok {
			tags = strings.Split(list, ",")
		}
	}
	return tags
}

// Builds reports whether a Linux build includes a file. Content is called only if the name allows it.
func Builds(name string, content func() string, tags ...string) bool {
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled, context.BuildTags = "linux", "amd64", true, append(buildTags(), tags...)
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content())), nil }
	matches, err := context.MatchFile("", name)
	return matches || err != nil // the parser says what is wrong
}

func (l *Loader) parse(dir string) *Syntax {
	l.mu.Lock()
	defer l.mu.Unlock()
	syntax, ok := l.parsed[dir]
	if !ok {
		syntax = &Syntax{Dir: dir}
		syntax.Err = l.parseFiles(syntax)
		slices.Sort(syntax.Imports)
		syntax.Imports = slices.Compact(syntax.Imports)
		l.parsed[dir] = syntax
	}
	return syntax
}

// NoFiles is the message of the error for a directory in which no file is part of the build.
const NoFiles = "no Go source files are built in this directory"

func (l *Loader) parseFiles(syntax *Syntax) *source.Error {
	entries, err := l.store.ReadDir(syntax.Dir)
	if err != nil {
		return &source.Error{Path: syntax.Dir, Line: 1, Message: err.Error()}
	}
	var problem *source.Error
	for _, entry := range entries {
		if entry.IsDir() || !IsSourceName(entry.Name()) {
			continue
		}
		name := filepath.Join(syntax.Dir, entry.Name())
		content, err := l.store.Read(name, source.MaxHandlerSize)
		if err != nil {
			return &source.Error{Path: name, Line: 1, Message: err.Error()}
		}
		if !Builds(entry.Name(), func() string { return content.Content }, "lambda.norpc") {
			continue
		}
		// The other files are still read: their imports say whether the package matters.
		if err := l.parseFile(syntax, content); problem == nil {
			problem = err
		}
	}
	if problem == nil && len(syntax.Files) == 0 {
		return &source.Error{Path: syntax.Dir, Line: 1, Message: NoFiles}
	}
	return problem
}

func (l *Loader) parseFile(syntax *Syntax, content *source.File) *source.Error {
	tree, err := parser.ParseFile(l.fset, content.Path, content.Content, parser.ParseComments|parser.SkipObjectResolution)
	file := &File{tree, content}
	syntax.Files = append(syntax.Files, file)
	for _, spec := range tree.Imports {
		syntax.Imports = append(syntax.Imports, ImportPath(spec))
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		// The list's own lines obey //line directives.
		return &source.Error{Path: content.Path, Line: content.Position(list[0].Pos.Offset).Line, Message: "syntax error: " + list[0].Msg}
	}
	if node := tooDeep(tree); node != nil {
		return source.ErrorAt(file.Span(node), fmt.Sprintf("code is nested deeper than the limit of %d", source.MaxNesting))
	}
	if syntax.Name == "" {
		syntax.Name = tree.Name.Name
	}
	if syntax.Name != tree.Name.Name {
		return source.ErrorAt(file.Span(tree.Name), fmt.Sprintf("found packages %s and %s in one directory", syntax.Name, tree.Name.Name))
	}
	return nil
}

// tooDeep returns a node that is past the nesting limit, or nil.
func tooDeep(root ast.Node) (found ast.Node) {
	depth := 0
	ast.Inspect(root, func(node ast.Node) bool {
		switch {
		case node == nil:
			depth--
			return false
		case found != nil:
			return false
		case depth == source.MaxNesting:
			found = node
			return false
		}
		depth++
		return true
	})
	return found
}

// ImportPath returns the path that a declaration imports.
func ImportPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}
