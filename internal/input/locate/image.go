package locate

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// dockerfileOf returns the Dockerfile of an asset, which need not exist, and the likely contexts.
func dockerfileOf(store *source.Store, asset, appRoot string) (file string, contexts []string) {
	if isDockerfile(filepath.Base(asset)) && store.IsFile(asset) {
		return asset, []string{filepath.Dir(asset), appRoot}
	}
	return filepath.Join(asset, "Dockerfile"), []string{asset}
}

// resolveImage leads a function from its Dockerfile to the Python or Node handler that CMD names.
// A declaration can replace CMD, so the file must also speak the protocol, and counts as inferred.
func (l *locator) resolveImage(fn *use) bool {
	asset, ok := l.assetOf(fn)
	if !ok || !fn.isImage() {
		return false
	}
	entry, code, ok := l.imageEntry(asset.path, asset.appRoot, fn.DefaultHandler)
	if !ok || !l.candidate(code.Entry).speaks {
		return false
	}
	fn.entry, code.Built = entry, true
	fn.setInferred(code)
	return true
}

// imageEntry returns the handler that an image starts, if COPY brings its file from the repository.
// The command, unless it is "", replaces CMD.
func (l *locator) imageEntry(asset, appRoot, command string) (entryPoint, model.Code, bool) {
	dockerfile, contexts := dockerfileOf(l.store, asset, appRoot)
	for _, context := range contexts {
		image := l.golang.newBuild().Dockerfile(dockerfile, context)
		if command != "" {
			image.Command = []string{command}
		}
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

// isImage reports whether the function is an image whose source is still to be found. Only an image has no runtime.
func (u *use) isImage() bool {
	return u.Code.Unseen != nil && u.Code.Placeholder == "" && u.Runtime.Kind == model.Absent && u.Handler.Kind == model.Absent
}

// imageName returns the last part of a repository's name, without the registry, the tag and the digest.
func imageName(uri string) string {
	name, _, _ := strings.Cut(path.Base(uri), "@")
	if tag := strings.LastIndex(name, ":"); tag >= 0 && !strings.HasSuffix(name[:tag], "AWS:") {
		name = name[:tag]
	}
	return name
}

// An image is what one of the repository's Dockerfiles starts.
type image struct {
	name  string // of the Dockerfile or its folder
	entry entryPoint
	code  model.Code
}

// images are those whose handlers speak the protocol.
type images struct {
	*pool
	byEntry map[string]image
}

func (l *locator) listImages() *images {
	all := &images{&pool{byName: map[string][]string{}}, map[string]image{}}
	for _, dockerfile := range l.repository().dockerfiles {
		entry, code, ok := l.imageEntry(dockerfile, l.options.Root, "")
		if !ok {
			if dir, isGo := l.golang.find(localAsset{appRoot: l.options.Root, path: dockerfile}); isGo {
				entry, code = entryPoint{language: compiled}, model.Code{Dir: dir}
			}
		}
		if path := cmp.Or(code.Entry, code.Dir); path != "" && l.candidate(path).speaks {
			named := strings.NewReplacer("Dockerfile", "", "dockerfile", "", "Containerfile", "").Replace(paths.Rel(l.options.Root, dockerfile))
			all.byEntry[path] = image{nameOf(named), entry, code}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(all.byEntry)) {
		all.add(path, nameOf(path), all.byEntry[path].name)
	}
	return all
}
