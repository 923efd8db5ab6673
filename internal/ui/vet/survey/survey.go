// Package survey lints a whole Go module and deals the findings out to its packages. A package
// cannot be judged alone: its importer may add an Aspect, and no stack imports its handler.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/lint"
	"github.com/crlint/crlint/internal/lint/fix"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
	"github.com/crlint/crlint/internal/ui/report"
)

// InputRule stands in an Item's Rule for an input that could not be read or analysed.
const InputRule = "unreadable-input"

// A Survey is what was found in a module. It is plain data, so that processes can share it.
type Survey struct {
	Items   []Item
	Notices []Item            // worth saying, but no failure
	Texts   map[string][]byte // by path, the files that the spans of Items point into
	Changes map[string]Change // by path, the files that fixes edit
}

// An Item is an error or a warning.
type Item struct {
	Package string // the directory of the package that reports it
	Rule    string
	Label
	Related []Label
	Fix     *Fix
}

// A Label is a place and some text, which is safe to print.
type Label struct {
	Span Span
	Text string
}

// A Span is a range of bytes in one of a Survey's Texts, or else a line of a file that was not read.
type Span struct {
	Path       string
	Start, End int
	Line       int // set only if the file was not read
}

// A Fix mends an Item.
type Fix struct {
	Message string
	Files   []string // that it changes
	Edits   []Label  // nil if a file is in UTF-16, where offsets into its text are of no use
}

// A Change is a file with all fixes applied. Packages that edit one file must agree on the result.
type Change struct {
	Content []byte
	Diff    string
}

// Root returns the root of the module around a package's directory.
func Root(dir string) (string, error) {
	if root := paths.Enclosing(dir, "go.mod"); root != "" {
		return root, nil
	}
	return "", fmt.Errorf("%s is in no Go module: run crlint on it directly", dir)
}

// Take lints a module as `crlint` does at its root, and keeps the rules that selected allows.
func Take(ctx context.Context, root string, selected func(rule string) bool) (*Survey, error) {
	result, strict, err := run(ctx, root)
	if err != nil {
		return nil, err
	}
	findings := slices.DeleteFunc(result.Findings, func(f diag.Finding) bool { return f.Severity == diag.Note || !selected(f.Rule) })
	if strict {
		for _, unseen := range result.Unanalysed {
			findings = append(findings, diag.Finding{
				Rule: InputRule, Severity: diag.Error, Span: unseen.Resource.Span, Help: unseen.Remedy,
				Message: fmt.Sprintf("%s was not analysed, and strict is set: %s", unseen.Resource.ID, unseen.Reason),
			})
		}
		for _, input := range result.Unread {
			message := "this input was not read, and strict is set: " + input.Reason + "; " + input.Remedy
			result.Errors = append(result.Errors, &source.Error{Path: input.Path, Line: max(input.Line, 1), Message: message})
		}
	}
	s := &Survey{Texts: map[string][]byte{}, Changes: map[string]Change{}}
	if len(findings)+len(result.Errors)+len(result.Notices) == 0 {
		return s, nil
	}
	module, err := loadModule(ctx, root)
	if err != nil {
		return nil, err
	}
	s.planFixes(root, findings)
	for _, finding := range findings {
		if owner, ok := module.ownerOf(placesOf(finding)); ok {
			s.Items = append(s.Items, s.item(owner, finding))
		}
	}
	s.Items = append(s.Items, module.problems(result.Errors, "error")...)
	s.Notices = module.problems(result.Notices, "notice")
	return s, nil
}

// run turns an error in the configuration or the baseline into one of the result's.
func run(ctx context.Context, root string) (result *lint.Result, strict bool, err error) {
	settings, err := lint.NearestConfig(source.NewStore(), root, nil)
	if err == nil {
		strict = settings.Strict
		result, err = lint.Run(ctx, lint.Options{Dir: root, Config: settings})
	}
	if located, ok := errors.AsType[*source.Error](err); ok {
		return &lint.Result{Errors: []*source.Error{located}}, false, nil
	}
	return result, strict, err
}

// placesOf returns the files that tie a finding to a package: its own, then its resources'.
func placesOf(finding diag.Finding) []string {
	places := []string{finding.Span.Path()}
	for _, resource := range finding.Resources {
		places = append(places, resource.Span.Path())
	}
	return places
}

func (m *module) problems(errs []*source.Error, level string) []Item {
	var items []Item
	for _, err := range errs {
		if owner, ok := m.ownerOf([]string{err.Path}); ok {
			span := Span{Path: cmp.Or(err.Path, filepath.Join(m.root, "go.mod")), Line: max(err.Line, 1)}
			items = append(items, Item{Package: owner, Rule: InputRule, Label: Label{span, report.Line(level + ": " + err.Message)}})
		}
	}
	return items
}

func (s *Survey) planFixes(root string, findings []diag.Finding) {
	for _, change := range fix.Plan(findings) {
		content, contentErr := change.Content()
		diff, diffErr := change.Diff(root)
		if contentErr == nil && diffErr == nil { // otherwise the finding stays, without a fix
			s.Changes[change.File.Path] = Change{content, diff}
		}
	}
}

func (s *Survey) item(owner string, finding diag.Finding) Item {
	item := Item{Package: owner, Rule: finding.Rule, Fix: s.fix(finding.Fix)}
	item.Label = s.label(finding.Span, fmt.Sprintf("%s: %s [%s]", finding.Severity, finding.Message, finding.Rule))
	for _, label := range slices.Concat(finding.Steps, finding.Related) {
		if label.Span.IsValid() {
			item.Related = append(item.Related, s.label(label.Span, label.Message))
		}
	}
	if finding.Help != "" {
		item.Related = append(item.Related, s.label(finding.Span, "help: "+strings.Join(strings.Fields(finding.Help), " ")))
	}
	if finding.FixWithheld != "" {
		item.Related = append(item.Related, s.label(finding.Span, "no fix: "+finding.FixWithheld))
	}
	return item
}

func (s *Survey) fix(offered *diag.Fix) *Fix {
	if offered == nil {
		return nil
	}
	converted, expressible := &Fix{Message: report.Line(offered.Message)}, true
	for _, edit := range offered.Edits {
		if _, planned := s.Changes[edit.Span.Path()]; !planned {
			return nil
		}
		expressible = expressible && (edit.Span.File.Encoding == source.UTF8 || edit.Span.File.Encoding == source.UTF8WithBOM)
		converted.Files = append(converted.Files, edit.Span.Path())
		converted.Edits = append(converted.Edits, Label{s.span(edit.Span), edit.Text})
	}
	if !expressible {
		converted.Edits = nil
	}
	return converted
}

func (s *Survey) label(span source.Span, text string) Label {
	return Label{s.span(span), report.Line(text)}
}

// span counts a UTF-8 byte order mark, as go/token does.
func (s *Survey) span(span source.Span) Span {
	if !span.IsValid() {
		return Span{Line: 1}
	}
	mark := ""
	if span.File.Encoding == source.UTF8WithBOM {
		mark = "\uFEFF"
	}
	if _, ok := s.Texts[span.Path()]; !ok {
		s.Texts[span.Path()] = []byte(mark + span.File.Content)
	}
	return Span{Path: span.Path(), Start: len(mark) + span.Start, End: len(mark) + span.End}
}
