package lint

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/cdk/cdknode"
	"github.com/crlint/crlint/internal/input/cdk/cdkpython"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
	"github.com/crlint/crlint/internal/source/paths"
)

// loadScripts adds the CDK source in TypeScript, JavaScript and Python.
func (p *Project) loadScripts(ctx context.Context, options Options) {
	files := p.inputs.Scripts(ctx)
	if len(files) == 0 {
		return
	}
	options.report("reading CDK source")
	for _, dialect := range []untyped.Dialect{cdknode.New(p.Store), cdkpython.New(p.Store)} {
		fault := guard(func() {
			inventory := untyped.Load(ctx, p.Store, dialect, files, p.inputs.Covers)
			p.scripted = append(p.scripted, inventory.Resources...)
			p.Add(inventory)
		})
		if fault != "" {
			p.fail(p.Root, fault)
		}
	}
}

// joinScripts is sourceApp.join for an assembly whose app was read by loadScripts. It reports whether there is one.
func (p *Project) joinScripts(loaded *assembly.Assembly, synthesized []*model.Resource) bool {
	app := sourceApp{resources: p.scriptedUnder(loaded.AppDir)}
	if len(app.resources) == 0 || p.isSnapshot(filepath.Join(loaded.Dir, "manifest.json")) {
		return false
	}
	p.Resources = app.join(p.Resources, synthesized, loaded.Outdated)
	return true
}

// scriptedUnder returns the resources that source under a directory declares, or whose stacks it does.
func (p *Project) scriptedUnder(dir string) []*model.Resource {
	if p.scriptedByDir == nil {
		p.scriptedByDir = map[string][]*model.Resource{}
		for _, r := range p.scripted {
			for _, file := range []string{r.Span.Path(), r.Stack.Span.Path()} {
				for above := range paths.Upwards(file) {
					if known := p.scriptedByDir[above]; len(known) == 0 || known[len(known)-1] != r {
						p.scriptedByDir[above] = append(known, r)
					}
				}
			}
		}
	}
	return p.scriptedByDir[dir]
}

// isSnapshot reports whether a synthesized file was committed by a test.
func (p *Project) isSnapshot(file string) bool {
	dir := filepath.Dir(file)
	return strings.Contains(paths.Rel(p.Root, dir)+"/", ".snapshot/") || untyped.IsTestOrOutput(p.Store, filepath.Join(filepath.Dir(dir), filepath.Base(file))) ||
		filepath.Base(dir) != "cdk.out" && untyped.IsTestOrOutput(p.Store, file)
}

// dropSnapshotCopies drops the resources of tests' synthesized templates that the source declares too.
func (p *Project) dropSnapshotCopies() {
	if len(p.scripted) == 0 {
		return
	}
	isInSnapshot := func(label source.Label) bool {
		return strings.HasSuffix(label.Span.Path(), ".template.json") && p.isSnapshot(label.Span.Path())
	}
	p.Resources = slices.DeleteFunc(p.Resources, func(tested *model.Resource) bool {
		places := append([]source.Label{{Span: tested.Span}}, tested.Related...)
		if tested.Stack.Notation.IsSource() || tested.Library || !slices.ContainsFunc(places, isInSnapshot) {
			return false
		}
		isCopy := false
		for _, declared := range p.scripted {
			if mayBeCopyOf(tested, declared) {
				declared.Aliases, isCopy = append(declared.Aliases, cmp.Or(tested.Path, tested.ID)), true
			}
		}
		return isCopy
	})
}

// mayBeCopyOf goes by the type and the resource's own id, as a test has a stack and ids of its own.
func mayBeCopyOf(tested, declared *model.Resource) bool {
	switch kind := declared.Type.Text; {
	case declared.Type.Kind == model.String && kind != tested.Type.Text:
		return false
	case declared.Type.Kind == model.String && kind != aws.CustomResourceType && kind != aws.SDKCallType, tested.Span.File == declared.Span.File:
		return true
	}
	// A logical id is the path's letters and digits, less "Resource" and "Default", and then a hash.
	id := notAlphanumeric.ReplaceAllString(path.Base(declared.Path), "")
	return id == "Resource" || id == "Default" || strings.Contains(tested.ID, id)
}

var notAlphanumeric = lazy.NewRegexp(`\$\{\w*\}.*|[^A-Za-z0-9]`)
