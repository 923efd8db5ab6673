package locate

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/locate/recipe"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// packaging is what the repository's recipes put into zip archives, by the archives' names.
type packaging struct {
	*recipe.Build
	archives map[string][]recipe.Archive
	binaries map[string][]recipe.Output
}

func (l *locator) followPackaging() *packaging {
	recipes := slices.DeleteFunc(slices.Clone(l.repository().recipes), func(file string) bool { return !containsAny(l.text(file), "zip", ".sh", "make") })
	p := &packaging{l.golang.followRecipes(recipes), map[string][]recipe.Archive{}, map[string][]recipe.Output{}}
	for _, archive := range p.Archives {
		for _, name := range l.namesOfArchive(archive.Path) {
			p.archives[name] = append(p.archives[name], archive)
		}
	}
	for _, binary := range p.Outputs {
		if archive := filepath.Dir(binary.Path); filepath.Ext(archive) == ".zip" {
			for _, name := range l.namesOfArchive(archive) {
				p.binaries[name] = append(p.binaries[name], binary)
			}
		}
	}
	return p
}

// namesOfArchive returns the names by which a key may refer to an archive: with and without its folder.
func (l *locator) namesOfArchive(archive string) []string {
	return slices.Compact([]string{archiveName(paths.Rel(l.options.Root, archive)), plainName(filepath.Base(archive))})
}

// fromRecipe finds the source that a script, a Makefile or a pipeline zips under the key's name.
func (l *locator) fromRecipe(fn *use) (model.Code, bool) {
	if plainName(path.Base(fn.key())) == "" {
		return model.Code{}, false
	}
	p, name := l.packaging(), archiveName(fn.key())
	if fn.entry.language == compiled {
		mains := slices.Compact(slices.Sorted(slices.Values(mainsNamed(p.binaries[name], "bootstrap", fn.entry.setting))))
		if len(mains) != 1 || mains[0] == "" {
			return model.Code{}, false
		}
		return model.Code{Dir: mains[0], Built: true}, true
	}
	archives := p.archives[name]
	if fn.entry.module == "" || len(archives) > maxRivals*maxRivals/8 {
		return model.Code{}, false
	}
	var files []string
	isVerbatim := true
	for _, archive := range archives {
		if file := l.entryIn(archive, fn.entry); file != "" {
			files = append(files, file)
		}
		isVerbatim = isVerbatim && archive.Verbatim && (archive.Dir == archives[0].Dir || !l.store.IsDir(archive.Dir))
	}
	file := l.onlyOne(best(files, func(file string) int { return nearness(file, fn.Span.Path()) }))
	// Any package may be called lambda.zip, so that name needs the code to fit as well.
	if c := l.candidate(file); file == "" || packageSegment(fn.key()) == "" && (!c.speaks || !c.canServe(fn) || readsOtherProperties(fn, c)) {
		return model.Code{}, false
	}
	code := fn.entry.codeFor(file)
	code.Built = !isVerbatim || code.Dir != archives[0].Dir
	return code, true
}

// entryIn returns the source of the file that Lambda would load from an archive, or "".
func (l *locator) entryIn(archive recipe.Archive, entry entryPoint) string {
	for _, name := range entry.fileNames() {
		if file := l.packaging().Origin(archive, name); file != "" && !l.isCopy(file) && !l.isCompiledFromSibling(file) {
			return file
		}
	}
	// What a compiler or a bundler wrote to a build directory came from the project around it.
	project := archive.Dir
	if isBuildDir(filepath.Base(project)) {
		project = filepath.Dir(project)
	} else if entry.language != node {
		return ""
	}
	for _, dir := range []string{filepath.Join(project, "src"), filepath.Join(project, "lib"), project} {
		compiled := entryPoint{language: entry.language, module: path.Base(entry.module)}
		if file := compiled.sourceIn(l.store, dir); file != "" && (project != archive.Dir || strings.HasSuffix(file, "ts")) && l.candidate(file).speaks {
			return file
		}
	}
	return ""
}

// isZipped reports whether some recipe puts a file into an archive as the one that a Handler setting names.
func (l *locator) isZipped(entry entryPoint, file string) bool {
	archives := l.packaging().Archives
	return len(archives) <= maxRivals && slices.ContainsFunc(archives, func(archive recipe.Archive) bool { return l.entryIn(archive, entry) == file })
}
