package lifecycle

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/library"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/interp/ir"
	"github.com/crlint/crlint/internal/interp/syntax"
	"github.com/crlint/crlint/internal/source"
)

// A run is the evaluation of one handler for one resource.
type run struct {
	*Evaluator
	subject    *Subject
	isComplete bool
	life       *Lifecycle

	runtime   runtimeName
	m         *eval.Machine
	lib       *library.Library
	selectors map[string]*eval.Selector
	// unreadable is the first of the handler's own modules that could not be lowered.
	unreadable error
}

// A program is a handler's code, as one language's runtime finds it.
type program interface {
	eval.Importer
	// start loads the code and gives the handler. If there is none, it records a LoadProblem.
	start(st *eval.State) (eval.Results, error)
}

func (r *run) evaluate() error {
	if err := r.chooseRuntime(); err != nil {
		return err
	}
	function := r.life.Function
	config := library.Config{
		Language: r.life.Language, Inline: function.Code.Inline != nil, Layered: function.HasLayers,
		Python3: r.runtime.isPython3(), Fails: r.Fails, Placeholder: r.placeholder,
	}
	var code program
	switch r.life.Language {
	case ir.Python:
		code = &pythonProgram{run: r}
	case ir.JavaScript:
		code, config.Node = &nodeProgram{run: r}, r.runtime.major
	case ir.Go:
		loaded, err := r.loadGo()
		if err != nil {
			return err
		}
		code, config.LambdaGo = loaded, loaded.Version(library.LambdaGoModule)
	}
	r.lib = library.New(config)
	r.m = eval.New(eval.Config{Language: r.life.Language, Library: r.lib, Importer: code, Coerced: r.noteCoercion})
	if len(function.Code.Substitutions) > 0 {
		r.m.Literal = r.placeholder
	}
	r.lib.Attach(r.m)

	var err error
	if overBudget := r.m.Run(func() { err = r.serveAll(code) }); overBudget != nil {
		return overBudget
	}
	if flaw, ok := errors.AsType[*syntax.Error](err); ok && flaw.Certain {
		r.cannotLoad(flaw.Span, "its code has a syntax error: "+flaw.Message, "Correct the syntax.")
		return nil
	}
	return err
}

func (r *run) serveAll(code program) error {
	st := eval.NewState()
	r.lib.SetEnvironment(st, r.environment(st))
	started, err := code.start(st)
	if err != nil || r.unreadable != nil {
		return errors.Join(err, r.unreadable)
	}
	r.summarize(r.life.Import, started)
	ready := r.ready(started)
	if ready.State == nil {
		return r.whyNotLoaded()
	}
	if closure := closureOf(ready.Value); closure != nil {
		r.life.Entry = closure.Func.Span
	}
	var visitedByCreate map[ir.Stmt]struct{}
	for _, request := range r.life.Requests() {
		r.lib.Log, r.m.Visited = &library.Log{}, map[ir.Stmt]struct{}{}
		st := ready.State.Fork()
		event := r.event(st, request.Type)
		ends := r.m.Split(st, ready.Value).Then(func(st *eval.State, handler eval.Value) eval.Results {
			return r.lib.Invoke(st, handler, event, r.life.Entry)
		})
		r.summarize(request, r.m.Merge(ends))
		switch request {
		case r.life.Create:
			visitedByCreate = r.m.Visited
		case r.life.Update:
			r.life.updateDiffers = !maps.Equal(visitedByCreate, r.m.Visited)
			r.life.watched = r.m.Sources(r.m.Compared)
		}
	}
	return r.unreadable
}

// whyNotLoaded returns an error unless a rule will say why the handler never starts.
func (r *run) whyNotLoaded() error {
	hangs := r.life.Import.Hangs
	switch {
	case r.life.CannotLoad():
		return nil
	case len(hangs) == 0 || hangs[0].Fault == nil:
		return unseen("crlint could not follow the code as it loads", "review it by hand, or report the construct as a gap in crlint")
	case r.subject.Provider.Kind.AnswersForHandler():
		return unseen("the code fails as it loads: "+DescribeFault(hangs[0].Fault)+" at "+place(hangs[0].Span), "mend that")
	}
	return nil
}

// ready returns the one state in which requests arrive: that of the imports that went well.
func (r *run) ready(started eval.Results) eval.Result {
	started = slices.DeleteFunc(started, func(end eval.Result) bool { return end.Exit != eval.Normal })
	if isSound := func(end eval.Result) bool { return !end.State.Faulted() }; slices.ContainsFunc(started, isSound) {
		started = slices.DeleteFunc(started, func(end eval.Result) bool { return !isSound(end) })
	}
	for _, end := range started {
		end.State.Restart()
	}
	if started = r.m.Merge(started); len(started) == 0 {
		return eval.Result{}
	}
	return started[0]
}

func closureOf(handler eval.Value) *eval.Closure {
	switch handler := handler.(type) {
	case *eval.Closure:
		return handler
	case *eval.Bound:
		return closureOf(handler.Func)
	case *eval.Unknown:
		return closureOf(handler.Holds)
	case *eval.OneOf:
		return closureOf(handler.Alternatives[0])
	}
	return nil
}

func (r *run) noteCoercion(coercion eval.Coercion) {
	if !slices.ContainsFunc(r.life.Coercions, func(c eval.Coercion) bool {
		return c.At == coercion.At && c.Use == coercion.Use && *c.Stringified == *coercion.Stringified
	}) {
		r.life.Coercions = append(r.life.Coercions, coercion)
	}
}

func (r *run) addProblem(problem LoadProblem) {
	if !slices.ContainsFunc(r.life.LoadProblems, func(known LoadProblem) bool { return known.Message == problem.Message }) {
		r.life.LoadProblems = append(r.life.LoadProblems, problem)
	}
}

func (r *run) cannotLoad(span source.Span, message, remedy string) {
	r.addProblem(LoadProblem{Span: span, Message: message, Remedy: remedy, Certain: true})
}

// noteImport remembers an import of a response library, whether it is a copy or the real one.
func (r *run) noteImport(imp *ir.Import) {
	label := source.Label{Span: imp.Span, Message: strings.TrimLeft(imp.Path, "./")}
	if library.IsResponseLibrary(label.Message) && !slices.Contains(r.life.ResponseImports, label) {
		r.life.ResponseImports = append(r.life.ResponseImports, label)
	}
}

// place names a span briefly, for a sentence.
func place(span source.Span) string {
	return fmt.Sprintf("%s:%d", filepath.Base(span.Path()), span.Position().Line)
}
