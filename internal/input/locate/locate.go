// Package locate finds the source of handlers that their declarations do not lead to: from the
// user's configuration, from the recipes that build or zip a package, or by searching the repository.
// With the code in view, it also finds the provider of a token that no template supplies.
package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/input/locate/recipe"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Options say where to look for handlers.
type Options struct {
	Root string // the repository
	// Handlers maps a function's logical id or asset path to its source, a file or a directory.
	// Relative paths start beside ConfigPath, or at Root if there is none.
	Handlers   map[string]string
	ConfigPath string
	// Files lists the files below Root for which IsClue holds. It is called at most once, and
	// only if a handler is hidden. If it is nil, Root is walked.
	Files func() []string
}

// A use is a function with the custom resources that it serves.
type use struct {
	*model.Function
	entry     entryPoint
	resources []*model.Resource
	onEvent   *model.Function // set if this is an isComplete handler
	authored  bool            // the user, and not a library, made it for some resource
}

type locator struct {
	store   *source.Store
	options Options
	golang  *goFinder

	// What is known of the repository. Each part is gathered when it is first needed.
	repository func() *repository
	byModule   func() map[string][]string
	archives   func() *pool
	packaging  func() *packaging
	images     func() *images
	pools      map[poolKey]*pool
	candidates map[string]*candidate
}

func newLocator(store *source.Store, options Options) *locator {
	l := &locator{store: store, options: options, golang: newGoFinder(store), pools: map[poolKey]*pool{}, candidates: map[string]*candidate{}}
	l.repository, l.byModule, l.archives = sync.OnceValue(l.listRepository), sync.OnceValue(l.indexModules), sync.OnceValue(l.indexArchives)
	l.packaging, l.images = sync.OnceValue(l.followPackaging), sync.OnceValue(l.listImages)
	return l
}

// Handlers fills in the Code of each function whose source is not where its declaration points.
// A function that stays unseen gets a remedy. The errors are mappings that lead nowhere.
//
// It returns the stand-ins among the resources that are left: those whose functions are providers,
// and serve none of the other resources.
func Handlers(store *source.Store, resources []*model.Resource, options Options) (standIns []*model.Resource, errs []*source.Error) {
	l := newLocator(store, options)
	mappings, errs := l.mappings()
	var hidden, known []*use
	for _, fn := range usesOf(resources) {
		if m, ok := mappingFor(mappings, fn); ok {
			if err := l.apply(m, fn); err != nil {
				errs = append(errs, err)
			}
		} else if fn.authored && !l.resolveGo(fn) && !l.resolveImage(fn) && !l.resolveDefault(fn) && l.isHidden(fn) {
			hidden = append(hidden, fn)
			continue
		}
		known = append(known, fn)
	}
	l.infer(hidden, known)
	return l.link(resources), errs
}

func usesOf(resources []*model.Resource) []*use {
	var uses []*use
	byFunction := map[*model.Function]*use{}
	for _, resource := range resources {
		for _, provider := range resource.Providers {
			for _, fn := range []*model.Function{provider.Handler, provider.IsComplete} {
				if fn == nil {
					continue
				}
				u := byFunction[fn]
				if u == nil {
					u = &use{Function: fn, entry: entryPointOf(fn)}
					byFunction[fn] = u
					uses = append(uses, u)
				}
				u.resources = append(u.resources, resource)
				u.authored = u.authored || !resource.Library && !provider.Library
				if fn != provider.Handler {
					u.onEvent = provider.Handler
				}
			}
		}
	}
	return uses
}

// setCode replaces where the function's source is, and keeps how it was declared.
func (u *use) setCode(code model.Code) {
	code.Asset, code.Span, code.Built = u.Code.Asset, u.Code.Span, code.Unseen == nil
	u.Code = code
}

// setEntry supplies the Handler setting of a function that declares none, or an unknown one.
func (u *use) setEntry(entry entryPoint) {
	if u.entry = entry; entry.setting != "" && u.Handler.Kind != model.String {
		u.Handler = model.Value{Kind: model.String, Text: entry.setting, Span: u.Handler.Span}
	}
}

