package differential

// This is the only file that uses the evaluator.

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/js"
	"github.com/crlint/crlint/internal/interp/python"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// evaluate returns the ways in which the program in a file can end.
func evaluate(path string) ([]ending, error) {
	loaded, err := load(path)
	if err != nil {
		return nil, err
	}
	lib := stdlib.New(loaded.language, stdlib.PlainHost{}, eval.Config{Importer: loaded.importer})
	lib.Version = loaded.version
	m := lib.Machine

	var endings []ending
	err = m.Run(context.Background(), func() {
		st := eval.NewState()
		lib.Environment = m.NewDict(st)
		results := m.Load(st, loaded.module).Then(func(st *eval.State, module eval.Value) eval.Results {
			return m.Attr(st, module, loaded.entry, source.Span{})
		}).Then(func(st *eval.State, entry eval.Value) eval.Results {
			return m.Invoke(st, source.Span{}, entry)
		}).Then(m.Await)
		for _, result := range results {
			end := ending{gaveUp: result.State.IsApproximate()}
			switch result.Exit {
			case eval.Normal:
				end.value = shapeOf(result.State, result.Value, loaded.language, maxDepth)
			case eval.Throw, eval.Halt:
				end.value = thrown{}
			default:
				end.value = oneOf{}
			}
			endings = append(endings, end)
		}
	})
	return endings, err
}

type loadedProgram struct {
	language *stdlib.Language
	version  stdlib.Version
	module   *ir.Module
	importer eval.Importer
	entry    string
}

func load(path string) (loadedProgram, error) {
	store := source.NewStore()
	if filepath.Ext(path) == ".go" {
		program, err := golang.NewLoader(store).Load(filepath.Dir(path))
		if err != nil {
			return loadedProgram{}, err
		}
		return loadedProgram{golang.Language(), stdlib.Version{}, program.Main, program, "Result"}, nil
	}
	file, err := store.Read(path, 1<<20)
	if err != nil {
		return loadedProgram{}, err
	}
	if filepath.Ext(path) == ".py" {
		module, err := python.Lower(stdlib.Version{Major: 3}, path, file.Text())
		return loadedProgram{python.Language(), stdlib.Version{Major: 3}, module, librariesOnly{}, "result"}, err
	}
	module, err := js.Lower(path, file.Text())
	return loadedProgram{js.Language(), stdlib.Version{}, module, librariesOnly{}, "result"}, err
}

// librariesOnly resolves the imports of a program that has one file.
type librariesOnly struct{}

func (librariesOnly) Import(_ *ir.Module, imp *ir.Import) eval.Imported {
	return eval.Imported{Library: strings.TrimPrefix(imp.Path, "node:")}
}

func (librariesOnly) Submodule(*ir.Module, string) *ir.Module { return nil }

// maxDepth ends the description of an object that holds itself.
const maxDepth = 8

func shapeOf(st *eval.State, v eval.Value, language *stdlib.Language, depth int) shape {
	if depth == 0 {
		return unknown{}
	}
	switch v := st.Deref(v).(type) {
	case nil:
		return absent{}
	case *eval.Unknown:
		return unknown{}
	case *eval.Scalar:
		return shapeOfScalar(v, language)
	case *eval.OneOf:
		var choice oneOf
		for _, alternative := range st.Alternatives(v) {
			choice = append(choice, shapeOf(st, alternative, language, depth))
		}
		return choice
	case eval.Ref:
		return shapeOfObject(st, st.Object(v), language, depth-1)
	}
	return notData{}
}

func shapeOfScalar(s *eval.Scalar, language *stdlib.Language) shape {
	switch {
	case s.Kind == eval.StringKind:
		return scalar{s.Text}
	case s.Kind == eval.NumberKind:
		return scalar{s.Number}
	case s.Kind == eval.BoolKind:
		return scalar{s.IsTruthy()}
	case s.Kind == eval.UndefinedKind && language.Semantics.HasZeroValues():
		return zero{}
	}
	return scalar{nil}
}

func shapeOfObject(st *eval.State, o *eval.Object, language *stdlib.Language, depth int) shape {
	if o.Kind == eval.List {
		l := list{open: o.Extra != nil}
		for _, item := range o.Items {
			l.items = append(l.items, shapeOf(st, item, language, depth))
		}
		return l
	}
	d := dict{fields: map[string]shape{}, open: o.Extra != nil}
	for _, field := range o.Fields {
		d.fields[field.Name] = shapeOf(st, field.Value, language, depth)
	}
	return d
}
