// Package assembly reads a CDK cloud assembly together with the app around it. It tells the user's
// resources from those of libraries, and places them in the app's own files.
package assembly

import (
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// An Assembly is the custom resources of a cloud assembly, its Stages and their nested stacks.
type Assembly struct {
	model.Inventory
	Dir string
	// AppDir is where the app's cdk.json is, else the root of the package that holds the assembly.
	AppDir string
	// Outdated is set when one of the app's sources changed after synthesis. A notice names it.
	Outdated  bool
	Changed   string // that source
	Templates *template.Set

	store  *source.Store
	root   string // the outermost assembly, which holds the assets and the tree of a Stage
	app    *app
	stacks []*stack
	assets *assets

	constructs *constructs
	declared   map[*source.File][]declaration // the resources of each template, in order
	staged     map[string]*model.Function     // by the asset that holds its code
}

// Load reads the assembly in a directory. What is damaged is in Errors, or is Unseen.
func Load(store *source.Store, dir string) *Assembly {
	a := &Assembly{Dir: dir, store: store, root: outermost(store, dir), declared: map[*source.File][]declaration{}, staged: map[string]*model.Function{}}
	a.app = newApp(store, a.root)
	a.AppDir = a.app.dir
	a.assets = &assets{assembly: a}
	a.constructs = newConstructs()
	a.readManifest(dir, map[string]bool{})

	inputs := make([]template.Input, len(a.stacks))
	for i, s := range a.stacks {
		inputs[i] = template.Input{File: s.file, Assets: a.assets, StackName: s.name}
	}
	a.Templates = template.Read(store, inputs)
	a.Add(a.Templates.Inventory)
	if len(a.Resources) > 0 {
		a.readTree()
		a.attribute()
	}
	if changed := a.app.changedSince(filepath.Join(a.root, manifestName)); changed != "" {
		a.Outdated, a.Changed = true, changed
		a.notice(filepath.Join(dir, manifestName), "this assembly is outdated: "+paths.Rel(a.AppDir, changed)+" changed after it was synthesized")
	}
	return a
}

// outermost returns the assembly that holds a Stage's, or dir itself.
func outermost(store *source.Store, dir string) string {
	for parent := filepath.Dir(dir); parent != dir && isStageDir(dir) && Is(store, parent); parent = filepath.Dir(dir) {
		dir = parent
	}
	return dir
}

func (a *Assembly) fail(path string, line int, message string) {
	failure := source.Error{Path: path, Line: line, Message: message}
	if !slices.ContainsFunc(a.Errors, func(e *source.Error) bool { return *e == failure }) {
		a.Errors = append(a.Errors, &failure)
	}
}

func (a *Assembly) notice(path, message string) {
	a.Notices = append(a.Notices, &source.Error{Path: path, Line: 1, Message: message})
}
