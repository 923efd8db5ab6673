package lint

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/cdk/cdknode"
	"github.com/crlint/crlint/internal/input/cdk/cdkpython"
	"github.com/crlint/crlint/internal/input/cdk/untyped"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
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
func (p *Project) joinScripts(loaded *assembly.Assembly, synthesized []*model.Resource, isNamed bool) bool {
	app := sourceApp{resources: slices.DeleteFunc(slices.Clone(p.scripted), func(r *model.Resource) bool {
		return !paths.Within(loaded.AppDir, r.Span.Path()) && !paths.Within(loaded.AppDir, r.Stack.Span.Path())
	})}
	switch {
	case len(p.scripted) > 0 && !isNamed && isSnapshot(p.Store, loaded.Dir):
		p.Resources = append(p.Resources, withoutCopies(synthesized, p.scripted)...)
	case len(app.resources) > 0:
		p.Resources = app.join(p.Resources, synthesized, loaded.Outdated)
	default:
		return false
	}
	return true
}

// isSnapshot reports whether an assembly was committed by a test.
func isSnapshot(store *source.Store, dir string) bool {
	return strings.HasSuffix(dir, ".snapshot") || untyped.IsTestOrOutput(store, dir)
}

// withoutCopies drops the resources of a test's assembly that the source declares. A test has its
// own stack and ids, so only the type and the resource's own id can be compared.
func withoutCopies(synthesized, declared []*model.Resource) []*model.Resource {
	return slices.DeleteFunc(slices.Clone(synthesized), func(tested *model.Resource) bool {
		isCopy := false
		for _, own := range declared {
			glob, _ := globOf(&model.Resource{Path: "${scope}/" + path.Base(own.Path)})
			isSameType := own.Type.Kind != model.String || own.Type.Text == tested.Type.Text
			if !tested.Library && isSameType && (tested.Span.File == own.Span.File || doublestar.MatchUnvalidated(glob, tested.Path)) {
				own.Aliases, isCopy = append(own.Aliases, cmp.Or(tested.Path, tested.ID)), true
			}
		}
		return isCopy
	})
}
