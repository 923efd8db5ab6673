package assembly

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/model"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// Relocate moves a finding out of the assembly, to the nearest thing that the user wrote: the source
// of a bundled or inline handler, or else the line that declares the function or the resource.
// The place that it leaves becomes a related location.
func (a *Assembly) Relocate(finding *diag.Finding) {
	finding.Steps, finding.Related = a.relocated(finding.Steps), a.relocated(finding.Related)
	from := finding.Span
	to := a.original(from)
	if !to.IsValid() && a.holds(from) {
		to = a.declarationOf(from, finding.Resources)
	}
	if !to.IsValid() || to == from {
		return
	}
	finding.Span = to
	finding.Related = append(finding.Related, source.Label{Span: from, Message: "as it is deployed"})
}

func (a *Assembly) holds(span source.Span) bool {
	return span.IsValid() && paths.Within(a.root, span.Path())
}

func (a *Assembly) relocated(labels []source.Label) []source.Label {
	labels = slices.Clone(labels)
	for i, label := range labels {
		labels[i].Span = a.original(label.Span).Or(label.Span)
	}
	return labels
}

// original returns the source line of handler code that was generated or copied, if it can be found.
func (a *Assembly) original(span source.Span) source.Span {
	switch {
	case a.app.isStaged(span.File):
		return a.app.beforeCompiling(span)
	case !a.holds(span):
		return source.Span{}
	case a.declared[span.File] != nil:
		return a.inlineOriginal(span)
	case a.stagedFunction(span) == nil:
		return source.Span{}
	}
	if module := a.bundledModule(span); module != nil {
		return similarLine(span, module)
	}
	if edited := a.editedCopy(span.File); edited != nil {
		return similarLine(span, edited)
	}
	return source.Span{}
}

func (a *Assembly) stagedFunction(span source.Span) *model.Function {
	for path := range paths.Upwards(span.Path()) {
		if function := a.staged[path]; function != nil {
			return function
		}
	}
	return nil
}

// bundledModule returns the file that a part of a bundle came from: esbuild heads each with "// path".
func (a *Assembly) bundledModule(span source.Span) *source.File {
	for before := span.File.Content[:span.Start]; ; {
		start := strings.LastIndex(before, "\n// ")
		if start < 0 && !strings.HasPrefix(before, "// ") {
			return nil
		}
		path, _, _ := strings.Cut(span.File.Content[start+len("\n// "):], "\n")
		if path = strings.TrimSpace(path); isSource(path) && !strings.Contains(path, " ") {
			if strings.Contains(path, "node_modules/") {
				return nil
			}
			if file := a.app.reroot(path); file != nil {
				return file
			}
			return a.mostAlike(span.File, a.app.own().byName[filepath.Base(path)])
		}
		before = before[:max(start, 0)]
	}
}

// editedCopy returns the app's file that a staged one was compiled from, or was before an edit.
func (a *Assembly) editedCopy(staged *source.File) *source.File {
	name, byName := filepath.Base(staged.Path), a.app.own().byName
	return a.mostAlike(staged, slices.Concat(byName[strings.TrimSuffix(name, "js")+"ts"], byName[name]))
}

// mostAlike returns the candidate that shares most of its words with a file, if that is most of them.
func (a *Assembly) mostAlike(file *source.File, candidates []string) *source.File {
	var best *source.File
	wanted, bestScore := words(file.Content), 0.6
	for _, path := range candidates {
		if candidate := a.app.read(path); candidate != nil {
			if score := overlap(words(candidate.Content), wanted); score > bestScore {
				best, bestScore = candidate, score
			}
		}
	}
	return best
}

// declarationAt returns the resource of a template whose text holds a span.
func (a *Assembly) declarationAt(span source.Span) (declaration, bool) {
	for _, d := range a.declared[span.File] {
		if extent := d.Extent(); extent.Start <= span.Start && span.Start < extent.End {
			return d, true
		}
	}
	return declaration{}, false
}

// inlineOriginal finds a piece of inline code in the file that declares its function, where the
// code is usually a string of several lines.
func (a *Assembly) inlineOriginal(span source.Span) source.Span {
	d, ok := a.declarationAt(span)
	if !ok || d.Functions() == nil {
		return source.Span{}
	}
	code, declared := d.Functions()[0].Code.Inline, a.place(d.construct)
	if code == nil || !declared.IsValid() {
		return source.Span{}
	}
	decoded := &source.File{Content: code.Content}
	for number := 1; number <= decoded.LineCount(); number++ {
		line := decoded.Line(number)
		if written := code.Span(line.Start, line.End); written.File == span.File && written.Start <= span.Start && span.Start < written.End {
			if found := similarLine(line, declared.File); found.IsValid() {
				return narrowed(found, span.Text())
			}
		}
	}
	return source.Span{}
}

// declarationOf returns where the user declares what a span of the assembly belongs to. Failing
// that, it returns a place in a template, which says more than one in an asset.
func (a *Assembly) declarationOf(span source.Span, resources []*model.Resource) source.Span {
	var places []source.Span
	function := a.stagedFunction(span)
	if function != nil {
		places = append(places, function.Span)
	}
	if d, ok := a.declarationAt(span); ok {
		// A resource's own Span may have been refined since, from the app's Go source.
		for _, resource := range resources {
			if resource.ID == d.ID {
				places = append(places, resource.Span)
			}
		}
		places = append(places, a.place(d.construct))
	}
	for _, resource := range resources {
		places = append(places, resource.Span)
	}
	for _, place := range places {
		if place.IsValid() && !a.holds(place) {
			return place
		}
	}
	if function != nil {
		return function.Span
	}
	return source.Span{}
}
