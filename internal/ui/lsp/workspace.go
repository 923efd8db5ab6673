package lsp

import (
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A workspace is what one run of the command covers.
type workspace struct {
	root string // a directory, or a template that is in no project
	dir  string // where the command would run
	// isFolder is set if the client named it. Any other lasts only while a document needs it.
	isFolder bool

	files map[string]*fileResult // by path; nil before the first run
	// inputs holds, for each file that a resource leads to, the paths to lint after an edit to it.
	inputs map[string][]string
	// previewed are the files whose result came from linting only their inputs.
	previewed map[string]bool
	// misleading are the files for which that once gave another result than the whole workspace.
	misleading map[string]bool

	edited map[string]bool // the files that have been edited since their result was made
	stale  bool            // anything may have changed since the last whole run
	took   time.Duration   // how long that run was
}

func (s *server) addWorkspace(root, dir string) *workspace {
	if i := slices.IndexFunc(s.workspaces, func(w *workspace) bool { return w.root == root }); i >= 0 {
		return s.workspaces[i]
	}
	w := &workspace{root: root, dir: dir, stale: true, edited: map[string]bool{}, previewed: map[string]bool{}, misleading: map[string]bool{}}
	s.workspaces = append(s.workspaces, w)
	return w
}

func (s *server) addFolders(folders []protocol.WorkspaceFolder) {
	for _, folder := range folders {
		if dir := pathOf(folder.URI); dir != "" {
			s.addWorkspace(dir, dir).isFolder = true
		}
	}
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, removed := range params.Event.Removed {
		s.workspaces = slices.DeleteFunc(s.workspaces, func(w *workspace) bool { return w.root == pathOf(removed.URI) })
	}
	s.addFolders(params.Event.Added)
	s.cancelRun()
	for path := range s.documents {
		s.edited(path)
	}
}

// edited notes that the text of a file is new, which makes any run in progress worthless.
func (s *server) edited(path string) {
	if s.documents[path] != nil {
		s.cover(path)
	} else {
		s.workspaces = slices.DeleteFunc(s.workspaces, func(w *workspace) bool { return !w.isFolder && !s.hasDocumentIn(w) })
	}
	for _, w := range s.workspaces {
		if w.dependsOn(path) {
			w.edited[path], w.stale = true, true
			clear(w.previewed) // the next whole run may rightly differ from them
			s.cancelRun()
		}
	}
}

// changedOnDisk lets a run in progress finish, or a build that keeps writing would starve it.
func (s *server) changedOnDisk(path string) {
	for _, w := range s.workspaces {
		w.stale = w.stale || w.dependsOn(path)
	}
}

func (w *workspace) dependsOn(path string) bool {
	return paths.Within(w.root, path) || w.files[path] != nil
}

func (s *server) hasDocumentIn(w *workspace) bool {
	for path := range s.documents {
		if paths.Within(w.root, path) {
			return true
		}
	}
	return false
}

// cover adds the workspace that an open document needs, if the client's folders will not do.
func (s *server) cover(path string) {
	var folders []string
	for _, w := range s.workspaces {
		if w.isFolder {
			folders = append(folders, w.root)
		}
	}
	isInFolder := func(path string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return paths.Within(folder, path) })
	}
	dir := filepath.Dir(path)
	repository := paths.Repository(dir)
	if len(folders) == 0 && repository != "" {
		folders = []string{repository}
		s.addWorkspace(repository, repository)
	}
	if isInFolder(path) {
		// A project inside a larger one is linted with its own settings.
		if settings := config.Find(source.NewStore(), dir); s.Config == "" && settings != "" && isInFolder(settings) {
			s.addWorkspace(filepath.Dir(settings), filepath.Dir(settings))
		}
	} else if template.Sniff(s.documents[path].text) {
		s.addWorkspace(path, dir)
	}
}

// speaksFor reports whether a workspace's result for a file counts: not if one inside it holds the file.
func (s *server) speaksFor(w *workspace, path string) bool {
	return !slices.ContainsFunc(s.workspaces, func(inner *workspace) bool {
		return inner != w && paths.Within(w.root, inner.root) && paths.Within(inner.root, path)
	})
}

// resultOf joins what the workspaces have found in a file.
func (s *server) resultOf(path string) *fileResult {
	joined := &fileResult{}
	for _, w := range s.workspaces {
		result := w.files[path]
		if result == nil || !s.speaksFor(w, path) {
			continue
		}
		earlier := joined.problems
		for _, p := range result.problems {
			if !slices.ContainsFunc(earlier, p.isSameAs) {
				joined.problems = append(joined.problems, p)
			}
		}
		if len(joined.subjects) == 0 {
			joined.subjects = result.subjects
		}
	}
	return joined
}
