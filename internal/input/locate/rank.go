package locate

import (
	"cmp"
	"path/filepath"
	"slices"
)

// A guess is a candidate for one function.
type guess struct {
	*candidate
	named  bool // the Handler setting names it
	points int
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
