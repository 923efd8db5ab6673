package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase = serving
	if workspace := params.Capabilities.Workspace; workspace != nil && workspace.DidChangeWatchedFiles != nil {
		dynamic := workspace.DidChangeWatchedFiles.DynamicRegistration
		s.canWatch = dynamic != nil && *dynamic
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older clients send nothing else
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.addFolders(folders)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "crlint", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			// With whole texts, a message that is lost does no lasting harm.
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			},
		},
	}, nil
}

// watchEverything asks for news of every file, because a template or a build recipe can have any name.
const watchEverything = `{"registrations": [{
	"id": "crlint", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": [{"globPattern": "**/*"}]}
}]}`

func (s *server) initialized() {
	s.wakeLinter()
	if s.canWatch {
		go func() {
			// If the client refuses, changes on disk are seen after the next edit.
			_, _ = s.conn.Call(context.Background(), protocol.MethodClientRegisterCapability, jsonrpc2.RawMessage(watchEverything), nil)
		}()
	}
}
