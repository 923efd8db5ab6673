package lifecycle

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/python"
)

// runtimePackages are installed in every Python runtime.
var runtimePackages = []string{
	"boto3", "botocore", "s3transfer", "jmespath", "dateutil", "urllib3", "six", "pip", "setuptools", "pkg_resources",
	"awslambdaric", "simplejson",
}

// removedModules maps standard modules to the minor version of Python 3 that lacks them.
var removedModules = map[string]int{
	"urllib2": 0, "httplib": 0, "urlparse": 0, "StringIO": 0, "cStringIO": 0, "ConfigParser": 0,
	"imp": 12, "distutils": 12, "cgi": 13, "crypt": 13, "pipes": 13, "telnetlib": 13, "uu": 13,
}

var pythonManifests = []string{"requirements.txt", "pyproject.toml", "Pipfile", "setup.py", "setup.cfg", "requirements.in"}

type pythonProgram struct {
	*run
	*python.Resolver
	entryDir string
}

func newPythonProgram(r *run) *pythonProgram {
	return &pythonProgram{run: r, Resolver: python.NewResolver(r.store, r.importFile)}
}

func (p *pythonProgram) start(st *eval.State) (eval.Results, error) {
	setting, err := p.handlerSetting()
	if err != nil {
		return nil, err
	}
	dot := strings.LastIndexByte(setting, '.')
	file, name := strings.ReplaceAll(strings.TrimPrefix(setting[:max(dot, 0)], "./"), ".", "/"), setting[dot+1:]
	var module *ir.Module
	switch code := p.life.Function.Code; {
	case code.Inline != nil && file == "index":
		module, err = p.inlineModule("index.py")
	case code.Entry != "":
		module, err = p.fileModule(code.Entry)
	case code.Inline == nil && p.FindFile(code.Dir, file) != "":
		module, err = p.fileModule(p.FindFile(code.Dir, file))
	default:
		return nil, p.noEntryFile(file+".py", ".py")
	}
	if err != nil {
		return nil, err
	}
	p.entryDir = filepath.Dir(module.Name)
	if module.Globals[name] == nil && !module.Dynamic && len(module.Stars) == 0 {
		p.cannotLoad(p.handlerSpan(), filepath.Base(module.Name)+" defines no function "+name, "Make the Handler setting name a function of that file.")
		return nil, nil
	}
	return p.lib.Load(st, module).Then(func(st *eval.State, loaded eval.Value) eval.Results {
		return p.lib.Attr(st, loaded, name, p.handlerSpan())
	}), nil
}

// Import implements eval.Importer.
func (p *pythonProgram) Import(from *ir.Module, imp *ir.Import) eval.Imported {
	p.noteImport(imp)
	name := strings.TrimLeft(imp.Path, ".")
	top, _, _ := strings.Cut(name, ".")
	inline := p.life.Function.Code.Inline != nil
	if !inline {
		if imported, ok := p.Resolve(from, imp, p.searchPath(top)); ok {
			return imported
		}
	}
	if name == "" {
		name = "its package"
	}
	removedIn, isRemoved := removedModules[top]
	switch {
	case p.mayHoldMore() || p.lib.ImportPathChanged || slices.Contains(runtimePackages, top):
	case top == "cfnresponse" && !inline && !p.manifestMentions(pythonManifests, "cfnresponse", "cfn-response", "cfn_response", "-r ", "-e "):
		return p.missing(LoadProblem{
			Span: imp.Span, Module: name, Certain: true,
			Message: "it imports cfnresponse, which CloudFormation supplies only to inline code",
			Remedy:  "Add cfnresponse to requirements.txt, or put cfnresponse.py in the package.",
		})
	case inline && top != "cfnresponse" && (!python.IsStandardModule(top) || isRemoved && p.runtime.IsPython3() && p.runtime.Minor >= removedIn):
		return p.missing(p.notInRuntime(imp, name))
	}
	return eval.Imported{Library: name}
}

// searchPath returns the directories in which an absolute import can be one of the handler's own modules.
func (p *pythonProgram) searchPath(top string) []string {
	code := p.life.Function.Code
	switch {
	case p.isInstalled(top):
		return nil
	case p.lib.ImportPathChanged || code.Built:
		return []string{code.Dir, p.entryDir, filepath.Join(code.Dir, "lib"), filepath.Join(code.Dir, "vendor")}
	}
	return []string{code.Dir}
}

// isInstalled reports whether a directory of that name would be a library, not the user's code.
func (p *pythonProgram) isInstalled(top string) bool {
	dir := p.life.Function.Code.Dir
	if slices.Contains(runtimePackages, top) || top == "requests" || top == "crhelper" || python.IsStandardModule(top) {
		return !p.store.IsFile(filepath.Join(dir, top+".py")) || top == "six"
	}
	entries, _ := p.store.ReadDir(dir)
	for _, entry := range entries {
		distribution := strings.ToLower(entry.Name())
		if strings.HasSuffix(distribution, "-info") && strings.Contains(distribution, strings.ToLower(top)+"-") {
			return true
		}
	}
	return false
}

func (r *run) notInRuntime(imp *ir.Import, name string) LoadProblem {
	runtime := r.runtime.Name
	if runtime == "" {
		runtime = "the runtime"
	}
	return LoadProblem{
		Span: imp.Span, Module: name,
		Message: "its inline code imports " + name + ", which " + runtime + " is not known to have",
		Remedy:  "Use what the runtime has, add a layer that holds the module, or package the function with its dependencies.",
	}
}
