// Package untyped reads CDK apps and construct libraries in a language whose source does not say
// what each call calls. It needs no compiler and no installed package: a call is the CDK's if its
// callee came from one of the CDK's imports. A [Dialect] supplies what differs between languages.
//
// Evaluation starts at roots. The first are the apps. Then comes each top-level class or function
// that leads to the constructor of a custom resource and was not reached, with unknown arguments.
package untyped

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Dialect is one language's way of writing a CDK app.
type Dialect interface {
	Language() *stdlib.Language
	Notation() model.Notation
	// IsSource reports whether a file is in this language, and is neither a test nor build output.
	IsSource(file *source.File) bool
	// HasExtension reports whether a path can be that of such a file.
	HasExtension(path string) bool
	// Lower lowers a file. An error is a *syntax.Error or syntax.ErrNoParser.
	Lower(file *source.File) (*ir.Module, error)
	// Importer returns what finds the app's own modules for one root. It passes every other import to library.
	Importer(root *Root, importFile func(path string) eval.Imported, library func(specifier string) eval.Imported) eval.Importer
	// CDKPath returns the jsii name of a module of the CDK as the language imports it, or "".
	CDKPath(specifier string) string
	// EntryPoint returns the file that the command of a cdk.json runs, or "".
	EntryPoint(settings cdk.Settings) string
	// CDKVersion returns the version of the CDK that the project around a directory is pinned to, or "".
	CDKVersion(dir string) string

	// Constructor is the name of a class's constructor.
	Constructor() string
	// Spell and Unspell convert a member's name from and to TypeScript's.
	Spell(member string) string
	Unspell(written string) string

	// Global returns a name whose value depends on the file that is running, such as its path, or nil.
	Global(app *App, name string) eval.Value
	// Member returns a member that an app knows more about than a handler does, or nil.
	Member(app *App, st *eval.State, owner eval.Value, name string) eval.Value
	// Call performs a call about the app's own files and place. It returns nil for any other.
	Call(app *App, c cdk.Call) eval.Results

	// PlanTimeout returns how to give a construct a timeout, or nil.
	PlanTimeout(declared cdk.Declaration, hasField bool) func(seconds int) []source.Edit
}

// A Root is where one evaluation starts.
type Root struct {
	File *source.File
	// IsScript is set if the file is run as a program, not imported.
	IsScript bool
	// Dir is that of the app's cdk.json, or else of its package.
	Dir string
}

// IsTestOrOutput reports whether a file lies, below the directory of its package, among tests or installed packages.
func IsTestOrOutput(store *source.Store, path string) bool {
	name := filepath.Base(path)
	if paths.IsTest(path) || strings.HasPrefix(name, "integ.") || strings.Contains(name, ".integ.") || name == "conftest.py" {
		return true
	}
	for dir := range paths.Upwards(filepath.Dir(path)) {
		if isPackageDir(store, dir) || store.Exists(filepath.Join(dir, ".git")) {
			return false
		}
		switch filepath.Base(dir) {
		case "test", "tests", "__tests__", "__mocks__", "integ-tests", "integration_tests", "site-packages", "cdk.out":
			return true
		}
	}
	return false
}

func isPackageDir(store *source.Store, dir string) bool {
	return slices.ContainsFunc([]string{"package.json", "pyproject.toml", "setup.py", cdk.SettingsFile}, func(name string) bool {
		return store.IsFile(filepath.Join(dir, name))
	})
}

// PackageDir returns the directory that an app without a cdk.json would be run in.
func PackageDir(store *source.Store, file string) string {
	for dir := range paths.Upwards(filepath.Dir(file)) {
		if isPackageDir(store, dir) || store.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return filepath.Dir(file)
}

var versionNumber = lazy.NewRegexp(`\d+\.\d+\.\d+`)

// VersionIn returns the first version in a requirement, or "".
func VersionIn(requirement string) string { return versionNumber.FindString(requirement) }
