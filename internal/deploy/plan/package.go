package plan

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// maxPackageFiles bounds the search of one package for data files.
const maxPackageFiles = 10_000

// packageEdit compares what two packages hold besides the handler's source: the data files that it
// names, and the lists of its dependencies. Other files may belong to other functions.
func (p *planner) packageEdit(before, after *model.Function, program []codeFile) (worst Reason) {
	if before.Code.Dir == "" {
		return worst
	}
	old, current := dataFiles(p.before.Store, before.Code.Dir), dataFiles(p.after.Store, after.Code.Dir)
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		reason := Reason{changed, "the file " + name, after.Code.Span}
		switch {
		case slices.Contains([]string{"requirements.txt", "package.json", "go.mod"}, name):
			reason.Difference, reason.Name = because(May, after.Code.Span, name+" changes"), "a dependency"
		case !slices.ContainsFunc(program, func(u codeFile) bool { return mentions(u.Content, name) }):
			continue
		}
		if reason.Certainty > worst.Certainty && content(p.before.Store, old[name]) != content(p.after.Store, current[name]) {
			worst = reason
		}
	}
	return worst
}

// mentions reports whether code has a string that names a file, or the directory that holds it.
func mentions(code, name string) bool {
	names := []string{path.Base(name)}
	if dir := path.Base(path.Dir(name)); dir != "." {
		names = append(names, dir)
	}
	for _, name := range names {
		for _, before := range []string{`"`, "'", "`", "/", "go:embed "} {
			for _, after := range []string{`"`, "'", "`", "/", "\n", "\r"} {
				if strings.Contains(code, before+name+after) {
					return true
				}
			}
		}
	}
	return false
}

// dataFiles returns the paths of a package's files that are not source, by their names in it.
func dataFiles(store *source.Store, root string) map[string]string {
	files, seen := map[string]string{}, 0
	for queue := []string{"."}; len(queue) > 0 && seen < maxPackageFiles; queue = queue[1:] {
		entries, _ := store.ReadDir(filepath.Join(root, queue[0])) // evaluating the handler reported a package that cannot be read
		seen += len(entries)
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name()); {
			case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "__pycache__":
			case entry.IsDir():
				queue = append(queue, name)
			case !isSource(name):
				files[name] = filepath.Join(root, name)
			}
		}
	}
	return files
}

// content returns the text of a file with plain line ends, or why there is none.
func content(store *source.Store, path string) string {
	if path == "" {
		return "\x00absent"
	}
	file, err := store.Read(path, source.MaxHandlerSize)
	if err != nil {
		return "\x00" + err.Error()
	}
	return strings.ReplaceAll(file.Content, "\r\n", "\n")
}
