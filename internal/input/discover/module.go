package discover

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	cdkModule   = "github.com/aws/aws-cdk-go/awscdk"
	allPackages = "./..."
)

// A Module is a Go module that requires the CDK.
type Module struct {
	Dir      string
	Patterns []string // the packages that are wanted, relative to Dir
}

// ModuleOf returns the packages at and below dir, if the module that holds it requires the CDK.
func ModuleOf(store *source.Store, dir string) (Module, bool) { return moduleOf(store, dir, true) }

func moduleOf(store *source.Store, dir string, recursive bool) (Module, bool) {
	root, file := readModule(store, dir)
	if file == nil || !requiresCDK(file) {
		return Module{}, false
	}
	pattern := "."
	if dir != root {
		pattern = "./" + paths.Rel(root, dir)
	}
	if recursive {
		pattern += "/..."
	}
	return Module{root, []string{pattern}}, true
}

func readModule(store *source.Store, dir string) (root string, file *source.File) {
	if root = paths.Enclosing(dir, "go.mod"); root != "" {
		file, _ = store.Read(filepath.Join(root, "go.mod"), source.MaxHandlerSize)
	}
	return root, file
}

func requiresCDK(file *source.File) bool {
	if !strings.Contains(file.Content, cdkModule) {
		return false
	}
	parsed, err := modfile.ParseLax(file.Path, []byte(file.Content), nil)
	// If go.mod is broken, loading the module says how.
	return err != nil || slices.ContainsFunc(parsed.Require, func(r *modfile.Require) bool {
		return r.Mod.Path == cdkModule || strings.HasPrefix(r.Mod.Path, cdkModule+"/")
	})
}

// addPackages adds the Go package in dir, or those at and below it, and reports whether they can use the CDK.
func (s *search) addPackages(dir string, recursive bool) bool {
	module, ok := moduleOf(s.store, dir, recursive)
	if ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.packages[module.Dir] = append(s.packages[module.Dir], module.Patterns...)
	}
	return ok
}

// packageDir returns the directory of an import path, if it lies in the module that holds dir.
func packageDir(store *source.Store, dir, importPath string) (string, bool) {
	root, file := readModule(store, dir)
	if file == nil {
		return "", false
	}
	rest, ok := strings.CutPrefix(importPath+"/", modfile.ModulePath([]byte(file.Content))+"/")
	path := filepath.Join(root, filepath.FromSlash(rest))
	return path, ok && store.IsDir(path) && !filepath.IsAbs(importPath)
}

func modules(packages map[string][]string) []Module {
	var all []Module
	for _, dir := range slices.Sorted(maps.Keys(packages)) {
		patterns := slices.Compact(slices.Sorted(slices.Values(packages[dir])))
		if slices.Contains(patterns, allPackages) {
			patterns = []string{allPackages}
		}
		all = append(all, Module{dir, patterns})
	}
	return all
}
