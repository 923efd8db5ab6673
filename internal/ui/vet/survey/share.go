package survey

import (
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Share is the part of a Survey that one package reports.
type Share struct {
	Diagnostics []analysis.Diagnostic // each has its rule as Category
	Notices     []Item
	Fixed       []string // the files that its fixes change, sorted
}

// IsTestOnly reports whether a package is an external test or a generated test program. These
// report nothing, as the package under test does.
func IsTestOnly(importPath string, files []string) bool {
	return strings.HasSuffix(importPath, ".test") || strings.HasSuffix(importPath, "_test") &&
		!slices.ContainsFunc(files, func(file string) bool { return !strings.HasSuffix(file, "_test.go") })
}

// ShareOf returns the share of the package in dir. Its positions lie in the package's own files,
// or in files that are added to fset.
func (s *Survey) ShareOf(dir string, fset *token.FileSet, own []*token.File) *Share {
	p := &positioner{survey: s, fset: fset, files: map[string]*token.File{}}
	for _, file := range own {
		if text, ok := s.Texts[file.Name()]; !ok || len(text) == file.Size() {
			p.files[file.Name()] = file
		}
	}
	isElsewhere := func(item Item) bool { return item.Package != dir && item.Package != "" }
	share := &Share{Notices: slices.DeleteFunc(slices.Clone(s.Notices), isElsewhere)}
	for _, item := range s.Items {
		if isElsewhere(item) {
			continue
		}
		share.Diagnostics = append(share.Diagnostics, p.diagnostic(item))
		if item.Fix != nil {
			share.Fixed = append(share.Fixed, item.Fix.Files...)
		}
	}
	slices.Sort(share.Fixed)
	share.Fixed = slices.Compact(share.Fixed)
	return share
}

// A positioner turns spans into positions of a file set.
type positioner struct {
	survey *Survey
	fset   *token.FileSet
	files  map[string]*token.File
}

func (p *positioner) diagnostic(item Item) analysis.Diagnostic {
	d := analysis.Diagnostic{Category: item.Rule, Message: item.Text}
	d.Pos, d.End = p.positions(item.Span)
	for _, label := range item.Related {
		pos, end := p.positions(label.Span)
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: label.Text})
	}
	if item.Fix != nil && item.Fix.Edits != nil {
		suggested := analysis.SuggestedFix{Message: item.Fix.Message}
		for _, edit := range item.Fix.Edits {
			pos, end := p.positions(edit.Span)
			suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(edit.Text)})
		}
		d.SuggestedFixes = []analysis.SuggestedFix{suggested}
	}
	return d
}

func (p *positioner) positions(span Span) (pos, end token.Pos) {
	file := p.files[span.Path]
	if span.Line > 0 {
		if file == nil || file.LineCount() < span.Line {
			file = p.add(span.Path, []byte(strings.Repeat("\n", span.Line)))
		}
		return file.LineStart(span.Line), file.LineStart(span.Line)
	}
	if file == nil {
		file = p.add(span.Path, p.survey.Texts[span.Path])
		p.files[span.Path] = file
	}
	return file.Pos(span.Start), file.Pos(span.End)
}

func (p *positioner) add(path string, text []byte) *token.File {
	file := p.fset.AddFile(path, -1, len(text))
	file.SetLinesForContent(text)
	return file
}
