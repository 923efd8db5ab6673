// Package suggest finds what a misspelt name was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxWord bounds the cost of comparing text that is no name at all.
const maxWord = 100

// Nearest returns the candidate that is most like word, or "" if there are no candidates.
// One that holds all its parts, as "physical-id-churn" holds "id_churn", is nearer than any that does not.
func Nearest(word string, candidates []string) string {
	word = strings.ToLower(word[:min(len(word), maxWord)])
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == '-' || r == '_' })
	holding := slices.DeleteFunc(slices.Clone(candidates), func(candidate string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(candidate, part) })
	})
	if len(holding) > 0 && len(word) > 2 {
		candidates = holding
	}
	if len(candidates) == 0 {
		return ""
	}
	return slices.MinFunc(candidates, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}

// Check returns nil if word is one of known, else an error that suggests the nearest.
// The noun says what was expected, such as "rule".
func Check(noun, word string, known []string) error {
	if slices.Contains(known, word) {
		return nil
	}
	return fmt.Errorf("unknown %s %q; did you mean %q?", noun, word, Nearest(word, known))
}

// OneOf is Check for a few choices, which its error lists.
func OneOf(noun, word string, choices []string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("unknown %s %q: use one of %s", noun, word, strings.Join(choices, ", "))
}
