package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/crlint/crlint/internal/source/paths"
)

// Limits on input. Past one of them a file is refused, and the refusal names the limit.
const (
	MaxTemplateSize = 16 << 20
	MaxHandlerSize  = 8 << 20
	MaxNesting      = 1000
)

// A TooLargeError reports a file that is over its size limit.
type TooLargeError struct{ Limit int64 }

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("file is larger than the limit of %d MiB", e.Limit>>20)
}

// A Store is the file system that a run reads its inputs through: the disk, under an Overlay.
// It reads each file once, so that one path is one *File. It sees into zip archives, in place:
// "a.zip/index.py" names a member. It is safe for concurrent use.
type Store struct {
	overlay Overlay

	mu       sync.Mutex
	files    map[string]*File
	archives map[string]*zip.ReadCloser
}

// NewStore returns a store of the files on disk. Close it after the run.
func NewStore() *Store { return NewStoreWithOverlay(nil) }

// NewStoreWithOverlay is NewStore with files that are not saved. The overlay must not change.
func NewStoreWithOverlay(overlay Overlay) *Store {
	return &Store{overlay: overlay, files: map[string]*File{}, archives: map[string]*zip.ReadCloser{}}
}

// Close releases the archives that were opened.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, archive := range s.archives {
		errs = append(errs, archive.Close())
	}
	clear(s.archives)
	return errors.Join(errs...)
}

// Add registers content that was read elsewhere. If the path is known, its file is returned.
func (s *Store) Add(path string, raw []byte) *File {
	file := NewFile(path, raw)
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.files[path]; ok {
		return known
	}
	s.files[path] = file
	return file
}

// Read returns the file at a clean absolute path, unless it is larger than limit bytes.
func (s *Store) Read(path string, limit int64) (*File, error) {
	s.mu.Lock()
	file, ok := s.files[path]
	s.mu.Unlock()
	if ok {
		return file, nil
	}
	// Opening a named pipe would block, so look first.
	info, err := s.Stat(path)
	switch {
	case err != nil:
		return nil, paths.Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, &TooLargeError{limit}
	}
	reader, err := s.open(path)
	if err != nil {
		return nil, paths.Cause(err)
	}
	defer func() { _ = reader.Close() }()
	// A zip reader fails if the member is longer than its header says.
	raw := make([]byte, info.Size())
	if _, err := io.ReadFull(reader, raw); err != nil {
		return nil, paths.Cause(err)
	}
	return s.Add(path, raw), nil
}

func (s *Store) open(path string) (fs.File, error) {
	archive, member, err := s.archiveOf(path)
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		return archive.Open(member)
	}
	return s.Open(path)
}

// Open opens a file outside any archive, for a caller that may not want to keep all of it.
// It does not wait for a writer if the path is a named pipe.
func (s *Store) Open(path string) (Reader, error) {
	if file, ok := s.overlay.open(path); ok {
		return file, nil
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat describes a path, following links. An archive itself is a file.
func (s *Store) Stat(path string) (fs.FileInfo, error) {
	archive, member, err := s.archiveOf(path)
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		return fs.Stat(archive, member)
	}
	if file, ok := s.overlay.open(path); ok {
		return file, nil
	}
	return os.Stat(path)
}

// IsLink reports whether the path is a symbolic link.
func (s *Store) IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// Exists reports whether there is anything at the path.
func (s *Store) Exists(path string) bool {
	_, err := s.Stat(path)
	return err == nil
}

// Walk visits what is below a directory in the order of names, and enters each directory for
// which visit returns true. It follows no link.
func (s *Store) Walk(dir string, visit func(path string, entry fs.DirEntry) bool) {
	entries, _ := s.ReadDir(dir) // what cannot be listed holds nothing
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); visit(path, entry) && entry.IsDir() {
			s.Walk(path, visit)
		}
	}
}

// IsFile reports whether the path is a regular file.
func (s *Store) IsFile(path string) bool {
	info, err := s.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// IsDir reports whether the path is a directory.
func (s *Store) IsDir(path string) bool {
	info, err := s.Stat(path)
	return err == nil && info.IsDir()
}

// ReadDir lists a directory or the top of an archive, sorted by name.
func (s *Store) ReadDir(path string) ([]fs.DirEntry, error) {
	archive, member, err := s.archiveOf(path + string(filepath.Separator) + ".")
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		return fs.ReadDir(archive, member)
	}
	entries, err := os.ReadDir(path)
	return s.overlay.addTo(path, entries), paths.Cause(err)
}

// archiveOf splits a path that leads into a zip archive. It returns nil for any other path.
func (s *Store) archiveOf(path string) (*zip.ReadCloser, string, error) {
	before, member, found := strings.Cut(path, ".zip"+string(filepath.Separator))
	if !found {
		return nil, "", nil
	}
	name, member := before+".zip", filepath.ToSlash(filepath.Clean(member))
	s.mu.Lock()
	defer s.mu.Unlock()
	if archive, ok := s.archives[name]; ok {
		return archive, member, nil
	}
	if info, _ := os.Stat(name); info == nil || !info.Mode().IsRegular() {
		return nil, "", nil
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return nil, "", paths.Cause(err)
	}
	s.archives[name] = archive
	return archive, member, nil
}

// Holds reports whether a directory, or one a few levels below it, has a file with one of the extensions.
func (s *Store) Holds(dir string, extensions ...string) bool {
	const maxDepth = 3
	found := false
	s.Walk(dir, func(path string, _ fs.DirEntry) bool {
		found = found || slices.Contains(extensions, filepath.Ext(path))
		return !found && strings.Count(path[len(dir):], string(filepath.Separator)) <= maxDepth
	})
	return found
}
