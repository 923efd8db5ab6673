package locate

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/input/locate/recipe"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/paths"
)

// maxNamesakes bounds the commands that are looked at for one name of an archive.
const maxNamesakes = 256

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
	if fn.Code.Unseen == nil || plainName(path.Base(fn.key())) == "" {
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
	if fn.entry.module == "" || len(archives) > maxNamesakes {
		return model.Code{}, false
	}
	var files []string
	for _, archive := range archives {
		if file := l.entryIn(archive, fn.entry); file != "" {
			files = append(files, file)
		}
	}
	file := l.onlyOne(best(files, func(file string) int { return nearness(file, fn.Span.Path()) }))
	// Any package may be called lambda.zip, so that name needs the code to fit as well.
	if c := l.candidate(file); file == "" || packageSegment(fn.key()) == "" && (!c.speaks || !c.canServe(fn) || readsOtherProperties(fn, c)) {
		return model.Code{}, false
	}
	code := fn.entry.codeFor(file)
	code.Built = slices.ContainsFunc(archives, func(archive recipe.Archive) bool {
		return !archive.IsVerbatim() || archive.Dir != code.Dir && l.store.IsDir(archive.Dir)
	})
	return code, true
}

// entryIn returns the source of the file that Lambda would load from an archive, or "".
func (l *locator) entryIn(archive recipe.Archive, entry entryPoint) string {
	for _, name := range entry.fileNames() {
		if file := l.packaging().Origin(archive, name); file != "" && !l.isCopy(file) && !l.isCompiledFromSibling(file) {
			return file
		}
	}
	return l.sourceOfOutput(archive.Dir, entry)
}
