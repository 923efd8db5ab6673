package lifecycle

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/js/bundle"
	"github.com/crlint/crlint/internal/model"
)

type nodeProgram struct {
	*run
	resolver *js.Resolver
	// sources is set if the handler is a bundle that is read through its source map.
	sources *bundle.SourceMap
	formats map[*ir.Module]js.Format
}

func (p *nodeProgram) start(st *eval.State) (eval.Results, error) {
	setting, err := p.handlerSetting()
	if err != nil {
		return nil, err
	}
	p.resolver, p.formats = js.NewResolver(p.store), map[*ir.Module]js.Format{}
	if options, isKnown := p.nodeOptions(); options != "" || !isKnown {
		p.lib.Patched = true // by a module that it preloads, or a feature that it turns on
	}
	dir, base := path.Split(setting)
	stem, export, _ := strings.Cut(base, ".")
	module, err := p.entryModule(dir+stem, export)
	if module == nil {
		return nil, err
	}
	p.life.module, p.life.export = module, export
	loaded := p.lib.Load(st, module)
	p.checkFormat(loaded)
	return loaded.Then(func(st *eval.State, exports eval.Value) eval.Results {
		return p.exported(st, exports, export).Then(func(st *eval.State, handler eval.Value) eval.Results {
			if eval.IsNothing(handler) && (p.runtime.Major == 0 || p.runtime.Major >= aws.NodeWithoutCallbacks) {
				return p.exported(st, exports, "default."+export)
			}
			return st.Gives(handler)
		})
	}).Then(func(st *eval.State, handler eval.Value) eval.Results {
		_, isScalar := handler.(*eval.Scalar)
		switch {
		case isScalar && (st.IsApproximate() || st.Is(library.HandedOff) || module.Dynamic):
			return st.Gives(p.lib.Unread(eval.Origins{}))
		case isScalar:
			p.cannotLoad(p.handlerSpan(), filepath.Base(module.Name)+" exports no function "+export, "Make the Handler setting name a function that the file exports.")
			return nil
		}
		p.checkArity(handler)
		return st.Gives(handler)
	}), nil
}

// entryModule returns the module that the Handler setting names. If there is none, the error may be nil.
func (p *nodeProgram) entryModule(name, export string) (*ir.Module, error) {
	code := p.life.Function.Code
	file := code.Entry
	switch {
	case code.Inline != nil && path.Clean(name) == "index":
		p.noteFile(code.Inline.Span(0, 0).File)
		return p.load(moduleKey{name: "index.js", inline: code.Inline})
	case code.Inline != nil:
		return nil, p.noEntryFile(name+".js", js.Extensions...)
	case file == "":
		file = p.findFile(filepath.Join(code.Dir, name))
	}
	switch {
	case file != "":
		return p.entryFile(file, export)
	case p.isPackaged(js.PackageOf(strings.TrimPrefix(name, "node_modules/"))):
		return nil, unseen("the handler is in the dependency "+name+", whose code is out of view", p.mapRemedy())
	case p.isBuildOutput(name + ".js"):
		return nil, unseen("the handler's file "+name+".js is written by a build", p.mapRemedy())
	}
	return nil, p.noEntryFile(name+".js", js.Extensions...)
}

// entryFile loads a file, or the source of a bundle whose libraries cannot be told apart in its text.
func (p *nodeProgram) entryFile(file, export string) (*ir.Module, error) {
	if p.store.IsFile(file + ".map") {
		if whole, err := p.store.Read(file, bundle.MaxSize); err == nil && bundle.Strip(whole.Text()) == nil {
			p.sources = bundle.ReadSourceMap(p.store, file)
		}
	}
	if p.sources != nil {
		if entry := p.sources.Exporting(export); entry != nil {
			return p.loadSource(entry)
		}
		p.sources = nil
	}
	return p.loadFile(file)
}

// exported reads an export, whose name may have dots.
func (p *nodeProgram) exported(st *eval.State, exports eval.Value, export string) eval.Results {
	results := st.Gives(exports)
	for name := range strings.SplitSeq(export, ".") {
		results = results.Then(func(st *eval.State, owner eval.Value) eval.Results {
			if eval.IsNothing(owner) {
				return st.Gives(owner)
			}
			return p.lib.Attr(st, owner, name, p.handlerSpan())
		})
	}
	return results
}

// checkFormat reports an ES module whose every path through loading ends at a name that only CommonJS has.
func (p *nodeProgram) checkFormat(loaded eval.Results) {
	isOtherwise := func(end eval.Result) bool {
		return end.Exit == eval.Normal || !end.State.Faulted() || !strings.HasSuffix(end.State.Fault().What, js.NotInESModule)
	}
	if len(loaded) > 0 && !slices.ContainsFunc(loaded, isOtherwise) {
		fault := loaded[0].State.Fault()
		p.cannotLoad(fault.Span, fault.What, `Use import, export and import.meta, or make the file CommonJS by naming it .cjs.`)
	}
}

func (p *nodeProgram) checkArity(handler eval.Value) {
	closure, ok := handler.(*eval.Closure)
	// Lambda sees only the wrapper that CustomResourceProvider puts around the handler.
	if !ok || p.runtime.Major < aws.NodeWithoutCallbacks || len(closure.Func.Params) < 3 || p.subject.Provider.Kind == model.Core {
		return
	}
	if !slices.ContainsFunc(closure.Func.Params[:3], func(param ir.Param) bool { return param.Default != nil || param.Kind != ir.Positional }) {
		p.cannotLoad(closure.Func.Span.Or(p.handlerSpan()), "it takes a callback, which "+p.runtime.Name+" rejects at start-up",
			"Make the handler an async function of (event, context), and await the response.")
	}
}

// load lowers a module in the format in which Node would load it. If Node would refuse, it records that and returns nil.
func (p *nodeProgram) load(key moduleKey) (*ir.Module, error) {
	format, isDetected := p.formatOf(key.name)
	key.target = js.Target{Format: format, Node: p.runtime.Major}
	module, err := p.lower(key)
	if refused, ok := errors.AsType[*js.FormatError](err); ok && isDetected {
		key.target.Format = js.ESModule
		module, err = p.lower(key)
	} else if ok {
		remedy := `Name the file .mjs, or set "type": "module" in a package.json that is deployed with it.`
		if key.inline != nil {
			remedy = "Use require and exports: inline code is saved as index.js."
		}
		p.cannotLoad(refused.Span, refused.Error()+", and Node loads "+filepath.Base(key.name)+" as CommonJS", remedy)
		return nil, nil
	}
	p.formats[module] = key.target.Format
	return module, err
}
