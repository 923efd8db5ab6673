package js

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Manifest is what a package.json says about the package's name, entry point, builds and dependencies.
type Manifest struct {
	Name, Version, Source, Main, Module, Types      string
	Workspaces, Exports                             json.RawMessage
	Imports                                         map[string]json.RawMessage
	Scripts                                         map[string]string
	Dependencies, DevDependencies, PeerDependencies map[string]string
}

// ReadManifest reads the package.json of a directory, and reports whether there is one.
func ReadManifest(store *source.Store, dir string) (Manifest, bool) {
	return readJSON[Manifest](store, filepath.Join(dir, "package.json"))
}

// inWorkspace resolves an import of another package of the same repository.
func (r *Resolver) inWorkspace(dir, specifier string) string {
	name, inner := specifier, ""
	if steps := strings.SplitN(specifier, "/", 3); specifier[0] != '@' && len(steps) > 1 {
		name, inner, _ = strings.Cut(specifier, "/")
	} else if len(steps) == 3 {
		name, inner = steps[0]+"/"+steps[1], steps[2]
	}
	root := r.packagesAround(dir)[name]
	if root == "" {
		if root = r.linked(dir, name); root == "" {
			return ""
		}
	}
	manifest, _ := ReadManifest(r.store, root)
	entries := append(manifest.exported(inner), inner, filepath.Join("src", inner))
	if inner == "" {
		entries = slices.Concat([]string{manifest.Source}, manifest.exported(""), []string{manifest.Types, manifest.Module, manifest.Main, "src", "index"})
	}
	return r.firstSource(root, entries)
}

// exported returns the files that the exports of a package name for a path in it.
func (m Manifest) exported(inner string) []string {
	var subpaths map[string]json.RawMessage
	_ = json.Unmarshal(m.Exports, &subpaths) // it may be a string or a list
	target, wild := bestMatch(subpaths, strings.TrimSuffix("./"+inner, "/"))
	if target == nil && inner == "" {
		target = m.Exports
	}
	return filesIn(target, wild)
}

var relativePath = lazy.NewRegexp(`"(\./[^"]*)"\s*(?:[,}\]]|$)`)

// filesIn returns the paths in a target of exports or imports, under any condition, as all lead to one source.
func filesIn(target json.RawMessage, wild string) (files []string) {
	for _, match := range relativePath.FindAllSubmatch(target, -1) {
		files = append(files, strings.ReplaceAll(string(match[1]), "*", wild))
	}
	return files
}

// inOwnPackage resolves a specifier such as "#lib/a", by the imports of the nearest package.json.
func (r *Resolver) inOwnPackage(dir, specifier string) string {
	root, manifest := r.packageOf(dir)
	return r.firstSource(root, filesIn(bestMatch(manifest.Imports, specifier)))
}

// linked returns the directory of a dependency whose version is a path, such as "file:../shared", or "".
func (r *Resolver) linked(dir, name string) string {
	root, manifest := r.packageOf(dir)
	protocol, path, _ := strings.Cut(cmp.Or(manifest.Dependencies[name], manifest.DevDependencies[name]), ":")
	if protocol != "file" && protocol != "link" && protocol != "portal" {
		return ""
	}
	return paths.Abs(root, path)
}

// A nodePackage is a directory with its package.json.
type nodePackage struct {
	root     string
	manifest Manifest
}

// packageOf returns the nearest package at or above a directory, within its repository.
func (r *Resolver) packageOf(dir string) (root string, manifest Manifest) {
	if known, ok := r.packages.Load(dir); ok {
		return known.(nodePackage).root, known.(nodePackage).manifest
	}
	manifest, ok := ReadManifest(r.store, dir)
	if root = dir; !ok && dir != filepath.Dir(dir) && !r.store.Exists(filepath.Join(dir, ".git")) {
		root, manifest = r.packageOf(filepath.Dir(dir))
	}
	r.packages.Store(dir, nodePackage{root, manifest})
	return root, manifest
}

// firstSource returns the source of the first of a package's entry points that has one.
func (r *Resolver) firstSource(root string, entries []string) string {
	for _, entry := range slices.DeleteFunc(entries, func(entry string) bool { return entry == "" }) {
		path := filepath.Join(root, strings.TrimSuffix(entry, ".d.ts"))
		for _, candidate := range append(SourcePaths(root, path), path) {
			if file := FindSource(r.store, candidate); file != "" {
				return file
			}
		}
	}
	return ""
}

// packagesAround returns the directory of each package, by name, in the workspace that holds a directory.
func (r *Resolver) packagesAround(dir string) map[string]string {
	if known, ok := r.workspaces.Load(dir); ok {
		return known.(map[string]string)
	}
	var packages map[string]string
	manifest, _ := ReadManifest(r.store, dir)
	has := func(name string) bool { return r.store.Exists(filepath.Join(dir, name)) }
	switch {
	case manifest.Workspaces != nil || has("pnpm-workspace.yaml") || has("lerna.json") || has("rush.json"):
		packages = r.listPackages(dir)
	case dir != filepath.Dir(dir) && !has(".git"):
		packages = r.packagesAround(filepath.Dir(dir))
	}
	r.workspaces.Store(dir, packages)
	return packages
}

func (r *Resolver) listPackages(root string) map[string]string {
	const maxDepth = 5
	packages := map[string]string{}
	r.store.Walk(root, func(path string, entry fs.DirEntry) bool {
		if entry.Name() == "package.json" {
			if manifest, ok := ReadManifest(r.store, filepath.Dir(path)); ok && packages[manifest.Name] == "" {
				packages[manifest.Name] = filepath.Dir(path)
			}
		}
		isSource := entry.Name() != "node_modules" && entry.Name()[0] != '.' && entry.Name() != "dist" && entry.Name() != "cdk.out"
		return isSource && strings.Count(path[len(root):], string(filepath.Separator)) < maxDepth
	})
	return packages
}

// LowerJSON lowers a JSON file as the module that exports its document.
func LowerJSON(file *source.File) (*ir.Module, error) {
	whole := source.Span{File: file, End: len(file.Content)}
	var text source.TextBuilder
	text.Write("module.exports = ", source.Span{File: file})
	text.Copy(whole)
	return Lower(file.Path, text.Text())
}
