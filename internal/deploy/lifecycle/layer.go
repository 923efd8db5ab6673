package lifecycle

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/source/paths"
)

// Functions often share their own modules, such as the one that responds, through a layer.

// layerPath returns the directories of layers in which Python finds modules.
func (p *pythonProgram) layerPath() []string {
	var dirs []string
	for _, layer := range slices.Backward(p.life.Function.LayerDirs) {
		top := filepath.Join(layer, "python")
		if p.store.IsDir(top) {
			dirs = append(dirs, top, filepath.Join(top, "lib", p.runtime.Name, "site-packages"))
		} else {
			dirs = append(dirs, layer) // a build moves these files into python
		}
	}
	return dirs
}

// layerFile returns the file of a layer that an import names, or "". A package that was installed there is left out of view.
func (p *nodeProgram) layerFile(specifier string) string {
	inner, isAbsolute := strings.CutPrefix(specifier, aws.LayerRoot+"/")
	if !isAbsolute {
		inner = "nodejs/node_modules/" + specifier
	}
	for _, layer := range slices.Backward(p.life.Function.LayerDirs) {
		// The second is where a file lies before a build moves it into nodejs.
		for _, name := range []string{inner, strings.TrimPrefix(inner, "nodejs/")} {
			if file := p.findFile(filepath.Join(layer, name)); file != "" && !p.isInstalled(layer, name) {
				return file
			}
		}
	}
	return ""
}

// isInstalled reports whether a path leads into a package with a version, as all from a registry have.
func (p *nodeProgram) isInstalled(layer, name string) bool {
	const modules = "node_modules/"
	parent, specifier, isInModules := strings.Cut(name, modules)
	if !isInModules {
		return false
	}
	manifest, _ := js.ReadManifest(p.store, filepath.Join(layer, parent, modules, js.PackageOf(specifier)))
	return manifest.Version != ""
}

func (p *nodeProgram) isInLayer(file string) bool {
	return slices.ContainsFunc(p.life.Function.LayerDirs, func(layer string) bool { return paths.Within(layer, file) })
}
