package js

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/source"
)

// A Manifest is what a package.json says about the package's name, entry point, builds and dependencies.
type Manifest struct {
	Name, Source, Main, Module, Types               string
	Workspaces                                      json.RawMessage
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
		return ""
	}
	entries := []string{inner, filepath.Join("src", inner)}
	if manifest, _ := ReadManifest(r.store, root); inner == "" {
		entries = []string{manifest.Source, strings.TrimSuffix(manifest.Types, ".d.ts"), manifest.Module, manifest.Main, "src", "index"}
	}
	for _, entry := range slices.DeleteFunc(entries, func(entry string) bool { return entry == "" }) {
		path := filepath.Join(root, entry)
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
