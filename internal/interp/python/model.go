package python

import (
	"embed"
	"fmt"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

//go:embed models/*.py
var modelFiles embed.FS

// An export is a global of a model that stands for a member of a library.
type export struct {
	model func() *ir.Module
	name  string
}

// exports has those of all models, by library path.
var exports = sync.OnceValue(func() map[string]export {
	all := map[string]export{}
	files, _ := modelFiles.ReadDir("models")
	for _, file := range files {
		code, _ := modelFiles.ReadFile("models/" + file.Name())
		model := sync.OnceValue(func() *ir.Module { return lowerModel(file.Name(), code) })
		for _, listed := range stdlib.ModelExports(string(code), "#") {
			all[listed.Owner+"."+listed.Member] = export{model, listed.Name}
		}
	}
	return all
})

func lowerModel(name string, code []byte) *ir.Module {
	tree, err := syntax.Parse(syntax.Python, source.NewFile(name, code).Text())
	if err != nil || tree.Flaw != nil {
		panic(fmt.Sprintf("the model %s does not parse: %v", name, err))
	}
	return (&lowerer{Tree: tree, python3: true, isModel: true}).lower(name)
}

// modelled returns what a model has for a library path, or nil. Loading a model only defines things, so it has one result.
func modelled(l *stdlib.Library, st *eval.State, path string) eval.Value {
	found, isModelled := exports()[path]
	if !isModelled {
		return nil
	}
	return st.Global(l.Load(st, found.model())[0].Value.(*eval.Module), found.name)
}

// callModel calls a built-in function that a model defines.
func callModel(l *stdlib.Library, c *eval.Call) eval.Results {
	return l.Apply(modelled(l, c.State, "builtins."+c.Callee.Path), c)
}

// IsModelled reports whether a top-level module is one that a model stands for.
func IsModelled(module string) bool {
	for path := range exports() {
		if stdlib.RootOf(path) == module {
			return true
		}
	}
	return false
}