// setInferred is setCode for source that nothing but evidence leads to. It keeps code.Built.
func (u *use) setInferred(code model.Code) {
	u.setEntry(u.entry)
	u.setCode(code)
	u.Code.Inferred, u.Code.Built = true, code.Built
}

// resolveDefault takes the Handler setting from the defaults of parameters, if code that is in
// view has that function, and reports whether it did.
func (l *locator) resolveDefault(fn *use) bool {
	if fn.DefaultHandler == "" || fn.Handler.Kind == model.String || fn.Code.Unseen != nil {
		return false
	}
	if code := l.codeOf(fn.Function); fn.Code.Inline != nil && fn.entry.module != "index" || !code.defines(fn.entry) || fn.entry.function == "" {
		return false
	}
	fn.setEntry(fn.entry)
	fn.Code.Inferred = true
	return true
}

// isHidden reports whether the function's entry file is somewhere other than in its package.
func (l *locator) isHidden(fn *use) bool {
	code := fn.Code
	return code.Unseen != nil ||
		code.Dir != "" && code.Entry == "" && fn.entry.module != "" && (fn.HasLayers || code.Built || fn.entry.isUnbuilt()) && fn.entry.fileIn(l.store, code.Dir) == ""
}

// resolveGo leads a function from its build output to its main package, and reports whether it did.
func (l *locator) resolveGo(fn *use) bool {
	if fn.entry.language != compiled && (fn.entry.language != undecided || fn.entry.module != "") {
		return false
	}
	asset, ok := l.assetOf(fn)
	if !ok {
		return false
	}
	if fn.Code.Dir != "" && l.golang.kind(asset.path) == lambdaProgram && len(l.golang.fromSAMTarget(asset)) == 0 {
		return true // it is the main package already
	}
	dir, ok := l.golang.find(asset)
	if !ok {
		dir, ok = l.linkedMain(asset)
	}
	switch {
	case ok && dir != fn.Code.Dir:
		fn.setCode(model.Code{Dir: dir})
	case !ok && fn.Code.Dir != "" && fn.entry.language == compiled && !l.golang.isProgram(asset.path):
		fn.setCode(model.Code{Unseen: &model.Unseen{
			Reason: "no single Go main package is known to build " + cmp.Or(fn.Code.Asset, filepath.Base(asset.path)),
			Remedy: fmt.Sprintf("if it is written in Go, map %s to its main package under handlers in .crlint.yaml", fn.ID),
		}})
	}
	return ok
}

// assetOf returns the path that the function is deployed from, if it may be a local one.
func (l *locator) assetOf(fn *use) (localAsset, bool) {
	declaration := cmp.Or(fn.Code.Span.Path(), fn.Span.Path())
	if declaration == "" || fn.Code.Inline != nil || fn.Code.Entry != "" {
		return localAsset{}, false
	}
	asset := localAsset{appRoot: filepath.Dir(declaration), path: fn.Code.Dir, functionID: fn.ID, handler: fn.entry.setting}
	if strings.HasSuffix(declaration, ".go") {
		asset.appRoot = cmp.Or(paths.Enclosing(asset.appRoot, "cdk.json"), paths.Enclosing(asset.appRoot, "go.mod"), asset.appRoot)
	} else if IsSource(declaration) { // a CDK app in TypeScript, JavaScript or Python
		asset.appRoot = cmp.Or(paths.Enclosing(asset.appRoot, "cdk.json"), paths.Enclosing(asset.appRoot, "package.json"), paths.Enclosing(asset.appRoot, "pyproject.toml"), asset.appRoot)
	}
	if asset.path == "" && fn.Code.Asset != "" {
		asset.path = paths.Abs(asset.appRoot, fn.Code.Asset)
	}
	return asset, asset.path != ""
}

// linkedMain finds the package that a built binary says it was linked from.
func (l *locator) linkedMain(asset localAsset) (string, bool) {
	importPath := linkedFrom(l.store, asset.path, asset.handler)
	if importPath == "" {
		return "", false
	}
	found := ""
	for _, file := range l.repository().sources {
		if dir := filepath.Dir(file); dir != found && strings.HasSuffix(file, ".go") && recipe.PackageDir(l.store, dir, importPath) == dir {
			if found != "" {
				return "", false
			}
			found = dir
		}
	}
	return found, found != ""
}
