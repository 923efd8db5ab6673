package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A publisher tells the client what has changed. It writes outside the server's lock, so that a
// client that is slow to read does not stop the server from reading.
type publisher struct {
	server *server
	shown  map[string][]protocol.Diagnostic // by path
	warned map[string]bool                  // the roots of the workspaces whose last run failed
}

// publish sends the diagnostics that differ from those that the client shows, and those of the answered files.
func (p *publisher) publish(ctx context.Context, answered []string) {
	for _, params := range p.changes(answered) {
		send(ctx, p.server, protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

func (p *publisher) changes(answered []string) (changes []*protocol.PublishDiagnosticsParams) {
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.AppendSeq(slices.Clone(answered), maps.Keys(p.shown))
	for _, w := range s.workspaces {
		all = slices.AppendSeq(all, maps.Keys(w.files))
	}
	slices.Sort(all)
	for _, path := range slices.Compact(all) {
		if slices.ContainsFunc(s.workspaces, func(w *workspace) bool { return w.edited[path] && s.speaksFor(w, path) }) {
			continue // the result is about an older text
		}
		diagnostics := []protocol.Diagnostic{}
		for _, problem := range s.resultOf(path).problems {
			diagnostics = append(diagnostics, problem.Diagnostic)
		}
		isShown := len(diagnostics)+len(p.shown[path]) == 0 || reflect.DeepEqual(diagnostics, p.shown[path])
		if isShown && !slices.Contains(answered, path) {
			continue
		}
		p.shown[path] = diagnostics
		params := &protocol.PublishDiagnosticsParams{URI: uri.File(path), Diagnostics: diagnostics}
		if open := s.documents[path]; open != nil {
			params.Version = protocol.NewOptional(open.version)
		}
		changes = append(changes, params)
	}
	return changes
}

// warn says that a workspace is not being checked, so that its lack of findings is not taken for a pass.
func (p *publisher) warn(ctx context.Context, w *workspace, failure error) {
	if failure == nil {
		delete(p.warned, w.root)
	} else if !p.warned[w.root] {
		p.warned[w.root] = true
		send(ctx, p.server, protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{
			Type: protocol.MessageTypeWarning, Message: "crlint cannot check " + w.root + ": " + failure.Error(),
		})
	}
}
