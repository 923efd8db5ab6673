package golang_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/stdlib"
	"github.com/crlint/crlint/internal/source"
)

// write puts the files of a txtar archive in a new directory. Text before the first file is main.go.
func write(t testing.TB, archive string) string {
	t.Helper()
	dir, parsed := t.TempDir(), txtar.Parse([]byte(archive))
	if len(parsed.Comment) > 0 {
		parsed.Files = append(parsed.Files, txtar.File{Name: "main.go", Data: parsed.Comment})
	}
	files, err := txtar.FS(parsed)
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func load(t *testing.T, dir string) *golang.Program {
	t.Helper()
	program, err := golang.NewLoader(source.NewStore()).Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// A recorder is the library, but it keeps what is printed and each call of the package "ext".
type recorder struct {
	*stdlib.Library
	printed []string
	calls   map[string]*ir.Call
}

func (r *recorder) Call(c *eval.Call) eval.Results {
	if name, ok := strings.CutPrefix(c.Callee.Path, "example.com/ext."); ok {
		r.calls[name] = c.Syntax
	}
	if c.Callee.Path != "print" {
		return r.Library.Call(c)
	}
	for _, arg := range c.Args {
		var texts []string
		for _, v := range c.State.Alternatives(arg) {
			texts = append(texts, show(c.State.Deref(v)))
		}
		slices.Sort(texts)
		r.printed = append(r.printed, strings.Join(texts, "|"))
	}
	return c.Return(eval.Undefined)
}

func show(v eval.Value) string {
	switch v := v.(type) {
	case *eval.Scalar:
		if v.Kind == eval.UndefinedKind {
			return "zero"
		}
		return golang.Language().Semantics.Show(v)
	case *eval.Unknown:
		return "?" + v.Path
	}
	return "object"
}

// run evaluates main.
func run(program *golang.Program) (r *recorder, ends eval.Results, err error) {
	r = &recorder{calls: map[string]*ir.Call{}}
	r.Library = stdlib.New(golang.Language(), stdlib.PlainHost{}, eval.Config{Library: r, Importer: program, Steps: 100_000})
	m := r.Machine
	err = m.Run(context.Background(), func() {
		ends = m.Load(eval.NewState(), program.Main).Then(func(st *eval.State, main eval.Value) eval.Results {
			return m.Invoke(st, source.Span{}, st.Global(main.(*eval.Module), "main"))
		})
	})
	return r, ends, err
}
