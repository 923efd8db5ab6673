// Package recipe works out where build outputs come from: the Go package of a binary, and the files
// of a zip archive. It reads shell scripts, Makefiles, npm scripts, Dockerfiles and go:generate
// lines, follows their variables and working directories, and runs nothing.
package recipe

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Bounds on the work for one recipe. Past them it is read no further.
const (
	maxRecipeSize = 256 << 10
	maxValueSize  = 16 << 10
	maxSteps      = 20_000
	maxDepth      = 40
)

// unknown stands in a word for text that is decided when the recipe runs.
const unknown = "\uFFFD"

func isUnknown(word string) bool { return strings.Contains(word, unknown) }

// An Output is a binary that a recipe writes.
type Output struct {
	Path string // a zip member is written as if the archive were a directory
	Main string // the directory of its main package; "" if that is decided when the recipe runs
}

// A Build collects the outputs of the recipes that it is given.
type Build struct {
	// Outputs lists every binary that was written or copied, also those overwritten later.
	Outputs []Output
	// Archives lists what was put into zip archives.
	Archives []Archive

	store   *source.Store
	isMain  func(dir string) bool
	current map[string]string // the binaries that exist now, to their main packages
	invoked map[string]bool   // the scripts and Makefiles that were read
	depth   int

	// These hold for the recipe that is being followed.
	steps        int
	copies       []transfer
	written      map[string][]Archive // by path
	mayHaveAdded *bool                // a command may have written files that the repository lacks
}

// NewBuild returns a Build without outputs. isMain tells the directories that `go build` links.
func NewBuild(store *source.Store, isMain func(dir string) bool) *Build {
	return &Build{store: store, isMain: isMain, current: map[string]string{}, invoked: map[string]bool{}}
}

// Invoked reports whether a recipe that was read so far runs the file.
func (b *Build) Invoked(path string) bool { return b.invoked[path] }

// Commands follows commands that start in dir: one argument vector, or lines of shell.
// The directory is also seen at /asset-input, where the CDK mounts it for bundling.
func (b *Build) Commands(dir string, commands []string) {
	sh := b.start(dir)
	sh.mounts = []mount{{guest: filepath.FromSlash("/asset-input"), host: dir}}
	if len(commands) > 0 && !strings.ContainsAny(commands[0], " \t\n") {
		sh.run(commands)
	} else {
		sh.script(strings.Join(commands, "\n"))
	}
}

// Script follows a shell script that is started in dir.
func (b *Build) Script(path, dir string) {
	b.start(dir).scriptFile([]string{path})
}

// Generate follows the go:generate lines of a Go file.
func (b *Build) Generate(path string) {
	sh := b.start(filepath.Dir(path))
	sh.set("GOFILE", filepath.Base(path))
	sh.set("DOLLAR", "$")
	for line := range strings.Lines(b.read(path, source.MaxHandlerSize)) {
		if command, ok := strings.CutPrefix(line, "//go:generate "); ok {
			sh.fork().script(command)
		}
	}
}

// Makefile follows the given goals of a Makefile, or all of its targets if there are none.
// A goal of the form NAME=value sets a variable.
func (b *Build) Makefile(path string, goals ...string) {
	sh := b.start(filepath.Dir(path))
	if len(goals) > 0 {
		sh.make(append([]string{"-f", path}, goals...))
		return
	}
	file := loadMakefile(sh, path, nil)
	for _, rule := range file.rules {
		if !strings.Contains(rule.target, "%") {
			file.build(rule.target)
		}
	}
}

// start returns a shell for a recipe of its own, with a fresh budget.
func (b *Build) start(dir string) *shell {
	b.steps, b.copies, b.written, b.mayHaveAdded = 0, nil, map[string][]Archive{}, new(bool)
	return newShell(b, dir)
}

// spend takes one step from the budget, and reports whether there was one.
func (b *Build) spend() bool {
	b.steps++
	return b.steps <= maxSteps
}

// charge takes from the budget for a pass over a table.
func (b *Build) charge(entries int) { b.steps += entries / 32 }

// nested calls do, unless recipes already run each other too deeply.
func (b *Build) nested(do func()) {
	if b.depth < maxDepth && b.spend() {
		b.depth++
		do()
		b.depth--
	}
}

// read returns a file with Unix line ends. One that cannot be read builds nothing.
func (b *Build) read(path string, limit int64) string {
	file, err := b.store.Read(path, limit)
	if err != nil {
		return ""
	}
	return strings.ReplaceAll(file.Content, "\r\n", "\n")
}

func (b *Build) write(path, main string) {
	if b.spend() {
		b.current[path] = main
		b.Outputs = append(b.Outputs, Output{path, main})
	}
}

// below returns the binaries that exist now at or below a path, which may be a glob.
func (b *Build) below(pattern string) []Output {
	var found []Output
	b.charge(len(b.current))
	for _, path := range slices.Sorted(maps.Keys(b.current)) {
		if matchingAncestor(pattern, path) != "" {
			found = append(found, Output{path, b.current[path]})
		}
	}
	return found
}

// matchingAncestor returns path or the directory above it that matches the pattern, or "".
func matchingAncestor(pattern, path string) string {
	for at := range paths.Upwards(path) {
		if matched, _ := filepath.Match(pattern, at); matched || at == pattern {
			return at
		}
	}
	return ""
}
