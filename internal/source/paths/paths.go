// Package paths relates clean, absolute file paths to each other.
package paths

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
)

// Abs resolves path against dir, unless it is absolute already.
func Abs(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Rel returns path as seen from dir, with forward slashes. A path on another volume stays absolute.
func Rel(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		path = rel
	}
	return filepath.ToSlash(path)
}

// Same reports whether two paths name one file, as they can through a link or where case is ignored.
func Same(a, b string) bool {
	if a == b {
		return true
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Within reports whether path is dir or lies below it.
func Within(dir, path string) bool {
	const separator = string(filepath.Separator)
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, separator))
	return ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// Upwards yields path and then each directory above it.
func Upwards(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := path; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// Common returns the deepest directory that is, or holds, both paths.
func Common(a, b string) (common string) {
	for common = range Upwards(a) {
		if Within(common, b) {
			break
		}
	}
	return common
}

// Real follows the symbolic links in as much of a path as exists.
func Real(path string) string {
	for at := range Upwards(path) {
		if target, err := filepath.EvalSymlinks(at); err == nil {
			return filepath.Join(target, strings.TrimPrefix(path, at))
		}
	}
	return path
}

// Enclosing returns the nearest directory, from dir upwards, that has an entry of this name, or "".
func Enclosing(dir, name string) string {
	for at := range Upwards(dir) {
		if _, err := os.Stat(filepath.Join(at, name)); err == nil {
			return at
		}
	}
	return ""
}

// Repository returns the root of the git work tree that holds dir, or "".
func Repository(dir string) string { return Enclosing(dir, ".git") }

// IsTest reports whether a file is named as tests are in Go, Python, JavaScript or TypeScript.
func IsTest(path string) bool {
	name := filepath.Base(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(stem, "_test") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.")
}

// Cause drops the path from a file system error, for reports that print the path themselves.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
