package discover

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/input/cdk"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// isScript reports whether a file's name is that of TypeScript, JavaScript or Python.
func isScript(path string) bool {
	extension := filepath.Ext(path)
	return extension == ".py" || slices.Contains(js.Extensions, extension)
}

// noteScript notes whether a script that the search has read imports the CDK.
func (s *search) noteScript(path string, raw []byte) {
	if !s.importsCDK.Load() && isScript(path) && cdk.IsImportedBy(raw) {
		s.importsCDK.Store(true)
	}
}

// namedScript adds a script that the user named. It is linted as part of its project's CDK source.
func (s *search) namedScript(path string) {
	file, err := s.store.Read(path, source.MaxHandlerSize)
	switch {
	case err != nil:
		s.fail(path, err)
	case !cdk.IsImportedBy([]byte(file.Content)):
		s.fail(path, errors.New("this file does not import the CDK; to check a handler, name the template or the CDK source that deploys it"))
	default:
		s.importsCDK.Store(true)
		s.scripts = append(s.scripts, path)
	}
}

// Scripts returns the source files of the projects that the paths lie in, if the paths hold CDK
// source in TypeScript, JavaScript or Python.
func (in *Inputs) Scripts(ctx context.Context) []string {
	if !in.HasCDKScripts {
		return nil
	}
	all := slices.Concat(in.Sources(ctx), in.scripts)
	// A directory that was named counts even if the walk of its project passes over it.
	for _, walked := range in.sources {
		all = append(all, walked...)
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(all, func(path string) bool { return !isScript(path) }))))
}

// Covers reports whether a file is, or lies below, one of the paths.
func (in *Inputs) Covers(path string) bool {
	return slices.ContainsFunc(in.options.arguments(), func(arg string) bool {
		return paths.Within(paths.Abs(in.options.Dir, strings.TrimSuffix(arg, "...")), path)
	})
}
