// Package cdknode is the dialect of CDK apps in TypeScript and JavaScript.
package cdknode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

type dialect struct {
	store    *source.Store
	resolver *js.Resolver
}

// New returns the dialect for a project.
func New(store *source.Store) untyped.Dialect { return &dialect{store, js.NewResolver(store)} }

func (*dialect) Language() *stdlib.Language { return js.Language() }
func (*dialect) Notation() model.Notation   { return model.NodeSource }
func (*dialect) Constructor() string        { return "constructor" }
func (*dialect) Spell(name string) string   { return name }
func (*dialect) Unspell(name string) string { return name }

func (*dialect) HasExtension(path string) bool {
	return slices.Contains(js.Extensions, filepath.Ext(path)) && !strings.HasSuffix(path, ".d.ts")
}

func (d *dialect) IsSource(file *source.File) bool {
	isCompiled := js.FindSource(d.store, file.Path) != file.Path || strings.Contains(file.Content, "\n//# sourceMappingURL=") ||
		strings.Contains(file.Content, `Object.defineProperty(exports, "__esModule"`)
	return !isCompiled && !d.isBuiltFromTypeScript(file.Path) && !strings.HasPrefix(filepath.Base(file.Path), ".projenrc") && !untyped.IsTestOrOutput(d.store, file.Path)
}

// isBuiltFromTypeScript reports whether a file is JavaScript in a build's directory, such as lib/a.js for src/a.ts.
func (d *dialect) isBuiltFromTypeScript(path string) bool {
	return strings.HasSuffix(path, "js") && slices.ContainsFunc(js.SourcePaths(untyped.PackageDir(d.store, path), path), func(candidate string) bool {
		return strings.HasSuffix(js.FindSource(d.store, candidate), "ts")
	})
}

func (*dialect) Lower(file *source.File) (*ir.Module, error) {
	if filepath.Ext(file.Path) == ".json" {
		return js.LowerJSON(file)
	}
	return js.Lower(file.Path, file.Text())
}

func (*dialect) CDKPath(specifier string) string {
	steps := strings.Split(strings.TrimSuffix(specifier, ".js"), "/")
	switch pkg := steps[0]; {
	case pkg == jsii.Constructs:
		return jsii.Constructs
	case pkg != jsii.Core && pkg != "monocdk" && pkg != "@aws-cdk":
		return ""
	case len(steps) == 1 || steps[1] == "index":
		return jsii.Core
	}
	// What lies deeper, as in aws-cdk-lib/aws-lambda/lib/function, is exported by the module too.
	return untyped.SubmodulePath(steps[1])
}

type importer struct {
	*dialect
	importFile, library func(string) eval.Imported
}

func (d *dialect) Importer(_ *untyped.Root, importFile, library func(string) eval.Imported) eval.Importer {
	return importer{d, importFile, library}
}

func (importer) Submodule(*ir.Module, string) *ir.Module { return nil }

func (i importer) Import(from *ir.Module, imp *ir.Import) eval.Imported {
	if i.CDKPath(imp.Path) != "" {
		return i.library(imp.Path)
	}
	if file := i.resolver.Resolve(from.Name, imp.Path); file != "" {
		return i.importFile(file)
	}
	return eval.Imported{Library: js.LibraryPath(imp.Path)}
}

func (d *dialect) EntryPoint(settings cdk.Settings) string {
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(settings.Command))
	if manifest, _ := js.ReadManifest(d.store, settings.Dir); len(words) > 0 {
		words = append(words, strings.Fields(manifest.Scripts[words[len(words)-1]])...) // npm run synth
	}
	for _, word := range slices.Backward(words) {
		if !d.HasExtension(word) && !strings.Contains(word, "/") {
			continue
		}
		path := paths.Abs(settings.Dir, word)
		for _, candidate := range append([]string{path}, js.SourcePaths(settings.Dir, path)...) {
			if file := js.FindSource(d.store, candidate); d.HasExtension(file) {
				return file
			}
		}
	}
	return ""
}

// CDKVersion takes a range such as ^2.100.0 at its lowest, as the source must work with that.
func (d *dialect) CDKVersion(dir string) string {
	for dir := range paths.Upwards(dir) {
		manifest, _ := js.ReadManifest(d.store, dir)
		for _, dependencies := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies} {
			if version := cmp.Or(dependencies[jsii.Core], dependencies["@aws-cdk/core"]); version != "" {
				return untyped.VersionIn(version)
			}
		}
		if d.store.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return ""
}
