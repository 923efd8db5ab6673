package assembly

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	// maxAppEntries ends the search for sources in a directory that is plainly more than one app.
	maxAppEntries = 200_000
	// copySlack is how far apart a checkout or a copy may write files that belong together.
	copySlack = time.Second
)

// An app is the source that an assembly was synthesized from. It is safe for concurrent use.
type app struct {
	store      *source.Store
	dir        string
	assembly   string
	repository string // or dir, if there is none
	isDeclared bool   // a cdk.json says that dir is the app

	// own and around list the source files of the app and of its whole repository.
	own, around  func() *listing
	packageName  func() string
	constructors func() map[string][]source.Span
	staged       sync.Map // the files of the app that the assembly has copies of
}

type listing struct {
	files  []sourceFile
	byName map[string][]string
}

type sourceFile struct {
	path string
	info fs.FileInfo
}

func newApp(store *source.Store, assembly string) *app {
	a := &app{store: store, assembly: assembly, dir: filepath.Dir(assembly), repository: paths.Repository(assembly)}
	for dir := range paths.Upwards(a.dir) {
		has := func(name string) bool { return store.IsFile(filepath.Join(dir, name)) }
		if a.isDeclared = has("cdk.json"); a.isDeclared || dir == a.repository ||
			slices.ContainsFunc([]string{"package.json", "go.mod", "pyproject.toml", "pom.xml"}, has) {
			a.dir = dir
			break
		}
	}
	a.repository = cmp.Or(a.repository, a.dir)
	a.own = sync.OnceValue(func() *listing { return a.list(a.dir) })
	if a.around = a.own; a.repository != a.dir {
		a.around = sync.OnceValue(func() *listing { return a.list(a.repository) })
	}
	a.packageName = sync.OnceValue(a.readPackageName)
	a.constructors = sync.OnceValue(a.findConstructors)
	return a
}

func (a *app) readPackageName() string {
	var declared struct {
		Name string `json:"name"`
	}
	if file := a.read(filepath.Join(a.dir, "package.json")); file != nil {
		_ = json.Unmarshal([]byte(file.Content), &declared) // a broken one has no name
	}
	return declared.Name
}

func (a *app) read(path string) *source.File {
	file, _ := a.store.Read(path, source.MaxHandlerSize) // what cannot be read is no place for a finding
	return file
}

func isSource(name string) bool {
	switch filepath.Ext(name) {
	case ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".py", ".go", ".java", ".kt", ".cs", ".fs":
		return !strings.HasSuffix(name, ".d.ts")
	}
	return name == "cdk.json"
}

func (a *app) holdsNoSources(path, name string) bool {
	switch name {
	case "node_modules", "vendor", "venv", "site-packages", "__pycache__", "coverage":
		return true
	}
	return path == a.assembly || strings.HasPrefix(name, ".") || strings.HasPrefix(name, markerName) ||
		strings.HasPrefix(name, aws.AssetPrefix) || strings.HasSuffix(name, ".snapshot")
}

func (a *app) list(root string) *listing {
	l := &listing{byName: map[string][]string{}}
	entries := 0
	a.store.Walk(root, func(path string, entry fs.DirEntry) bool {
		switch entries++; {
		case entries > maxAppEntries, entry.IsDir() && a.holdsNoSources(path, entry.Name()):
			return false
		case entry.Type().IsRegular() && isSource(entry.Name()):
			if info, err := entry.Info(); err == nil {
				l.files = append(l.files, sourceFile{path, info})
				l.byName[entry.Name()] = append(l.byName[entry.Name()], path)
			}
		}
		return true
	})
	return l
}

// changedSince returns the app's newest source if it is newer than a file, or "".
func (a *app) changedSince(path string) string {
	info, err := a.store.Stat(path)
	if err != nil || !a.isDeclared {
		return ""
	}
	newest, changed := info.ModTime().Add(copySlack), ""
	for _, file := range a.own().files {
		if file.info.ModTime().After(newest) && !paths.IsTest(file.path) {
			newest, changed = file.info.ModTime(), file.path
		}
	}
	return changed
}

// place returns the innermost frame of a trace that is in the app, up to the end of its line.
func (a *app) place(t trace) source.Span {
	for _, f := range t.ownFrames() {
		if file := a.reroot(f.file); file != nil && f.line <= file.LineCount() {
			span := trimmed(file.Line(f.line))
			if start := file.Offset(source.Position{Line: f.line, Column: f.column}); start > span.Start && start < span.End {
				span.Start = start
			}
			return a.beforeCompiling(span)
		}
	}
	return source.Span{}
}

// reroot finds the file of the repository that shares the longest end with a path from another machine.
func (a *app) reroot(path string) *source.File {
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for i := range segments {
		for dir := range paths.Upwards(a.dir) {
			candidate := filepath.Join(dir, filepath.Join(segments[i:]...))
			if paths.Within(a.repository, candidate) && !paths.Within(a.assembly, candidate) {
				if file := a.read(candidate); file != nil {
					return file
				}
			}
			if dir == a.repository {
				break
			}
		}
	}
	return nil
}

// constructorOf returns the only line of the app that passes an id to a construct, if there is one.
func (a *app) constructorOf(id string) source.Span {
	if !a.isDeclared || id == "Resource" || id == "Default" {
		return source.Span{}
	}
	if places := a.constructors()[id]; len(places) == 1 {
		return places[0]
	}
	return source.Span{}
}

// findConstructors indexes the lines that look like Class(scope, "id") in any language of the CDK.
func (a *app) findConstructors() map[string][]source.Span {
	places := map[string][]source.Span{}
	for _, entry := range a.own().files {
		if paths.IsTest(entry.path) || a.typeScriptOf(entry.path) != nil {
			continue
		}
		file := a.read(entry.path)
		for offset := 0; file != nil; {
			open := strings.IndexByte(file.Content[offset:], '(')
			if open < 0 {
				break
			}
			offset += open + 1
			if id := secondArgument(file.Content[offset:]); id != "" {
				places[id] = append(places[id], trimmed(file.Line(file.Position(offset).Line)))
			}
		}
	}
	return places
}

// secondArgument returns the string in `scope, "id"`, where scope is a name.
func secondArgument(arguments string) string {
	const longest = 200
	scope, rest, _ := strings.Cut(arguments[:min(len(arguments), longest)], ",")
	if strings.ContainsAny(scope, "()[]{}\"'") {
		return ""
	}
	rest = strings.TrimSpace(rest)
	for _, prefix := range []string{"jsii.String(", "aws.String(", "id="} {
		rest = strings.TrimPrefix(rest, prefix)
	}
	if rest == "" || !strings.ContainsAny(rest[:1], "\"'`") {
		return ""
	}
	id, _, _ := strings.Cut(rest[1:], rest[:1])
	return id
}

func trimmed(span source.Span) source.Span {
	text := span.Text()
	span.End = span.Start + len(strings.TrimRight(text, " \t"))
	span.Start = span.End - len(strings.Trim(text, " \t"))
	return span
}
