package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/source/paths"
)

// A pool is the sources that could serve some functions, by path and by name. Functions with the
// same Handler setting share one, so that none of them has to look at every file.
type pool struct {
	paths  []string // sorted
	byName map[string][]string
}

// A poolKey says what the files of a pool have in common.
type poolKey struct {
	language language
	module   string // "" for files of any name
	speaking bool
}

func (p *pool) add(path string, names ...string) {
	p.paths = append(p.paths, path)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" {
			p.byName[name] = append(p.byName[name], path)
		}
	}
}

// called returns the files that have one of the names, and are near a declaration if there are many.
func (p *pool) called(declaration string, names ...string) []string {
	var files []string
	for _, name := range names {
		files = append(files, nearestFiles(p.byName[name], declaration)...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func (l *locator) pool(key poolKey, fill func(*pool)) *pool {
	if l.pools[key] == nil {
		p := &pool{byName: map[string][]string{}}
		fill(p)
		l.pools[key] = p
	}
	return l.pools[key]
}

// namedBy returns the files that a Handler setting could stand for, by the names of their packages.
func (l *locator) namedBy(entry entryPoint) *pool {
	return l.pool(poolKey{language: entry.language, module: entry.module}, func(p *pool) {
		for _, file := range l.byModule()[path.Base(entry.module)] {
			if entry.names(file) && !l.isCompiledFromSibling(file) {
				plain, distinctive := l.packageNames(entry, file)
				p.add(file, append(plain, distinctive...)...)
			}
		}
	})
}

// packageNames returns what the package around an entry file may be called: like the file or like its
// folder. The plain names have all their words, and the distinctive ones only those that say something.
func (l *locator) packageNames(entry entryPoint, file string) (plain, distinctive []string) {
	folder := packageSegment(paths.Rel(l.options.Root, entry.codeFor(file).Dir))
	for _, segment := range []string{folder, packageSegment(filepath.Base(file))} {
		plain, distinctive = append(plain, plainName(segment)), append(distinctive, strings.Join(naming.Distinctive(segment), ""))
	}
	return plain, distinctive
}

// speakers returns those of the files that a Handler setting could stand for that speak the protocol.
func (l *locator) speakers(entry entryPoint) *pool {
	return l.pool(poolKey{entry.language, entry.module, true}, func(p *pool) {
		for _, file := range l.namedBy(entry).paths {
			if l.candidate(file).speaks {
				p.add(file, nameOf(file))
			}
		}
	})
}

// speakersIn returns the files of any name, or the Go main packages, that speak the protocol themselves.
func (l *locator) speakersIn(language language) *pool {
	return l.pool(poolKey{language: language, speaking: true}, func(p *pool) {
		var found []string
		for _, file := range l.repository().sources {
			switch extension := filepath.Ext(file); {
			case language == compiled && extension == ".go":
				found = append(found, filepath.Dir(file))
			case slices.Contains(language.extensions(), extension) && speaksProtocol(l.text(file)) && !l.isCompiledFromSibling(file):
				found = append(found, file)
			}
		}
		slices.Sort(found)
		for _, path := range slices.Compact(found) {
			if l.candidate(path).speaks {
				p.add(path, nameOf(path))
			}
		}
	})
}

// indexModules lists the sources by the name under which they are imported.
func (l *locator) indexModules() map[string][]string {
	byModule := map[string][]string{}
	for _, file := range l.repository().sources {
		stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		byModule[stem] = append(byModule[stem], file)
		if folder := filepath.Base(filepath.Dir(file)); (stem == "index" || stem == "__init__") && folder != stem {
			byModule[folder] = append(byModule[folder], file)
		}
	}
	return byModule
}

// isCompiledFromSibling reports whether a JavaScript file lies beside its TypeScript source.
func (l *locator) isCompiledFromSibling(file string) bool {
	stem, ok := strings.CutSuffix(file, "js")
	return ok && l.store.IsFile(stem+"ts")
}
