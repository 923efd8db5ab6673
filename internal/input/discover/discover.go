// Package discover turns the paths of a command line into templates, cloud assemblies and Go modules.
package discover

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// stdinName is the file name that a template on standard input is given.
const stdinName = "<stdin>"

// Options say where to search.
type Options struct {
	Dir     string   // the working directory; absolute
	Paths   []string // as the user gave them
	Stdin   io.Reader
	Exclude *Globs
	// IsSource picks, by name, the files that Inputs.Sources lists.
	IsSource func(name string) bool
}

func (o Options) arguments() []string {
	if len(o.Paths) == 0 {
		return []string{"."}
	}
	return slices.Compact(slices.Sorted(slices.Values(o.Paths)))
}

// An Assembly is a cloud assembly that was named or found.
type Assembly struct {
	Dir     string
	Named   bool
	Ignored bool // by git
	// Templates are the files in it that were named. If there are none, all of it is wanted.
	Templates []string
}

// Inputs are what a search found, sorted by path.
type Inputs struct {
	Root       string // the repository that holds the paths, or else the directory that does
	Templates  []template.Input
	Assemblies []Assembly
	Apps       []App
	Modules    []Module
	Errors     []*source.Error
	// HasCDKScripts is set if the paths hold TypeScript, JavaScript or Python that imports the CDK.
	HasCDKScripts bool

	store   *source.Store
	options Options
	scripts []string            // those that were named
	named   []string            // paths that were named although Exclude covers them
	sources map[string][]string // by the directory that was walked
}

// A search collects inputs from several goroutines.
type search struct {
	importsCDK atomic.Bool

	mu sync.Mutex
	Inputs
	templates  map[string]template.Input // by the path of the file itself, not of a link to it
	assemblies map[string]Assembly
	packages   map[string][]string // Go package patterns by module directory
}

// Find searches the paths. Templates are added to the store.
func Find(ctx context.Context, store *source.Store, options Options) *Inputs {
	s := &search{
		Inputs:     Inputs{Root: Root(store, options.Dir, options.Paths), store: store, options: options, sources: map[string][]string{}},
		templates:  map[string]template.Input{},
		assemblies: map[string]Assembly{},
		packages:   map[string][]string{},
	}
	for _, arg := range options.arguments() {
		s.argument(ctx, arg)
	}
	s.Templates = slices.SortedFunc(maps.Values(s.templates), func(a, b template.Input) int { return cmp.Compare(a.File.Path, b.File.Path) })
	s.Assemblies = slices.SortedFunc(maps.Values(s.assemblies), func(a, b Assembly) int { return cmp.Compare(a.Dir, b.Dir) })
	slices.SortFunc(s.Apps, func(a, b App) int { return cmp.Compare(a.Dir, b.Dir) })
	s.Modules, s.HasCDKScripts = modules(s.packages), s.importsCDK.Load()
	return &s.Inputs
}

func (s *search) argument(ctx context.Context, arg string) {
	if arg == "-" {
		s.readStream(filepath.Join(s.options.Dir, stdinName), s.options.Stdin)
		return
	}
	// "dir/..." is the directory: a search goes to any depth anyway.
	name, recursive := strings.CutSuffix(filepath.ToSlash(arg), "/...")
	if arg == "..." {
		name, recursive = ".", true
	}
	path := paths.Abs(s.options.Dir, name)
	info, err := s.store.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if dir, ok := packageDir(s.store, s.options.Dir, name); ok && recursive {
			s.argument(ctx, dir)
			return
		} else if ok {
			s.addPackages(dir, false)
			return
		}
	}
	if err != nil {
		s.fail(path, err)
		return
	}
	if exclude := s.options.Exclude; exclude.covers(path, info.IsDir()) || info.IsDir() && exclude.empties(path) {
		s.named = append(s.named, path)
	}
	switch {
	case info.IsDir():
		s.directory(ctx, path)
	case filepath.Ext(path) == ".go":
		if !s.addPackages(filepath.Dir(path), false) {
			s.fail(path, errors.New("this Go file is not in a module that requires the CDK"))
		}
	case isScript(path):
		s.namedScript(path)
	default:
		s.namedFile(path, info)
	}
}

func (s *search) directory(ctx context.Context, dir string) {
	if assembly.Is(s.store, dir) {
		s.addAssembly(Assembly{Dir: dir, Named: true})
		return
	}
	w := newWalk(s.store, s, s.Root, s.options.Exclude, s.options.IsSource)
	if slices.Contains(s.named, dir) {
		w.exclude = nil
	}
	w.run(ctx, dir)
	if w.sawGo.Load() {
		s.addPackages(dir, true)
	}
	s.sources[dir] = w.sources
}

func (s *search) fail(path string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Errors = append(s.Errors, &source.Error{Path: path, Line: 1, Message: paths.Cause(err).Error()})
}

func (s *search) addAssembly(found Assembly) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.assemblies[found.Dir]; ok {
		found.Named = found.Named || known.Named
		if len(found.Templates) > 0 && len(known.Templates) > 0 {
			found.Templates = append(known.Templates, found.Templates...)
		} else {
			found.Templates = nil
		}
	}
	s.assemblies[found.Dir] = found
}

// addTemplate keeps one path for a file that links lead to: the file's own, or else the first.
func (s *search) addTemplate(input template.Input) {
	target, err := filepath.EvalSymlinks(input.File.Path)
	if err != nil {
		target = input.File.Path
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.templates[target]; ok {
		input.Named = input.Named || known.Named
		if cmp.Or(cmp.Compare(s.linkRank(known.File.Path), s.linkRank(input.File.Path)), cmp.Compare(known.File.Path, input.File.Path)) < 0 {
			input.File = known.File
		}
	}
	s.templates[target] = input
}

func (s *search) linkRank(path string) int {
	if s.store.IsLink(path) {
		return 1
	}
	return 0
}

// Excluded reports whether the settings exclude a file that the user did not name.
func (in *Inputs) Excluded(path string) bool {
	return in.options.Exclude.covers(path, false) &&
		!slices.ContainsFunc(in.named, func(named string) bool { return paths.Within(named, path) })
}
