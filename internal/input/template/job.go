package template

import (
	"slices"

	"github.com/crlint/crlint/internal/model"
)

// jobTypes says, for each type of job, where its name is and which properties decide what it does.
var jobTypes = map[string]struct {
	kind model.JobKind
	name string
	work [][]string
}{
	"AWS::CodeBuild::Project":   {model.Build, "Name", [][]string{{"Source"}, {"SourceVersion"}, {"SecondarySources"}, {"Environment", "EnvironmentVariables"}}},
	"AWS::ECS::TaskDefinition":  {model.Task, "Family", [][]string{{"ContainerDefinitions"}}},
	"AWS::Batch::JobDefinition": {model.Task, "JobDefinitionName", [][]string{{"Parameters"}, {"ContainerProperties", "Command"}, {"ContainerProperties", "Environment"}}},
}

func (t *Template) jobs() []model.Job {
	var jobs []model.Job
	for _, r := range t.Resources() {
		jobType, isJob := jobTypes[r.Type]
		if !isJob {
			continue
		}
		job := model.Job{ID: r.ID, Kind: jobType.kind, Name: r.scope().value(r.property(jobType.name)).Text}
		for _, path := range jobType.work {
			refs := r.scope().value(r.property(path...)).AllRefs()
			job.Parameters = append(job.Parameters, slices.DeleteFunc(refs, func(ref model.Ref) bool { return ref.Kind != model.Parameter })...)
		}
		jobs = append(jobs, job)
	}
	return jobs
}
