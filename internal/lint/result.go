package lint

import (
	"io"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint/config"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
)

// Options say what to lint.
type Options struct {
	// Dir is the working directory, against which Paths are resolved. "" is that of the process.
	Dir string
	// Paths are directories, templates, cloud assemblies, Go package patterns or "-". None means ".".
	Paths []string
	// Stdin is the template that the path "-" stands for.
	Stdin io.Reader
	// Overlay holds the files that an editor has not saved.
	Overlay source.Overlay
	// Config holds the settings. If it is nil, the nearest .crlint.yaml is read.
	Config *config.Config
	// SkipSource leaves the source of CDK apps unread, also that of an assembly.
	SkipSource bool
	// SkipAssemblies leaves cloud assemblies unread.
	SkipAssemblies bool
	// Progress, if set, is told what the run is doing. It may be called from any goroutine.
	Progress func(activity string)
}

// A Result is what a run found. Every list is sorted, so equal inputs give equal results.
type Result struct {
	Dir  string // the working directory; absolute
	Root string // the repository that holds the inputs, or else the directory that does

	// Findings are those to report: not suppressed, not in the baseline and severe enough.
	Findings []diag.Finding
	// Unfiltered are the findings before the baseline and the least severity were applied.
	Unfiltered []diag.Finding
	Unanalysed []diag.Unanalysed
	Unread     []model.UnreadInput // inputs that were passed over
	Errors     []*source.Error     // inputs that could not be read
	Notices    []*source.Error     // worth saying, but no failure
	Inferences []*source.Error     // the notices that say what was guessed

	Files      int // templates and files of CDK source that were read
	Resources  int // custom resources
	Suppressed int // findings that a suppression silenced
	Accepted   int // resources and inputs that are accepted as not analysed
	Baselined  int // findings that the baseline holds
}

// Count returns the number of findings of one severity.
func (r *Result) Count(severity diag.Severity) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}
