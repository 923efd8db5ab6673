package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// key returns the S3 key of the function's package, or the path that a build writes it to.
func (u *use) key() string { return filepath.ToSlash(u.Code.Asset) }

// hasOpenKey reports whether the key leaves it open which package is meant, and is no hash that a tool chose.
func (u *use) hasOpenKey() bool {
	name := strings.TrimSuffix(path.Base(u.key()), ".zip")
	return naming.IsGap(name) || plainName(name) != "" && packageSegment(u.key()) == ""
}

// fromFolderName finds the package that the key is named after, as fns/seed/app.py is for
// fns/seed-v2.zip. The key and the Handler setting agree on it, so it need not speak the protocol:
// a handler that never answers is a fault to report.
func (l *locator) fromFolderName(fn *use) (model.Code, bool) {
	segment := packageSegment(fn.key())
	if fn.Code.Unseen == nil || fn.entry.module == "" || segment == "" {
		return model.Code{}, false
	}
	isExact := func(file string) bool {
		plain, _ := l.packageNames(fn.entry, file)
		return slices.Contains(plain, plainName(segment))
	}
	defines := func(file string) bool { return l.candidate(file).defines(fn.entry) }
	files := l.namedBy(fn.entry).called(fn.Span.Path(), plainName(segment), strings.Join(naming.Distinctive(segment), ""))
	files = slices.DeleteFunc(files, func(file string) bool {
		return !atLeastTwo(isExact(file), defines(file), l.candidate(file).speaks)
	})
	files = preferred(preferred(files, defines), isExact)
	files = best(files, func(file string) int { return sharedSegments(fn.key(), paths.Rel(l.options.Root, file)) })
	file := l.onlyOne(best(files, func(file string) int { return nearness(file, fn.Span.Path()) }))
	if file == "" {
		return model.Code{}, false
	}
	code := fn.entry.codeFor(file)
	code.Built = !l.isZippedByTaskcat(fn.key(), code.Dir)
	return code, true
}

func atLeastTwo(a, b, c bool) bool { return a && b || c && (a || b) }

// isZippedByTaskcat reports whether taskcat deploys a folder as it is. It makes packages/NAME/lambda.zip
// of source/NAME, and builds it only if it has a Dockerfile or a requirements.txt.
func (l *locator) isZippedByTaskcat(key, dir string) bool {
	name, sources := filepath.Base(dir), filepath.Dir(dir)
	existsIn := func(dir string, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return l.store.Exists(filepath.Join(dir, filepath.FromSlash(name))) })
	}
	packaged := "packages/" + name + "/lambda.zip"
	return strings.HasSuffix(key, packaged) && filepath.Base(sources) == "source" &&
		existsIn(l.options.Root, ".taskcat.yml", "taskcat.yml", "ci/taskcat.yml") &&
		!existsIn(dir, "Dockerfile", "requirements.txt", "package.json") &&
		!existsIn(filepath.Dir(sources), path.Dir(packaged)) // a committed package may have been made by hand
}

// fromCommittedArchive finds the zip archive in the repository that is uploaded under the key.
func (l *locator) fromCommittedArchive(fn *use) (model.Code, bool) {
	name := path.Base(fn.key())
	if fn.Code.Unseen == nil || fn.entry.module == "" || plainName(name) == "" {
		return model.Code{}, false
	}
	archives := slices.DeleteFunc(l.archives().called(fn.Span.Path(), archiveName(fn.key())), func(archive string) bool {
		return !naming.Matches(name, filepath.Base(archive)) || fn.entry.fileIn(l.store, archive) == ""
	})
	archives = best(archives, func(archive string) int { return sharedSegments(fn.key(), paths.Rel(l.options.Root, archive)) })
	if archives = best(archives, func(archive string) int { return nearness(archive, fn.Span.Path()) }); len(archives) != 1 {
		return model.Code{}, false
	}
	entry := fn.entry.fileIn(l.store, archives[0])
	isPathOfArchive := strings.HasSuffix("/"+fn.key(), "/"+paths.Rel(l.options.Root, archives[0]))
	return model.Code{Dir: archives[0], Entry: entry}, isPathOfArchive || packageSegment(name) != "" || l.candidate(entry).speaks
}

// archiveName tells archives apart: by their own name, and by their folder's where that is lambda.zip or the like.
func archiveName(slashed string) string {
	name := path.Base(slashed)
	if folder := path.Base(path.Dir(slashed)); isLayout(name) && !isLayout(folder) {
		return plainName(folder) + "/" + plainName(name)
	}
	return plainName(name)
}

func (l *locator) indexArchives() *pool {
	p := &pool{byName: map[string][]string{}}
	for _, archive := range l.repository().archives {
		p.add(archive, archiveName(paths.Rel(l.options.Root, archive)))
	}
	return p
}

// sourceOfMember returns the repository's copy of an archive's entry file, or "". That is where the user edits it.
func (l *locator) sourceOfMember(fn *use, member string) string {
	for _, file := range nearestFiles(l.namedBy(fn.entry).paths, member) {
		if l.text(file) == l.text(member) {
			return file
		}
	}
	return ""
}
