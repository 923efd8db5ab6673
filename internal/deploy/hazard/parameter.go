package hazard

import (
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/deploy/lifecycle"
	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// A HiddenParameter is a template parameter that decides what an Update does, and that no property
// carries, so that a new value sends none.
type HiddenParameter struct {
	Name  string
	Job   *model.Job // the build or task that it reaches; nil if it reaches the handler itself
	Entry source.Span
	Use   source.Label
}

// HiddenParameters returns those of a subject's that enter where the first does: the function, or one job.
func HiddenParameters(s *lifecycle.Subject) []HiddenParameter {
	if s.Life == nil {
		return nil
	}
	carried := s.Resource.Properties.AllRefs()
	var hidden []HiddenParameter
	for _, candidate := range slices.Concat(parametersOfUpdate(s.Life.Update), parametersOfJobs(s)) {
		isCarried := slices.ContainsFunc(carried, func(ref model.Ref) bool { return ref.Kind == model.Parameter && ref.Name == candidate.Name })
		isListed := slices.ContainsFunc(hidden, func(other HiddenParameter) bool { return other.Name == candidate.Name })
		if !isCarried && !isListed && !isLogSetting(candidate.Name) && (hidden == nil || hidden[0].Job == candidate.Job) {
			hidden = append(hidden, candidate)
		}
	}
	return hidden
}

func parametersOfUpdate(update *lifecycle.Request) []HiddenParameter {
	var found []HiddenParameter
	var roles lifecycle.Sources // the parameters that say which role to assume
	add := func(sources lifecycle.Sources, use source.Label) {
		// Credentials keep the origins of the role that they are for.
		hasCredentials := sources.Has(origin.Credentials) || slices.ContainsFunc(sources, isAssumedRole)
		for _, s := range sources {
			isRole := slices.Contains(roles, s) || slices.Contains(wordsOf(s.Name), "role")
			if s.Kind == origin.Parameter && (!hasCredentials || !isRole) {
				found = append(found, HiddenParameter{Name: s.Name, Entry: s.Span, Use: use})
			}
		}
	}
	for _, call := range update.Calls {
		if call.Operation.Is("sts", "AssumeRole") {
			roles = append(roles, call.Sources...)
		} else if call.IsOutside() {
			add(call.Sources, source.Label{Span: call.Span, Message: "Update passes it to " + call.Name})
		}
	}
	for _, answer := range update.Successes() {
		add(answer.Sources, source.Label{Span: answer.Span, Message: "Update answers with it"})
	}
	return found
}

func isAssumedRole(s eval.Source) bool {
	return s.Kind&(origin.Lookup|origin.Creation) != 0 && strings.HasSuffix(strings.ToLower(strings.ReplaceAll(s.Name, "_", "")), "assumerole")
}

// parametersOfJobs returns the parameters of the builds and tasks that an Update starts.
func parametersOfJobs(s *lifecycle.Subject) []HiddenParameter {
	var found []HiddenParameter
	for _, call := range s.Life.Update.Calls {
		if job := startedJob(s, call); job != nil {
			for _, ref := range job.Parameters {
				use := source.Label{Span: call.Span, Message: "Update starts " + job.ID + " here"}
				found = append(found, HiddenParameter{Name: ref.Name, Job: job, Entry: ref.Span, Use: use})
			}
		}
	}
	return slices.DeleteFunc(found, func(p HiddenParameter) bool { return slices.Contains(wordsOf(p.Name), "role") })
}

// startedJob returns the job that a call starts, if its arguments can name only one.
func startedJob(s *lifecycle.Subject, call *lifecycle.Call) *model.Job {
	var kind model.JobKind
	switch op := call.Operation; {
	case s.Resource.Stack.Jobs == nil:
		return nil
	case op.Is("codebuild", "StartBuild"), op.Is("codebuild", "StartBuildBatch"):
		kind = model.Build
	case op.Is("ecs", "RunTask"), op.Is("ecs", "StartTask"), op.Is("batch", "SubmitJob"):
		kind = model.Task
	default:
		return nil
	}
	named := argumentValues(s, call)
	jobs := slices.DeleteFunc(s.Resource.Stack.Jobs(), func(job model.Job) bool {
		return job.Kind != kind || !slices.ContainsFunc(named, func(v model.Value) bool {
			return job.Name != "" && v.Text == job.Name ||
				slices.ContainsFunc(v.Refs, func(ref model.Ref) bool { return ref.Kind == model.Attribute && ref.Name == job.ID })
		})
	})
	if len(jobs) != 1 {
		return nil
	}
	return &jobs[0]
}

// argumentValues returns the values of the template that may be among a call's arguments.
func argumentValues(s *lifecycle.Subject, call *lifecycle.Call) []model.Value {
	var values []model.Value
	for _, from := range call.Sources {
		if from.Kind == origin.Property {
			values = slices.AppendSeq(values, s.Resource.Properties.Get(from.Name).All())
		}
	}
	if call.Sources.Has(origin.Setting | origin.Parameter) {
		function := s.Life.Function
		for _, setting := range append([]model.Value{function.Environment}, function.Code.Substitutions...) {
			values = slices.AppendSeq(values, setting.All())
		}
	}
	return values
}

// isLogSetting reports whether a parameter's name says that it only changes how much is logged.
func isLogSetting(name string) bool {
	words := wordsOf(name)
	has := func(some ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(some, word) })
	}
	return has("loglevel", "debug", "verbose", "verbosity") || has("log", "logging", "logger") && has("level")
}
