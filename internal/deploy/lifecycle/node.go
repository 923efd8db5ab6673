package lifecycle

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/js/names"
)

type nodeProgram struct{ *run }

func (p *nodeProgram) start(st *eval.State) (eval.Results, error) {
	setting, err := p.handlerSetting()
	if err != nil {
		return nil, err
	}
	dir, base := path.Split(setting)
	stem, export, _ := strings.Cut(base, ".")
	var module *ir.Module
	switch code := p.life.Function.Code; {
	case code.Inline != nil && path.Clean(dir+stem) == "index":
		module, err = p.inlineModule("index.js")
	case code.Entry != "":
		module, err = p.fileModule(code.Entry)
	case code.Inline == nil && js.FindFile(p.store, filepath.Join(code.Dir, dir, stem)) != "":
		module, err = p.fileModule(js.FindFile(p.store, filepath.Join(code.Dir, dir, stem)))
	default:
		return nil, p.noEntryFile(dir+stem+".js", js.Extensions...)
	}
	if err != nil {
		return nil, err
	}
	results := p.lib.Load(st, module)
	for name := range strings.SplitSeq(export, ".") {
		results = results.Then(func(st *eval.State, owner eval.Value) eval.Results {
			if eval.IsNothing(owner) {
				return st.Gives(owner)
			}
			return p.lib.Attr(st, owner, name, p.handlerSpan())
		})
	}
	return results.Then(func(st *eval.State, handler eval.Value) eval.Results {
		switch {
		case eval.IsNothing(handler) && (st.IsApproximate() || st.Is(library.HandedOff) || module.Dynamic):
			return st.Gives(p.lib.Unread(eval.Origins{}))
		case eval.IsNothing(handler):
			p.cannotLoad(p.handlerSpan(), filepath.Base(module.Name)+" exports no function "+export, "Make the Handler setting name a function that the file exports.")
			return nil
		}
		p.checkArity(handler)
		return st.Gives(handler)
	}), nil
}

func (p *nodeProgram) checkArity(handler eval.Value) {
	closure, ok := handler.(*eval.Closure)
	if !ok || p.runtime.Major < aws.NodeWithoutCallbacks || len(closure.Func.Params) < 3 {
		return
	}
	if !slices.ContainsFunc(closure.Func.Params[:3], func(param ir.Param) bool { return param.Default != nil || param.Kind != ir.Positional }) {
		p.cannotLoad(closure.Func.Span, "it takes a callback, which "+p.runtime.Name+" rejects at start-up",
			"Make the handler an async function of (event, context), and await the response.")
	}
}

// Submodule implements eval.Importer.
func (*nodeProgram) Submodule(*ir.Module, string) *ir.Module { return nil }

// Import implements eval.Importer.
func (p *nodeProgram) Import(from *ir.Module, imp *ir.Import) eval.Imported {
	p.noteImport(imp)
	name, inline := strings.TrimPrefix(imp.Path, "node:"), p.life.Function.Code.Inline != nil
	if strings.HasPrefix(name, ".") && !inline {
		if file := js.FindFile(p.store, filepath.Join(filepath.Dir(from.Name), name)); file != "" {
			return p.importFile(file)
		}
	}
	name = js.LibraryPath(imp.Path)
	pkg, _, _ := strings.Cut(name, "/")
	hasSDKv3 := p.runtime.Major == 0 || p.runtime.Major >= aws.NodeWithSDKv3
	switch {
	case names.AnyNode.HasModule(name) || name != imp.Path && strings.HasPrefix(imp.Path, "node:") || p.mayHoldMore():
	case pkg == "aws-sdk":
		if p.runtime.Major >= aws.NodeWithSDKv3 && !p.isPackaged(pkg, from) {
			return p.missing(LoadProblem{
				Span: imp.Span, Module: name, Certain: true,
				Message: "it requires aws-sdk v2, which " + p.runtime.Name + " does not have",
				Remedy:  "Use the @aws-sdk/client-* modules, which the runtime has, or package aws-sdk with the function.",
			})
		}
	case pkg == "cfn-response":
		if !inline && !p.isPackaged(pkg, from) {
			return p.missing(LoadProblem{
				Span: imp.Span, Module: name, Certain: true,
				Message: "it requires cfn-response, which CloudFormation supplies only to inline code",
				Remedy:  "Add cfn-response to package.json, or send the response with fetch.",
			})
		}
	case inline && (pkg != "@aws-sdk" && pkg != "@smithy" || !hasSDKv3):
		return p.missing(p.notInRuntime(imp, name))
	}
	return eval.Imported{Library: name}
}

// isPackaged reports whether a package is, or will be, deployed with the function.
// TypeScript is always built, and a build can bundle anything.
func (p *nodeProgram) isPackaged(pkg string, from *ir.Module) bool {
	code := p.life.Function.Code
	return code.Inline == nil && (strings.HasSuffix(from.Name, "ts") ||
		p.store.IsDir(filepath.Join(code.Dir, "node_modules", pkg)) || p.manifestMentions([]string{"package.json"}, `"`+pkg+`"`))
}
