package locate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/naming"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

var (
	sourcePath = lazy.NewRegexp(`[\w./-]+\.(?:py|[cm]?[jt]s)\b`)
	// marker matches the word that a script looks for, such as HANDLER_CODE in %%HANDLER_CODE%%.
	marker = lazy.NewRegexp(`\w[\w-]{3,}`)
)

// fromPlaceholder finds the file that a build puts in place of a marker in inline code: the one
// that the marker names, or else the one that a script names together with the marker.
func (l *locator) fromPlaceholder(fn *use) (model.Code, bool) {
	placeholder := fn.Code.Placeholder
	if placeholder == "" {
		return model.Code{}, false
	}
	file := l.onlyOne(l.handlersNamedIn(fn, placeholder, fn.Span.Path()))
	if file == "" {
		file = l.onlyOne(l.splicedFor(fn, longest(marker.FindAllString(placeholder, -1))))
	}
	return model.Code{Dir: filepath.Dir(file), Entry: file, Built: true}, file != ""
}

func longest(words []string) string {
	return append(best(words, func(word string) int { return len(word) }), "")[0]
}

// isOrdinaryWord reports whether a script may well hold a marker by chance.
func isOrdinaryWord(marker string) bool { return len(naming.Words(marker)) < 2 }

// splicedFor returns the handlers that scripts name on the line of a marker, or else anywhere.
func (l *locator) splicedFor(fn *use, marker string) []string {
	var onLine, inScript []string
	r := l.repository()
	for _, script := range slices.Concat(nearestFiles(r.recipes, fn.Span.Path()), nearestFiles(r.sources, fn.Span.Path())) {
		text := l.text(script)
		if !mentions(text, marker) || isOrdinaryWord(marker) && !mentions(text, filepath.Base(fn.Span.Path())) {
			continue
		}
		for line := range strings.Lines(text) {
			if mentions(line, marker) {
				onLine = append(onLine, l.handlersNamedIn(fn, line, script)...)
			}
		}
		inScript = append(inScript, l.handlersNamedIn(fn, text, script)...)
	}
	if len(onLine) > 0 {
		return onLine
	}
	return slices.DeleteFunc(inScript, func(file string) bool { return !l.candidate(file).speaks })
}

// handlersNamedIn returns the files that a text names and that could be the function's. A path
// starts beside the file that holds the text, or in a directory above.
func (l *locator) handlersNamedIn(fn *use, text, holder string) []string {
	var files []string
	for _, name := range sourcePath.FindAllString(text, maxRivals) {
		for dir := range paths.Upwards(filepath.Dir(holder)) {
			file := filepath.Join(dir, filepath.FromSlash(name))
			if paths.Within(l.options.Root, file) && file != holder && l.store.IsFile(file) {
				if slices.Contains(fn.entry.language.extensions(), filepath.Ext(file)) && l.candidate(file).defines(fn.entry) {
					files = append(files, file)
				}
				break
			}
		}
	}
	return files
}
