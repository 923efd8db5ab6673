package locate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A candidate is source in the repository that speaks the custom resource protocol.
type candidate struct {
	path string // a file, or the directory of a Go main package
	text string
}

// A guess is a candidate for one function.
type guess struct {
	candidate
	named  bool // the Handler setting names it
	points int
}

// A search matches hidden functions with candidates.
type search struct {
	*locator
	read     map[string]*candidate // nil for a path that is none
	deployed map[string][]*use     // the functions known to deploy each path
}

func (l *locator) listSources() []string {
	var files []string
	if l.options.Files != nil {
		files = slices.Clone(l.options.Files())
	} else if l.options.Root != "" {
		files = walk(l.store, l.options.Root)
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		declaresTypes := strings.Contains(filepath.Base(file), ".d.")
		return !IsSource(file) || paths.IsTest(file) || declaresTypes ||
			slices.ContainsFunc(strings.Split(paths.Rel(l.options.Root, filepath.Dir(file)), "/"), func(dir string) bool {
				return strings.Trim(dir, ".") != "" && holdsCopies(dir)
			})
	})
	slices.Sort(files)
	return files
}

// infer gives each hidden function the one candidate that the evidence points to, or a remedy.
func (l *locator) infer(hidden, known []*use) {
	if len(hidden) == 0 {
		return
	}
	s := &search{locator: l, read: map[string]*candidate{}, deployed: map[string][]*use{}}
	for _, fn := range known {
		if path := l.entryOf(fn); path != "" {
			s.deployed[path] = append(s.deployed[path], fn)
		}
	}
	// An isComplete handler is looked for beside its onEvent handler, so that is settled first.
	for _, polls := range []bool{false, true} {
		s.settle(slices.DeleteFunc(slices.Clone(hidden), func(fn *use) bool { return (fn.onEvent != nil) != polls }))
	}
}

func (s *search) settle(functions []*use) {
	guesses := map[*use][]guess{}
	claims := map[string][]*use{}
	for _, fn := range functions {
		guesses[fn] = s.rank(fn)
		if isConclusive(fn, guesses[fn]) {
			claims[guesses[fn][0].path] = append(claims[guesses[fn][0].path], fn)
		}
	}
	for _, fn := range functions {
		ranked := guesses[fn]
		if !isConclusive(fn, ranked) || slices.ContainsFunc(claims[ranked[0].path], func(rival *use) bool {
			return deploysOtherCode(fn, rival) && guesses[rival][0].points >= ranked[0].points
		}) {
			s.advise(fn, ranked)
			continue
		}
		code := model.Code{Dir: ranked[0].path}
		if s.store.IsFile(ranked[0].path) {
			code = fn.entry.codeFor(ranked[0].path)
		}
		code.Inferred = true
		fn.setCode(code)
	}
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
	return ranked[0].points >= enoughPoints || ranked[0].named && !fn.entry.isGeneric()
}

// deploysOtherCode reports whether two functions of one stack have different packages.
func deploysOtherCode(a, b *use) bool {
	return a.resources[0].Stack == b.resources[0].Stack && a.Code.Asset != b.Code.Asset && a.entry.isGeneric()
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

// rank returns the function's candidates, best first, with one of each set of copies.
func (s *search) rank(fn *use) []guess {
	var guesses []guess
	seen := map[string]bool{}
	for _, file := range s.sources() {
		path, named := file, fn.entry.names(file)
		switch {
		case strings.HasSuffix(file, ".go") && (fn.entry.language == compiled || fn.entry.setting == "bootstrap"):
			path = filepath.Dir(file)
		case !named && !mayBundle(fn.entry, file):
			continue
		}
		if seen[path] {
			continue
		}
		seen[path] = true
		if c := s.candidate(path, path != file); c != nil && c.canServe(fn) && !s.belongsToAnother(path, fn) && !s.isCompiledFromSibling(file) {
			guesses = append(guesses, guess{*c, named, weigh(fn, *c)})
		}
	}
	if !fn.entry.isGeneric() && slices.ContainsFunc(guesses, func(g guess) bool { return g.named }) {
		guesses = slices.DeleteFunc(guesses, func(g guess) bool { return !g.named })
	}
	nearness := func(g guess) int { return len(paths.Common(g.path, fn.Span.Path())) }
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Or(b.points-a.points, nearness(b)-nearness(a)) })
	copies := map[string]bool{}
	guesses = slices.DeleteFunc(guesses, func(g guess) bool {
		isCopy := copies[g.text]
		copies[g.text] = true
		return isCopy
	})
	for i, g := range guesses {
		switch {
		case len(guesses) == 1 && (g.named || fn.entry.module == ""):
			guesses[i].points += onlyMatchPoints
		case !slices.ContainsFunc(guesses, func(other guess) bool { return other.path != g.path && nearness(other) >= nearness(g) }):
			guesses[i].points += nearestPoints
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return b.points - a.points })
	return guesses
}

// mayBundle reports whether a file of any name may be the source: bundlers call their output index.js.
func mayBundle(entry entryPoint, file string) bool {
	return entry.language == node && entry.module == "index" && slices.Contains(node.extensions(), filepath.Ext(file))
}

// isCompiledFromSibling reports whether a JavaScript file lies beside its TypeScript source.
func (s *search) isCompiledFromSibling(file string) bool {
	stem, ok := strings.CutSuffix(file, "js")
	return ok && s.store.IsFile(stem+"ts")
}

// belongsToAnother reports whether another function is known to deploy the path, and nothing
// says that fn has the same code, as it has in a packaged copy of that function's template.
func (s *search) belongsToAnother(path string, fn *use) bool {
	owners := s.deployed[path]
	return len(owners) > 0 && !slices.ContainsFunc(owners, func(owner *use) bool {
		return owner.entry.module == fn.entry.module && (owner.ID == fn.ID || !fn.entry.isGeneric())
	})
}

func (s *search) candidate(path string, isPackage bool) *candidate {
	c, ok := s.read[path]
	if ok {
		return c
	}
	var text strings.Builder
	if !isPackage {
		if file, err := s.store.Read(path, source.MaxHandlerSize); err == nil {
			text.WriteString(file.Content)
		}
	} else if s.golang.kind(path) == lambdaProgram {
		for _, file := range goFiles(s.store, path) {
			text.WriteString(file.Content)
		}
	}
	if speaksProtocol(text.String()) {
		c = &candidate{path, text.String()}
	}
	s.read[path] = c
	return c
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
