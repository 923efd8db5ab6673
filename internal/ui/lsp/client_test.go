package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/crlint/crlint/internal/source"
)

type object = map[string]any

// A message is anything that the server sends.
type message struct {
	ID     *json.RawMessage
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Code jsonrpc2.Code }
}

type diagnostic struct {
	Range              protocol.Range
	Severity           protocol.DiagnosticSeverity
	Code, Message      string
	RelatedInformation []protocol.DiagnosticRelatedInformation
}

type action struct {
	Title string
	Edit  struct {
		Changes map[uri.URI][]protocol.TextEdit
	}
}

// A client is an editor with one server. File names are relative to dir.
type client struct {
	*testing.T
	dir      string
	toServer io.WriteCloser
	incoming chan message
	ended    chan error
	lastID   int

	texts    map[string]string
	versions map[string]int
	shown    map[string][]diagnostic
	shownFor map[string]int // the version that shown is about
	other    []message      // notifications and requests that are no diagnostics
}

func start(t *testing.T, files map[string]string) *client {
	t.Helper()
	serverIn, toServer := io.Pipe()
	fromServer, serverOut := io.Pipe()
	c := &client{
		T: t, dir: filepath.Join(t.TempDir(), "a b#é"), toServer: toServer, incoming: make(chan message, 1000), ended: make(chan error, 1),
		texts: map[string]string{}, versions: map[string]int{}, shown: map[string][]diagnostic{}, shownFor: map[string]int{},
	}
	c.write(".keep", "")
	for name, content := range files {
		c.write(name, content)
	}
	go func() {
		c.ended <- Serve(context.Background(), serverIn, serverOut, Options{Log: io.Discard})
		_ = serverOut.Close()
	}()
	go func() {
		for reader := newStream(fromServer, nil); ; {
			var m message
			if body, err := reader.readBody(); err != nil || json.Unmarshal(body, &m) != nil {
				return
			}
			c.incoming <- m
		}
	}()
	t.Cleanup(func() { _ = toServer.Close() })
	return c
}

// startIn starts a server whose one folder holds the files.
func startIn(t *testing.T, files map[string]string) *client {
	t.Helper()
	c := start(t, files)
	c.initialize(object{"rootUri": c.uri(".")})
	return c
}

func (c *client) initialize(params object) {
	c.request("initialize", params)
	c.notify("initialized", object{})
}

func (c *client) uri(name string) uri.URI { return uri.File(filepath.Join(c.dir, name)) }

func (c *client) name(address uri.URI) string {
	name, _ := filepath.Rel(c.dir, pathOf(address))
	return filepath.ToSlash(name)
}

func (c *client) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *client) write(name, content string) {
	path := filepath.Join(c.dir, name)
	c.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
}

func frame(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }

func (c *client) sendRaw(text string) {
	_, err := io.WriteString(c.toServer, text)
	c.check(err)
}

func (c *client) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	c.check(err)
	c.sendRaw(frame(string(body)))
}

func (c *client) notify(method string, params any) {
	c.send(object{"method": method, "params": params})
}

func (c *client) receive(waitingFor string) message {
	c.Helper()
	select {
	case m := <-c.incoming:
		if m.Method == protocol.MethodTextDocumentPublishDiagnostics {
			var params struct {
				URI         uri.URI
				Version     int
				Diagnostics []diagnostic
			}
			c.check(json.Unmarshal(m.Params, &params))
			c.shown[c.name(params.URI)], c.shownFor[c.name(params.URI)] = params.Diagnostics, params.Version
		} else if m.Method != "" {
			c.other = append(c.other, m)
		}
		return m
	case <-time.After(20 * time.Second):
		c.Fatalf("waited in vain for %s; shown: %+v", waitingFor, c.shown)
		return message{}
	}
}

func (c *client) request(method string, params any) message {
	c.Helper()
	c.lastID++
	c.send(object{"id": c.lastID, "method": method, "params": params})
	for {
		if m := c.receive("a response to " + method); m.Method == "" && m.ID != nil && string(*m.ID) == fmt.Sprint(c.lastID) {
			return m
		}
	}
}

// edit opens a document with a text, or changes it to that.
func (c *client) edit(name, text string) {
	_, isOpen := c.texts[name]
	c.texts[name] = text
	c.versions[name]++
	id := object{"uri": c.uri(name), "version": c.versions[name]}
	if isOpen {
		c.notify("textDocument/didChange", object{"textDocument": id, "contentChanges": []object{{"text": text}}})
	} else {
		id["text"], id["languageId"] = text, "any"
		c.notify("textDocument/didOpen", object{"textDocument": id})
	}
}

func (c *client) close(name string) {
	delete(c.texts, name)
	delete(c.versions, name)
	c.notify("textDocument/didClose", object{"textDocument": object{"uri": c.uri(name)}})
}

func (c *client) codes(name string) (codes []string) {
	for _, d := range c.shown[name] {
		codes = append(codes, d.Code)
	}
	return codes
}

// latest waits for the first diagnostics of a file's current version.
func (c *client) latest(name string) []string {
	c.Helper()
	for c.shown[name] == nil || c.shownFor[name] != c.versions[name] {
		c.receive("diagnostics of " + name)
	}
	return c.codes(name)
}

// await waits until the current version of a file has just these diagnostics.
func (c *client) await(name string, codes ...string) []diagnostic {
	c.Helper()
	for !slices.Equal(c.latest(name), codes) {
		c.receive(fmt.Sprintf("%q in %s", codes, name))
	}
	return c.shown[name]
}

// at returns the parameters of a request about the place where an open document has some text.
func (c *client) at(name, text string) object {
	position := positionOf(&source.File{Content: c.texts[name]}, strings.Index(c.texts[name], text))
	return object{
		"textDocument": object{"uri": c.uri(name)}, "position": position,
		"range": protocol.Range{Start: position, End: position}, "context": object{"diagnostics": []object{}},
	}
}

// apply applies the code action that has a title, of those that are offered at some text.
func (c *client) apply(name, text, title string) {
	c.Helper()
	var actions []action
	c.check(json.Unmarshal(c.request("textDocument/codeAction", c.at(name, text)).Result, &actions))
	i := slices.IndexFunc(actions, func(a action) bool { return strings.HasPrefix(a.Title, title) })
	if i < 0 {
		c.Fatalf("%q is not among %+v", title, actions)
	}
	for address, edits := range actions[i].Edit.Changes {
		file := &source.File{Content: c.texts[c.name(address)]}
		edited := file.Content
		for _, edit := range slices.Backward(edits) {
			edited = edited[:offsetOf(file, edit.Range.Start)] + edit.NewText + edited[offsetOf(file, edit.Range.End):]
		}
		c.edit(c.name(address), edited)
	}
}
