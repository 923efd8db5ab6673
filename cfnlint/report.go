package cfnlint

import (
	"fmt"

	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/ui/report"
)

// A Report is what a run found. Its lists are sorted by place.
type Report struct {
	Findings   []Finding
	Unanalysed []Unanalysed
	Errors     []Problem // inputs that could not be read
	Notices    []Problem // worth knowing, but no failure: an outdated assembly
	Files      int       // templates and files of CDK source that were read
	Resources  int       // custom resources that were found
}

// A Severity says how bad a finding is.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // it will hang, fail or lose data
	Warning Severity = "warning" // it does so when something ordinary goes wrong
	Note    Severity = "note"    // advice
)

// A Finding is one defect, with every resource that it affects.
type Finding struct {
	Rule      string
	Severity  Severity
	Message   string // the fault and its consequence
	Help      string // the remedy
	Location  Location
	Resources []Resource
	Related   []Label
	Steps     []Label // the path that proves it, in order
}

// String returns the finding as the first line of the command's text output.
func (f Finding) String() string {
	at := f.Location
	return report.Line(fmt.Sprintf("%s:%d:%d: %s: %s [%s]", at.File, at.Line, at.Column, f.Severity, f.Message, f.Rule))
}

// A Location is a range of a file. Lines and columns start at 1, columns count code points, and the end is exclusive.
type Location struct {
	File               string // relative to Options.Dir, with forward slashes
	Line, Column       int
	EndLine, EndColumn int
}

// A Label is a place with a few words about it.
type Label struct {
	Message  string
	Location Location
}

// A Resource is a custom resource and where it is declared.
type Resource struct {
	ID   string // the logical id; in CDK source without an assembly, the construct id
	Path string // the construct path, if there is one
	File string
	Line int
}

// An Unanalysed is a resource that was not analysed completely, or an input that was not read.
type Unanalysed struct {
	Resource Resource // for an input, only File and Line are set
	Reason   string
	Remedy   string   // what would make it analysable
	Partial  bool     // the rest was analysed, and its findings are reported
	Location Location // the code that could not be followed; it may be zero
}

// A Problem is a message about an input as a whole.
type Problem struct {
	File    string
	Line    int
	Message string
}

func newReport(result *lint.Result) *Report {
	doc := report.NewDocument(result)
	label := func(l report.Label) Label { return Label{l.Message, Location(l.Location)} }
	problem := func(p report.Problem) Problem { return Problem(p) }
	return &Report{
		Findings: convert(doc.Findings, func(f report.Finding) Finding {
			return Finding{
				Rule: f.Rule, Severity: Severity(f.Severity), Message: f.Message, Help: f.Help, Location: Location(f.Location),
				Resources: convert(f.Resources, func(r report.Resource) Resource { return Resource(r) }),
				Related:   convert(f.Related, label),
				Steps:     convert(f.Steps, label),
			}
		}),
		Unanalysed: convert(doc.Unanalysed, newUnanalysed),
		Errors:     convert(doc.Errors, problem),
		Notices:    convert(doc.Notices, problem),
		Files:      result.Files,
		Resources:  result.Resources,
	}
}

func newUnanalysed(u report.Unanalysed) Unanalysed {
	entry := Unanalysed{Resource: Resource(u.Resource), Reason: u.Reason, Remedy: u.Remedy, Partial: u.Extent == report.Partial}
	if u.Location != nil {
		entry.Location = Location(*u.Location)
	}
	return entry
}

func convert[From, To any](items []From, one func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, one(item))
	}
	return converted
}
