package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"

	"github.com/crlint/crlint/internal/source/lazy"
)

// maxMessageSize leaves room for the largest template, with its escapes.
const maxMessageSize = 64 << 20

// A stream reads past malformed messages, at the first of which the library's own would stop.
type stream struct {
	jsonrpc2.Stream // for writing

	in    *bufio.Reader
	ended chan struct{} // closed when nothing more will be read
	end   func()
}

// writeOnly makes a writer the connection that the library asks for.
type writeOnly struct{ io.Writer }

func (writeOnly) Read([]byte) (int, error) { return 0, io.EOF }
func (writeOnly) Close() error             { return nil }

func newStream(in io.Reader, out io.Writer) *stream {
	s := &stream{Stream: jsonrpc2.NewStream(writeOnly{out}), in: bufio.NewReader(in), ended: make(chan struct{})}
	s.end = sync.OnceFunc(func() { close(s.ended) })
	return s
}

// Read returns the next well-formed message, and answers each one before it with an error.
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		var refusal *jsonrpc2.Error
		switch {
		case errors.As(err, &refusal):
		case err != nil:
			s.end()
			return nil, 0, err
		case !json.Valid(body):
			refusal = jsonrpc2.NewError(jsonrpc2.ParseError, "the message is not JSON")
		default:
			message, err := jsonrpc2.DecodeMessage(body)
			if err == nil {
				return message, int64(len(body)), nil
			}
			refusal = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the message is no request, notification or response")
		}
		// If the client has gone, the next read says so.
		_, _ = s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal))
	}
}

// contentLength also matches at the end of a line, where the header stands if the body before it was not read in full.
var contentLength = lazy.NewRegexp(`(?i)content-length:\s*(\d{1,18})\s*$`)

// readBody passes over everything up to the next header that gives a length, and reads that much.
func (s *stream) readBody() ([]byte, error) {
	select {
	case <-s.ended:
		return nil, io.EOF
	default:
	}
	length := int64(-1)
	for {
		line, err := s.readLineEnd()
		if err != nil {
			return nil, err
		}
		if match := contentLength.FindStringSubmatch(line); match != nil {
			length, _ = strconv.ParseInt(match[1], 10, 64) // 18 digits always fit
		} else if length >= 0 && strings.TrimSpace(line) == "" {
			break
		}
	}
	if length > maxMessageSize {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "the message is larger than the limit of %d MiB", maxMessageSize>>20)
	}
	body := make([]byte, length)
	_, err := io.ReadFull(s.in, body)
	return body, err
}

// readLineEnd reads a line, and returns no more of its end than fits two buffers.
func (s *stream) readLineEnd() (string, error) {
	for before := ""; ; {
		chunk, err := s.in.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			return before + string(chunk), err
		}
		before = string(chunk)
	}
}
