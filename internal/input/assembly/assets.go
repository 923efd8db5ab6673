package assembly

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/model"
)

// assets are the files that an assembly stages. They implement template.Assets.
type assets struct {
	assembly *Assembly
	byKey    map[string]asset // by hash, and by the file name of each object key
}

type asset struct {
	dir, path string // as the asset manifest in dir gives it
}

type assetManifest struct {
	Files map[string]struct {
		Source struct {
			Path string `json:"path"`
		} `json:"source"`
		Destinations map[string]struct {
			ObjectKey string `json:"objectKey"`
		} `json:"destinations"`
	} `json:"files"`
}

func (s *assets) read(file string) {
	var m assetManifest
	if s.assembly.decode(file, &m) == nil {
		return
	}
	if s.byKey == nil {
		s.byKey = map[string]asset{}
	}
	for hash, entry := range m.Files {
		s.byKey[hash] = asset{filepath.Dir(file), entry.Source.Path}
		for _, destination := range entry.Destinations {
			s.byKey[path.Base(destination.ObjectKey)] = s.byKey[hash]
		}
	}
}

// Locate implements template.Assets.
func (s *assets) Locate(dir, key, declared string) (string, *model.Unseen) {
	name := path.Base(key)
	found, ok := s.byKey[name]
	if !ok {
		found, ok = s.byKey[strings.TrimSuffix(name, path.Ext(name))]
	}
	if !ok || found.path == "" {
		found = asset{dir, declared}
	}
	if found.path == "" {
		return "", nil
	}
	staged, problem := s.assembly.within(found.dir, found.path)
	if problem != "" {
		return "", &model.Unseen{Reason: "the asset " + found.path + " " + problem, Remedy: "synthesize the app again, with asset staging on"}
	}
	return staged, nil
}
