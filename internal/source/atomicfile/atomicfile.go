// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/crlint/crlint/internal/source/paths"
)

// Write replaces or creates the file at path. An existing file keeps its mode, and a symbolic
// link stays a link: its target is replaced.
func Write(path string, content []byte) error {
	if number := descriptorOf(path); number != "" {
		return paths.Cause(writeToDescriptor(path, number, content))
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return create(path, content)
	case err != nil:
		return paths.Cause(err)
	case !info.Mode().IsRegular():
		// A device or a pipe must not be renamed over.
		return paths.Cause(os.WriteFile(path, content, 0o600))
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("the file is read-only")
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return paths.Cause(err)
	}
	return atomic.WriteFile(target, bytes.NewReader(content))
}

func create(path string, content []byte) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return paths.Cause(err)
	}
	if err := atomic.WriteFile(path, bytes.NewReader(content)); err != nil {
		return err
	}
	// The temporary file was private, but a later step of a build may run as another user.
	return paths.Cause(os.Chmod(path, 0o644))
}
