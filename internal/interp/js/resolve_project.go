package js

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tailscale/hujson"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Resolver finds a project's own modules as a bundler would: by a relative path, by the paths of
// tsconfig.json, or by the name of a package in the same workspace. It prefers source to build
// output, and never looks into node_modules. It is safe for concurrent use.
type Resolver struct {
	store      *source.Store
	configs    sync.Map // directory to *tsconfig
	packages   sync.Map // directory to the nodePackage that holds it
	workspaces sync.Map // directory to the packages of the workspace that holds it
}

// NewResolver returns a resolver that reads through the store.
func NewResolver(store *source.Store) *Resolver { return &Resolver{store: store} }

// Resolve returns the file that an import in a file leads to, or "" for a library.
func (r *Resolver) Resolve(from, specifier string) string {
	dir := filepath.Dir(from)
	if strings.HasPrefix(specifier, ".") || filepath.IsAbs(specifier) {
		return FindSource(r.store, paths.Abs(dir, specifier))
	}
	if specifier == "" || strings.HasPrefix(specifier, "node:") {
		return ""
	}
	for _, candidate := range r.tsconfigOf(dir).candidates(specifier) {
		if file := FindSource(r.store, candidate); file != "" {
			return file
		}
	}
	if specifier[0] == '#' {
		return r.inOwnPackage(dir, specifier)
	}
	return r.inWorkspace(dir, specifier)
}

// FindSource is FindFile, but it prefers TypeScript to the JavaScript that was compiled from it, and finds JSON too.
func FindSource(store *source.Store, name string) string {
	file := FindFile(store, name)
	if file == "" {
		for _, data := range []string{name, name + ".json"} {
			if filepath.Ext(data) == ".json" && store.IsFile(data) {
				return data
			}
		}
		return ""
	}
	if stem, isJavaScript := strings.CutSuffix(file, "js"); isJavaScript && store.IsFile(stem+"ts") {
		return stem + "ts"
	}
	return file
}

// BuildDirs are the usual names of directories that a build writes.
var BuildDirs = []string{"dist", "build", "lib", "out", "assets", "bundle", "bundles", ".build", "target"}

// SourcePaths returns where the source of a path usually is, if one of its directories below base is a build's.
func SourcePaths(base, path string) []string {
	if !paths.Within(base, path) {
		return nil
	}
	var candidates []string
	steps := strings.Split(paths.Rel(base, path), "/")
	for i, step := range slices.Backward(steps) {
		if !slices.Contains(BuildDirs, step) {
			continue
		}
		for _, replacement := range []string{"src", "", "source", "lib"} {
			if replacement != step {
				candidates = append(candidates, filepath.Join(slices.Concat([]string{base}, steps[:i], []string{replacement}, steps[i+1:])...))
			}
		}
	}
	return candidates
}

// maxManifestSize bounds a package.json or tsconfig.json.
const maxManifestSize = 1 << 20

// readJSON decodes a file that may have comments, and reports whether it could.
func readJSON[T any](store *source.Store, path string) (document T, ok bool) {
	file, err := store.Read(path, maxManifestSize)
	// The reader of comments recurses, so it is not given what could be nested without end.
	if err != nil || strings.Count(file.Content, "[")+strings.Count(file.Content, "{") > 10*source.MaxNesting {
		return document, false
	}
	standard, err := hujson.Standardize([]byte(file.Content))
	if err != nil {
		return document, false
	}
	// A field of an unexpected type leaves the others usable.
	_, isMistyped := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(standard, &document))
	return document, isMistyped || json.Valid(standard)
}

// A tsconfig holds the options that decide where imports lead. Its paths are absolute.
type tsconfig struct {
	baseURL  string
	pathsDir string // of the file that set paths
	paths    map[string][]string
}

func (r *Resolver) tsconfigOf(dir string) *tsconfig {
	if known, ok := r.configs.Load(dir); ok {
		return known.(*tsconfig)
	}
	config := &tsconfig{}
	switch path := filepath.Join(dir, "tsconfig.json"); {
	case r.store.IsFile(path):
		r.extend(config, path, 0)
	case dir != filepath.Dir(dir) && !r.store.Exists(filepath.Join(dir, ".git")):
		config = r.tsconfigOf(filepath.Dir(dir))
	}
	r.configs.Store(dir, config)
	return config
}

// extend applies a file, after those that it extends.
func (r *Resolver) extend(config *tsconfig, path string, depth int) {
	const maxDepth = 4
	document, ok := readJSON[struct {
		Extends         json.RawMessage
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}](r.store, path)
	if !ok || depth > maxDepth {
		return
	}
	dir, bases := filepath.Dir(path), []string{""}
	if json.Unmarshal(document.Extends, &bases[0]) != nil {
		_ = json.Unmarshal(document.Extends, &bases) // it is a string, a list or absent
	}
	for _, base := range bases[:min(len(bases), maxDepth)] {
		if strings.HasPrefix(base, ".") {
			r.extend(config, paths.Abs(dir, strings.TrimSuffix(base, ".json")+".json"), depth+1)
		}
	}
	if options := document.CompilerOptions; options.BaseURL != "" {
		config.baseURL = paths.Abs(dir, options.BaseURL)
	}
	if options := document.CompilerOptions; options.Paths != nil {
		config.paths, config.pathsDir = options.Paths, dir
	}
}

// candidates returns the paths that a specifier can stand for: those of its pattern, then under baseUrl.
func (c *tsconfig) candidates(specifier string) []string {
	var found []string
	targets, wild := bestMatch(c.paths, specifier)
	for _, target := range targets {
		found = append(found, paths.Abs(cmp.Or(c.baseURL, c.pathsDir), strings.Replace(target, "*", wild, 1)))
	}
	if c.baseURL != "" {
		found = append(found, filepath.Join(c.baseURL, specifier))
	}
	return found
}

// bestMatch returns the entry whose key is the specifier, or else the pattern with the longest prefix, and what its "*" stands for.
func bestMatch[T any](patterns map[string]T, specifier string) (target T, wild string) {
	if exact, ok := patterns[specifier]; ok {
		return exact, ""
	}
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
		prefix, suffix, isWild := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(specifier, prefix)
		if middle, hasSuffix := strings.CutSuffix(rest, suffix); isWild && hasPrefix && hasSuffix && len(prefix) > longest {
			target, wild, longest = patterns[pattern], middle, len(prefix)
		}
	}
	return target, wild
}
