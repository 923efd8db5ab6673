package discover

import (
	"context"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/source"
)

// filesPerTask lets the cores share one large directory.
const filesPerTask = 64

// A walk goes through a directory tree on all cores. Like git, it does not follow links to
// directories, so it cannot loop.
type walk struct {
	store    *source.Store
	search   *search // nil if the walk only lists sources
	root     string
	exclude  *Globs
	isSource func(name string) bool

	tasks   errgroup.Group
	sawGo   atomic.Bool
	mu      sync.Mutex
	sources []string
}

func newWalk(store *source.Store, s *search, root string, exclude *Globs, isSource func(string) bool) *walk {
	w := &walk{store: store, search: s, root: root, exclude: exclude, isSource: isSource}
	// A task that runs a subdirectory in place holds its slot for long, so there are spare ones.
	w.tasks.SetLimit(2 * runtime.GOMAXPROCS(0))
	return w
}

func (w *walk) run(ctx context.Context, dir string) {
	ignore := ignoredAbove(w.store, w.root, dir)
	if ignore.empties(dir) {
		ignore = nil // the user asked for it all the same
	}
	w.directory(ctx, dir, ignore)
	_ = w.tasks.Wait() // no task fails
}

// do runs a task on a free core, or else in place.
func (w *walk) do(task func()) {
	if !w.tasks.TryGo(func() error { task(); return nil }) {
		task()
	}
}

func skipped(name string) bool {
	switch name {
	case "node_modules", "vendor", "testdata", ".git", ".hg", ".svn":
		return true
	}
	return false
}

func (w *walk) directory(ctx context.Context, dir string, ignore *Globs) {
	if ctx.Err() != nil {
		return
	}
	entries, err := w.store.ReadDir(dir)
	if err != nil && w.search != nil {
		w.search.fail(dir, err)
	}
	has := func(name string) bool {
		_, found := slices.BinarySearchFunc(entries, name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		return found
	}
	if (has("manifest.json") || has("cdk.out")) && w.isAssembly(dir) {
		w.assembly(dir, ignore)
		return
	}
	if has(".git") {
		ignore = (*Globs)(nil).withRepository(w.store, dir) // another repository's patterns end here
	}
	if has(".gitignore") {
		ignore = ignore.withIgnoreFile(w.store, dir, filepath.Join(dir, ".gitignore"))
	}
	if has(appSettings) && w.search != nil {
		app := AppIn(w.store, dir)
		w.search.addApp(app)
		if !w.exclude.covers(app.Output, true) && w.isAssembly(app.Output) {
			w.assembly(app.Output, ignore)
		}
	}
	prefix := strings.TrimSuffix(dir, string(filepath.Separator)) + string(filepath.Separator)
	for chunk := range slices.Chunk(entries, filesPerTask) {
		w.do(func() { w.entries(ctx, prefix, chunk, ignore) })
	}
}

func (w *walk) entries(ctx context.Context, prefix string, entries []fs.DirEntry, ignore *Globs) {
	var sources []string
	for _, entry := range entries {
		name, path := entry.Name(), prefix+entry.Name()
		switch {
		case ignore.match(path, entry.IsDir()) || w.exclude.match(path, entry.IsDir()):
		case entry.IsDir():
			if !skipped(name) {
				w.directory(ctx, path, ignore)
			}
		case w.isRegular(path, entry):
			if w.isSource != nil && w.isSource(name) {
				sources = append(sources, path)
			}
			w.file(path, name)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sources = append(w.sources, sources...)
}

// isRegular tells files, and links to them, from pipes, devices and broken links.
func (w *walk) isRegular(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.Type().IsRegular()
	}
	return w.store.IsFile(path)
}

func (w *walk) file(path, name string) {
	if w.search == nil {
		return
	}
	if strings.HasSuffix(name, ".go") {
		w.sawGo.Store(true)
	}
	if name == "go.mod" {
		w.search.addPackages(filepath.Dir(path), true)
	}
	w.search.sniff(path)
}

func (w *walk) isAssembly(dir string) bool {
	return assembly.Is(w.store, dir) && !assembly.IsLeftover(w.store, dir)
}

func (w *walk) assembly(dir string, ignore *Globs) {
	if manifest := filepath.Join(dir, "manifest.json"); w.search != nil && !w.exclude.match(manifest, false) {
		w.search.addAssembly(Assembly{Dir: dir, Ignored: ignore.covers(manifest, false)})
	}
}
