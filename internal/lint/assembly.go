package lint

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/discover"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// loadAssembly adds an assembly, joined with its app's source. It returns the
// templates that were named in the assembly's directory but are no part of it.
func (p *Project) loadAssembly(ctx context.Context, found discover.Assembly) []template.Input {
	loaded := assembly.Load(p.Store, found.Dir)
	isSkipped := loaded.Outdated && found.Ignored && !found.Named
	isListed := loaded.Outdated && p.noteOutdated(loaded, isSkipped)
	if isSkipped {
		if !isListed {
			p.notice(filepath.Join(found.Dir, "manifest.json"),
				"skipped this outdated assembly, which is older than its sources: synthesize the app again, or name the directory to lint it as it is")
		}
		return nil
	}
	inventory := loaded.Inventory
	strays := p.narrow(&inventory, found.Templates)
	authored := slices.ContainsFunc(inventory.Resources, func(r *model.Resource) bool { return !r.Library })
	if module, ok := discover.ModuleOf(p.Store, loaded.AppDir); loaded.AppDir != "" && ok && authored && p.apps != nil {
		if p.apps[module.Dir] == nil {
			p.apps[module.Dir] = p.loadApp(ctx, module)
		}
		app := p.apps[module.Dir]
		p.Resources = app.join(p.Resources, inventory.Resources, loaded.Outdated)
		inventory.Resources = nil
	} else if p.joinScripts(loaded, inventory.Resources) {
		inventory.Resources = nil
	}
	p.Add(inventory)
	p.assemblies, p.Templates = append(p.assemblies, loaded), append(p.Templates, loaded.Templates)
	return strays
}

// loadApp loads source that the user did not ask for, only to place an assembly's findings. So a failure is no error.
func (p *Project) loadApp(ctx context.Context, module discover.Module) *sourceApp {
	inventory := p.loadGo(ctx, module)
	if len(inventory.Errors) > 0 {
		p.notice(filepath.Join(module.Dir, "go.mod"),
			"the app's Go source did not load, so findings may point at its synthesized templates: "+inventory.Errors[0].Message)
	}
	return &sourceApp{resources: inventory.Resources}
}

// narrow keeps, if some templates were named, only what they declare. It returns those that the inventory lacks.
func (p *Project) narrow(inventory *model.Inventory, named []string) (strays []template.Input) {
	if len(named) == 0 {
		return nil
	}
	inventory.Files = slices.DeleteFunc(slices.Clone(inventory.Files), func(f *source.File) bool { return !slices.Contains(named, f.Path) })
	inventory.Resources = slices.DeleteFunc(slices.Clone(inventory.Resources), func(r *model.Resource) bool {
		return !slices.Contains(named, r.Span.Path()) &&
			!slices.ContainsFunc(r.Related, func(l source.Label) bool { return slices.Contains(named, l.Span.Path()) })
	})
	for _, path := range named {
		if slices.ContainsFunc(inventory.Files, func(f *source.File) bool { return f.Path == path }) {
			continue
		}
		if file, err := p.Store.Read(path, source.MaxTemplateSize); err != nil {
			p.fail(path, err.Error())
		} else {
			strays = append(strays, template.Input{File: file, Named: true})
		}
	}
	return strays
}

func (p *Project) notice(path, message string) {
	p.Notices = append(p.Notices, &source.Error{Path: path, Line: 1, Message: message})
}
