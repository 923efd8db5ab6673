package locate

import (
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// dockerfileOf returns the Dockerfile of an asset, which need not exist, and the likely contexts.
func dockerfileOf(store *source.Store, asset, appRoot string) (file string, contexts []string) {
	if strings.Contains(strings.ToLower(filepath.Base(asset)), "dockerfile") && store.IsFile(asset) {
		return asset, []string{filepath.Dir(asset), appRoot}
	}
	return filepath.Join(asset, "Dockerfile"), []string{asset}
}

// resolveImage leads a function from its Dockerfile to the Python or Node handler that CMD names.
// A declaration can replace CMD, so the file must also speak the protocol, and counts as inferred.
func (l *locator) resolveImage(fn *use) bool {
	asset, ok := l.assetOf(fn)
	if !ok || fn.Code.Unseen == nil || fn.entry.setting != "" {
		return false
	}
	entry, code, ok := l.imageEntry(asset.path, asset.appRoot)
	if !ok {
		return false
	}
	file, err := l.store.Read(code.Entry, source.MaxHandlerSize)
	if err != nil || !speaksProtocol(file.Content) {
		return false
	}
	code.Inferred = true
	fn.setEntry(entry)
	fn.setCode(code)
	return true
}

// imageEntry returns the handler that an image starts, if COPY brings its file from the repository.
func (l *locator) imageEntry(asset, appRoot string) (entryPoint, model.Code, bool) {
	dockerfile, contexts := dockerfileOf(l.store, asset, appRoot)
	for _, context := range contexts {
		image := l.golang.newBuild().Dockerfile(dockerfile, context)
		if len(image.Command) == 0 {
			continue
		}
		for _, language := range []language{python, node} {
			entry := newEntryPoint(language, image.Command[len(image.Command)-1])
			for _, dir := range image.TaskDirs {
				if file := entry.fileIn(l.store, dir); file != "" {
					return entry, model.Code{Dir: dir, Entry: file}, true
				}
			}
		}
	}
	return entryPoint{}, model.Code{}, false
}
