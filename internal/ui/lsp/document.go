package lsp

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/crlint/crlint/internal/source"
)

// A document is one version of a file that is open in the editor.
type document struct {
	text    []byte
	version int32
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	if path := pathOf(params.TextDocument.URI); path != "" {
		s.documents[path] = &document{[]byte(params.TextDocument.Text), params.TextDocument.Version}
		s.edited(path)
	}
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	path := pathOf(params.TextDocument.URI)
	if s.documents[path] == nil {
		return
	}
	text := s.documents[path].text
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			text = []byte(change.Text)
		case *protocol.TextDocumentContentChangePartial:
			file := &source.File{Content: string(text)}
			start := offsetOf(file, change.Range.Start)
			end := max(start, offsetOf(file, change.Range.End))
			text = slices.Concat(text[:start], []byte(change.Text), text[end:])
		}
	}
	s.documents[path] = &document{text, params.TextDocument.Version}
	s.edited(path)
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	s.changedOnDisk(pathOf(params.TextDocument.URI))
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	if path := pathOf(params.TextDocument.URI); s.documents[path] != nil {
		delete(s.documents, path)
		s.edited(path) // back to what is saved
	}
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) {
	for _, change := range params.Changes {
		if path := pathOf(change.URI); !isToolData(path) {
			s.changedOnDisk(path)
		}
	}
}

// isToolData reports whether a file is one that tools rewrite often, and that is no input.
func isToolData(path string) bool {
	return slices.ContainsFunc(strings.Split(path, string(filepath.Separator)), func(name string) bool {
		return name == ".git" || name == "node_modules" || name == "__pycache__"
	})
}

func (s *server) overlay() source.Overlay {
	overlay := source.Overlay{}
	for path, open := range s.documents {
		overlay[path] = open.text
	}
	return overlay
}

// dropSaved leaves out the documents that are as they were saved. A file of an overlay counts as
// just written, so opening one would make the app's cloud assembly look outdated.
func dropSaved(overlay source.Overlay) {
	disk := source.NewStore()
	defer func() { _ = disk.Close() }() // nothing was written
	maps.DeleteFunc(overlay, func(path string, text []byte) bool {
		saved, err := disk.Read(path, source.MaxTemplateSize)
		return err == nil && saved.Content == string(text)
	})
}
