// Package lsp is the language server behind "crlint lsp".
//
// A workspace is a directory that is linted as the command would lint it there, with the open
// documents laid over the disk. Messages only change that state. One goroutine does all the
// linting: right after an edit, of just the inputs that lead to the edited file, and once the
// typing pauses, of the whole workspace. A newer edit cancels either.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Options set up a server.
type Options struct {
	Version string
	// Config is the absolute path of the configuration file. If it is "", each workspace has its nearest.
	Config string
	// Log takes what is wrong with messages that get no response.
	Log io.Writer
}

// ErrNoShutdown is returned by Serve if the client left without asking the server to shut down.
var ErrNoShutdown = errors.New("the client left without a shutdown request")

// A phase is a part of the protocol's life cycle.
type phase int

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	Options
	stream *stream
	conn   jsonrpc2.Conn
	wake   chan struct{} // tells the linting goroutine that there is work

	// Only the goroutine that reads messages uses these.
	phase    phase
	canWatch bool // the client can report changes on disk

	mu         sync.Mutex
	documents  map[string]*document // the open ones, by path
	workspaces []*workspace
	cancelRun  context.CancelFunc // abandons the run, or the pause before it
	linted     chan struct{}      // closed and replaced between runs
}

// Serve speaks the protocol until the client exits or closes its end.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if options.Config != "" {
		options.Config = pathOf(uri.File(options.Config)) // spells a Windows drive as the client's paths do
	}
	s := &server{
		Options: options, stream: newStream(in, out), wake: make(chan struct{}, 1),
		documents: map[string]*document{}, cancelRun: func() {}, linted: make(chan struct{}),
	}
	s.conn = jsonrpc2.NewConn(s.stream)
	go s.lintUntilDone(ctx)
	s.conn.Go(ctx, s.surviving(protocol.CancelHandler(s.handle)))
	<-s.conn.Done()
	if s.phase == shutDown {
		return nil
	}
	if err := s.conn.Err(); err != nil {
		return err
	}
	return ErrNoShutdown
}

// surviving keeps the connection open after a panic or a bad notification, either of which would end it.
func (s *server) surviving(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = internalError(cause)
			}
			if err != nil && !request.IsCall() {
				fmt.Fprintf(s.Log, "crlint: ignored %s: %v\n", request.Method(), err)
				err = nil
			}
		}()
		// The library reuses this context, and crashes if one that was derived from it still watches it.
		return handler(context.WithoutCancel(ctx), request)
	}
}

func internalError(cause any) error {
	return jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v; this is a bug in crlint, please report it", cause)
}

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	method := request.Method()
	switch {
	case method == protocol.MethodExit:
		s.stream.end()
		return nil, nil
	case s.phase == starting && method == protocol.MethodInitialize:
		return call(ctx, request, s.initialize)
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialized")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	switch method {
	case protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case protocol.MethodInitialized:
		s.initialized()
		return nil, nil
	case protocol.MethodShutdown:
		s.phase = shutDown
		return nil, nil
	case protocol.MethodTextDocumentDidOpen:
		return nil, notify(s, request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return nil, notify(s, request, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return nil, notify(s, request, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return nil, notify(s, request, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return nil, notify(s, request, s.didChangeFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return nil, notify(s, request, s.didChangeFolders)
	case protocol.MethodTextDocumentHover:
		return call(ctx, request, s.hover)
	case protocol.MethodTextDocumentCodeAction:
		return call(ctx, request, s.codeActions)
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, request)
}

func decode[P any](request *jsonrpc2.Request) (*P, error) {
	params := new(P)
	if err := protocol.Unmarshal(request.Params(), params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "bad parameters: %v", err)
	}
	return params, nil
}

// call answers a request.
func call[P, R any](ctx context.Context, request *jsonrpc2.Request, answer func(context.Context, *P) (R, error)) (any, error) {
	params, err := decode[P](request)
	if err != nil {
		return nil, err
	}
	result, err := answer(ctx, params)
	if err != nil {
		return nil, err
	}
	encoded, err := protocol.Marshal(result)
	return jsonrpc2.RawMessage(encoded), err
}

// notify applies a notification to the server's state, under its lock.
func notify[P any](s *server, request *jsonrpc2.Request, apply func(*P)) error {
	params, err := decode[P](request)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	apply(params)
	s.wakeLinter()
	return nil
}

// send sends a notification. If that fails, the connection ends by itself.
func send[P any](ctx context.Context, s *server, method string, params *P) {
	if encoded, err := protocol.Marshal(params); err == nil {
		_ = s.conn.Notify(ctx, method, jsonrpc2.RawMessage(encoded))
	}
}
