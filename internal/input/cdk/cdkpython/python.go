// Package cdkpython is the dialect of CDK apps in Python.
package cdkpython

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

type dialect struct{ store *source.Store }

// New returns the dialect for a project.
func New(store *source.Store) untyped.Dialect { return &dialect{store} }

var language = sync.OnceValue(func() *stdlib.Language {
	withPaths := *python.Language()
	withPaths.Semantics = semantics{withPaths.Semantics}
	return &withPaths
})

func (*dialect) Language() *stdlib.Language    { return language() }
func (*dialect) Notation() model.Notation      { return model.PythonSource }
func (*dialect) Constructor() string           { return "__init__" }
func (*dialect) HasExtension(path string) bool { return filepath.Ext(path) == ".py" }

// Spell turns serviceTimeout into service_timeout.
func (*dialect) Spell(member string) string {
	var written strings.Builder
	for _, r := range member {
		if unicode.IsUpper(r) {
			written.WriteByte('_')
		}
		written.WriteRune(unicode.ToLower(r))
	}
	return written.String()
}

// Unspell is the inverse of Spell. Constants and classes keep their names.
func (*dialect) Unspell(written string) string {
	if written != strings.ToLower(written) || strings.HasPrefix(written, "_") {
		return written
	}
	words := strings.Split(written, "_")
	for i, word := range words[1:] {
		if word != "" {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

func (d *dialect) IsSource(file *source.File) bool {
	name := filepath.Base(file.Path)
	return name != "setup.py" && name != ".projenrc.py" && !untyped.IsTestOrOutput(d.store, file.Path)
}

func (*dialect) Lower(file *source.File) (*ir.Module, error) {
	return python.Lower(stdlib.Version{Major: 3}, file.Path, file.Text())
}

func (*dialect) CDKPath(specifier string) string {
	switch steps := strings.Split(specifier, "."); {
	case steps[0] == jsii.Constructs:
		return jsii.Constructs
	case steps[0] != "aws_cdk" && steps[0] != "monocdk":
		return ""
	case len(steps) == 1:
		return jsii.Core
	default:
		return untyped.SubmodulePath(steps[1])
	}
}

type importer struct {
	*python.Resolver
	*dialect
	root    *untyped.Root
	library func(string) eval.Imported
}

func (d *dialect) Importer(root *untyped.Root, importFile, library func(string) eval.Imported) eval.Importer {
	return importer{python.NewResolver(d.store, importFile), d, root, library}
}

// Import looks where the script is, and above the importing file: an app's packages are installed
// or put on its path in too many ways to follow.
func (i importer) Import(from *ir.Module, imp *ir.Import) eval.Imported {
	top, _, _ := strings.Cut(imp.Path, ".")
	isOwnConstructs := top == jsii.Constructs && imp.Path != top // the library of that name has no submodules
	if i.CDKPath(imp.Path) != "" && !isOwnConstructs || python.IsStandardModule(top) {
		return i.library(imp.Path)
	}
	searchPath := []string{i.root.Dir, filepath.Join(i.root.Dir, "src")}
	if i.root.IsScript {
		searchPath = slices.Insert(searchPath, 0, filepath.Dir(i.root.File.Path))
	}
	const maxLevels = 6
	for dir := range paths.Upwards(filepath.Dir(from.Name)) {
		if !i.store.IsFile(filepath.Join(dir, "__init__.py")) {
			searchPath = append(searchPath, dir)
		}
		if len(searchPath) > maxLevels || i.store.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	if imported, ok := i.Resolve(from, imp, searchPath); ok {
		return imported
	}
	return eval.Imported{Library: cmp.Or(strings.TrimLeft(imp.Path, "."), "its package")}
}

func (d *dialect) EntryPoint(settings cdk.Settings) string {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(settings.Command))
	for i, word := range slices.Backward(words) {
		candidates := []string{word}
		if i > 0 && words[i-1] == "-m" {
			module := strings.ReplaceAll(word, ".", "/")
			candidates = []string{module + ".py", module + "/__main__.py", "src/" + module + ".py", "src/" + module + "/__main__.py"}
		}
		for _, candidate := range candidates {
			if path := paths.Abs(settings.Dir, candidate); d.HasExtension(path) && d.store.IsFile(path) {
				return path
			}
		}
	}
	return ""
}

// requirement matches the CDK in a list of requirements, with the lowest version that it allows.
var requirement = lazy.NewRegexp(`(?i)aws[-_]cdk(?:[-_]lib|\.core)["' ]*(?:==|>=|~=|= *["'][\^~=>]*) *(\d+\.\d+\.\d+)`)

func (d *dialect) CDKVersion(dir string) string {
	for dir := range paths.Upwards(dir) {
		for _, name := range []string{"requirements.txt", "pyproject.toml", "setup.py", "Pipfile"} {
			if file, err := d.store.Read(filepath.Join(dir, name), source.MaxHandlerSize); err == nil {
				if match := requirement.FindStringSubmatch(file.Content); match != nil {
					return match[1]
				}
			}
		}
		if d.store.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return ""
}
