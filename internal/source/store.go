package source

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

// A Store reads each file once in a run, so that one path is one *File. It sees into zip
// archives, in place: "a.zip/index.py" names a member. It is safe for concurrent use.
type Store struct {
	mu       sync.Mutex
	files    map[string]*File
	archives map[string]*zip.ReadCloser
}

// NewStore returns an empty store. Close it after the run.
func NewStore() *Store {
	return &Store{files: map[string]*File{}, archives: map[string]*zip.ReadCloser{}}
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
		return nil, cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	case info.Size() > limit:
		return nil, &TooLargeError{limit}
	}
	reader, err := s.open(path)
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = reader.Close() }()
	// A zip reader fails if the member is longer than its header says.
	raw := make([]byte, info.Size())
	if _, err := io.ReadFull(reader, raw); err != nil {
		return nil, cause(err)
	}
	return s.Add(path, raw), nil
}

// cause drops the path from an error: reports print it themselves, relative to the user.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (s *Store) open(path string) (fs.File, error) {
	archive, member, err := s.archiveOf(path)
	switch {
	case err != nil:
		return nil, err
	case archive != nil:
		return archive.Open(member)
	}
	return os.Open(path)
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
	return os.Stat(path)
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
	return entries, cause(err)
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
		return nil, "", cause(err)
	}
	s.archives[name] = archive
	return archive, member, nil
}
