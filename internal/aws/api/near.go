package api

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Near returns the name that another was most likely meant to be: one that differs by case or
// punctuation, by a slip of the keys, or by one word more or less. It returns "" if there is none.
func Near(written string, names []string) string {
	const longestName = 200
	if len(written) > longestName {
		return ""
	}
	folded, words := fold(written), Words(written)
	slips := 2
	if len(folded) <= 4 {
		slips = 1
	}
	nearest, least := "", longestName
	for _, name := range names {
		distance := levenshtein.ComputeDistance(folded, fold(name))
		if distance < least && (distance <= slips || differByOneWord(words, Words(name))) {
			nearest, least = name, distance
		}
	}
	return nearest
}

func differByOneWord(a, b []string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	for i := range a {
		if len(b) > 0 && slices.Equal(slices.Concat(a[:i], a[i+1:]), b) {
			return true
		}
	}
	return false
}

// Words splits a name in any case style into lower-case words: "describeDBInstances" has three.
func Words(name string) []string {
	var spaced strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
