package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A language is a family of Lambda runtimes.
type language int

const (
	undecided language = iota // the runtime is not known, or the function is an image
	python
	node
	compiled // go1.x, or a custom runtime that may hold a Go binary
	unsupported
)

// extensions returns those of the language's source files, the ones that Lambda loads first.
func (l language) extensions() []string {
	switch l {
	case python:
		return []string{".py"}
	case node:
		return []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}
	case undecided:
		return append(python.extensions(), node.extensions()...)
	default:
		return nil
	}
}

// IsSource reports whether a file's name is that of a handler in a language that crlint reads.
func IsSource(name string) bool {
	extension := filepath.Ext(name)
	return extension == ".go" || slices.Contains(undecided.extensions(), extension)
}

func languageOf(runtime model.Value) language {
	switch name := runtime.Alternatives(); {
	case len(name) == 0 || name[0].Text == "" || strings.HasPrefix(name[0].Text, "${"):
		return undecided
	case strings.HasPrefix(name[0].Text, "python"):
		return python
	case strings.HasPrefix(name[0].Text, "nodejs"):
		return node
	case strings.HasPrefix(name[0].Text, "provided"), strings.HasPrefix(name[0].Text, "go1"):
		return compiled
	}
	return unsupported
}

// An entryPoint is what a function's Runtime and Handler settings say about its source.
type entryPoint struct {
	language language
	setting  string // Handler, or "" if it is not known
	module   string // with slashes and without an extension; "" if there is none
	function string
}

func entryPointOf(fn *model.Function) entryPoint {
	if fn.Handler.Kind != model.String {
		return newEntryPoint(languageOf(fn.Runtime), fn.DefaultHandler)
	}
	return newEntryPoint(languageOf(fn.Runtime), fn.Handler.Text)
}

func newEntryPoint(language language, setting string) entryPoint {
	entry := entryPoint{language: language, setting: setting}
	dot := strings.LastIndex(entry.setting, ".")
	if entry.language == compiled || entry.language == unsupported || dot <= 0 {
		return entry
	}
	entry.module, entry.function = entry.setting[:dot], entry.setting[dot+1:]
	if entry.language == python {
		entry.module = strings.ReplaceAll(strings.TrimPrefix(entry.module, "./"), ".", "/")
	}
	entry.module = path.Clean(entry.module)
	return entry
}

// fileIn returns the file that Lambda would load from a package, or its TypeScript source, or "".
func (e entryPoint) fileIn(store *source.Store, dir string) string {
	return firstFile(store, dir, e.fileNames())
}

// sourceIn is fileIn for a project that is compiled, whose TypeScript comes before any output beside it.
func (e entryPoint) sourceIn(store *source.Store, dir string) string {
	names := e.fileNames()
	slices.Reverse(names)
	return firstFile(store, dir, names)
}

func firstFile(store *source.Store, dir string, names []string) string {
	for _, name := range names {
		if file := filepath.Join(dir, filepath.FromSlash(name)); store.IsFile(file) {
			return file
		}
	}
	return ""
}

// fileNames returns the names that the entry file may have in a package, in the order that Lambda tries them.
func (e entryPoint) fileNames() []string {
	if e.module == "" {
		return nil
	}
	var names []string
	for _, extension := range e.language.extensions() {
		inPackage := "/index"
		if extension == ".py" {
			inPackage = "/__init__"
		}
		names = append(names, e.module+extension, e.module+inPackage+extension)
	}
	return names
}

// names reports whether the Handler setting could stand for a file. A build may move a Node
// module, as from src/ to dist/, so only its name counts.
func (e entryPoint) names(file string) bool {
	extension, module, inPackage := filepath.Ext(file), e.module, "/__init__"
	if extension != ".py" {
		module, inPackage = path.Base(module), "/index"
	}
	stem := strings.TrimSuffix(filepath.ToSlash(file), extension)
	return e.module != "" && slices.Contains(e.language.extensions(), extension) &&
		(strings.HasSuffix(stem, "/"+module) || strings.HasSuffix(stem, "/"+module+inPackage))
}

// codeFor returns the package around an entry file.
func (e entryPoint) codeFor(file string) model.Code {
	stem := strings.TrimSuffix(strings.TrimSuffix(file, filepath.Ext(file)), filepath.FromSlash("/__init__"))
	root, ok := strings.CutSuffix(stem, filepath.FromSlash("/"+e.module))
	if !ok {
		root = filepath.Dir(file)
	}
	return model.Code{Dir: root, Entry: file}
}

// isGeneric reports whether the Handler setting is one that unrelated functions share. It takes
// two words of the function's name to tell it from theirs.
func (e entryPoint) isGeneric() bool {
	return len(naming.Distinctive(e.module)) == 0 && len(naming.Distinctive(e.function)) < 2
}

// conventionalEntry stands in for a Handler setting that is not known, when the user has named the
// file and it defines just one function with a name that handlers are given.
func conventionalEntry(store *source.Store, path string) (entryPoint, bool) {
	file, err := store.Read(path, source.MaxHandlerSize)
	if err != nil {
		return entryPoint{}, false
	}
	defined := map[string]bool{}
	for line := range strings.Lines(file.Content) {
		for _, keyword := range []string{"def ", "exports.", "module.exports.", "export const ", "export function ", "export async function "} {
			if rest, ok := strings.CutPrefix(line, keyword); ok {
				defined[strings.TrimSuffix(rest, strings.TrimLeftFunc(rest, naming.IsWordRune))] = true
			}
		}
	}
	names := slices.DeleteFunc([]string{"handler", "lambda_handler", "lambdaHandler", "on_event", "onEvent"}, func(name string) bool { return !defined[name] })
	if len(names) != 1 {
		return entryPoint{}, false
	}
	return newEntryPoint(undecided, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+"."+names[0]), true
}
