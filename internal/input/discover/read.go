package discover

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

const (
	headSize   = 32 << 10 // read before deciding that a file is text
	sampleSize = 1 << 20  // read from each end of a file that is over the limit
)

var buffers = sync.Pool{New: func() any { return new(make([]byte, headSize)) }}

// sniff adds a file that the search came across, if it is a template.
func (s *search) sniff(path string) {
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	raw, whole, err := s.readText(path, buffer)
	s.noteScript(path, raw)
	switch {
	case err != nil:
		if hasTemplateExtension(path) {
			s.fail(path, err)
		}
	case !template.Sniff(raw):
	case whole:
		s.addTemplate(template.Input{File: s.store.Add(path, raw)})
	case hasTemplateExtension(path) && template.HasTopLevelResources(source.NewFile("", raw[:sampleSize]).Content), startsAsTemplate(raw):
		s.fail(path, &source.TooLargeError{Limit: source.MaxTemplateSize})
	}
}

// startsAsTemplate tells an oversized template from a bundle or a log that mentions resources.
func startsAsTemplate(raw []byte) bool {
	head := source.NewFile("", raw[:4<<10]).Content
	return template.HasTopLevelResources(head)
}

// hasTemplateExtension says which unreadable files deserve an error; a private key does not.
func hasTemplateExtension(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml", ".json", ".template", ".cfn":
		return true
	}
	return false
}

// readText reads a file into the buffer, which it grows as needed. It returns nothing of a binary
// file, and only the two ends of one that is over the limit.
func (s *search) readText(path string, buffer *[]byte) (raw []byte, whole bool, err error) {
	file, err := s.store.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = file.Close() }()
	n, err := io.ReadFull(file, (*buffer)[:headSize])
	head := (*buffer)[:n]
	switch {
	case isBinary(head):
		return nil, true, nil
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return head, true, nil
	case err != nil:
		return nil, false, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	whole = info.Size() <= source.MaxTemplateSize
	size := 2 * sampleSize
	if whole {
		size = max(int(info.Size()), n)
	}
	if len(*buffer) < size {
		*buffer = make([]byte, size)
		copy(*buffer, head)
	}
	raw = (*buffer)[:size]
	if _, err = io.ReadFull(file, raw[n:]); err == nil && !whole {
		_, err = file.ReadAt(raw[sampleSize:], info.Size()-sampleSize)
	}
	return raw, whole, err
}

// isBinary takes a zero byte for a sign of it, unless the text starts as UTF-16 does.
func isBinary(head []byte) bool {
	return bytes.IndexByte(head[:min(len(head), 1024)], 0) >= 0 &&
		source.NewFile("", head[:min(len(head), 4)]).Encoding < source.UTF16LE
}

// namedFile adds a file that the user named.
func (s *search) namedFile(path string, info fs.FileInfo) {
	if info.Mode()&fs.ModeNamedPipe != 0 {
		pipe, err := s.store.Open(path)
		if err != nil {
			s.fail(path, err)
			return
		}
		defer func() { _ = pipe.Close() }()
		s.readStream(path, pipe)
		return
	}
	if dir := s.assemblyOf(path); dir != "" {
		s.addAssembly(Assembly{Dir: dir, Named: true, Templates: []string{path}})
		return
	}
	file, err := s.store.Read(path, source.MaxTemplateSize)
	if err != nil {
		s.fail(path, err)
		return
	}
	s.addTemplate(template.Input{File: file, Named: true})
}

// assemblyOf returns the outermost assembly that a synthesized template is part of, or "".
func (s *search) assemblyOf(path string) string {
	outermost := ""
	for dir := range paths.Upwards(filepath.Dir(path)) {
		if !strings.HasSuffix(path, ".template.json") || !assembly.Is(s.store, dir) {
			break
		}
		outermost = dir
	}
	return outermost
}

func (s *search) readStream(path string, stream io.Reader) {
	if stream == nil {
		s.fail(path, errors.New("there is no standard input"))
		return
	}
	raw, err := io.ReadAll(io.LimitReader(stream, source.MaxTemplateSize+1))
	switch {
	case err != nil:
		s.fail(path, err)
	case len(raw) > source.MaxTemplateSize:
		s.fail(path, &source.TooLargeError{Limit: source.MaxTemplateSize})
	default:
		s.addTemplate(template.Input{File: s.store.Add(path, raw), Named: true})
	}
}
