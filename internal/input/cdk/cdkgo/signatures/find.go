package signatures

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

// A finder finds the directories of packages. It looks where go.mod says they are, as listing
// the CDK costs the go command seconds, and leaves the rest to that command: it downloads
// a module that is missing, or says why it cannot.
type finder struct {
	store       *source.Store
	ctx         context.Context
	module      *golang.Module
	environment func() (environment, error)
	failed      map[module.Version]error
}

type environment struct{ GOROOT, GOMODCACHE string }

func newFinder(ctx context.Context, store *source.Store, m *golang.Module) *finder {
	f := &finder{store: store, ctx: ctx, module: m, failed: map[module.Version]error{}}
	f.environment = sync.OnceValues(func() (env environment, err error) {
		err = f.run(&env, "env", "-json", "GOROOT", "GOMODCACHE")
		return env, err
	})
	return f
}

func (f *finder) find(importPath string) (string, error) {
	if err := module.CheckImportPath(importPath); err != nil {
		return "", err
	}
	env, err := f.environment()
	if err != nil {
		return "", err
	}
	relative := filepath.FromSlash(importPath)
	candidates := []string{filepath.Join(env.GOROOT, "src", relative), filepath.Join(f.module.Root, "vendor", relative)}
	required, rest, isRequired := f.module.Requirement(importPath)
	if isRequired {
		path, pathErr := module.EscapePath(required.Path)
		version, versionErr := module.EscapeVersion(required.Version)
		if pathErr == nil && versionErr == nil {
			candidates = append(candidates, filepath.Join(env.GOMODCACHE, filepath.FromSlash(path+"@"+version+rest)))
		}
	} else {
		// The standard library's own dependencies.
		candidates = append(candidates, filepath.Join(env.GOROOT, "src", "vendor", relative))
	}
	for _, dir := range candidates {
		if f.store.IsDir(dir) {
			return dir, nil
		}
	}
	if err := f.failed[required]; err != nil {
		return "", err
	}
	dir, err := f.list(importPath)
	if isRequired && err != nil && !strings.Contains(err.Error(), importPath+";") {
		f.failed[required] = err // one attempt to download it is enough
	}
	return dir, err
}

func (f *finder) list(importPath string) (string, error) {
	var listed struct {
		Dir   string
		Error *struct{ Err string }
	}
	// The flag overrides GOFLAGS=-mod=mod, under which the command would edit go.mod and go.sum.
	if err := f.run(&listed, "list", "-mod=readonly", "-e", "-find", "-json=Dir,Error", "--", importPath); err != nil {
		return "", err
	}
	if listed.Error != nil {
		return "", errors.New(oneLine(listed.Error.Err))
	}
	return listed.Dir, nil
}

// run runs the go command in the module, and decodes what it prints.
func (f *finder) run(result any, args ...string) error {
	var stderr bytes.Buffer
	command := exec.CommandContext(f.ctx, "go", args...)
	command.Dir, command.Stderr = f.module.Root, &stderr
	output, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("CDK source in Go needs the go command, which is not on PATH")
	case err != nil:
		return fmt.Errorf("go %s: %s", args[0], cmp.Or(oneLine(stderr.String()), err.Error()))
	}
	return json.Unmarshal(output, result)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
