package assembly

import (
	"iter"
	"slices"

	"github.com/crlint/crlint/internal/diag"
	"github.com/crlint/crlint/internal/source"
	"github.com/crlint/crlint/internal/source/paths"
)

// An Index finds, among many assemblies, those that a finding has to do with.
type Index struct {
	assemblies []*Assembly
	byPath     map[string][]int // by their roots, and by the files of their apps that they have copies of
}

// NewIndex indexes assemblies whose handlers have been evaluated.
func NewIndex(assemblies []*Assembly) *Index {
	index := &Index{assemblies, map[string][]int{}}
	for i, a := range assemblies {
		index.byPath[a.root] = append(index.byPath[a.root], i)
		for file := range a.app.staged.Range {
			path := file.(*source.File).Path
			index.byPath[path] = append(index.byPath[path], i)
		}
	}
	return index
}

// Concerning yields, in order, the assemblies that may relocate a finding. The finding may move between them.
func (x *Index) Concerning(finding *diag.Finding) iter.Seq[*Assembly] {
	return func(yield func(*Assembly) bool) {
		for i := x.next(finding, 0); i < len(x.assemblies) && yield(x.assemblies[i]); {
			i = x.next(finding, i+1)
		}
	}
}

// next returns the first position, from one on, of an assembly that has a place of the finding.
func (x *Index) next(finding *diag.Finding, from int) int {
	first := len(x.assemblies)
	if from == first {
		return first
	}
	for _, label := range slices.Concat(finding.Steps, finding.Related, []source.Label{{Span: finding.Span}}) {
		for path := range paths.Upwards(label.Span.Path()) {
			positions := x.byPath[path]
			if at, _ := slices.BinarySearch(positions, from); at < len(positions) {
				first = min(first, positions[at])
			}
		}
	}
	return first
}
