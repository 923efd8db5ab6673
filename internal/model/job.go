package model

// A JobKind says which service runs a job.
type JobKind int

// The kinds of job.
const (
	Build JobKind = iota + 1 // a CodeBuild project
	Task                     // an ECS task definition or a Batch job definition
)

// A Job is work that a stack defines and something else starts.
type Job struct {
	ID   string
	Kind JobKind
	Name string // its physical name, as a Value's Text; "" if CloudFormation makes it up
	// Parameters are those that decide what it does, as opposed to where and how fast it runs.
	Parameters []Ref
}
