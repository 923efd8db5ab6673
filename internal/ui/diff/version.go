package diff

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/plan"
	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A version is one side of the comparison.
type version struct {
	options lint.Options // with one path
	project *lint.Project
}

func (v *version) load(ctx context.Context) (err error) {
	if v.project != nil && v.options.Paths[0] == "-" {
		return nil // it can be read only once, and holds no Go
	}
	v.close()
	v.project, err = lint.Load(ctx, v.options)
	return err
}

func (v *version) close() {
	if v.project != nil {
		v.project.Close()
	}
}

func (v *version) dir() string { return directoryOf(v.options.Dir, v.options.Paths[0]) }

func (v *version) isDirectory() bool {
	return v.dir() == paths.Abs(v.options.Dir, strings.TrimSuffix(v.options.Paths[0], "..."))
}

func (v *version) templates() []*template.Template {
	var all []*template.Template
	for _, set := range v.project.Templates {
		all = append(all, set.Templates()...)
	}
	return all
}

// hasAssembly reports whether an assembly was read: an outdated one that git ignores is not.
func (v *version) hasAssembly() bool {
	return slices.ContainsFunc(v.templates(), func(t *template.Template) bool { return v.assemblyOf(t.File.Path) != "" })
}

func (v *version) assemblyOf(path string) string {
	for _, found := range v.project.Inputs().Assemblies {
		if paths.Within(found.Dir, path) {
			return found.Dir
		}
	}
	return ""
}

// dropUncommitted leaves out the assemblies that git ignores: the revision lacks them whatever was deployed.
func (v *version) dropUncommitted(base *revision) {
	p := v.project
	for _, found := range p.Inputs().Assemblies {
		if !found.Ignored || assembly.Is(source.NewStore(), base.then(found.Dir)) {
			continue
		}
		p.Templates = slices.DeleteFunc(p.Templates, func(set *template.Set) bool {
			return slices.ContainsFunc(set.Files, func(file *source.File) bool { return paths.Within(found.Dir, file.Path) })
		})
		p.Notices = append(p.Notices, &source.Error{Path: filepath.Join(found.Dir, "manifest.json"), Line: 1,
			Message: "this assembly is not compared, as git does not have it: " + synthesizeBoth})
	}
}

// placeInSource moves the resources of a Go app's assembly to the calls that declare them.
func (v *version) placeInSource(ctx context.Context) error {
	options := v.options
	options.SkipSource = false
	joined, err := lint.Load(ctx, options)
	if err != nil {
		return err
	}
	defer joined.Close()
	// Both views of a resource have its logical id in the template among their places.
	type place struct {
		path   string
		offset int
	}
	calls := map[place]source.Span{}
	for _, resource := range joined.Resources {
		for _, label := range resource.Related {
			if filepath.Ext(resource.Span.Path()) == ".go" && v.assemblyOf(label.Span.Path()) != "" {
				calls[place{label.Span.Path(), label.Span.Start}] = resource.Span
			}
		}
	}
	for _, resource := range v.project.Resources {
		for _, label := range resource.Related {
			resource.Span = calls[place{label.Span.Path(), label.Span.Start}].Or(resource.Span)
		}
	}
	return nil
}

// side returns the version for planning. A search passes over templates that have nothing to do
// with custom resources, so those whose other version does are read now.
func (v *version) side(other *version) plan.Side {
	p := v.project
	templates := v.templates()
	if v.isDirectory() && other.isDirectory() {
		read := map[string]bool{}
		for _, t := range templates {
			read[t.File.Path] = true
		}
		var missed []template.Input
		for _, t := range other.templates() {
			path := filepath.Join(v.dir(), paths.Rel(other.dir(), t.File.Path))
			if _, err := os.Stat(path); err != nil || read[path] || v.assemblyOf(path) != "" || p.Inputs().Excluded(path) {
				continue
			}
			if file, err := p.Store.Read(path, source.MaxTemplateSize); err == nil && !template.Sniff([]byte(file.Content)) {
				read[path], missed = true, append(missed, template.Input{File: file})
			}
		}
		templates = append(templates, template.Read(p.Store, missed).Templates()...)
	}
	return plan.Side{Dir: v.dir(), Templates: templates, Subjects: p.Subjects, Store: p.Store, Damaged: len(p.Errors) > 0}
}

// hasSource reports whether the version holds the source of a CDK app that crlint reads.
func (v *version) hasSource() bool {
	return len(v.project.Inputs().Modules) > 0 || v.project.Inputs().HasCDKScripts
}
