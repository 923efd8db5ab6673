package lint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/crlint/crlint/internal/aws"
	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/input/assembly"
	"github.com/crlint/crlint/internal/lint/baseline"
	"github.com/crlint/crlint/internal/lint/suppress"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/rules"
	"github.com/crlint/crlint/internal/source"
)

// Report makes a result of findings about the project. It moves them to committed files, merges
// and sorts them, and applies the suppressions, the settings and the baseline.
//
// A suppression that matches nothing is at fault if ran is true of its rule. With a nil ran, no
// suppression is reported.
func (p *Project) Report(findings []diag.Finding, unanalysed []diag.Unanalysed, ran func(id string) bool) (*Result, error) {
	result := &Result{
		Dir: p.Dir, Root: p.Root, Files: countFiles(p.Files), Resources: len(p.Resources),
		Unanalysed: sortUnanalysed(unanalysed), Unread: sortUnread(p.Unread),
		Notices: sortProblems(slices.Concat(p.Notices, p.Inferences)), Inferences: p.Inferences,
	}
	suppressions := p.suppressions()
	filter := func(findings []diag.Finding) []diag.Finding {
		for _, finding := range findings {
			addSource(suppressions, finding.Span.File)
		}
		left := suppressions.Filter(findings)
		result.Suppressed += len(findings) - len(left)
		return left
	}
	// A comment counts both where a finding was made, such as in synthesized inline code, and where it lands.
	findings = filter(p.relocate(filter(findings)))
	result.Suppressed += len(findings)
	findings = suppressions.FilterInherited(findings, rules.TookOver)
	result.Suppressed -= len(findings)
	p.accept(result, suppressions)
	if ran != nil && p.Config.Enabled(rules.BadSuppression) {
		// In a file that was not read to its end, no rule can be said to have run.
		faults := slices.DeleteFunc(suppressions.Faults(rules.BadSuppression, append(RuleIDs(), suppress.NotAnalysed), ran), func(f diag.Finding) bool {
			return slices.ContainsFunc(p.Errors, func(e *source.Error) bool { return e.Path == f.Span.Path() })
		})
		findings = append(findings, p.relocate(faults)...)
	}
	findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return p.inputs.Excluded(f.Span.Path()) })
	for i := range findings {
		findings[i].Severity = cmp.Or(p.Config.Severity[findings[i].Rule], findings[i].Severity)
	}
	result.Unfiltered, result.Errors = merge(findings), sortProblems(p.Errors)

	result.Findings = slices.Clone(result.Unfiltered)
	if p.Config.Baseline != "" {
		accepted, err := baseline.Read(p.Store, p.Config.Baseline, p.Root)
		if err != nil {
			return nil, err
		}
		result.Findings = accepted.Filter(result.Findings)
		result.Baselined = len(result.Unfiltered) - len(result.Findings)
		for _, f := range accepted.Worsened {
			result.Notices = append(result.Notices, source.ErrorAt(f.Span, fmt.Sprintf(
				"%s has a higher severity here, %s, than an earlier release put in the baseline: see it with --baseline=, then mend it or write the baseline again",
				f.Rule, f.Severity)))
		}
		result.Notices = sortProblems(result.Notices)
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(f diag.Finding) bool { return f.Severity < p.Config.MinSeverity })
	// Resources have come and gone since the messages named them.
	for i := range result.Findings {
		rules.Reword(&result.Findings[i])
	}
	return result, nil
}

func (p *Project) relocate(findings []diag.Finding) []diag.Finding {
	index := assembly.NewIndex(p.assemblies)
	for i := range findings {
		for loaded := range index.Concerning(&findings[i]) {
			if fault := guard(func() { loaded.Relocate(&findings[i]) }); fault != "" {
				p.fail(loaded.Dir, fault)
			}
		}
	}
	return findings
}

// suppressions gathers those of the resources, and the comments of all that was read.
func (p *Project) suppressions() *suppress.Set {
	set := &suppress.Set{}
	for _, file := range p.Files {
		set.AddFile(file, suppress.LanguageOfFile(file.Path, suppress.YAML))
	}
	for _, subject := range p.Subjects {
		for _, file := range subject.Files {
			addSource(set, file)
		}
	}
	seen := map[*model.Function]bool{nil: true}
	for _, resource := range p.Resources {
		set.AddResource(resource)
		addSource(set, resource.Span.File)
		for _, provider := range resource.Providers {
			for _, function := range []*model.Function{provider.Handler, provider.IsComplete} {
				if !seen[function] {
					seen[function] = true
					addInline(set, function)
				}
			}
		}
	}
	return set
}

func addSource(set *suppress.Set, file *source.File) {
	if file != nil {
		set.AddFile(file, suppress.LanguageOfFile(file.Path, 0))
	}
}

// addInline reads inline code as Python or as JavaScript, or as both if its runtime is not known.
func addInline(set *suppress.Set, function *model.Function) {
	if function.Code.Inline == nil {
		return
	}
	family := aws.ParseRuntime(function.Runtime.Text).Family
	if family != aws.Node {
		set.AddCode(function.Code.Inline, suppress.Python)
	}
	if family != aws.Python {
		set.AddCode(function.Code.Inline, suppress.JavaScript)
	}
}

func countFiles(files []*source.File) int {
	distinct := map[string]bool{}
	for _, file := range files {
		distinct[file.Path] = true
	}
	return len(distinct)
}
