package lsp

import (
	"context"
	"maps"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
)

// The pause in the typing after which a whole workspace is linted. Between these bounds it is as
// long as the last such run, so that a large workspace does not keep the machine busy.
const (
	shortestPause = 250 * time.Millisecond
	longestPause  = 5 * time.Second
)

// A job is one run of the linter.
type job struct {
	workspace *workspace
	paths     []string
	// preview lists the edited files, if the paths are only their inputs. Else the paths are the whole workspace.
	preview []string
	pause   time.Duration
	overlay source.Overlay
}

func (s *server) wakeLinter() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *server) lintUntilDone(ctx context.Context) {
	out := &publisher{server: s, shown: map[string][]protocol.Diagnostic{}, warned: map[string]bool{}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		for ctx.Err() == nil && s.runNext(ctx, out) {
		}
		out.publish(ctx, nil) // a workspace may have gone
	}
}

// runNext does the most urgent job, and reports whether there was one.
func (s *server) runNext(ctx context.Context, out *publisher) bool {
	runCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.mu.Lock()
	close(s.linted)
	s.linted = make(chan struct{})
	j := s.nextJob()
	s.cancelRun = cancel
	s.mu.Unlock()
	if j == nil {
		return false
	}
	select {
	case <-runCtx.Done():
		return true
	case <-time.After(j.pause):
	}

	w := j.workspace
	s.mu.Lock()
	j.overlay, w.stale = s.overlay(), j.preview != nil
	s.mu.Unlock()
	dropSaved(j.overlay)
	found := analyse(runCtx, j, s.Config)

	s.mu.Lock()
	if runCtx.Err() != nil {
		w.stale = true
		s.mu.Unlock()
		return true
	}
	answered := w.accept(j, found)
	s.mu.Unlock()
	out.warn(ctx, w, found.failure)
	out.publish(ctx, answered)
	return true
}

func (s *server) nextJob() (next *job) {
	for _, w := range s.workspaces {
		if preview := w.previewJob(); preview != nil {
			return preview
		}
		pause := min(max(w.took, shortestPause), longestPause)
		if w.files == nil || s.isAwaited(w) {
			pause = 0
		}
		if w.stale && (next == nil || pause < next.pause) {
			next = &job{workspace: w, paths: []string{w.root}, pause: pause}
		}
	}
	return next
}

func (w *workspace) previewJob() *job {
	j := &job{workspace: w}
	for path := range w.edited {
		if inputs := w.inputs[path]; len(inputs) > 0 && !slices.Contains(inputs, w.root) && !w.misleading[path] {
			j.preview, j.paths = append(j.preview, path), append(j.paths, inputs...)
		}
	}
	if j.preview == nil {
		return nil
	}
	return j
}

// accept stores what a job found, and returns the edited files that now have a result.
func (w *workspace) accept(j *job, found *analysis) []string {
	if j.preview != nil {
		for _, path := range j.preview {
			w.files[path], w.previewed[path] = found.file(path), true
			delete(w.edited, path)
		}
		return j.preview
	}
	for path := range w.previewed {
		if found.failure == nil && !slices.EqualFunc(w.files[path].problems, found.file(path).problems, problem.isSameAs) {
			w.misleading[path] = true
		}
	}
	// A half-typed file declares nothing, but will soon lead where it did.
	for _, path := range found.unreadable {
		if len(found.inputs[path]) == 0 {
			found.inputs[path] = w.inputs[path]
		}
	}
	answered := slices.Collect(maps.Keys(w.edited))
	w.files, w.inputs, w.took = found.files, found.inputs, found.took
	clear(w.previewed)
	clear(w.edited)
	return answered
}

// awaits reports whether a file has been edited, and is likely to have a result. Most open files have none.
func (s *server) awaits(w *workspace, path string) bool {
	open := s.documents[path]
	return w.edited[path] && (w.files == nil || w.files[path] != nil || open != nil && template.Sniff(open.text))
}

func (s *server) isAwaited(w *workspace) bool {
	for path := range w.edited {
		if s.awaits(w, path) {
			return true
		}
	}
	return false
}

// withResult calls use, under the lock, once the result for a file reflects its last edit.
// Meanwhile other messages are read.
func (s *server) withResult(ctx context.Context, path string, use func(*fileResult)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for released := false; slices.ContainsFunc(s.workspaces, func(w *workspace) bool { return s.awaits(w, path) }); released = true {
		open, linted := s.documents[path], s.linted
		s.mu.Unlock()
		if !released {
			jsonrpc2.Async(ctx)
		}
		isLinted := false
		select {
		case <-ctx.Done():
		case <-s.stream.ended:
		case <-linted:
			isLinted = true
		}
		s.mu.Lock()
		if !isLinted {
			return protocol.ErrRequestCancelled
		}
		if s.documents[path] != open {
			return protocol.ErrContentModified
		}
	}
	use(s.resultOf(path))
	return nil
}
