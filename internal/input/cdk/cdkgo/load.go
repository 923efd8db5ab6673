// Package cdkgo finds the custom resources that a CDK app in Go declares. It does not run the
// app: the evaluator follows its source, and this package translates its calls for package cdk.
package cdkgo

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws/jsii"
	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/input/cdk/cdkgo/signatures"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// An app is the part of a module that uses the CDK.
type app struct {
	store  *source.Store
	module *golang.Module
	files  map[*source.File]goFile
	graph  *callGraph

	inventory model.Inventory
}

type goFile struct {
	*golang.File
	pkg *golang.Package
}

// Load returns the custom resources of the module in dir that the packages matching the patterns
// declare, or have a helper declare. Patterns are relative to dir, as in "./..." and "./infra".
// The whole module is evaluated, as a resource can depend on its callers anywhere.
func Load(ctx context.Context, store *source.Store, dir string, patterns []string) model.Inventory {
	a := &app{store: store, module: golang.NewLoader(store).Module(dir), files: map[*source.File]goFile{}}
	if a.module.Err != nil {
		return model.Inventory{Errors: []*source.Error{a.module.Err}}
	}
	wanted := func(packageDir string) bool { return matches(dir, patterns, packageDir) }
	all := a.packagesUnder(a.module.Root)
	for _, pattern := range patterns {
		// A directory that is named is read even if the walk passes over it.
		if base, _ := split(dir, pattern); base != a.module.Root {
			all = append(all, a.packagesUnder(base)...)
		}
	}
	named := slices.DeleteFunc(slices.Clone(all), func(pkg *golang.Package) bool { return !wanted(pkg.Dir) })
	used := a.usersOfConstructors(all)
	a.check(ctx, used)
	if ctx.Err() != nil {
		return model.Inventory{}
	}
	for _, pkg := range a.module.Closure(named...) {
		a.report(pkg, slices.Contains(used, pkg))
	}
	a.graph = newCallGraph(used)
	found := a.evaluate(ctx)
	cdk.LocateOmissions(found)
	cdk.LocateOmittedOptions(found, a.graph.omitsTimeoutOption)
	cdk.OfferEdits(found, a.planTimeout)
	isWanted := func(span source.Span) bool { return wanted(filepath.Dir(span.Path())) }
	a.inventory.Unused = cdk.UnusedProviders(a.providerSites(isWanted), found)
	cdk.AddTo(&a.inventory, found, isWanted)
	return a.inventory
}

func matches(base string, patterns []string, packageDir string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		dir, recursive := split(base, pattern)
		return packageDir == dir || recursive && strings.HasPrefix(packageDir, dir+string(filepath.Separator))
	})
}

func split(base, pattern string) (dir string, recursive bool) {
	pattern, recursive = strings.CutSuffix(pattern, "...")
	return paths.Abs(base, pattern), recursive
}

// packagesUnder parses the module's packages, passing over what "./..." and a lint run do.
func (a *app) packagesUnder(dir string) []*golang.Package {
	entries, _ := a.store.ReadDir(dir)
	var found []*golang.Package
	hasSource := false
	for _, entry := range entries {
		name, below := entry.Name(), filepath.Join(dir, entry.Name())
		switch {
		case !entry.IsDir():
			hasSource = hasSource || golang.IsSourceName(name)
		case name[0] == '.', name[0] == '_', name == "vendor", name == "testdata", name == "node_modules", name == "cdk.out":
		case !a.store.IsFile(filepath.Join(below, "go.mod")):
			found = append(found, a.packagesUnder(below)...)
		}
	}
	if !hasSource {
		return found
	}
	if pkg := a.module.Package(dir); pkg.Err == nil || pkg.Err.Message != golang.NoFiles {
		return slices.Insert(found, 0, pkg)
	}
	return found
}

// usersOfConstructors returns the packages that take part in the app, dependencies first. It
// returns none if no file so much as names the constructor of a custom resource or core provider.
func (a *app) usersOfConstructors(all []*golang.Package) []*golang.Package {
	isUser := map[*golang.Package]bool{}
	var users []*golang.Package
	for _, pkg := range a.module.Closure(all...) {
		isUser[pkg] = slices.ContainsFunc(pkg.Imports, func(path string) bool { return isCDK(path) || isUser[a.module.Own(path)] })
		if isUser[pkg] {
			users = append(users, pkg)
		}
	}
	if !slices.ContainsFunc(users, namesConstructor) {
		return nil
	}
	return a.module.Closure(users...)
}

func namesConstructor(pkg *golang.Package) bool {
	return slices.ContainsFunc(pkg.Files, func(file *golang.File) bool {
		return strings.Contains(file.Source.Content, "CustomResourceProvider") || slices.ContainsFunc(cdk.ResourceClasses, func(class string) bool {
			_, name := jsii.Split(class)
			return strings.Contains(file.Source.Content, "New"+name)
		})
	})
}

// check type-checks and lowers the packages.
func (a *app) check(ctx context.Context, packages []*golang.Package) {
	a.module.Dependencies, a.module.Trace = signatures.New(ctx, a.store, a.module, packages), &golang.Trace{}
	for _, pkg := range packages {
		if _, err := a.module.Lower(pkg); err == nil {
			for _, file := range pkg.Files {
				a.files[file.Source] = goFile{file, pkg}
			}
		}
	}
}

// report adds a package's files to the inventory, with the first reason why it does not load.
func (a *app) report(pkg *golang.Package, isChecked bool) {
	for _, file := range pkg.Files {
		a.inventory.Files = append(a.inventory.Files, file.Source)
	}
	problem := pkg.Err
	if isChecked {
		_, problem = a.module.Lower(pkg)
	}
	if problem == nil && len(pkg.TypeErrors) > 0 {
		problem = pkg.TypeErrors[0]
	}
	// Importing a broken package of the user's own is no second error.
	isEcho := func(path string) bool {
		return a.module.Own(path) != nil && a.module.Own(path).Err != nil && strings.HasPrefix(problem.Message, "could not import "+path+" ")
	}
	if problem != nil && !slices.ContainsFunc(pkg.Imports, isEcho) {
		a.inventory.Errors = append(a.inventory.Errors, problem)
	}
}

// cdkVersion returns the version of the CDK that go.mod requires, without its "v".
func (a *app) cdkVersion() string {
	for _, path := range []string{corePackage, strings.TrimSuffix(corePackage, "/v2")} {
		if version := a.module.Version(path); version != "" {
			return strings.TrimPrefix(version, "v")
		}
	}
	return ""
}
