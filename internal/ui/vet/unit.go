package vet

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/atomicfile"
	"github.com/crlint/crlint/internal/ui/vet/survey"
)

// A unit is a package as the go command describes it in vet.cfg.
type unit struct {
	ID, Dir, ImportPath       string
	GoFiles                   []string
	ModulePath, ModuleVersion string
	VetxOnly                  bool   // it is only imported by the packages that were named
	VetxOutput                string // where facts go
	Stdout                    string // where JSON and diffs go
	FixArchive                string // where fixed files go, for the go command to write

	path string // of vet.cfg
}

func readUnit(path string) (*unit, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxTemplateSize {
		return nil, fmt.Errorf("%s is no file from go vet", path)
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	u := &unit{path: path}
	if err := json.Unmarshal(raw, u); err != nil || u.ImportPath == "" {
		return nil, fmt.Errorf("%s describes no package", path)
	}
	return u, nil
}

// isImmutable reports whether the package is standard, downloaded or vendored. A module that a
// replace directive finds on disk is not: cached as a dependency, it would be skipped when vetted itself.
func (u *unit) isImmutable() bool {
	if u.ModulePath == "" {
		return !strings.HasPrefix(u.ImportPath, "command-line-arguments")
	}
	dir := filepath.ToSlash(u.Dir)
	return u.ModuleVersion != "" && (strings.Contains(dir, "@v") || strings.Contains(dir, "/vendor/"+u.ModulePath))
}

// writeFacts lets the go command cache the package, so that crlint is not started for it again.
func (u *unit) writeFacts() error {
	if u.VetxOutput == "" {
		return nil
	}
	return os.WriteFile(u.VetxOutput, nil, 0o644)
}

// survey returns that of the package's module. The first process of a run takes it, and leaves it
// for the others in the run's work directory, which the go command makes anew each time.
func (u *unit) survey(ctx context.Context, selected func(rule string) bool) (*survey.Survey, error) {
	root, err := survey.Root(u.Dir)
	if err != nil {
		return nil, err
	}
	work := filepath.Dir(filepath.Dir(u.path))
	if !strings.HasPrefix(filepath.Base(work), "go-build") {
		return survey.Take(ctx, root, selected) // another driver's directory may outlive the run
	}
	path := filepath.Join(work, fmt.Sprintf("crlint-%x.json", sha256.Sum256([]byte(root))))
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer func() { _ = lock.Unlock() }() // the end of the process unlocks too

	if raw, err := os.ReadFile(path); err == nil {
		taken := &survey.Survey{}
		return taken, json.Unmarshal(raw, taken)
	}
	taken, err := survey.Take(ctx, root, selected)
	if err != nil {
		return nil, err
	}
	raw, err := json.Marshal(taken)
	if err != nil {
		return nil, err
	}
	return taken, atomicfile.Write(path, raw)
}

// print sends output where the go command reads it. Before Go 1.26 that is standard output.
func (u *unit) print(stdout io.Writer, write func(io.Writer) error) error {
	if u.Stdout == "" {
		return write(stdout)
	}
	var out bytes.Buffer
	if err := write(&out); err != nil {
		return err
	}
	return os.WriteFile(u.Stdout, out.Bytes(), 0o644)
}

// writeFixes hands the fixed files to the go command, which writes them when all packages are done.
func (u *unit) writeFixes(taken *survey.Survey, files []string) error {
	if u.FixArchive == "" {
		return errors.New("-fix needs the go command of Go 1.26 or later; or run crlint --fix")
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range files {
		member, err := archive.Create(file)
		if err != nil {
			return err
		}
		if _, err := member.Write(taken.Changes[file].Content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(u.FixArchive, out.Bytes(), 0o644)
}
