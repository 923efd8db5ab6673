package source

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// An Overlay holds files that are not saved, by clean absolute path. Each hides the file on disk,
// or adds one to a directory that exists.
type Overlay map[string][]byte

// A Reader reads an open file.
type Reader interface {
	fs.File
	io.ReaderAt
}

// An unsavedFile is an open file of an Overlay, and its own description.
type unsavedFile struct {
	*bytes.Reader
	name string
}

func (o Overlay) open(path string) (unsavedFile, bool) {
	content, ok := o[path]
	if !ok {
		return unsavedFile{}, false
	}
	return unsavedFile{bytes.NewReader(content), filepath.Base(path)}, true
}

// addTo returns the sorted entries of a directory with the overlay's files among them.
func (o Overlay) addTo(dir string, entries []fs.DirEntry) []fs.DirEntry {
	for path := range o {
		if filepath.Dir(path) != dir {
			continue
		}
		file, _ := o.open(path)
		at, found := slices.BinarySearchFunc(entries, file.name, func(e fs.DirEntry, name string) int { return strings.Compare(e.Name(), name) })
		if !found {
			entries = slices.Insert(entries, at, fs.FileInfoToDirEntry(file))
		}
	}
	return entries
}

func (f unsavedFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f unsavedFile) Name() string               { return f.name }
func (unsavedFile) Close() error                 { return nil }
func (unsavedFile) Mode() fs.FileMode            { return 0o644 }
func (unsavedFile) ModTime() time.Time           { return time.Now() }
func (unsavedFile) IsDir() bool                  { return false }
func (unsavedFile) Sys() any                     { return nil }
