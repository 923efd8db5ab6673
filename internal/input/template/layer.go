package template

import (
	"slices"

	"github.com/crlint/crlint/internal/model"
)

// layerDirs returns the content of the function's layers that this template declares.
func (r *Resource) layerDirs() []string {
	var dirs []string
	// SAM puts a function's own layers after those in Globals.
	for _, item := range slices.Concat(r.scope().value(r.global("Layers")).Items, r.scope().value(r.property("Layers")).Items) {
		if layer := r.template.soleTarget(item); layer != nil {
			if dir := layer.layerDir(); dir != "" {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// layerDir returns the directory or archive that a layer is made from, or "".
func (r *Resource) layerDir() string {
	content := r.scope().value(r.property("Content"))
	if content.Kind == model.Absent {
		content = r.scope().value(r.property("ContentUri"))
	}
	if content.Kind == model.Map {
		staged, _ := r.stagedAsset(keyOf(content.Get("S3Key")))
		return staged
	}
	if name := textOf(content); isLocalPath(name) {
		return r.template.localPath(name)
	}
	return ""
}
