package lifecycle

import (
	"slices"

	"github.com/crlint/crlint/internal/deploy/origin"
	"github.com/crlint/crlint/internal/interp/eval"
)

// Sources are the places that a value came from.
type Sources []eval.Source

// Find returns the first source of one of the kinds.
func (s Sources) Find(kinds eval.OriginKind) (eval.Source, bool) {
	for _, candidate := range s {
		if candidate.Kind&kinds != 0 {
			return candidate, true
		}
	}
	return eval.Source{}, false
}

// Has reports whether some source is of one of the kinds.
func (s Sources) Has(kinds eval.OriginKind) bool {
	_, ok := s.Find(kinds)
	return ok
}

// HasProperty reports whether a property is among the sources.
func (s Sources) HasProperty(name string) bool {
	return slices.Contains(s, eval.Source{Kind: origin.Property, Name: name})
}
