package locate

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// fromProject finds the source of a local package that has yet to be built, as seed/src/index.ts is for seed/dist.
func (l *locator) fromProject(fn *use) (model.Code, bool) {
	asset, ok := l.assetOf(fn)
	if !ok || fn.entry.module == "" {
		return model.Code{}, false
	}
	if filepath.Ext(asset.path) == ".zip" {
		// Beside the template, the name may as well be a key in somebody else's bucket.
		if asset.path = filepath.Dir(asset.path); asset.path == asset.appRoot || !isLayout(path.Base(fn.key())) {
			return model.Code{}, false
		}
	}
	file := l.sourceOfOutput(asset.path, fn.entry)
	code := fn.entry.codeFor(file)
	code.Built = true
	return code, file != "" && l.candidate(file).defines(fn.entry)
}

// isUnbuilt reports whether the Handler setting leads into a build directory of a package, as dist/index.handler does.
func (e entryPoint) isUnbuilt() bool {
	top, _, inFolder := strings.Cut(e.module, "/")
	return e.language == node && inFolder && (isBuildDir(top) || top == "lib")
}

// sourceOfOutput returns the file that a compiler or a bundler makes the entry file in a directory
// from, or "". It lies in the project around the build directory, and must speak the protocol.
func (l *locator) sourceOfOutput(dir string, entry entryPoint) string {
	project, module := dir, entry.module
	switch {
	case isBuildDir(filepath.Base(dir)):
		project = filepath.Dir(dir)
	case entry.isUnbuilt():
		_, module, _ = strings.Cut(module, "/")
	case entry.language != node || !l.store.IsFile(filepath.Join(dir, "tsconfig.json")):
		return ""
	}
	for _, sources := range []string{filepath.Join(project, "src"), project, filepath.Join(project, "lib")} {
		if file := (entryPoint{language: entry.language, module: module}).sourceIn(l.store, sources); file != "" && l.candidate(file).speaks {
			return file
		}
	}
	return ""
}
