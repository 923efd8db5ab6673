package locate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

// A search matches hidden functions with candidates.
type search struct {
	*locator
	deployed map[string][]*use // the functions known to deploy each path
}

// infer gives each hidden function the one source that the evidence points to, or a remedy.
func (l *locator) infer(hidden, known []*use) {
	if len(hidden) == 0 {
		return
	}
	s := &search{locator: l, deployed: map[string][]*use{}}
	for _, fn := range known {
		if path := l.entryOf(fn); path != "" {
			s.deployed[path] = append(s.deployed[path], fn)
		}
	}
	// An isComplete handler is looked for beside its onEvent handler, so that is settled first.
	// A function that may be no provider at all comes last, and takes no source from one that is.
	var onEvent, isComplete, unused []*use
	for _, fn := range hidden {
		switch {
		case s.followDeclaration(fn):
			path := l.entryOf(fn)
			s.deployed[path] = append(s.deployed[path], fn)
		case fn.resources[0].StandIn:
			unused = append(unused, fn)
		case fn.onEvent != nil:
			isComplete = append(isComplete, fn)
		default:
			onEvent = append(onEvent, fn)
		}
	}
	for _, functions := range [][]*use{onEvent, isComplete, unused} {
		s.settle(functions)
	}
}

// followDeclaration tries the ways by which a key or a placeholder leads to the source, and reports whether one did.
func (s *search) followDeclaration(fn *use) bool {
	if fn.isImage() {
		return false
	}
	for _, way := range []func(*use) (model.Code, bool){s.fromPlaceholder, s.fromRecipe, s.fromProject, s.fromFolderName} {
		if code, ok := way(fn); ok {
			fn.setInferred(code)
			return true
		}
	}
	return false
}

func (s *search) settle(functions []*use) {
	guesses := map[*use][]guess{}
	type claim struct {
		path  string
		stack *model.Stack
	}
	claims := map[claim][]*use{}
	claimOf := func(fn *use) claim { return claim{guesses[fn][0].path, fn.resources[0].Stack} }
	for _, fn := range functions {
		if guesses[fn] = s.rank(fn); isConclusive(fn, guesses[fn]) {
			claims[claimOf(fn)] = append(claims[claimOf(fn)], fn)
		}
	}
	settled, byPackage := map[*use]model.Code{}, map[string]model.Code{}
	for _, fn := range functions {
		ranked := guesses[fn]
		isSettled := isConclusive(fn, ranked) && !slices.ContainsFunc(claims[claimOf(fn)], func(rival *use) bool {
			return deploysOtherCode(fn, rival) && guesses[rival][0].points >= ranked[0].points
		})
		if code, ok := s.codeFor(fn, ranked, isSettled); ok {
			settled[fn], byPackage[packageOf(fn)] = code, code
		}
	}
	for _, fn := range functions {
		code, ok := settled[fn]
		if !ok && hash.MatchString(fn.key()) && !fn.isImage() { // another template deploys the very same package
			code, ok = byPackage[packageOf(fn)]
		}
		if ok {
			fn.setInferred(code)
		} else {
			s.advise(fn, guesses[fn])
		}
	}
}

// hash matches a key that a tool made from the content of a package.
var hash = lazy.NewRegexp(`[0-9a-f]{32}`)

func packageOf(fn *use) string { return fn.key() + " " + fn.entry.setting }

// codeFor chooses between the best guess and a committed archive. A file that the user can edit
// comes before a member of the archive.
func (s *search) codeFor(fn *use, ranked []guess, isSettled bool) (model.Code, bool) {
	archived, isArchived := s.fromCommittedArchive(fn)
	path := ""
	if isArchived {
		path = s.sourceOfMember(fn, archived.Entry)
	}
	if path == "" && isSettled {
		path = ranked[0].path
	}
	code := model.Code{Dir: path}
	switch {
	case path == "":
		return archived, isArchived
	case fn.isImage():
		image := s.images().byEntry[path]
		fn.entry, code = image.entry, image.code
	case IsSource(path):
		code = fn.entry.codeFor(path)
	}
	code.Built = true
	return code, true
}

// deploysOtherCode reports whether two functions have different packages.
func deploysOtherCode(a, b *use) bool {
	return a.Code.Asset != b.Code.Asset && a.entry.isGeneric()
}

// entryOf returns the candidate path that a function with source in view deploys, or "".
func (l *locator) entryOf(fn *use) string {
	switch code := fn.Code; {
	case code.Inline != nil:
		return code.Inline.Span(0, 0).Path()
	case code.Dir == "" || code.Entry != "":
		return code.Entry
	case fn.entry.module == "":
		return code.Dir
	}
	path := fn.entry.fileIn(l.store, fn.Code.Dir)
	if fn.Code.Committed != nil && path != "" {
		if file, err := l.store.Read(path, source.MaxHandlerSize); err == nil {
			return fn.Code.Committed(file).Path
		}
	}
	return path
}

// advise says what would make a function analysable.
func (s *search) advise(fn *use, ranked []guess) {
	if fn.Code.Unseen == nil {
		return
	}
	unseen := *fn.Code.Unseen // it may be shared
	mapIt := fmt.Sprintf("map %s to its source under handlers in .crlint.yaml", fn.ID)
	switch {
	case fn.entry.language == unsupported:
		unseen.Remedy = "none: crlint reads handlers in Python, JavaScript, TypeScript and Go"
	case len(ranked) > 0 && ranked[0].points > nearestPoints:
		unseen.Remedy = fmt.Sprintf("%s (it may be %s)", cmp.Or(unseen.Remedy, mapIt), paths.Rel(s.options.Root, ranked[0].path))
	}
	unseen.Remedy = cmp.Or(unseen.Remedy, mapIt)
	fn.Code.Unseen = &unseen
}
