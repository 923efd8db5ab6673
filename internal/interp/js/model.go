package js

import (
	"embed"
	"fmt"
	"strings"
	"sync"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// A function of a library that mostly calls the program back, or builds objects, is a short model in
// JavaScript. A model has no places, so what it does is reported on the line that called it.

//go:embed models/*.js
var modelFiles embed.FS

// modelledFunctions returns the exports of all models. Their owners are prefixes of library paths,
// as in "// util. sys.: inherits deprecate".
func modelledFunctions() stdlib.Table {
	t := stdlib.Table{}
	files, _ := modelFiles.ReadDir("models")
	for _, file := range files {
		path := "models/" + file.Name()
		model := sync.OnceValue(func() *ir.Module {
			code, _ := modelFiles.ReadFile(path)
			return lowerModel(file.Name(), string(code))
		})
		for _, export := range stdlib.ModelExports(modelFiles, path, "//") {
			for prefix := range strings.FieldsSeq(export.Owner) {
				t[prefix+export.Member] = callExport(model, export.Name)
			}
		}
	}
	t["AbortController"] = t["%AbortController"] // a global has no prefix to list it under
	return t
}

func lowerModel(name, code string) *ir.Module {
	module, err := Lower(name, &source.Text{Content: code})
	if err != nil {
		panic(fmt.Sprintf("the model %s does not parse: %v", name, err))
	}
	return module
}

func callExport(model func() *ir.Module, name string) stdlib.Behaviour {
	return func(l *stdlib.Library, c *eval.Call) eval.Results {
		return l.Load(c.State, model()).Then(func(st *eval.State, exports eval.Value) eval.Results {
			return l.Apply(st.Field(exports, name), c.On(st))
		})
	}
}

// CallModel calls a function of a model whose path starts with %, which no program can name.
func CallModel(l *stdlib.Library, st *eval.State, span source.Span, path string, args ...eval.Value) eval.Results {
	return l.Invoke(st, span, l.LibraryValue(path), args...)
}
