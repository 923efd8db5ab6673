package lint

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/input/cdk/cdkgo"
	"github.com/crlint/crlint/internal/input/discover"
	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/input/template"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// A Project is a set of inputs that have been loaded and evaluated. Close it after use.
type Project struct {
	model.Inventory
	Subjects []*lifecycle.Subject
	// Templates are the set of each assembly, and then that of all other templates.
	Templates []*template.Set
	Store     *source.Store
	Config    *config.Config
	Dir       string // the working directory; absolute
	Root      string // the repository that holds the inputs, or else the directory that does

	inputs     *discover.Inputs
	assemblies []*assembly.Assembly
	scripted   []*model.Resource     // those that source in TypeScript, JavaScript or Python declares
	apps       map[string]*sourceApp // by module directory; nil if Go source is skipped

	scriptedByDir map[string][]*model.Resource // built on first use
}

// Load finds the inputs that the paths stand for, reads them and evaluates their handlers.
// An input that cannot be read, or that causes a panic, is in the project's Errors.
func Load(ctx context.Context, options Options) (*Project, error) {
	store := source.NewStoreWithOverlay(options.Overlay)
	if err := options.complete(store); err != nil {
		return nil, err
	}
	p := &Project{Store: store, Config: options.Config, Dir: options.Dir}
	options.report("searching")
	p.inputs = discover.Find(ctx, p.Store, discover.Options{
		Dir: options.Dir, Paths: options.Paths, Stdin: options.Stdin, IsSource: locate.IsClue,
		Exclude: discover.NewGlobs(filepath.Dir(p.Config.Path), p.Config.Exclude),
	})
	p.Root, p.Errors = p.inputs.Root, p.inputs.Errors

	modules := p.inputs.Modules
	if options.SkipSource {
		modules = nil
	} else {
		p.apps = map[string]*sourceApp{}
		p.loadScripts(ctx, options)
	}
	if options.SkipAssemblies {
		p.inputs.Assemblies = nil
	}
	for _, module := range modules {
		options.report("loading the Go module in " + paths.Rel(p.Dir, module.Dir))
		inventory := p.loadGo(ctx, module)
		p.apps[module.Dir] = &sourceApp{resources: inventory.Resources}
		p.Add(inventory)
	}
	templates := p.inputs.Templates
	for _, found := range p.inputs.Assemblies {
		options.report("reading the assembly in " + paths.Rel(p.Dir, found.Dir))
		if fault := guard(func() { templates = append(templates, p.loadAssembly(ctx, found)...) }); fault != "" {
			p.fail(found.Dir, fault)
		}
	}
	options.report("reading templates")
	isolate(templates,
		func(inputs []template.Input) {
			set := template.Read(p.Store, inputs)
			p.Templates = append(p.Templates, set)
			p.Add(set.Inventory)
		},
		func(input template.Input, fault string) { p.fail(input.File.Path, fault) })

	p.dropSnapshotCopies()
	p.noteUnreadApps()
	p.exclude()
	p.evaluate(ctx, options)
	p.Errors = slices.DeleteFunc(p.Errors, func(e *source.Error) bool { return p.inputs.Excluded(e.Path) })
	if err := cmp.Or(ctx.Err(), p.checkOutput()); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// checkOutput refuses a report that would replace a file that the run reads, as "--output template.yaml" would.
func (p *Project) checkOutput() error {
	output := p.Config.Output
	if output == "" {
		return nil
	}
	isOutput := func(file *source.File) bool { return paths.Same(file.Path, output) }
	readsOutput := func(s *lifecycle.Subject) bool { return slices.ContainsFunc(s.Files, isOutput) }
	isSettings := paths.Same(output, p.Config.Path) || paths.Same(output, p.Config.Baseline)
	if isSettings || slices.ContainsFunc(p.Files, isOutput) || slices.ContainsFunc(p.Subjects, readsOutput) {
		return &source.Error{Path: output, Line: 1, Message: "the report would overwrite this input"}
	}
	return nil
}

// Inputs returns what the search found.
func (p *Project) Inputs() *discover.Inputs { return p.inputs }

// Close releases the archives that were opened. The files that were read stay usable.
func (p *Project) Close() {
	_ = p.Store.Close() // nothing was written
}

func (p *Project) loadGo(ctx context.Context, module discover.Module) (inventory model.Inventory) {
	if fault := guard(func() { inventory = cdkgo.Load(ctx, p.Store, module.Dir, module.Patterns) }); fault != "" {
		inventory.Errors = []*source.Error{{Path: filepath.Join(module.Dir, "go.mod"), Line: 1, Message: fault}}
	}
	return inventory
}

// exclude drops what the search could not: the excluded parts of Go modules and assemblies.
func (p *Project) exclude() {
	p.Resources = slices.DeleteFunc(p.Resources, func(r *model.Resource) bool { return p.inputs.Excluded(r.Span.Path()) })
	p.Files = slices.DeleteFunc(p.Files, func(f *source.File) bool { return p.inputs.Excluded(f.Path) })
	p.Unread = slices.DeleteFunc(p.Unread, func(u model.UnreadInput) bool { return p.inputs.Excluded(u.Path) })
}

func (p *Project) evaluate(ctx context.Context, options Options) {
	options.report("finding handlers")
	p.locate(ctx)

	progress := func(done, total int) { options.report(fmt.Sprintf("evaluating handlers: %d of %d", done, total)) }
	isolate(p.Resources,
		func(resources []*model.Resource) {
			subjects, errs := lifecycle.EvaluateAll(ctx, p.Store, resources, progress)
			p.Subjects, p.Errors = append(p.Subjects, subjects...), append(p.Errors, errs...)
		},
		p.failAt)
	p.dropBystanders()
	for _, subject := range p.Subjects {
		p.noteInferences(subject)
	}
}
