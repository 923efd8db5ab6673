package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A guess is a candidate for one function.
type guess struct {
	*candidate
	named  bool // the Handler setting names it
	points int
}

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
	settled := map[*use]model.Code{}
	for _, fn := range functions {
		ranked := guesses[fn]
		isSettled := isConclusive(fn, ranked) && !slices.ContainsFunc(claims[claimOf(fn)], func(rival *use) bool {
			return deploysOtherCode(fn, rival) && guesses[rival][0].points >= ranked[0].points
		})
		if code, ok := s.codeFor(fn, ranked, isSettled); ok {
			settled[fn] = code
		} else {
			s.advise(fn, ranked)
		}
	}
	for fn, code := range settled {
		fn.setInferred(code)
	}
}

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

// isConclusive reports whether the best guess stands alone and, unless the Handler setting is
// evidence enough, has the points.
func isConclusive(fn *use, ranked []guess) bool {
	switch {
	case len(ranked) == 0:
		return false
	case len(ranked) > 1 && ranked[0].points == ranked[1].points:
		return false
	}
	return ranked[0].points >= enoughPoints || ranked[0].named && ranked[0].speaks && !fn.entry.isGeneric()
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

// shortlist returns the sources that are worth weighing for a function: those that have one of
// its names, and those that lie nearest to it.
func (s *search) shortlist(fn *use) []string {
	var pools []*pool
	var files []string
	switch entry := fn.entry; {
	case fn.isImage():
		pools = []*pool{s.images().pool}
	case entry.language == compiled || entry.setting == "bootstrap":
		pools = []*pool{s.speakersIn(compiled)}
	case entry.module == "":
	case !entry.isGeneric():
		pools = []*pool{s.speakers(entry)}
		if len(pools[0].paths) == 0 { // the handler may never answer
			pools = []*pool{s.namedBy(entry)}
		}
	case fn.Code.Placeholder != "", entry.language == node && entry.module == "index": // bundlers call their output index.js
		pools = []*pool{s.speakers(entry), s.speakersIn(entry.language)}
	default:
		pools = []*pool{s.speakers(entry)}
		// A build may rename a file of its own to what the Handler setting says.
		if name := nameOf(fn.key()); name != "" {
			files = slices.DeleteFunc(s.speakersIn(entry.language).called(fn.Span.Path(), name), func(file string) bool {
				return nameOf(filepath.Base(file)) != name
			})
		}
	}
	for _, p := range pools {
		files = slices.Concat(files, p.called(fn.Span.Path(), fn.names()...), nearestFiles(p.paths, fn.Span.Path()))
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// rank returns the function's candidates, best first, with one of each set of copies.
func (s *search) rank(fn *use) []guess {
	var guesses []guess
	for _, path := range s.shortlist(fn) {
		if c := s.candidate(path); c.canServe(fn) && !s.belongsToAnother(path, fn) {
			guesses = append(guesses, guess{c, fn.entry.names(path), weigh(fn, c) + s.weighPackaging(fn, path)})
		}
	}
	near := func(g guess) int { return nearness(g.path, fn.Span.Path()) }
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Or(b.points-a.points, near(b)-near(a)) })
	copies := map[string]bool{}
	guesses = slices.DeleteFunc(guesses, func(g guess) bool {
		isCopy := copies[g.text]
		copies[g.text] = true
		return isCopy
	})
	closest := best(guesses, near)
	for i, g := range guesses {
		switch {
		case len(guesses) == 1 && (g.named || fn.entry.module == "" || fn.Code.Placeholder != ""):
			guesses[i].points += onlyMatchPoints
		case len(closest) == 1 && closest[0].path == g.path:
			guesses[i].points += nearestPoints
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return b.points - a.points })
	return guesses
}

// weighPackaging adds what the way a file is packaged says for it.
func (s *search) weighPackaging(fn *use, path string) int {
	switch name := nameOf(fn.packageName()); {
	case fn.isImage():
		if name != "" && name != nameOf(path) && name == s.images().byEntry[path].name {
			return assetNamePoints
		}
	case fn.hasOpenKey() && fn.entry.names(path):
		return openKeyPoints
	}
	return 0
}

// belongsToAnother reports whether another function is known to deploy the path, and nothing
// says that fn has the same code, as it has in a packaged copy of that function's template.
func (s *search) belongsToAnother(path string, fn *use) bool {
	owners := s.deployed[path]
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(owner *use) bool {
		return owner.entry.module == fn.entry.module && (owner.ID == fn.ID || !fn.entry.isGeneric())
	})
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
