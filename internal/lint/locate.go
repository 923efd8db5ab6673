package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/input/locate"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// locate finds the handlers that are out of view. A stand-in whose function turns out to be a
// provider is a resource from here on.
func (p *Project) locate(ctx context.Context) {
	where := locate.Options{
		Root: p.Root, Handlers: p.Config.Handlers, ConfigPath: p.Config.Path,
		Files: func() []string { return p.inputs.Sources(ctx) },
	}
	isolate(slices.Concat(p.Resources, p.StandIns),
		func(resources []*model.Resource) {
			standIns, errs := locate.Handlers(p.Store, resources, where)
			p.Errors = append(p.Errors, errs...)
			for _, standIn := range standIns {
				if !p.inputs.Excluded(standIn.Span.Path()) {
					p.Resources, p.Files = append(p.Resources, standIn), append(p.Files, standIn.Span.File)
				}
			}
		},
		p.failAt)
}

// dropBystanders drops the stand-ins of functions that never answer, and whose file may hold the
// means to do so for the sake of another function.
func (p *Project) dropBystanders() {
	answers := func(request *lifecycle.Request) bool { return len(request.Answers) > 0 }
	isProvider := map[*model.Resource]bool{}
	p.Subjects = slices.DeleteFunc(p.Subjects, func(s *lifecycle.Subject) bool {
		isBystander := s.Resource.StandIn && s.Provider.Handler.Code.Inline == nil &&
			s.Life != nil && !s.Life.CannotLoad() && !slices.ContainsFunc(s.Life.Requests(), answers)
		isProvider[s.Resource] = isProvider[s.Resource] || !isBystander
		return isBystander
	})
	p.Resources = slices.DeleteFunc(p.Resources, func(r *model.Resource) bool { return r.StandIn && !isProvider[r] })
}

// noteInferences says what was a guess, since a clean result rests on it too.
func (p *Project) noteInferences(subject *lifecycle.Subject) {
	if sought, function := subject.Provider.Inferred, subject.Provider.Handler; sought != nil && function != nil {
		p.Inferences = append(p.Inferences, source.ErrorAt(sought.Span, fmt.Sprintf(
			"the provider behind %s was inferred to be %s in %s; if it is not, lint the template that supplies the token as well, or leave that one out",
			sought.Message, function.ID, paths.Rel(p.Dir, function.Span.Path()))))
	}
	for _, life := range []*lifecycle.Lifecycle{subject.Life, subject.Complete} {
		if life == nil || !life.Function.Code.Inferred {
			continue
		}
		function := life.Function
		file := paths.Rel(p.Dir, cmp.Or(function.Code.Entry, life.Entry.Path(), function.Code.Dir))
		p.Inferences = append(p.Inferences, source.ErrorAt(function.Span,
			fmt.Sprintf("the code of %s was inferred to be %s; if it is not, name its source under handlers in .crlint.yaml", function.ID, file)))
	}
}
