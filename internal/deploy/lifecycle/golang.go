package lifecycle

import (
	"errors"
	"path/filepath"

	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/golang"
	"github.com/crlint/crlint/internal/source"
)

type goProgram struct {
	*run
	*golang.Program
}

func (r *run) loadGo() (*goProgram, error) {
	code := r.life.Function.Code
	dir := code.Dir
	if filepath.Ext(code.Entry) == ".go" {
		dir = filepath.Dir(code.Entry)
	}
	loaded, err := r.golang().Load(dir)
	if failure, ok := errors.AsType[*source.Error](err); ok && failure.Message == golang.NoFiles || dir == "" {
		return nil, unseen("the function's code is a Go binary, and its source was not found", r.mapRemedy())
	} else if err != nil {
		return nil, err
	}
	if files := loaded.Files(); r.subject.Files == nil {
		r.subject.Files = files
	} else {
		for _, file := range files {
			r.noteFile(file)
		}
	}
	return &goProgram{r, loaded}, nil
}

// start runs main up to lambda.Start, which halts with the handler.
func (p *goProgram) start(st *eval.State) (eval.Results, error) {
	results := p.lib.Load(st, p.Main).Then(func(st *eval.State, module eval.Value) eval.Results {
		return p.lib.Attr(st, module, "main", p.life.Entry).Then(func(st *eval.State, main eval.Value) eval.Results {
			return p.lib.Invoke(st, p.life.Entry, main)
		})
	}).Each(func(end eval.Result) eval.Results {
		switch {
		case end.Exit == eval.Halt && end.Value != nil:
			return end.State.Gives(end.Value)
		case end.Exit != eval.Normal && end.State.Faulted():
			return end.State.Halts()
		}
		return nil
	})
	if len(results) == 0 {
		return nil, unseen("the Go program's main was not seen to call lambda.Start", p.mapRemedy())
	}
	return results, nil
}
