package lifecycle

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/lazy"
)

// pythonPath returns the package's root and those of its directories that PYTHONPATH names, and
// whether the variable names nothing else that could hold the program's modules.
func (p *pythonProgram) pythonPath() (dirs []string, isAllInView bool) {
	root, setting := p.life.Function.Code.Dir, p.life.Function.Environment.Get("PYTHONPATH")
	if root != "" {
		dirs = []string{root}
	}
	if setting.Kind != model.String {
		return dirs, setting.Kind == model.Absent
	}
	isAllInView = true
	for entry := range strings.SplitSeq(setting.Text, ":") {
		inner, isInPackage := strings.CutPrefix(entry, aws.TaskRoot)
		switch {
		case (isInPackage || !filepath.IsAbs(entry)) && root != "":
			dirs = append(dirs, filepath.Join(root, inner))
			// A build may make the directory.
			_, err := p.store.ReadDir(dirs[len(dirs)-1])
			isAllInView = isAllInView && (err == nil || p.isStaged())
		case strings.HasPrefix(entry, "/mnt/"):
			isAllInView = false
		}
	}
	return dirs, isAllInView
}

// searchPath returns the directories in which an absolute import can be one of the handler's own modules.
func (p *pythonProgram) searchPath(top string) []string {
	code := p.life.Function.Code
	dirs, _ := p.pythonPath()
	if code.Inline == nil && (p.lib.ImportPathChanged || code.Built) {
		dirs = append(dirs, p.entryDir, filepath.Join(code.Dir, "lib"), filepath.Join(code.Dir, "vendor"))
	}
	return slices.DeleteFunc(append(dirs, p.layerPath()...), func(dir string) bool { return top != p.entryTop && p.isLibrary(dir, top) })
}

// libraryFiles tells a copy of a known library from the user's own package of that name, by a file that only the library has.
var libraryFiles = map[string]string{
	"crhelper": "resource_helper.py", "requests": "sessions.py", "httpx": "_client.py", "retry": "api.py", "schema": "py.typed",
	"yaml": "composer.py", "backoff": "_wait_gen.py", "cfn_resource_provider": "resource_provider.py", "cfn_custom_resource": "decorator.py",
	"Crypto": "Cipher/AES.py", "cryptography": "fernet.py", "jinja2": "environment.py", "paramiko": "transport.py", "aiohttp": "client.py",
	"pymysql": "connections.py", "psycopg2": "extensions.py", "pg8000": "core.py", "pymongo": "mongo_client.py", "redis": "client.py",
	"kubernetes": "client/api_client.py", "ruamel": "yaml/composer.py", "simplejson": "scanner.py", "pytz": "tzinfo.py", "jsonschema": "_format.py",
}

// isLibrary reports whether what a directory has under a name is a library, whose own code is never evaluated.
func (p *pythonProgram) isLibrary(dir, top string) bool {
	switch {
	case p.installedIn(dir)[top], top == "six":
		return true
	case p.store.IsFile(filepath.Join(dir, top+".py")):
		return false
	case libraryFiles[top] != "":
		return p.store.IsFile(filepath.Join(dir, top, libraryFiles[top]))
	case python.IsStandardModule(top):
		// A package hides a standard module, and a mere directory does not.
		return p.FindFile(dir, top) == ""
	}
	return aws.IsPythonRuntimePackage(top) || python.IsModelled(top) || library.PythonModels.Has(top)
}

// checkCopyOfCrhelper refuses the releases of crhelper that answer through botocore's copy of requests.
func (p *pythonProgram) checkCopyOfCrhelper() {
	file, err := p.store.Read(filepath.Join(p.life.Function.Code.Dir, "crhelper", "utils.py"), source.MaxHandlerSize)
	if err != nil || p.mayHoldMore() {
		return
	}
	const stubImport = "from botocore.vendored import requests"
	if at := strings.Index("\n"+file.Content, "\n"+stubImport); at >= 0 {
		p.cannotLoad(source.Span{File: file, Start: at, End: at + len(stubImport)},
			"its copy of crhelper answers through botocore.vendored.requests, which is an empty stub in every current runtime",
			"Replace the copy with a current release of crhelper.")
	}
}

// installedIn reads the records that pip leaves beside what it installs.
func (p *pythonProgram) installedIn(dir string) map[string]bool {
	if modules, isRead := p.installed[dir]; isRead {
		return modules
	}
	modules := map[string]bool{}
	entries, _ := p.store.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), "-info") {
			continue
		}
		distribution, _, _ := strings.Cut(entry.Name(), "-")
		modules[strings.ToLower(distribution)] = true
		for line := range strings.Lines(p.readAll(filepath.Join(dir, entry.Name(), "top_level.txt"), filepath.Join(dir, entry.Name(), "RECORD"))) {
			modules[line[:strings.IndexAny(line+"\n", "/.,\r\n")]] = true
		}
	}
	p.installed[dir] = modules
	return modules
}

// readAll joins the text of those files that exist.
func (p *pythonProgram) readAll(paths ...string) string {
	var text strings.Builder
	for _, path := range paths {
		if file, err := p.store.Read(path, source.MaxHandlerSize); err == nil {
			text.WriteString(file.Content + "\n")
		}
	}
	return text.String()
}

var (
	pythonManifests = strings.Fields("requirements.txt requirements.in pyproject.toml Pipfile setup.py setup.cfg poetry.lock uv.lock Pipfile.lock")
	samManifest     = lazy.NewRegexp(`(?m)^\s*manifest\s*[=:]\s*["']?([^"'\s]+)`)
	manifestComment = lazy.NewRegexp(`(?m)(?:^|\s)#.*`)
	packageName     = lazy.NewRegexp(`[\w.-]+`)
	indirect        = lazy.NewRegexp(`(?m)^\s*(?:-[re]|--requirement|--editable|git\+|https?:|\.)`)
)

// manifests returns the text of those in the package or just above it, and of the one that the
// nearest SAM configuration gives to the build.
func (p *pythonProgram) manifests() string {
	const ownLevels, projectLevels = 2, 8
	var paths []string
	dir := p.life.Function.Code.Dir
	for level := 0; level < projectLevels && dir != filepath.Dir(dir); level, dir = level+1, filepath.Dir(dir) {
		for _, name := range pythonManifests {
			if level < ownLevels {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
		configuration := p.readAll(filepath.Join(dir, "samconfig.toml"), filepath.Join(dir, "samconfig.yaml"), filepath.Join(dir, "samconfig.yml"))
		for _, setting := range samManifest.FindAllStringSubmatch(configuration, -1) {
			paths = append(paths, filepath.Join(dir, setting[1]))
		}
		// The Serverless Framework's plugin installs the requirements that lie beside the service.
		if p.store.IsFile(filepath.Join(dir, "serverless.yml")) {
			paths = append(paths, filepath.Join(dir, "requirements.txt"))
		}
	}
	return manifestComment.ReplaceAllString(p.readAll(paths...), "")
}

// declares reports whether a manifest names a module's package. Case and separators make no difference to pip.
func (p *pythonProgram) declares(top string) bool {
	plain := strings.NewReplacer("-", "", "_", "", ".", "")
	return slices.ContainsFunc(packageName.FindAllString(p.manifests(), -1), func(name string) bool {
		return strings.EqualFold(plain.Replace(name), plain.Replace(top))
	})
}

// hasIndirectRequirements reports whether a manifest installs something that it does not name.
func (p *pythonProgram) hasIndirectRequirements() bool { return indirect.MatchString(p.manifests()) }
