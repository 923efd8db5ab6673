package cdk

import "slices"

// layerDirs returns the content of the function's layers that the app makes from its own files.
func (b *builder) layerDirs(function *construct) []string {
	lists := []Snapshot{function.props.field("layers")}
	for _, o := range function.overrides {
		if slices.Equal(o.path, []string{"Properties", "Layers"}) {
			lists = append(lists, o.value)
		}
	}
	var dirs []string
	for _, given := range eachOf(lists...) {
		layer := b.constructOf(given)
		if layer == nil {
			continue
		}
		path := layer.props.field("entry") // of a PythonLayerVersion
		if code := layer.props.field("code").handle(); isAssetCode(code) {
			path = code.arg(0)
		}
		if dir, _ := b.declared(path); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
