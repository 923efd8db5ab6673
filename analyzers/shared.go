package analyzers

import (
	"context"
	"go/token"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"weak"

	"golang.org/x/tools/go/analysis"

	"github.com/crlint/crlint/internal/ui/vet/survey"
)

func newSharedPass() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:             "crlint",
		Doc:              "Lint the custom resources of the whole module, once.",
		ResultType:       reflect.TypeFor[*survey.Share](),
		RunDespiteErrors: true,
		Run:              func(pass *analysis.Pass) (any, error) { return shareOf(pass) },
	}
}

func shareOf(pass *analysis.Pass) (*survey.Share, error) {
	var (
		own   []*token.File
		names []string
		dir   string
	)
	for _, file := range pass.Files {
		own = append(own, pass.Fset.File(file.FileStart))
		// What cgo generates lies elsewhere; line directives lead back from its copies of the user's files.
		name := pass.Fset.Position(file.Package).Filename
		if names = append(names, name); dir == "" && strings.HasSuffix(name, ".go") && !strings.HasPrefix(filepath.Base(name), "_cgo_") {
			dir = filepath.Dir(name)
		}
	}
	isDependency := pass.Module != nil && pass.Module.Version != ""
	if dir == "" || isDependency || survey.IsTestOnly(pass.Pkg.Path(), names) {
		return &survey.Share{}, nil
	}
	root, err := survey.Root(dir)
	if err != nil {
		return nil, err
	}
	taken, err := surveyOf(pass.Fset, root)
	if err != nil {
		return nil, err
	}
	return taken.ShareOf(dir, pass.Fset, own), nil
}

// A load is one module in one run of a driver. Each run has a file set of its own, so a process
// that lives through an edit never gets the survey from before it.
type load struct {
	fset weak.Pointer[token.FileSet]
	root string
}

var surveys sync.Map // load to func() (*survey.Survey, error)

func surveyOf(fset *token.FileSet, root string) (*survey.Survey, error) {
	key := load{weak.Make(fset), root}
	take, known := surveys.LoadOrStore(key, sync.OnceValues(func() (*survey.Survey, error) {
		return survey.Take(context.Background(), root, func(string) bool { return true })
	}))
	if !known {
		runtime.AddCleanup(fset, func(key load) { surveys.Delete(key) }, key)
	}
	return take.(func() (*survey.Survey, error))()
}
