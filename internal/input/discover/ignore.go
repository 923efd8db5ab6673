package discover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const maxIgnoreFileSize = 1 << 20

// Globs are patterns in the syntax of .gitignore, relative to one directory. A nil *Globs matches nothing.
type Globs struct {
	prefix   string // the directory, with a separator at its end
	patterns []pattern
	outer    *Globs // those of the directories above, which these override
}

type pattern struct {
	glob     string
	literal  string // text that every match holds: the search tries each pattern on each name
	anchored bool   // it is matched against the path, not the name
	dirOnly  bool
	negated  bool
}

// NewGlobs returns globs that are relative to dir. Unlike .gitignore they may use {a,b} and start with "./".
func NewGlobs(dir string, globs []string) *Globs {
	var patterns []pattern
	for _, glob := range globs {
		if strings.HasPrefix(glob, "./") {
			glob = glob[1:]
		}
		patterns = append(patterns, parsePattern(glob))
	}
	return (*Globs)(nil).with(dir, patterns)
}

func (g *Globs) with(dir string, patterns []pattern) *Globs {
	if len(patterns) == 0 {
		return g
	}
	const separator = string(filepath.Separator)
	return &Globs{strings.TrimSuffix(dir, separator) + separator, patterns, g}
}

// withIgnoreFile adds the patterns of a file, which apply below dir. Like git, it passes over a file that it cannot read.
func (g *Globs) withIgnoreFile(store *source.Store, dir, path string) *Globs {
	file, err := store.Read(path, maxIgnoreFileSize)
	if err != nil {
		return g
	}
	var patterns []pattern
	for line := range strings.Lines(file.Content) {
		line = strings.TrimRight(line, "\r\n")
		glob := strings.TrimRight(line, " ")
		if strings.HasSuffix(glob, `\`) && glob != line {
			glob += " "
		}
		if glob != "" && glob[0] != '#' {
			// Braces mean nothing to git.
			patterns = append(patterns, parsePattern(strings.ReplaceAll(strings.ReplaceAll(glob, "{", `\{`), "}", `\}`)))
		}
	}
	return g.with(dir, patterns)
}

// withRepository adds the patterns that a repository keeps outside its work tree.
func (g *Globs) withRepository(store *source.Store, root string) *Globs {
	return g.withIgnoreFile(store, root, filepath.Join(root, ".git", "info", "exclude"))
}

// ignoredAbove returns the patterns that the directories from root down to the parent of dir impose on it.
func ignoredAbove(store *source.Store, root, dir string) *Globs {
	var globs *Globs
	for _, at := range slices.Backward(slices.Collect(paths.Upwards(dir))) {
		if at == root {
			globs = globs.withRepository(store, root)
		}
		if at != dir && paths.Within(root, at) {
			globs = globs.withIgnoreFile(store, at, filepath.Join(at, ".gitignore"))
		}
	}
	return globs
}

func parsePattern(glob string) pattern {
	var p pattern
	glob, p.negated = strings.CutPrefix(glob, "!")
	glob, p.dirOnly = strings.CutSuffix(glob, "/")
	p.anchored = strings.Contains(glob, "/")
	p.glob = strings.TrimPrefix(glob, "/")
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*" // everything inside, but not the directory itself
	}
	plain := p.glob
	if end := strings.IndexAny(plain, `[{\`); end >= 0 {
		plain = plain[:end]
	}
	for run := range strings.FieldsFuncSeq(plain, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(run) > len(p.literal) {
			p.literal = run
		}
	}
	return p
}

// match reports whether the last pattern that fits the path itself selects it.
func (g *Globs) match(path string, isDir bool) bool {
	for ; g != nil; g = g.outer {
		rel, below := strings.CutPrefix(path, g.prefix)
		if !below {
			continue
		}
		rel = filepath.ToSlash(rel)
		name := rel[strings.LastIndexByte(rel, '/')+1:]
		for i := len(g.patterns) - 1; i >= 0; i-- {
			p, subject := &g.patterns[i], name
			if p.anchored {
				subject = rel
			}
			if (isDir || !p.dirOnly) && strings.Contains(subject, p.literal) && doublestar.MatchUnvalidated(p.glob, subject) {
				return !p.negated
			}
		}
	}
	return false
}

// empties reports whether a directory below that of the globs is selected, or all that it holds is.
func (g *Globs) empties(dir string) bool {
	const anyName = "\x00"
	return g != nil && strings.HasPrefix(dir, g.prefix) && g.covers(filepath.Join(dir, anyName), false)
}

// covers reports whether the path or a directory above it is selected.
func (g *Globs) covers(path string, isDir bool) bool {
	for at := range paths.Upwards(path) {
		if g.match(at, isDir || at != path) {
			return true
		}
	}
	return false
}
